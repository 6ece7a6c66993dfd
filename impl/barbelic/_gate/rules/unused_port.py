from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import alternatives, stores_opened


def find(module: Module) -> Iterator[Hit]:
    for call in stores_opened(module):
        given = call.given
        at_hand = call.node.function.all("parameter") if call.node.function else []
        for port in (each for each in at_hand if each.type.is_owned and not each.type.id):
            names = [name for name, wanted in call.parameters if port.type.is_already(wanted)]
            values = (x for name in names if name in given for x, _ in alternatives(given[name]))
            if names and (not given.keys() & names or any(x.name == "None" for x in values)):
                message = f"{call.label} is not given {port.name}, and carries on without one"
                yield Hit(call.node, message, f"pass {port.name} as `{names[0]}=`")


RULE = Rule(
    name="unused-port",
    summary="A store that is opened without a port that the function was given for it.",
    reason=(
        "A client that has no transport keeps its saves in its own folder, and reports them as "
        "saved. This finds a class with one of the `unsent-checks` that is made without an "
        "optional argument, or with `None` for it, in a function that has a parameter of that very "
        "type."
    ),
    fix="Pass it. To start with no network, say that instead.",
    fails="""
        def basket_of(folder: str, till: Till) -> Basket:
            return Basket(folder)  # found
    """,
    passes="""
        def basket_of(folder: str, till: Till) -> Basket:
            return Basket(folder, till)
    """,
    find=find,
)
