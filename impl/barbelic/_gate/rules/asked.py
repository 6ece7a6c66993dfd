"""Follows the tests of a result, such as `is_ok()`, by which mypy cannot narrow it."""

from barbelic._checker.code import Node, Type

_SUCCESS = ("ok", "success", "successful", "succeeded")
_FAILURE = ("err", "error", "failure", "failed")
_EXITS = {"exit", "fail", "die", "abort", "fatal", "raise"}


def answers(result: Node) -> set[bool]:
    """What the tests that decide whether this read runs may have shown: success, or failure."""
    same = (each for each in result.reads if {*result.assignments} <= {*each.assignments})
    questions = map(_question_on, (*same, *(target.parent for target in result.assignments)))
    shown = {
        None if is_success is None else is_success == was_true
        for test, is_success in filter(None, questions)
        for was_true in _outcomes(test, result)
        if is_success == was_true or not any(map(classes_asked, test.all("argument")))
    }
    known = {each for each in shown if each is not None}
    return known or ({True, False} if shown else set())


def is_asked_its_kind(result: Node) -> bool:
    asked = _question_on(result)
    return asked is not None and asked[1] is not None


def _question_on(result: Node) -> tuple[Node, bool | None] | None:
    """The test that is made on this read, and whether it is true of a success, if that is known."""
    holder, is_given = result.parent, result.role == "argument"
    if not (is_given or holder.kind == "attribute"):
        has_truth = any(each.has("__bool__") for each in result.type.failures)
        is_refused = result.type.may_be(result.tree.vocabulary.no_truth_value)
        return (result, True) if has_truth and not is_refused else None
    asker = holder.one("callee") if is_given else holder
    test = holder.parent if holder.role == "callee" else holder
    kinds = {each.name for each in test.type.members if not each.is_any}
    if asker.name == "isinstance":  # mypy forgets it in code that it takes for dead
        named = [each.name for each in classes_asked(result)]
        covered = {each.is_a(named) for each in result.type.failures}
        return (test, covered == {False}) if named and len(covered) == 1 else None
    if asker.name == "hasattr" or kinds != {"builtins.bool"}:
        return None
    if (word := asker.name.removeprefix("is_")) in (*_SUCCESS, *_FAILURE):
        return test, word in _SUCCESS
    failures, claimed = {each.name for each in result.type.failures}, asker.type.claimed
    return test, not (claimed.name in failures or claimed.failures) if claimed else None


def _outcomes(test: Node, read: Node) -> list[bool]:
    """What the test must have been, if that is known at the read."""
    holder, path = test.parent, [read, *read.ancestors]
    if holder.name == "not":
        return [not each for each in _outcomes(holder, read)]
    if holder.kind == "binary" and holder.name in ("and", "or"):
        goes_on = holder.name == "and"
        if test.role == "left" and holder.one("right") in path:
            return [goes_on]
        # In `result is not None and is_err(result)`, the right side decides for any result.
        left = {(each.kind, each.name) for each in holder.one("left").descendants}
        is_decisive = test.role == "right" and (read.kind, read.name) in left
        return [each for each in _outcomes(holder, read) if each == goes_on or is_decisive]
    if holder.kind == "assign" and test.role == "value":
        flags = (x for each in holder.all("target") for x in each.reads if x.line > test.line)
        return [x for flag in flags if flag.held == test for x in _outcomes(flag, read)]
    if test.role != "test":
        return []
    branches = holder.all("body") + holder.all("else") or holder.all("value") or holder.all("item")
    if taken := [at == 0 for at, each in enumerate(branches) if each in path]:
        return taken
    if holder.parent not in path or read.line <= test.line:
        return []
    if holder.kind == "assert":
        return [True]
    is_followed = any(each.name == "isinstance" for each in test.descendants)  # by mypy
    exits = (leaves(x) or (_calls_an_exit(x) and not is_followed) for x in branches)
    ends = [*exits] if holder.kind == "if" else []
    return [at != 0 for at, is_an_end in enumerate(ends) if is_an_end]


def _calls_an_exit(block: Node) -> bool:
    """As `sys.exit()` does. An app's own helper for that seldom says `NoReturn`."""
    last = (x for each in block.all("statement")[-1:] for x in each.all("value"))
    return any(
        call.type.is_never or not _EXITS.isdisjoint(callee.name.split("_"))
        for call in last
        for callee in call.all("callee")
    )


def leaves(statement: Node) -> bool:
    """Whether it never goes on to the next, in any branch if it has an `else` or a `case _`."""
    if statement.kind == "block":
        return any(map(leaves, statement.all("statement")[-1:]))
    has_rest = statement.kind == "if" and bool(statement.all("else"))
    for pattern, guard, _ in statement.arms[-1:]:
        has_rest = pattern.kind == "capture-pattern" and not (guard or pattern.all("pattern"))
    return statement.kind in ("return", "raise", "continue", "break") or (
        has_rest and all(map(leaves, statement.all("body") + statement.all("else")))
    )


def classes_asked(read: Node) -> list[Type]:
    """The classes that `isinstance` tests this read for."""
    call = read.parent
    is_a_test = read.role == "argument" and call.one("callee").name == "isinstance"
    return (
        [x for each in call.all("argument")[-1].descendants for x in classes_in(each)]
        if is_a_test
        else []
    )


def classes_in(name: Node) -> list[Type]:
    """The class that it stands for, or those of a tuple."""
    types = name.type.arguments if name.type.name == "builtins.tuple" else [name.type]
    return [each.constructs for each in types if each.constructs]
