from collections.abc import Iterator

from barbelic._checker.code import UNKNOWN, Module
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule, either


def find(module: Module) -> Iterator[Question]:
    for call in module.calls:
        method = module.method_step(call) if call.arguments else None
        for at, argument in enumerate(call.arguments if method else ()):
            if argument.stars:
                break
            kinds = [each for each in argument.value.type.members if each.lineage]
            if method and kinds:
                facts = {
                    "method": call.lost_method,
                    "place": argument.keyword or str(at),
                    "given": str(argument.value.type),
                    "classes": " ".join({name: 1 for each in kinds for name in each.lineage}),
                }
                yield Question(argument.value.line, "", {"method": method}, facts)


def answer(question: Question, labels: Labels) -> Hit | None:
    facts, found = question.facts, labels.from_any_caller(question.steps["method"], "takes")
    taken = (each.split() for each in found - {UNKNOWN})
    wanted = {name for place, *classes in taken if place == facts["place"] for name in classes}
    if not wanted or wanted.intersection(facts["classes"].split()):
        return None
    message = f"{facts['given']} is taken as {either(wanted)} by {facts['method']}"
    fix = f"pass a real {either(wanted)}, and annotate the object so that mypy sees it too"
    return Hit(question.line, message, fix)


RULE = Rule(
    name="untyped-call",
    summary="A wrong argument to a method of an object that has become `Any`.",
    reason=(
        "An object loses its type in `app.state`, and in a function without annotations, and mypy "
        "then accepts any call on it. The object is followed from where its class is known. "
        "`dropped-result`, `truth-value` and `stale-content` follow it too."
    ),
    fix="Pass what the method asks for, and annotate the object.",
    fails="""
        class Mailer:
            def remind(self, customer: CustomerId) -> None: ...

        def job(mailer, order: OrderId):
            mailer.remind(order)  # found

        def run(order: OrderId) -> None:
            job(Mailer(), order)
    """,
    passes="""
        class Mailer:
            def remind(self, customer: CustomerId) -> None: ...

        def job(mailer, customer: CustomerId):
            mailer.remind(customer)

        def run(customer: CustomerId) -> None:
            job(Mailer(), customer)
    """,
    find=find,
    answer=answer,
)
