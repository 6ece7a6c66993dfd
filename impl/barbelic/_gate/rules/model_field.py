from collections.abc import Iterator

from barbelic._checker.code import Flow, Module, short
from barbelic._gate.rules.advice import given_in, hit_for
from barbelic._gate.rules.plain_values import (
    converts_text,
    is_converted,
    is_parsed,
    is_vouched_word,
    may_be_wrong,
    value_of,
)
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import alternatives


def find(module: Module) -> Iterator[Hit]:
    unchecked = (each for each in module.flows if each.route in ("field", "query"))
    for flow in (x for each in unchecked for x in _each_choice(each)):
        is_text = all(x.name == "builtins.str" and not x.is_word for x in flow.actual.present)
        if is_text and converts_text(flow, module):
            continue  # `unknown-word` reads a constant
        if _is_a_members_number(flow) and is_converted(flow, module):
            continue
        if flow.value.line in module.rejected_lines or _is_a_plain_amount(flow, module):
            continue
        if _is_wrong(flow):
            verb = "given" if flow.route == "field" else "compared with"
            message = f"{flow.target} is {flow.wanted}, and is {verb} {given_in(flow)}"
            hit = hit_for(flow, message, module)
            is_spelt = flow.actual.literals and (
                flow.wanted.literals or not is_parsed(flow.value, module)
            )
            if hit.is_mix_up or is_spelt or not _may_be_right(flow, module):
                yield hit


def _each_choice(flow: Flow) -> list[Flow]:
    """mypy joins the types of `a if test else b`, and so loses them."""
    is_a_choice = flow.value.kind == "conditional" or flow.value.name == "or"
    if not (is_a_choice and flow.actual is flow.value.type):
        return [flow]
    return [flow._replace(value=x, actual=x.type) for x, _ in alternatives(flow.value)]


def _is_a_members_number(flow: Flow) -> bool:
    """Such a member equals its number, and a column stores it so."""
    members = (x for x in flow.wanted.kinds if x.is_enum and x.is_number and x.literals)
    return flow.value.kind == "constant" and flow.value.constant in map(value_of, members)


def _is_a_plain_amount(flow: Flow, module: Module) -> bool:
    """As a zero or a sum is, for an id that has no parser. It passes for a parameter too."""
    is_bare = flow.wanted.ids and not (flow.wanted.is_checked or flow.actual.concerns_contract)
    return bool(is_bare) and not may_be_wrong(flow.value, flow.wanted, module, is_vouched=False)


def _may_be_right(flow: Flow, module: Module) -> bool:
    """Whether the library parses the plain value, or it is the app's own text for a word."""
    value = flow.value
    return is_parsed(value, module) or is_vouched_word(value, flow.actual, flow.wanted, module)


def _is_wrong(flow: Flow) -> bool:
    """The library's own expressions, such as `func.now()`, are its to judge."""
    given, wanted = flow.actual.present, flow.wanted
    if flow.route == "field":
        holders = flow.value.all("value") if flow.value.name == "value" else []
        if any(each.type.is_enum and each.type.fits(wanted) for each in holders):
            return False  # a member's own value
        own = [x for x in given if x.concerns_contract or x.name.startswith("builtins.")]
        return bool(own) and all(
            x.breaks(wanted) and not (x.mixes_with(wanted) or x.may_fit(wanted)) for x in own
        )
    # Plain text may well be equal to an id, and to the value of an enum.
    is_misspelt = (
        wanted.literals and flow.actual.literals and not any(x.fits(wanted) for x in given)
    )
    texts = (
        short(x.name).removesuffix("s") for x in given if x.is_enum and x.is_a(["builtins.str"])
    )
    if any(short(name).startswith(enum) for enum in texts for name in wanted.ids):
        return False  # as `Permissions` lists the values of `PermissionName`
    return bool(given) and (
        bool(is_misspelt and flow.actual.breaks(wanted))
        or all(each.is_mixed_up_with(wanted) and not wanted.fits(each) for each in given)
    )


RULE = Rule(
    name="model-field",
    summary="A wrong id or word for a field of a model whose methods take any keyword.",
    reason=(
        "Django, SQLAlchemy, pydantic, attrs and msgspec build methods from a class's annotations, "
        "and mypy may see only `**columns: Any`. Each keyword is checked against the field's "
        "annotation: in a constructor or `model_validate`, in a lookup such as `filter`, "
        "`get(pk=...)`, `get_object_or_404`, `Model.column == value` or `in_` with a subquery, and "
        "in a copy such as `model_copy` or `replace`. So is the result of an attrs converter. A "
        "plain value passes where pydantic will parse it, and so does an enum member's `value` or, "
        "outside a copy, its number or text."
    ),
    fix="Pass what the field's annotation asks for.",
    fails="""
        from typing import Any

        class Favourite:
            customer: CustomerId

            def __init__(self, **columns: Any) -> None: ...

        def remember(order: OrderId) -> Favourite:
            return Favourite(customer=order)  # found
    """,
    passes="""
        from typing import Any

        class Favourite:
            customer: CustomerId

            def __init__(self, **columns: Any) -> None: ...

        def remember(customer: CustomerId) -> Favourite:
            return Favourite(customer=customer)
    """,
    find=find,
    finds_mix_ups=True,
)
