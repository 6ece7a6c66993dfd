from collections.abc import Iterator

from barbelic._checker.code import Module, Value
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule, either, short


def find(module: Module) -> Iterator[Question]:
    conversions = set(map(short, module.vocabulary.conversions))
    made = [each for each in _ids_made(module) if short(each[1].function) not in conversions]
    for line, value, step, name, is_parsed in made:
        # A function that tries one text as several ids is finding out which it is.
        place = (value.function, value.variable)
        is_text = value.variable and not value.type.ids
        tried = {n for _, v, _, n, _ in made if is_text and (v.function, v.variable) == place}
        facts = {
            "id": name,
            "tried": " ".join(sorted(tried | {name})),
            "by": "parser" if is_parsed else "wrapper",
            "advice": how_to_get(name, module.vocabulary),
        }
        yield Question(line, value.function, {"value": step}, facts)


def answer(question: Question, labels: Labels) -> Hit | None:
    name, step = question.facts["id"], question.steps["value"]
    itself, kept = (labels(step, reach, "id") for reach in ("itself", "kept"))
    # A parser may pick its own id out of several. A bare wrapper cannot tell them apart.
    if name in itself and question.facts["by"] == "wrapper":
        others, advice = itself - {name}, question.facts["advice"]
    else:
        expected = question.facts["tried"].split()
        others, advice = kept if kept.isdisjoint(expected) else set(), f"pass a real {short(name)}"
    message = f"{either(others)} is re-wrapped as {short(name)}"
    return (
        Hit(question.line, message, f"{advice}; one id never stands for another")
        if others
        else None
    )


def _ids_made(module: Module) -> Iterator[tuple[int, Value, int, str, bool]]:
    parsed_by = {parser: name for name, parser in module.vocabulary.parsers.items()}
    for call in module.calls:
        values = [each.value for each in call.arguments]
        maker, wrapper, step = call.name, call.constructs, module.step
        if call.name == "builtins.map" and len(values) == 2:
            function = values.pop(0).type
            maker, wrapper, step = function.function_name, function.constructs, module.item_step
        if values and not call.value.expects_failure:
            for name in sorted(wrapper.ids) if wrapper else filter(None, [parsed_by.get(maker)]):
                yield call.line, values[0], step(values[0]), name, not wrapper


RULE = Rule(
    name="rewrapped",
    summary="One id given to another id's constructor or parser.",
    reason=(
        "Every id is plain text or a number underneath, so mypy accepts this. The value is "
        "followed through `str()`, string methods, variables, containers, the app's own functions "
        "and the fields of its models."
    ),
    fix="Pass the id that is wanted. One id never stands for another.",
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
    answer=answer,
)
