import re
from collections.abc import Iterator
from functools import lru_cache

from barbelic._checker.code import BrokenPromise, Flow, Module, Node, short
from barbelic._checker.project import ignores, no_type_checks
from barbelic._gate.rules.advice import fix_for, hit_for, same_variable
from barbelic._gate.rules.plain_values import words_of
from barbelic._gate.rules.right_code import are_checked, counts, unopened
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.unproven import comparison_is_unproven, flow_is_unproven

# One that is meant for another checker, or names another code, vouches for the line all the same.
_ANY_IGNORE = re.compile(r"#\s*(type|pyright|ty|pyrefly):\s*ignore")
_FIXES = {
    "union-attr": "narrow it first, with isinstance or match",
    "attr-defined": "use a name that it has",
    "call-arg": "pass the arguments that the contract asks for",
    "comparison-overlap": "compare values of one type; these two are never equal",
    "exhaustive-match": "add a case for each kind",
    "return": "add a case for each kind",
}


def find(module: Module) -> Iterator[Hit]:
    yield from (hit for hider, hit in errors(module) if not hider)
    for flow in module.flows:
        is_new = _is_unseen(flow, module) and flow.value.line not in module.rejected_lines
        if is_new and flow.actual.breaks(flow.wanted):
            yield hit_for(flow, f"{flow.actual} is taken as {flow.wanted}", module)


def _is_unseen(flow: Flow, module: Module) -> bool:
    """mypy lets a parameter widen, and sees no type behind a decorator."""
    if flow.route == "parameter":  # a plain value is judged where it is read
        is_plain = flow.wanted.ids or (flow.actual.holds_text and not flow.wanted.is_checked)
        return not is_plain or are_checked(flow.wanted.parts, module)
    # A wrapper may well open a result, or put off the call.
    return flow.route == "plain" and flow.value.is_any_to_mypy and not flow.actual.outcome


@lru_cache(maxsize=1)  # two rules ask
def errors(module: Module) -> list[tuple[str, Hit]]:
    """Each broken promise, and what hides it from the app's own mypy, if anything."""
    return [*_errors(module)] if module.errors else []


def _errors(module: Module) -> Iterator[tuple[str, Hit]]:
    ignored, unchecked = ignores(module.text), no_type_checks(module.text)
    lines = module.text.split("\n")
    for error in module.errors:
        hider = ""
        functions = (x for x in (error.node, *error.node.ancestors) if x.kind == "decorated")
        if any(unchecked.intersection(range(x.line, x.one("function").line)) for x in functions):
            hider = "@no_type_check"
        for codes in (ignored[line] for line in error.ignorable_on if line in ignored):
            hider = "# type: ignore" if not codes or error.code in codes else hider
        is_noted = any(_ANY_IGNORE.search(lines[each - 1]) for each in error.ignorable_on)
        is_vouched = bool(hider) or (is_noted and error.code != "comparison-overlap")
        if counts(error, module, is_vouched=is_vouched):
            yield hider, _hit(error, hider, module)


def _is_asserted(node: Node) -> bool:
    """Whether it asserts that two ids, or an enum and a constant, are equal. A run shows that."""
    sides = node.all("operand") if node.name == "==" and node.parent.kind == "assert" else []
    enums = [each for each in sides if each.type.is_enum]
    is_spelt = any(x.kind == "constant" or x.type.literals for x in sides)
    return bool(sides) and (all(x.type.ids for x in sides) or (is_spelt and len(enums) == 1))


def _hit(error: BrokenPromise, hider: str, module: Module) -> Hit:
    message = f"{error.message} [{error.code}]"
    message = f"{hider} hides this from mypy: {message}" if hider else message
    wanted = error.flow.wanted if error.flow and not error.is_mix_up else None
    cause = same_variable(error.node, wanted, module) if wanted else ""
    # Where an id has a parser, a plain value may be no id at all, in a test too.
    has_parser = bool(error.flow and error.flow.wanted.guarded in module.vocabulary.parsers)
    is_mix_up = (error.is_mix_up or has_parser) and not error.may_be_right
    is_mix_up &= not _is_asserted(error.node)
    if error.flow and error.is_mix_up and (call := module.call(error.flow.value.parent)):
        is_named = any(each.keyword for each in call.arguments if each.value == error.flow.value)
        is_meant = is_named and (_is_a_filler(error.flow) or _is_expected_to_miss(call.node))
        is_mix_up &= has_parser or not is_meant
        cause = "" if is_named else f"{module.name} {call.node.line} {call.label}"
    flow = None if error.is_forbidden else error.flow
    if flow and flow.wanted.literals and isinstance(flow.value.constant, str):
        is_mix_up = False  # a run of the test shows whether the word is taken
    if flow and (word := _unknown_word(flow)):
        cause = f"{flow.wanted} {word}"
    if flow and flow.actual.is_enum and flow.wanted.ids:  # one annotation is wrong for them all
        cause = f"{flow.actual.name} {flow.wanted.ids}"
    if error.code == "override":
        cause = f"{short(error.node.scope) or error.node.name} {error.flow and error.flow.wanted}"
    if error.code == "attr-defined" and error.node.one("value").type.constructs:
        cause = error.message  # a member that an enum lacks
    if error.code == "comparison-overlap":
        cause = _same_set(error.node, module)
    cause = _same_result(error, module) or cause
    is_bare = _is_unproven(error, module)
    return Hit(error.node, message, _fix(error, module), error.line, is_mix_up, (), cause, is_bare)


def _same_result(error: BrokenPromise, module: Module) -> str:
    """A cause for the reads that one test would mend, also after `state = step(state)`."""
    untested = unopened(error)
    result = untested or error.node
    if not (result.is_local and result.type.failures):
        return ""
    statements = (x for each in result.reads for x in each.ancestors if x.kind == "assign")
    if any(x.name == result.name for each in statements for x in each.all("target")):
        return f"{result.scope} {result.name}"
    first = min((each.line for each in result.assignments), default=error.line)
    return f"{module.name} {result.name} {first}" if untested else ""


def _is_unproven(error: BrokenPromise, module: Module) -> bool:
    if error.flow:
        return not error.is_forbidden and flow_is_unproven(error.flow, module)
    return error.node.kind == "comparison" and comparison_is_unproven(error.node)


def _unknown_word(flow: Flow) -> str:
    """The constant, or a tuple's first, if the closed set that is wanted lacks it."""
    word = (flow.value.all("item") if flow.value.kind == "tuple" else [flow.value])[:1]
    known = {*words_of(flow.wanted)}
    texts = (x.constant for x in word if known and isinstance(x.constant, str))
    return next((each for each in texts if each not in known), "")


def _same_set(comparison: Node, module: Module) -> str:
    """A cause for the tests of one variable, or for one word, that a closed set rules out."""
    tested, word = comparison.all("operand")[:2]
    is_narrowed = len(tested.type.literals) == 1  # by the tests above it
    if isinstance(word.constant, str) and not is_narrowed:
        return f"{tested.type} {word.constant}"
    return same_variable(tested, "", module)


def _is_a_filler(flow: Flow) -> bool:
    """Whether a test may have taken any id for want of the right one, which it has nowhere."""
    function = flow.value.function
    at_hand = (each.type for each in function.descendants) if function else ()
    return bool(flow.wanted.ids) and not any(each.id in flow.wanted.ids for each in at_hand)


def _is_expected_to_miss(call: Node) -> bool:
    """Whether a test asserts that it gives nothing, as a lookup by the wrong id does."""
    test = call.parent
    is_none = test.name == "is" and test.all("operand")[-1].type.is_none
    is_by_unittest = any(x.name in ("assertIsNone", "assertFalse") for x in test.all("callee"))
    return is_by_unittest or (test.parent.kind == "assert" and (is_none or test.name == "not"))


def _fix(error: BrokenPromise, module: Module) -> str:
    if error.is_write:
        return "the value is frozen, so make a new one instead"
    if error.may_be_right:
        return _FIXES["union-attr"]
    if error.flow and error.flow.wanted.concerns_contract:
        return fix_for(error.flow, module.vocabulary)
    if error.flow and any(each.fits(error.flow.wanted) for each in error.flow.actual.members):
        return _FIXES["union-attr"]
    return _FIXES.get(error.code, "give the contract the type that it asks for")


RULE = Rule(
    name="violation",
    summary="A type error that one of a contract's promises causes.",
    reason=(
        "The app is checked with nothing silenced, unannotated functions and dead branches "
        "included. An error counts if it goes away once the promises are erased: each id becomes "
        "its base, each closed set opens, and each frozen class thaws. A mix-up of two classes "
        "counts if the description or a fixture forbids it. Every other error is left to the app's "
        "own mypy. So is a value that is only [unproven](#unproven-values), such as a `str` for a "
        "set of words, once five of the app's files fail mypy or wrap and cast values unchecked. "
        "The reads of one untested result are one finding, and so are the uses of one word or "
        "member that a set lacks."
    ),
    fix="Give the contract the type that it asks for.",
    fails="""
        def remind(customer: CustomerId, order: OrderId) -> bool:
            notify(order)  # found
            return customer == order  # found
    """,
    passes="""
        def remind(customer: CustomerId, other: CustomerId) -> bool:
            notify(customer)
            return customer == other
    """,
    find=find,
    finds_mix_ups=True,
)
