from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Answer, Facts, Question, Rule, Sources, either


def find(module: Module) -> Iterator[Question]:
    for call in module.calls:
        method = module.tracer.method_step(call) if call.arguments else None
        for at, argument in enumerate(call.arguments if method else ()):
            if argument.stars:
                break
            if method and all(each.lineage for each in argument.type.present):
                facts = {
                    "method": call.label,
                    "place": argument.keyword or str(at),
                    "given": str(argument.type),
                    "classes": " ".join(x for each in argument.type.present for x in each.lineage),
                }
                yield Question(argument.value, {"method": method}, facts, blames_caller=False)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    methods = [each for each in sources["method"] if each.sort == "method" and each.is_direct]
    lines = (line.split() for each in methods for line in each.name.split("\n")[1:])
    taken = [classes for place, *classes in lines if place == facts["place"]]
    wanted, given = {name for each in taken for name in each}, facts["classes"].split()
    if not (given and taken and all(taken)) or wanted.intersection(given):
        return None
    message = f"{facts['given']} is taken as {either(wanted)} by {facts['method']}"
    fix = f"pass a real {either(wanted)}, and annotate the object so that mypy sees it too"
    return Answer(message, fix, methods[0])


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
