from collections.abc import Iterator

from barbelic._checker.code import UNKNOWN, Call, Module
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule, short

_TAKES_OUT = ("pop", "popleft", "popitem", "setdefault", "get", "get_nowait", "next")
_ONLY_LOOKS = ("assert_type", "reveal_type")


def find(module: Module) -> Iterator[Hit | Question]:
    replaced = {each.value for each in module.replacements if each.subject.type.classes}
    for call in module.discarded:
        name = short(call.name) or call.lost_method or "this call"
        is_ours = module.vocabulary.owns(call.name)
        if call.value.expects_failure or (name in _TAKES_OUT + _ONLY_LOOKS and not is_ours):
            continue
        if call.value in replaced or _only_returns(call, module):
            message = f"nothing looks at the result of {name}, which has no other effect"
            yield Hit(call.line, message, f"use the {call.result.brief} that it returns")
        elif _may_say_it_failed(call, module):
            yield _unseen(call.line, name, call.result.brief, is_deferred=call.is_deferred)
        elif call.result.says_nothing and (step := module.outcome_step(call.value)):
            yield Question(call.line, "", {"result": step}, {"name": name})


def answer(question: Question, labels: Labels) -> Hit | None:
    outcomes = labels.from_any_caller(question.steps["result"], "outcome") - {UNKNOWN}
    return _unseen(question.line, question.facts["name"], min(outcomes)) if outcomes else None


def _unseen(line: int, name: str, outcome: str, *, is_deferred: bool = False) -> Hit:
    message = f"nothing looks at the result of {name}, so a failure would go unseen"
    if is_deferred:
        return Hit(line, message, f"call it from a function that handles the {outcome}")
    return Hit(line, message, f"handle the {outcome}, or write `_ = ...` if you mean it")


def _only_returns(call: Call, module: Module) -> bool:
    """A method of a frozen value that returns another of its class makes a changed copy."""
    holders = call.receiver.type.classes if call.receiver else []
    copies = any(each.is_frozen and call.result.may_be({each.name}) for each in holders)
    return copies or (call.name in module.vocabulary.must_use and not call.constructs)


def _may_say_it_failed(call: Call, module: Module) -> bool:
    words, kinds = module.vocabulary, call.result.classes
    return call.result.carries(words.must_use) or (
        len(call.result.members) > 1
        and words.owns(call.name)
        and any(each.is_an_error for each in kinds)
    )


RULE = Rule(
    name="dropped-result",
    summary="A result that nobody looks at.",
    reason=(
        "A refusal that is returned and never read is lost in silence. This finds a call that "
        "stands as a statement, a result in a variable that is never read, and a function whose "
        "result a thread or a listener throws away. It applies to the types and functions under "
        "`must-use`, to a contract's function that may return an error, and to a changed copy of "
        "a frozen value."
    ),
    fix="Handle the result. Write `_ = ...` to say that dropping it is meant.",
    fails="""
        def order_tea(draft: Draft) -> None:
            draft.with_lines(("tea",))  # found
            place(draft)  # found
    """,
    passes="""
        def order_tea(draft: Draft) -> None:
            if isinstance(place(draft.with_lines(("tea",))), Declined):
                print("Not placed.")
            _ = place(draft)
    """,
    find=find,
    answer=answer,
)
