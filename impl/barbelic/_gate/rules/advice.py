"""Words for a fix, in the names of the user's own contract."""

from collections.abc import Iterable

from barbelic._checker import Vocabulary
from barbelic._checker.code import Flow, Module, Node, short, unit_of
from barbelic._gate.rules.plain_values import value_of
from barbelic._gate.rules.rule import Hit
from barbelic._gate.rules.unproven import flow_is_unproven, near_miss


def how_to_get(name: str, vocabulary: Vocabulary) -> str:
    if name in vocabulary.parsers:
        return f"parse the value with {short(vocabulary.parsers[name])}"
    if name in vocabulary.ids:
        return f"annotate the value as {short(name)} where it comes from, or wrap it there"
    if makers := vocabulary.makers.get(name):
        return f"get the {short(name)} from {' or '.join(makers[:3])}"
    return "check the value where it enters the program"


def fix_for(flow: Flow, vocabulary: Vocabulary) -> str:
    places = (wanted.guarded_inside for _, wanted in flow.actual.misfits(flow.wanted))
    name = next(places, "") or flow.wanted.guarded_inside
    if len({unit_of(flow.actual.id), unit_of(name)} & {"ns", "us", "ms", "s"}) == 2:
        return f"convert the {flow.actual} to {short(name)} first"
    if flow.actual.ids and not name:  # as for a column, which also takes an SQL expression
        name = next((each.id for each in flow.wanted.members if each.id), "")
    if isinstance(word := flow.value.constant, str) and flow.wanted.literals:
        return write_instead(word, map(str, flow.wanted.literals))
    members = (x for x in flow.wanted.kinds if word and x.is_enum and x.literals)
    if member := next((x for x in members if value_of(x) == word), None):
        return f"write {short(member.name)}.{member.literals[0]}"
    if not name:
        return f"pass a value of type {flow.wanted}"
    is_swapped = flow.actual.ids and any(each.id for each in flow.wanted.members)
    if is_swapped:  # wrapping or parsing it would only hide that
        return f"pass the {short(name)} that is meant; if this value is one, mend its annotation"
    if flow.wanted.guarded and any(
        x.name == name for y in flow.actual.members for x in y.arguments
    ):
        return f"take the {short(name)} out of the {flow.actual.brief}, once it is sure to hold one"
    # With tags, the class may be right and only its tag wrong.
    wanted = flow.wanted if flow.wanted.tags else short(name)
    return f"pass a real {wanted}: {how_to_get(name, vocabulary)}"


def write_instead(word: str, known: Iterable[str]) -> str:
    meant = near_miss(word, known)
    return f'write "{meant}"' if meant else "use one of its values, or add this one"


def given_in(flow: Flow) -> str:
    """A constant says more than its type."""
    is_a_word = isinstance(flow.value.constant, str) and flow.wanted.literals
    return f'"{flow.value.constant}"' if is_a_word else str(flow.actual)


def hit_for(flow: Flow, message: str, module: Module) -> Hit:
    """The hit for a value that breaks a promise where it goes."""
    is_mix_up = flow.actual.is_mixed_up_with(flow.wanted)
    is_bare = flow_is_unproven(flow, module)
    fix = fix_for(flow, module.vocabulary)
    return Hit(flow.value, message, fix, is_mix_up=is_mix_up, is_unproven=is_bare)


def same_variable(node: Node, wanted: object, module: Module) -> str:
    """A cause for the places that are all mended by giving one variable the wanted type."""
    lines = [each.line for each in node.assignments]
    return f"{module.name} {node.name} {lines} {wanted}" if lines else ""
