from collections.abc import Iterator

from barbelic._checker.code import Module, Type, Value
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule, short


def find(module: Module) -> Iterator[Hit]:
    rejected = {error.line for error in module.diagnostics}  # mypy makes Any of what it rejects
    seen = set()  # `**data` fills many parameters, and is one fault
    for flow in module.flows:
        name = flow.actual.any_becomes(flow.wanted) if flow.stored else None
        is_a_cast = flow.is_laundered and not flow.wanted.ids
        if name and not is_a_cast and flow.value not in seen and flow.value.line not in rejected:
            seen.add(flow.value)
            if _is_a_fault(flow.value, flow.actual, name, module):
                fix = f"{how_to_get(name, module.vocabulary)}, or annotate where it comes from"
                message = f"a value of type Any is taken as {short(name)}, unchecked"
                yield Hit(flow.value.line, message, fix)
    for call in module.calls:
        given = [each.value for each in call.arguments]
        wrapper, source = call.constructs, given[0].type if given else None
        if call.name == "builtins.map" and len(given) == 2:
            wrapper, source = given[0].type.constructs, given[1].type.item
        if wrapper and source and any(each.is_any for each in source.members):
            for name in wrapper.ids:
                if not (module.is_test or module.defines(name) or call.line in rejected):
                    message = f"a value of type Any is wrapped as {short(name)}, unchecked"
                    yield Hit(call.line, message, how_to_get(name, module.vocabulary))


def _is_a_fault(value: Value, actual: Type, name: str, module: Module) -> bool:
    """Tests are seldom annotated, and the contract's own code is where its values are checked."""
    if module.is_test:
        return actual.is_written_any and not (value.expects_failure or value.is_from_a_mock)
    return not module.defines(name)


RULE = Rule(
    name="any",
    summary="`Any` taken as an id, or as another of a contract's values.",
    reason=(
        "mypy lets `Any` pass for everything. This finds it as an argument, in `**kwargs`, as an "
        "item, in an assignment, as a return value, and inside an id's constructor. It guards the "
        "ids, `Literal`s, enums and data classes that are not listed under `validated`. A "
        "parameter without an annotation is `Any` too, except in a test: there the id that a "
        "pytest fixture gives is checked instead."
    ),
    fix="Parse the value, or annotate where it comes from.",
    fails="""
        import json

        def handle(body: str) -> Placed | Declined:
            notify(json.loads(body)["customer"])  # found
            return place(json.loads(body))  # found
    """,
    passes="""
        import json

        def handle(body: str) -> Placed | Declined:
            notify(parse_customer_id(json.loads(body)["customer"]))
            return place(new_order().with_lines(json.loads(body)["lines"]))
    """,
    find=find,
)
