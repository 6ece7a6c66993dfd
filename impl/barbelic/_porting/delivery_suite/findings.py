"""What went wrong in a script, which rule that breaks, and which failures have one cause."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from barbelic._porting.conform import Fault, Ruling
from barbelic._porting.delivery_suite.scenarios import actions, rules, step_text
from barbelic._save.codec import Json

_SAMPLE = re.compile(r"[uvwp]\d*|[A-Z]|\d+|[0-9a-f:-]{36,}|save|edit|delete|on|at")
_ABOUT_OWNERS = {"signed_out", "auth_unavailable", "token", "for"}
_REPLACING = {"merged_into_create", "dropped_create", "replaced"}
_RULE_OF_AN_OUTCOME = {
    "identity_conflict": "identity",
    "target_deleted": "deleted",
    "already_queued": "repeat",
}


@dataclass(frozen=True)
class Difference:
    """`steps` end with the one that went wrong, and `subject` is the expectation that failed."""

    steps: Sequence[Json]
    subject: str
    wanted: object
    got: object


@dataclass(frozen=True)
class Breakdown:
    steps: Sequence[Json]
    fault: Fault


Finding: TypeAlias = Difference | Breakdown


class Failure(NamedTuple):
    """A generated history has no `rule` of its own. `shortest` may be another one's finding."""

    name: str
    rule: str | None
    found: Finding
    shortest: Finding
    rerun: Sequence[str] = ()


def symptom(found: Finding) -> object:
    """How it went wrong, without the names and numbers of this one script."""
    if isinstance(found, Breakdown):
        return found.fault.reason
    if found.subject in ("retryIn", "requests"):
        return found.subject, found.wanted is None, found.got is None
    wanted, got = (
        frozenset(word for word in _words(line) if not _SAMPLE.fullmatch(word)) | {bool(line)}
        for line in _first_unlike(found)
    )
    return found.subject, wanted - got, got - wanted


def rulings(failures: Sequence[Failure]) -> dict[str, Ruling]:
    """A failure joins the shortest that has its symptom, or breaks its rule in the same respect."""
    leaders: dict[object, str] = {}
    ruled = {}
    for failure in sorted(failures, key=lambda each: len(each.found.steps)):
        name, found, shortest = failure.name, failure.found, failure.shortest
        marks, rule = [symptom(shortest)], ""
        if isinstance(shortest, Difference):
            rule = failure.rule or likely_rule(shortest)
            marks.append((rule, shortest.subject))
        cause = next((leaders[mark] for mark in marks if mark in leaders), name)
        if cause == name:
            leaders |= dict.fromkeys(marks, name)
        steps = [f"{n}. {step_text(actions(step))}" for n, step in enumerate(found.steps, 1)]
        if isinstance(found, Breakdown):
            why, verdict = [*found.fault.lines(), *steps], found.fault.verdict
        else:
            heading = f"{'rule' if failure.rule else 'likely rule'} {rule}: {rules()[rule].text}"
            why, verdict = [heading, *steps, *_sides(found)], "wrong"
        ruled[name] = Ruling(name, verdict, why, cause=cause, rerun=failure.rerun)
    return ruled


def likely_rule(found: Difference) -> str:
    """A shrunk history holds only steps that matter, so its rarest kind of step names the rule."""
    last = found.steps[-1]
    wanted, got = map(_words, _first_unlike(found))
    changed = {*wanted} ^ {*got}
    kinds = [step["do"] for step in found.steps]
    replies = [reply for reply in last.get("replies", ()) if isinstance(reply, dict)]
    scripted = {name for reply in replies for name in reply} | last.keys()
    chosen = [step["choice"].replace("_", "-") for step in found.steps if "choice" in step]
    if found.subject == "retryIn":
        return "back-off"
    if last["do"] == "restart":
        return "queue-first"
    if last["do"] == "choose":
        return "retry" if changed == {"done", "refused"} and chosen[-1] != "discard" else chosen[-1]
    if scripted & {"refreshes", "thenSignIn"} or changed & _ABOUT_OWNERS:
        return "owners"
    if "import" in kinds:
        return "import"
    if found.subject == "outcome":
        for outcome, rule in _RULE_OF_AN_OUTCOME.items():
            if outcome in changed:
                return rule
        if not chosen:
            return "mark" if found.got in _REPLACING and "flush" in kinds else "replace"
    if chosen:
        return str(chosen[-1])
    if "conflict" in changed or "reads" in scripted:
        return "conflict"
    if wanted[:2] == got[:2] and wanted and all(word.isdigit() for word in changed) and changed:
        return "advance"
    if changed & {"again", "used"}:
        return "mark"
    if scripted & {"body", "receiptWith"}:
        return "receipt"
    if replies:
        return "replies"
    if last["do"] != "flush":
        return "replace"
    if any("(failing)" in row for step in found.steps for row in step["queue"]):
        return "back-off"
    return "conflict" if any("conflict" in row for row in last["queue"]) else "order"


def _first_unlike(found: Difference) -> tuple[object, object]:
    if isinstance(found.wanted, list) and isinstance(found.got, list):
        return next(pair for pair in zip_longest(found.wanted, found.got) if pair[0] != pair[1])
    return found.wanted, found.got


def _words(line: object) -> list[str]:
    return re.findall(r"[\w:+'-]+", line) if isinstance(line, str) else []


def _sides(found: Difference) -> list[str]:
    subject, wanted, got = found.subject, found.wanted, found.got
    if subject == "requests":  # they read alike, so show the fields that differ
        ours, theirs = _first_unlike(found)
        assert isinstance(ours, dict) and isinstance(theirs, dict)
        names = [name for name in ours if ours[name] != theirs[name]]
        subject, wanted, got = "request", {n: ours[n] for n in names}, {n: theirs[n] for n in names}
    return [f"expected {step_text({subject: wanted})}", f"got      {step_text({subject: got})}"]
