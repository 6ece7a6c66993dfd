from collections.abc import Iterator

from barbelic._checker.code import Cast, Module
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for cast in module.casts:
        if _claims_something(cast, module):
            fix = how_to_get(cast.target.guarded, module.vocabulary)
            yield Hit(cast.value.line, f"cast to {cast.target}, which checks nothing", fix)
    for flow in module.flows:
        if flow.is_laundered and not flow.wanted.ids:  # an id is for the rule `any`
            message = f"cast to Any, and then taken as {flow.wanted}, unchecked"
            yield Hit(flow.value.line, message, "drop the cast, and mend what mypy then reports")


def _claims_something(cast: Cast, module: Module) -> bool:
    target = cast.target
    if cast.source.is_already(target) or (
        cast.value.is_from_a_mock and not _must_be_real(cast, module)
    ):
        return False
    if target.guarded and module.defines(target.guarded) and not cast.source.contract_names:
        return False  # the contract's own code makes its values from plain ones
    return bool(target.guarded) or any(each.classes for each in target.parts)


def _must_be_real(cast: Cast, module: Module) -> bool:
    parts = cast.target.parts
    return any(
        each.ids or each.literals or each.is_a(module.vocabulary.factory_only) for each in parts
    )


RULE = Rule(
    name="cast",
    summary="A `cast` to a contract's type.",
    reason=(
        "A cast checks nothing, so it can turn anything into an id. It passes where it changes no "
        "type, where the target is a `Literal` that is listed under `validated`, and where a "
        "`Mock` stands in for anything but an id or a factory-only value."
    ),
    fix="Parse the value, or narrow it with `isinstance` or `match`.",
    fails="""
        from typing import cast

        def remind(text: str) -> None:
            notify(cast(CustomerId, text))  # found
    """,
    passes="""
        def remind(text: str) -> None:
            notify(parse_customer_id(text))
    """,
    find=find,
)
