"""Runs the checks as two users, and then deletes the records that they made."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from barbelic._porting.conform import MAX_TIMEOUTS, CannotStart, Report, Ruling
from barbelic._porting.server_suite import contents, feed, owners, races, restores, versions, writes
from barbelic._porting.server_suite.owner import (
    Broken,
    Owner,
    Unanswered,
    new_id,
    outcome,
)
from barbelic_contracts import Credentials, Failed, Transport

_GROUPS = {
    "writes": writes,
    "content": contents,
    "feed": feed,
    "owners": owners,
    "races": races,
    "restores": restores,
    "versions": versions,
}
CHECKS: dict[str, Callable[[Owner, Owner], None]] = {
    f"{group}/{check.__name__}": check
    for group, module in _GROUPS.items()
    for check in module.CHECKS
}
# What reading a reply of another shape raises.
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class ServerSuite:
    transport: Transport
    users: tuple[Credentials, Credentials]
    timeout: float
    noun = "check"

    def names(self) -> list[str]:
        return list(CHECKS)

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> Report:
        mark = f"barbelic-conform:{new_id()}:"
        user, other = (Owner(self.transport, each, mark, self.timeout) for each in self.users)
        other.last_calls = user.last_calls
        try:
            starts = [(each, each.feed_end()) for each in (user, other)]
        except (Unanswered, Broken, *_MISSHAPEN) as fault:
            raise CannotStart(f"cannot list a test user's records: {_reason(fault)}") from fault
        rulings: list[Ruling] = []
        try:
            for name in names:
                if sum(each.verdict == "timed_out" for each in rulings) < MAX_TIMEOUTS:
                    rulings.append(_ruling(name, user, other))
                else:
                    rulings.append(Ruling(name, "skipped", ["the server had stopped answering"]))
                advance(1)
        finally:
            left = [line for each, start in starts for line in _clean_up(each, start)]
        return Report(rulings, problem=left)


def _ruling(name: str, user: Owner, other: Owner) -> Ruling:
    check = CHECKS[name]
    try:
        check(user, other)
    except Unanswered as fault:
        return Ruling(name, "timed_out", [f"no answer: {fault}"], user.last_calls[-1])
    except (Broken, *_MISSHAPEN) as fault:
        why = [_reason(fault), f"rule: {check.__doc__}"]
        return Ruling(name, "wrong", why, user.last_calls[-1])
    return Ruling(name, "passed")


def _reason(fault: Exception) -> str:
    if isinstance(fault, Broken | Unanswered):
        return str(fault)
    return f"a reply has another shape than the contract's ({type(fault).__name__}: {fault})"


def _clean_up(user: Owner, start: int) -> list[str]:
    """The feed shows a record whose receipt was lost, and a receipt one that the feed hides."""
    problems = []
    try:
        for item in user.listed_after(start):
            user.made[item["sessionId"]] = ("plan" if "plan" in item else "session", item)
    except (Unanswered, Broken, *_MISSHAPEN) as fault:
        problems.append(_reason(fault))
    for kind, known in list(user.made.values()):
        try:
            if str(known["sourceRef"]).startswith(user.mark):
                reply = user.send(user.delete(known, kind))
                if isinstance(reply, Failed) and reply.code == "LG409":  # a replayed receipt is old
                    revision = json.loads(reply.details or "")["currentRevision"]
                    reply = user.send(user.delete(known | {"revision": revision}, kind))
                if outcome(reply) not in ("a success", "LG404"):
                    problems.append(f"a delete got {outcome(reply)}")
        except (Broken, *_MISSHAPEN) as fault:
            problems.append(_reason(fault))
        except Unanswered as fault:
            problems.append(_reason(fault))
            break
    left = f"records of {user.user_id} whose sourceRef starts with {user.mark} may be left"
    return [f"{left}: {each}" for each in problems[:1]]
