from collections.abc import Iterable, Iterator

from barbelic._checker.code import Module, Node, Type
from barbelic._gate.rules.asked import classes_asked, is_asked_its_kind
from barbelic._gate.rules.branches import is_picked, raises, test_of
from barbelic._gate.rules.results import Use, is_a_warning, is_condition, is_holder, producers, uses
from barbelic._gate.rules.rule import Hit, Rule, either
from barbelic._gate.rules.values import calls_in, made_of

_CATCH_ALLS = ("builtins.Exception", "builtins.BaseException")
_REPORTS = ("Report", "Result", "Outcome", "Summary", "Status", "Response")  # they may say either
_LET_IT_RAISE = "handle it, or let it be raised"


def find(module: Module) -> Iterator[Hit]:
    yield from _swallowed(module)
    words = module.vocabulary
    for node, outcome in _results(module):
        found = uses(node, module)
        if _can_only_fail(outcome) and any(_is_warned_of(x.node, module) for x in found):
            continue
        looks = [each for each in found if each.how != "awaited"]
        is_task = any(each.is_pending for each in node.type.parts)
        if not looks or (is_task and all(each.how == "untouched" for each in looks)):
            continue  # it is dropped, or never awaited
        if node.type.is_a(["typing.Coroutine"]) and found == looks:
            continue
        failures = [x for x in outcome.kinds if any(x.fits(each) for each in outcome.failures)]
        listed = [each for each in outcome.kinds if each.is_a(words.successes)]
        successes = listed or [each for each in outcome.kinds if each not in failures]
        if listed and any(_is_a_branch(each.node) for each in looks):  # the rest are no success
            failures += [x for x in outcome.kinds if x.is_owned and x not in listed + failures]
        tests = [each for each in looks if not _is_cast_to(successes, each.node, module)]
        for failure in failures:
            alike = _taken_for(failure, successes, tests, outcome, is_strict=bool(listed))
            if alike is not None:
                yield _hit(node, failure, alike, looks)
                break


def _swallowed(module: Module) -> Iterator[Hit]:
    """A `must-use` exception that is caught, with nothing done about it."""
    suppressors = (x for x in module.calls if x.name == "contextlib.suppress")
    caught = [(each.value, x.node.parent) for x in suppressors for each in x.arguments]
    for attempt in module.each("try"):
        for classes, handler in zip(attempt.all("caught"), attempt.all("handler"), strict=False):
            if all(map(_does_nothing, handler.all("statement"))):
                caught += [(each, attempt) for each in classes.all("item") or [classes]]
    for each, statement in caught:
        made = each.type.constructs
        body = (x for block in statement.all("body") for x in block.descendants)
        if made and (made.failures or (made.name in _CATCH_ALLS and _may_raise(body, module))):
            message = f"{made.brief} is swallowed, so a failure would go unseen"
            yield Hit(each, message, _LET_IT_RAISE)
    for name in module.each("name") if "return_exceptions" in module.text else ():
        call = module.call(name.parent) if name.name == "True" else None
        if not (call and call.label == "gather"):
            continue
        is_unread = all(each.how == "awaited" for each in uses(call.node, module))
        code = made_of(call.node, module)
        if (is_unread and _may_raise(code, module)) or (
            _is_sieved(call.node.parent) and _may_raise(code, module, with_results=True)
        ):
            message = "its exceptions are dropped, so a failure would go unseen"
            yield Hit(call.node, message, _LET_IT_RAISE)


def _is_sieved(results: Node) -> bool:
    """Whether their only use is in a comprehension that drops the exceptions, uncounted."""
    reads = [x for each in results.parent.all("target") for x in each.reads] or [results]
    loops = (x.parent for x in (reads[0], *reads[0].ancestors[:1]) if x.role == "iterable")
    tests = (x for each in loops if each.kind == "generator" for x in each.all("test"))
    around = results.function.descendants if results.function else []
    lengths = (x.parent for x in around if x.name == "len" and x.role == "callee")
    is_counted = any(each.parent.kind in ("comparison", "binary") for each in lengths)
    return not (reads[1:] or is_counted) and any(
        (test.name == "not") == any(x.is_exception for x in classes_asked(read))
        for test in tests
        for read in (test.all("value") or [test])[0].all("argument")[:1]
        if classes_asked(read) and any(x.is_exception for x in read.type.members)
    )


def _does_nothing(statement: Node) -> bool:
    """An empty list is what a success may return too."""
    values = statement.all("value") if statement.kind in ("return", "assign") else []
    is_empty = any(each.kind in ("list", "tuple") and not each.all("item") for each in values)
    return is_empty or statement.kind in ("pass", "continue")


def _may_raise(code: Iterable[Node], module: Module, *, with_results: bool = False) -> bool:
    """Whether it calls something that gives no result, of a contract that fails by raising."""
    words = module.vocabulary
    calls = ((x.name, x.result.awaited) for x in calls_in(code, module))
    homes = {words.contract_of(x) for x, y in calls if y.is_none or (with_results and y.failures)}
    return not homes.isdisjoint(map(words.contract_of, words.must_raise))


def _can_only_fail(outcome: Type) -> bool:
    is_a_report = any(each.name.endswith(_REPORTS) for each in outcome.members)
    return outcome.failures == outcome.members and not is_a_report


def _is_warned_of(read: Node, module: Module) -> bool:
    is_bare = read.type.is_owned and not read.type.arguments
    return is_bare and any(is_a_warning(x, module) for x in read.ancestors)


def _is_cast_to(successes: list[Type], read: Node, module: Module) -> bool:
    call = module.call(read.parent)
    claimed = call.cast[1].present if call and call.cast else []
    return bool(claimed) and all(
        x.is_owned and x.is_a([y.name for y in successes]) for x in claimed
    )


def _is_a_branch(read: Node) -> bool:
    return any(each.role == "subject" or is_condition(each) for each in (read, *read.ancestors[:2]))


def _results(module: Module) -> Iterator[tuple[Node, Type]]:
    for call in producers(module):
        if call.result.outcome and call.name not in module.vocabulary.must_use:
            yield call.node, call.result.outcome
    for parameter in module.each("parameter"):
        # One that only asks a question, or acts on one kind, leaves the rest to its caller.
        if parameter.type.failures and parameter.type.members[1:]:
            result = parameter.parent.type.result.awaited
            bodies = [body for each in parameter.reads for *_, body in each.parent.arms]
            takes_each = bodies[2:] and all(x.one("statement").kind != "pass" for x in bodies)
            if takes_each or (result and not result.is_none and result.name != "builtins.bool"):
                yield parameter, parameter.type


def _taken_for(
    failure: Type, successes: list[Type], looks: list[Use], outcome: Type, *, is_strict: bool
) -> list[Type] | None:
    """The successes that a failure is never told from. `None` if it is handled."""
    alike = successes
    if not successes and all(x.how != "read" or _tells_nothing(x.node, failure) for x in looks):
        return []
    picks = [each.node for each in looks if is_picked(each.node)]
    errors = picks[0].parent.type.kinds if picks else []
    if errors and len(picks) >= len(errors) and all(each.literals for each in errors):
        return None  # each of its errors has a test
    for node, how in looks:
        if node in picks:
            continue  # the other errors go on
        if how != "read" or (
            is_strict and node.parent.kind == "attribute" and node.parent.type.ids
        ):
            continue  # an id tells nothing of a failure
        is_stored = node.role == "target"
        if is_stored and (values := node.parent.all("value")):
            node = values[0]  # a test above may have left only some kinds to store
        # A generic class may have other arguments by now, as after `map`.
        kinds = outcome.kinds
        present = [
            x for x in kinds if x.fits(node.type) or (x.arguments and node.type.may_be([x.name]))
        ]
        present = [] if is_holder(node.type) and node.type.outcome else present
        is_whole = not present and (is_holder(node.type) or node.type.says_nothing)
        if is_stored and (failure in present or not present):
            return None
        if not (failure in present or is_whole or is_asked_its_kind(node)):
            continue
        if not (test := test_of(node, present, is_strict=is_strict)):
            return None  # it is handed on
        place, branches = test
        if failure not in branches:
            continue  # it took an earlier branch
        others = [x for x in alike if x in branches and branches[x].isdisjoint(branches[failure])]
        if place.name in ("==", "!=") and not (is_strict or is_condition(place)):  # an answer
            others += [x for x in alike if branches.get(x, set()) > branches[failure]]
        if branches[failure] == {True, False} and not failure.is_listed:
            return None  # it picks out the kinds of error that are its concern
        is_lenient = not is_strict or not (place.kind == "match" or is_condition(place))
        if (others and is_lenient) or all(raises(place, each) for each in branches[failure]):
            return None
        alike = [each for each in alike if each not in others]
    return alike or None


def _tells_nothing(read: Node, result: Type) -> bool:
    """Whether a class that holds either outcome is only tested for one that it never is."""
    asked = classes_asked(read)
    is_unrelated = not any(x.is_a([result.name]) or result.fits(x) for x in asked)
    is_for_none = any(each.name == "None" for each in read.parent.all("operand"))
    return read.type.is_a([result.name]) and (is_for_none or (bool(asked) and is_unrelated))


def _hit(node: Node, failure: Type, alike: list[Type], looks: list[Use]) -> Hit:
    name = ".".join([failure.brief, *map(str, failure.literals if failure.is_enum else ())])
    notes = {
        "logged": "it is only logged",
        "untouched": "no result is read",
        "read": "it is tested",
    }
    steps = tuple({(x.node.line, notes[x.how]): 1 for x in looks if x.node.line != node.line})
    what = f"tells {name} from {either(x.brief for x in alike)}" if alike else f"acts on the {name}"
    message = f"nothing here {what}, so a failure would go unseen"
    how = f"for {name} with isinstance or match" if alike else "whether it has failed"
    fix = f"test {how}, and handle it"
    return Hit(node, message, fix, steps=tuple(sorted(steps)))


RULE = Rule(
    name="unseen-failure",
    summary="A failure that takes the same path as a success.",
    reason=(
        "A result can be read and still be lost. A failure and a success may share a wildcard arm "
        "or an `else`, only one of the errors may be picked out, the test may be for a class that "
        "the result never is, a list of results may only be counted, an untested result may be "
        "cast to its success, or the result's only use may be a log line. Handing the result on, "
        "or raising, is handling it, and so is a warning about a value that can only be a failure, "
        "which a `…Report` or a `…Result` is not. A failure that an arm or a test names beside a "
        "success is taken as meant, and a comparison with one success may be handed on. An empty "
        "success, which `case Ok(value) if value` leaves over, may share a failure's arm. Where "
        "`successes` are listed, every other kind must be told from each of them, and reading only "
        "its id is not enough. An exception under `must-use` may not be suppressed, passed over or "
        "turned into an empty list, by its name or, around a call of its contract that gives no "
        "result, as any `Exception`. Nor may `gather` drop it, or a comprehension sieve it out of "
        "what `gather` gives."
    ),
    fix="Test for the failure with `isinstance` or `match`, and handle it.",
    fails="""
        import logging

        def confirm(draft: Draft) -> str:
            placed = place(draft)  # found
            logging.info("order: %s", placed)
            return "Placed."

        def place_all(drafts: list[Draft]) -> int:
            return len([place(draft) for draft in drafts])  # found
    """,
    passes="""
        def confirm(draft: Draft) -> str:
            placed = place(draft)
            return "Declined." if isinstance(placed, Declined) else "Placed."

        def place_all(drafts: list[Draft]) -> int:
            return sum(isinstance(place(draft), Placed) for draft in drafts)
    """,
    find=find,
)
