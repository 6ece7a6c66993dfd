from collections import defaultdict
from collections.abc import Iterator

from barbelic._checker.code import Module, Node, identifies, may_mix, short, unit_of
from barbelic._gate.rules.earlier_reads import is_sorted_before
from barbelic._gate.rules.rule import (
    Answer,
    Facts,
    Question,
    Rule,
    Sources,
    conversions_as_one,
    either,
)


def find(module: Module) -> Iterator[Question]:
    conversions, ids = module.vocabulary.conversions, module.vocabulary.ids
    exempt = {short(name) for name in conversions}  # also where a protocol's method is implemented
    made = [each for each in _ids_made(module) if short(each[0].scope) not in exempt]
    made_of: dict[tuple[Node, ...], set[str]] = defaultdict(set)
    for _, value, _, lineage in made:
        made_of[tuple(value.assignments)].add(lineage[0])
    for node, value, step, lineage in made:
        # A function that tries one text as several ids is finding out which it is.
        is_text = value.assignments and not value.type.ids
        tried = made_of[tuple(value.assignments)] if is_text else ()
        if len(tried) > 1 and all(each.kind == "parameter" for each in value.assignments):
            continue  # and so it may be handed any id
        facts = {"made": " ".join(lineage), "allowed": " ".join(sorted({*tried, *conversions}))}
        facts["apart"] = " ".join(sorted(module.vocabulary.disjoint.intersection(ids)))
        facts["number"] = "yes" if node.type.is_number else ""
        has_parser = lineage[0] in module.vocabulary.parsers  # without one, a test may make it so
        facts["parser"] = "yes" if has_parser else ""
        is_its_maker = module.defines(lineage[0]) and value.kind == "name" and not value.type.ids
        reader = module.call(value.held) if node.type.is_number else None
        has_no_unit = reader and reader.label.startswith(("parse_", "deserialize_"))  # not yet
        is_its_maker |= not has_parser and is_sorted_before(value)
        if lineage[0] not in conversions and not (is_its_maker or (has_no_unit and not has_parser)):
            yield Question(node, {"value": step}, facts, is_mix_up=has_parser)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    made, origins = facts["made"].split(), sources["value"]
    if not origins or any(each.sort != "id" or not each.is_direct for each in origins):
        return None
    given = [each.name.split() for each in origins]
    if any(made[0] in each or each[0] in made + facts["allowed"].split() for each in given):
        return None
    is_apart = {made[0], given[0][0]} <= {*facts["apart"].split()}
    if not is_apart and may_mix(made[0], given[0][0], are_numbers=bool(facts["number"])):
        return None
    message = f"{either(each[0] for each in given)} is re-wrapped as {short(made[0])}"
    fix = (
        f"pass a real {short(made[0])}; if this is meant, list the function's dotted name under"
        " `conversions` in [tool.barbelic.contract]"
    )
    is_unit = facts["number"] and unit_of(made[0]) and unit_of(given[0][0])
    is_certain = is_apart or is_unit or facts["parser"]
    if facts["number"] and not (is_certain or identifies(made[0]) or identifies(given[0][0])):
        return None  # as watts, over an hour, are watt-hours
    return Answer(message, fix, origins[0], is_unproven=not is_certain)


def _ids_made(module: Module) -> Iterator[tuple[Node, Node, int, list[str]]]:
    """Each place that makes an id: the value, its step, and the ids that the new one is."""
    parsed_by = {parser: [name] for name, parser in module.vocabulary.parsers.items()}
    for call in module.calls:
        values = [each.value for each in call.arguments]
        maker, wrapper, is_mapped = call.name, call.constructs, False
        if call.name == "builtins.map" and len(values) == 2:
            function = values.pop(0)
            maker, wrapper, is_mapped = module.name_of(function), function.type.constructs, True
        lineage = wrapper.id_lineage if wrapper else parsed_by.get(maker)
        is_new = any(x.kind == "constant" or x.held.name in ("*", "/", "//") for x in values)
        if lineage and len(values) == 1 and not (is_new or call.is_deferred):
            step = module.tracer.item_step if is_mapped else module.tracer.step
            yield call.node, values[0], step(values[0]), lineage


RULE = Rule(
    name="rewrapped",
    summary="One id given to another id's constructor or parser.",
    reason=(
        "Every id is plain text or a number underneath, so mypy accepts this. The value is "
        "followed through `str()`, string methods, variables, containers and the app's own "
        "functions, and is reported only if it is certainly another id. An id and its own subtypes "
        "may be wrapped as each other, and so may ids that may mix. The functions under "
        "`conversions` may convert as they like, text whose form was tested may be any id, as may "
        "the tail or a split of an id that has no parser, and a number that has just been parsed "
        "may be given any unit. A product, a quotient and an amount without a unit may be wrapped "
        "as any amount. Where the new id has no parser, [the app's practice "
        "decides](#unproven-values). A conversion that is made in three places is one finding."
    ),
    fix="Pass the id that is wanted, or list the conversion under `conversions`.",
    fails="""
        def key_of(order: OrderId) -> str:
            return str(order).lower()

        def remind(order: OrderId) -> None:
            notify(CustomerId(order))  # found
            notify(parse_customer_id(key_of(order)))  # found
    """,
    passes="""
        def key_of(customer: CustomerId) -> str:
            return str(customer).lower()

        def remind(customer: CustomerId) -> None:
            notify(parse_customer_id(key_of(customer)))
    """,
    find=find,
    finds_mix_ups=True,
    answer=answer,
    narrow=conversions_as_one,
)
