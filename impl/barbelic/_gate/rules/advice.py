"""Words for a fix, in the names of the user's own contract."""

from barbelic._checker import Vocabulary
from barbelic._checker.code import Flow, Module, Node
from barbelic._gate.rules.rule import Hit, short

_INPUTS = ("input", "getenv", "loads", "load", "safe_load", "json", "read", "read_text", "decode")


def how_to_get(name: str, vocabulary: Vocabulary) -> str:
    if name in vocabulary.parsers:
        return f"parse the value with {short(vocabulary.parsers[name])}"
    if name in vocabulary.ids:
        return f"annotate the value as {short(name)} where it comes from, or wrap it there"
    if makers := vocabulary.makers.get(name):
        return f"get the {short(name)} from {' or '.join(makers[:3])}"
    return f"check the value, and make the {short(name)} where it enters the program"


def has_a_check(name: str, vocabulary: Vocabulary) -> bool:
    """Whether the contract says which values have this type. A bare id takes any of its base."""
    return name in vocabulary.parsers or name not in vocabulary.ids


def is_tested_before(value: Node) -> bool:
    """Whether it is a variable that a test has looked at, which may have been its check."""
    return any(
        above.role == "test"
        for each in value.reads
        if each.line <= value.line and each != value and each.function == value.function
        if each.parent.kind in ("call", "attribute") or each.parent.name in ("in", "not in", "==")
        for above in each.ancestors[:4]
    )


def is_read_by_key(node: Node) -> bool:
    is_getter = node.kind == "call" and node.one("callee").name in ("get", "pop")
    keys = node.all("argument")[:1] if is_getter else node.all("index")
    return any(isinstance(each.constant, str) for each in keys)


def is_input(value: Node, module: Module) -> bool:
    """A parameter, what a library reads or decodes, or an entry of one of these."""
    for _ in range(8):
        if not is_read_by_key(value):
            break
        value = (value.all("value") or value.one("callee").all("value") or [value])[0].held
    call, holders = module.call(value), (value, *value.all("value"))
    return (
        any(each.kind == "parameter" for each in (value, *value.assignments))
        or bool(call and call.label in _INPUTS and not module.is_the_apps(call.name))
        or (value.type.has("get") and any(x.name in ("request", "environ") for x in holders))
    )


def fix_for(flow: Flow, vocabulary: Vocabulary) -> str:
    name = flow.wanted.guarded_inside
    if not name:
        return f"pass a {flow.wanted}"
    if flow.actual.ids and flow.wanted.ids:  # wrapping or parsing it would only hide the swap
        return f"pass the {short(name)} that is meant; if this value is one, mend its annotation"
    if flow.wanted.guarded and any(
        x.name == name for y in flow.actual.members for x in y.arguments
    ):
        return f"take the {short(name)} out of the {flow.actual.brief}, once it is sure to hold one"
    # With tags, the class may be right and only its tag wrong.
    wanted = flow.wanted if flow.wanted.tags else f"real {short(name)}"
    return f"pass a {wanted}: {how_to_get(name, vocabulary)}"


def hit_for(flow: Flow, message: str, module: Module) -> Hit:
    """The hit for a value that breaks a promise where it goes."""
    is_mix_up = flow.actual.is_mixed_up_with(flow.wanted)
    return Hit(flow.value, message, fix_for(flow, module.vocabulary), is_mix_up=is_mix_up)


def same_variable(node: Node, wanted: object, module: Module) -> str:
    """A cause for the places that are all mended by giving one variable the wanted type."""
    lines = [each.line for each in node.assignments]
    return f"{module.name} {node.name} {lines} {wanted}" if lines else ""
