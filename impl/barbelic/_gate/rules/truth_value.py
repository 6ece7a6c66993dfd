from collections.abc import Iterator

from barbelic._checker.code import UNKNOWN, Condition, Module
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule

_FIX = "tell the kinds apart with isinstance or match"


def find(module: Module) -> Iterator[Hit | Question]:
    for test in module.conditions:
        if test.value.expects_failure:
            continue
        if test.type.may_be(module.vocabulary.no_truth_value) and not test.is_against_none:
            message = f"{test.type.brief} is neither true nor false, so this test raises"
            yield Hit(test.value.line, message, _FIX)
        elif _is_an_outcome(test, module):
            always = "never None" if test.is_against_none else "always true"
            yield Hit(
                test.value.line, f"{test.type.brief} is {always}, also when it is a failure", _FIX
            )
        elif test.type.says_nothing and (step := module.outcome_step(test.value)):
            yield Question(test.value.line, "", {"value": step}, {})


def answer(question: Question, labels: Labels) -> Hit | None:
    outcomes = labels.from_any_caller(question.steps["value"], "outcome") - {UNKNOWN}
    if not outcomes:
        return None
    return Hit(question.line, f"{min(outcomes)} is no truth value: a failure is not false", _FIX)


def _is_an_outcome(test: Condition, module: Module) -> bool:
    kinds = test.type.members
    if not kinds or kinds != test.type.classes:
        return False
    if not test.is_against_none and any(k.has("__bool__") or k.has("__len__") for k in kinds):
        return False
    is_plain_union = (
        len(kinds) > 1 and test.value.is_call and not test.type.ids and not test.type.literals
    )
    return is_plain_union or test.type.may_be(module.vocabulary.must_use)


RULE = Rule(
    name="truth-value",
    summary="An outcome that is tested as true or false.",
    reason=(
        "An object is true unless its class says otherwise, so a refusal passes the test as a "
        "success does. This applies to a `must-use` type, to a call that returns one of several "
        "of a contract's classes, and to the types under `no-truth-value`. A test of something "
        "that may be `None` passes."
    ),
    fix="Tell the kinds apart with `isinstance` or `match`.",
    fails="""
        def confirm(draft: Draft) -> str:
            return "Placed." if place(draft) else "Declined."  # found
    """,
    passes="""
        def confirm(draft: Draft) -> str:
            return "Placed." if isinstance(place(draft), Placed) else "Declined."
    """,
    older_kind="violation",
    find=find,
    answer=answer,
)
