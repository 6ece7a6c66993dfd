"""Explains failures: the rule that each breaks, its steps, and the calls of both sides."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from barbelic._porting.conform import CaseResult
from barbelic._porting.delivery_suite.failures import (
    Mismatch,
    PortError,
    ScriptFailure,
    symptom,
    words,
)
from barbelic._porting.delivery_suite.runner import ScriptRunner
from barbelic._porting.delivery_suite.scenarios import actions, rule_text, step_text

_MOST_LINES, _MOST_ITEMS = 24, 8
_REPLACING = {"merged_into_create", "dropped_create", "replaced"}
_OF_OWNERS = {"refreshes", "thenSignIn", "signed_out", "auth_unavailable", "token", "for"}


class FailedCase(NamedTuple):
    """A generated history has no `rule`. `shortest` may be the failure of another history."""

    name: str
    rule: str | None
    found: ScriptFailure
    shortest: ScriptFailure
    rerun: Sequence[str] = ()


def explain(failures: Sequence[FailedCase], reference: ScriptRunner) -> dict[str, CaseResult]:
    """Explains each failure, and groups it under the shortest with its symptom or its rule."""
    first_cases: dict[object, str] = {}
    case_results = {}
    for failure in sorted(failures, key=lambda each: len(each.found.steps)):
        name, found, shortest = failure.name, failure.found, failure.shortest
        marks, rule = [symptom(shortest)], ""
        if isinstance(shortest, Mismatch):
            rule = failure.rule or _likely_rule(shortest)
            marks.append(rule)
        cause = next((first_cases[mark] for mark in marks if mark in first_cases), name)
        if cause == name:
            first_cases |= dict.fromkeys(marks, name)
        steps = _cut([f"{n}. {step_text(actions(step))}" for n, step in enumerate(found.steps, 1)])
        if isinstance(found, PortError):
            why, verdict = [*found.fault.lines(), *steps], found.fault.verdict
        else:
            heading = f"{'rule' if failure.rule else 'likely rule'} {rule}: {rule_text(rule)}"
            why, verdict = [heading, *steps, *_sides(found), *_calls(found, reference)], "wrong"
        case_results[name] = CaseResult(name, verdict, why, cause=cause, rerun=failure.rerun)
    return case_results


def _likely_rule(found: Mismatch) -> str:
    """Guesses the rule that a shrunk history breaks. The first sign that it shows decides."""
    last, on_a_save = found.steps[-1], found.subject == "outcome"
    wanted, got = map(words, found.first_difference())
    changed = {*wanted} ^ {*got}
    kinds = {step["do"] for step in found.steps}
    outcomes = {step.get("outcome") for step in found.steps}
    shown = {word for step in found.steps for row in step["queue"] for word in words(row)}
    replies = [reply for reply in last.get("replies", ()) if isinstance(reply, dict)]
    scripted = {name for holder in (last, *replies) for name in holder}
    choices = [step["choice"].replace("_", "-") for step in found.steps if "choice" in step]
    choice = choices[-1] if choices else ""
    signs = (
        ("back-off", found.subject == "retryIn"),
        ("durable", last["do"] == "restart"),
        ("other-server", "other_server" in changed),
        (
            "store-restore",
            "sourceRef" in changed or {"restart", "dropped_create"} <= kinds | outcomes,
        ),
        ("retry", changed == {"done", "refused"} and choice != "discard"),
        (choice, last["do"] == "choose"),
        ("owners", _OF_OWNERS & (scripted | changed)),
        ("import", "import" in kinds),
        (choice, choice),
        ("identity", "identity_conflict" in changed),
        ("deleted", "target_deleted" in changed),
        ("repeat", "already_queued" in changed),
        ("replace", on_a_save and "rejected" in shown),
        ("mark", on_a_save and found.got in _REPLACING and "flush" in kinds),
        ("replace", on_a_save),
        ("conflict", "conflict" in changed or "reads" in scripted),
        ("advance", "".join(changed - {"again"}).isdigit()),
        ("replace", outcomes & _REPLACING),
        ("advance", any(word.endswith("+ids") for word in changed)),
        ("receipt", scripted & {"body", "receiptWith"}),
        ("replies", replies),
        ("mark", wanted and got and changed & {"again", "used"}),
        ("back-off", "failing" in shown | changed),
        ("conflict", len(last["queue"]) == 1 and "conflict" in words(last["queue"][0])),
        ("queue-first", len(kinds) == 1),
        ("order", True),
    )
    return next(rule for rule, sign in signs if sign)


def _sides(found: Mismatch) -> list[str]:
    subject, wanted, got = found.subject, found.wanted, found.got
    if subject == "requests":  # they read alike, so show the fields that differ
        ours, theirs = found.first_difference()
        assert isinstance(ours, dict) and isinstance(theirs, dict)
        names = [name for name in ours if ours[name] != theirs[name]]
        subject, wanted, got = "request", {n: ours[n] for n in names}, {n: theirs[n] for n in names}
    elif isinstance(wanted, list) and isinstance(got, list) and len(wanted + got) > _MOST_LINES:
        start = next(n for n, pair in enumerate(zip_longest(wanted, got)) if pair[0] != pair[1])
        subject += f", from item {start + 1:,}"
        wanted, got = (side[start : start + _MOST_ITEMS] for side in (wanted, got))
    return [f"expected {step_text({subject: wanted})}", f"got      {step_text({subject: got})}"]


def _calls(found: Mismatch, reference: ScriptRunner) -> list[str]:
    """Lists each side's calls in the last step, with their replies."""
    if found.steps[-1]["do"] not in ("flush", "choose"):
        return []
    player = reference.player()
    for step in found.steps:
        player.play(step)
    sides = {"the reference's calls:": player.calls, "the port's calls:": found.calls}
    return [
        line
        for heading, calls in sides.items()
        for line in (heading, *(f"  {call}" for call in _cut(calls or ["none"])))
    ]


def _cut(lines: Sequence[str]) -> Sequence[str]:
    half, left_out = _MOST_LINES // 2, len(lines) - _MOST_LINES
    return [*lines[:half], f"... {left_out:,} more", *lines[-half:]] if left_out > 1 else lines
