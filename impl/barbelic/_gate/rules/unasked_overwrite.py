import re
from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node, short
from barbelic._gate.rules.results import is_condition
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.unawaited import never_runs
from barbelic._gate.rules.values import (
    alternatives,
    calls_beside,
    calls_in,
    found_at,
    is_a_question,
    is_a_save,
    made_of,
    may_overwrite,
)

_FIX = "show what would be lost, and pass on the user's choice"


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    for call in module.calls if words.overwrite_literals or words.discards else ():
        given = [each.value for each in call.arguments if each.type.concerns_contract]
        for choice, is_default in (x for each in given for x in alternatives(each)):
            is_at_fault = choice.constant in words.overwrite_literals and _settles(call, module)
            if is_at_fault and (is_default or _is_the_codes_choice(choice, call, given, module)):
                message = f'"{choice.constant}" throws a change away, and nobody is asked'
                yield Hit(call.node, message, _FIX)
            elif _is_by_position(choice, call, module) and not _is_asked(call, 0, module):
                message = "the choice at that position may throw a change away, and nobody is asked"
                yield Hit(call.node, message, _FIX)
        if call.name in words.discards or any(may_overwrite(x.type, module) for x in given):
            for question in _unawaited_tests(call, module):
                message = "this is never awaited, so it is always true, and nobody is asked"
                yield Hit(question, message, "await the answer")
        if call.name in words.discards and _is_a_side_effect(call, module):
            yield Hit(call.node, f"{call.label} runs by itself, and nobody is asked", _FIX)
        elif call.name in words.discards and (lookup := _blind_lookup(call, module)):
            message = f"{lookup.label} is given no id, so this may be another record's draft"
            yield Hit(call.node, message, f"give {lookup.label} the id of the one that is meant")


def _blind_lookup(discard: Call, module: Module) -> Call | None:
    """The call that gave it whichever came first, though the function has a certain one at hand."""
    function, made_only = discard.node.function, module.vocabulary.factory_only
    starts = calls_in(filter(None, (found_at(x.value, module) for x in discard.arguments)), module)
    lookup = next((x for x in starts if x.parameters and not x.arguments), None)
    if not (function and lookup and lookup.result.awaited.may_be(made_only)):
        return None
    compared = (x for each in _before(discard) for x in each.all("operand"))
    is_meant = re.search("last|latest|newest", function.name) or any(x.type.ids for x in compared)
    if is_meant or _is_asked(discard, lookup.node.line, module):
        return None
    given = function.all("parameter")
    is_unused = any(re.search("record|draft|entry", x.name) and not x.reads for x in given)
    around = (x for each in function.ancestors if each.kind == "class" for x in each.descendants)
    fields = (x for x in around if x.kind == "attribute" and x.role == "target")
    has_its_own = any(x.type.is_a(made_only) for x in fields)
    return lookup if is_unused or has_its_own else None


def _is_by_position(choice: Node, call: Call, module: Module) -> bool:
    """As in `conflict.choices[0]` for each conflict, which is whatever the contract lists first."""
    fields = [
        x for x in choice.all("value") if x.kind == "attribute" and x.one("value").type.is_owned
    ]
    is_fixed = any(isinstance(each.constant, int) for each in choice.all("index"))
    around = (
        x.kind for x in call.node.ancestors if x.kind in ("for", "generator", "lambda", "function")
    )
    is_for_all = next(around, "") in ("for", "generator") and not call.is_deferred
    return (
        bool(fields)
        and is_fixed
        and is_for_all
        and may_overwrite(choice.type, module)
        and _settles(call, module)
    )


def _unawaited_tests(call: Call, module: Module) -> list[Node]:
    """Those of the contract's own are for the rule `unawaited`."""
    tests = (x for x in _before(call) if x.type.is_a(["typing.Coroutine"]) and is_condition(x))
    return [x for x in tests if not any(never_runs(y, module) for y in calls_in([x.held], module))]


def _before(call: Call) -> list[Node]:
    """What its function runs up to its line, which a function defined there is no part of."""
    scope = call.node.function
    nodes = (scope or call.node.ancestors[-1]).descendants
    return [each for each in nodes if each.line <= call.node.line and each.function == scope]


def _settles(call: Call, module: Module) -> bool:
    """Whether it is the contract's, or a function of the app's that may call that."""
    if defined := module.definition_of(call.node.one("callee")):
        return any(x.result.outcome for x in calls_in(made_of(defined, module), module))
    return module.is_the_apps_or_a_contracts(call.name)


def _is_the_codes_choice(choice: Node, call: Call, given: list[Node], module: Module) -> bool:
    start = next(filter(None, (found_at(each, module) for each in given)), None)
    if not start or str(choice.constant) in short(call.node.scope):  # as in `discard_all`
        return False
    around = (each for each in call.node.ancestors if each.kind == "conditional")
    tests = (test for each in (choice.parent, *around) for test in each.all("test"))
    if any(_is_outside_input(each, module) for each in tests):
        return False
    # The user may be asked about a whole list beforehand, but not about a new conflict.
    is_new = bool(start.type.awaited.failures)
    earlier = (x for x in calls_beside(call, module) if x.node.line < start.line)
    jobs = [each.node.line for each in earlier if module.vocabulary.owns(each.name)]
    return not _is_asked(call, start.line if is_new else max(jobs, default=0), module)


def _is_a_side_effect(discard: Call, module: Module) -> bool:
    """Whether it runs in a loop, on all that is listed, in a function that has another job.

    A function that does nothing else may be the user's own command.
    """
    words, calls = module.vocabulary, calls_beside(discard, module)
    loop = next((x for x in discard.node.ancestors if x.kind in ("for", "while")), None)
    if not loop or any(is_a_save(each, module) for each in calls):
        return False
    given = [each.value for each in discard.arguments]
    if not all(x.type.may_be(words.factory_only) and found_at(x, module) for x in given):
        return False
    slices = (x for each in loop.all("iterable") for x in each.held.all("index"))
    if any(x.constant for each in slices for x in each.all("bound")):
        return not _is_asked(discard, 0, module)  # no user picks "all but the first"
    is_picked = given and any(each.kind == "if" for each in loop.descendants)
    jobs = {each.name for each in calls if words.owns(each.name)}
    jobs -= words.discards | (words.must_use if given else set())  # those only read
    return bool(jobs) and not (is_picked or _is_asked(discard, 0, module))


def _is_asked(call: Call, since: int, module: Module) -> bool:
    """Whether a question is put, or a test depends on more than the contract's own results."""
    nodes = _before(call)
    tests = (each for each in nodes if each.role in ("test", "subject") and each.line >= since)
    helpers = ((x, module.definition_of(x)) for x in nodes if x.role == "callee")
    near = (each for x, each in helpers if each and (each.function or x.line > since > 0))
    inner = (x for each in near for x in each.descendants)
    is_put = any(map(is_a_question, (*nodes, *inner)))
    return is_put or any(_is_outside_input(each, module) for each in tests)


def _is_outside_input(test: Node, module: Module, depth: int = 3) -> bool:
    ours: set[Node] = set()
    for each in test.descendants:
        call, holders = module.call(each), each.all("value") if each.kind == "attribute" else []
        is_a_member = any(x.type.is_owned and each.type.concerns_contract for x in holders)
        is_an_object = any(x.is_owned and not (x.id or x.is_word) for x in each.type.present)
        if (
            each in ours
            or is_a_member
            or is_an_object
            or (call and module.vocabulary.owns(call.name))
        ):
            ours.update(each.descendants)
        elif call and call.name not in ("builtins.isinstance", "builtins.len"):
            return True
        elif each.assignments and not (each.type.outcome or found_at(each, module)):
            is_opaque = each.held == each or not depth
            if is_opaque or _is_outside_input(each.held, module, depth - 1):
                return True
    return False


RULE = Rule(
    name="unasked-overwrite",
    summary="A change that is overwritten or thrown away, with nobody asked.",
    reason=(
        "A choice under `overwrite-literals` throws away what someone saved. This finds one that "
        "stands in for a missing answer, is taken by its position in a loop, or follows a question "
        "that is never awaited. It also finds one that is written into a call, for a conflict that "
        "the same function found, or for all those in a field, with no test of anything but the "
        "contract's own results on the way. A conflict that the function is handed, or picks out "
        "by an id, passes: the user may have chosen it. So does a function that is named after the "
        "choice, such as `discard_all`. One of the `discards` may not run unasked in a loop, on "
        "every draft or on the whole store, unless that is all that its function does. Nor may it "
        "on a fixed slice, such as `drafts[1:]`, or on whichever draft a lookup gives without an "
        "id, if nobody is asked and the function was handed a certain record or its object holds "
        "one."
    ),
    fix="Show both versions, and pass on the user's choice.",
    fails="""
        def confirm(draft: Draft) -> None:
            placed = place(draft)
            if isinstance(placed, Declined):
                settle(placed, "overwrite")  # found
    """,
    passes="""
        def confirm(draft: Draft) -> None:
            placed = place(draft)
            if isinstance(placed, Declined) and input("Overwrite? ") == "y":
                settle(placed, "overwrite")
    """,
    find=find,
)
