from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Type
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import alternatives, stores_opened


def find(module: Module) -> Iterator[Hit]:
    for call in stores_opened(module):
        for name, wanted in call.parameters:
            values = [x for x, _ in alternatives(call.given[name])] if name in call.given else []
            if name and (not values or any(each.name == "None" for each in values)):
                for port, type_ in _at_hand(call, name):
                    if type_.is_owned and not type_.id and type_.is_already(wanted):
                        message = f"{call.label} is not given {port}, and carries on without one"
                        yield Hit(call.node, message, f"pass {port} as `{name}=`")


def _at_hand(call: Call, name: str) -> Iterator[tuple[str, Type]]:
    """Its function's parameters, and their fields that are named as the port is."""
    for each in call.node.function.all("parameter") if call.node.function else ():
        yield each.name, each.type
        for field in (name, f"_{name}"):
            yield f"{each.name}.{field}", each.type.type_of(field)


RULE = Rule(
    name="unused-port",
    summary="A store that is opened without a port that the function was given for it.",
    reason=(
        "A client that has no transport keeps its saves in its own folder, and reports them as "
        "saved. This finds a class with one of the `unsent-checks` that is made without an "
        "optional argument, or with `None` for it, in a function that has a parameter of that very "
        "type, or one with such a field under the argument's name, as in `self.transport`."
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
