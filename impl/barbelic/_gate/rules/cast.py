from collections.abc import Iterator

from barbelic._checker.code import Module, Type
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule


def find(module: Module) -> Iterator[Hit]:
    for call in module.calls:
        if call.cast and (name := call.cast[1].guarded_inside):
            source, target = call.cast[0].type, call.cast[1]
            inner = module.call(call.cast[0])
            source = inner.cast[0].type if inner and inner.cast else source  # by way of `object`
            is_mix_up = _is_another(source, target)
            is_free = module.defines(name) or module.vocabulary.parsers.get(name) == call.node.scope
            if is_mix_up or (not is_free and _claims_a_promise(source, target)):
                message = f"{source} is cast to {target}, which checks nothing"
                yield Hit(call.node, message, how_to_get(name, module.vocabulary), 0, is_mix_up)
    for flow in module.flows:
        inner = module.call(flow.value) if flow.actual.is_any else None
        cast = inner.cast if inner else None
        if cast and cast[0].type.breaks(flow.wanted):
            message = f"{cast[0].type} is cast to Any, and then taken as {flow.wanted}"
            is_mix_up = cast[0].type.is_mixed_up_with(flow.wanted)
            yield Hit(
                flow.value, message, "drop the cast, and mend what mypy reports", 0, is_mix_up
            )


def _is_another(source: Type, target: Type) -> bool:
    """Whether it is certainly one promised type that is passed off as another."""
    return bool(source.present) and all(
        (each.is_mixed_up_with(target) or (each.id and target.ids and not each.fits(target)))
        and not each.mixes_with(target)
        and not any(wanted.fits(each) for wanted in target.present)
        for each in source.present
    )


def _claims_a_promise(source: Type, target: Type) -> bool:
    return any(
        (target.guarded and not each.is_already(target))
        or each.any_becomes(target)
        or each.breaks(target)
        for each in source.present
    )


RULE = Rule(
    name="cast",
    summary="A `cast` to an id, a closed set or a `factory-only` class.",
    reason=(
        "A cast checks nothing, so it can turn anything into an id. It passes where it only rules "
        "out `None`, and where the target is listed under `validated`. The module that defines a "
        "type may cast a plain value to it."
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
