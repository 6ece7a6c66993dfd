"""Runs the checks as two users, and then deletes the records that they made."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import isfunction

from barbelic._porting.conform import MAX_TIMEOUTS, CannotStart, CaseResult, SuiteReport
from barbelic._porting.server_suite import contents, feed, owners, races, restores, versions, writes
from barbelic._porting.server_suite.user import ApiUser, NoAnswer, RuleViolation, new_id, outcome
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
CHECKS: dict[str, Callable[[ApiUser, ApiUser], None]] = {
    f"{group}/{name}": check
    for group, module in _GROUPS.items()
    for name, check in vars(module).items()
    if isfunction(check) and check.__module__ == module.__name__ and not name.startswith("_")
}
# What reading a reply of another shape raises.
_SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class ServerSuite:
    transport: Transport
    users: tuple[Credentials, Credentials]
    timeout: float
    noun = "check"

    def names(self) -> list[str]:
        return list(CHECKS)

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> SuiteReport:
        mark = f"barbelic-conform:{new_id()}:"
        user, other = (ApiUser(self.transport, each, mark, self.timeout) for each in self.users)
        other.last_calls = user.last_calls
        try:
            starts = [(each, each.feed_end()) for each in (user, other)]
        except (NoAnswer, RuleViolation, *_SHAPE_ERRORS) as fault:
            raise CannotStart(f"cannot list a test user's records: {_reason(fault)}") from fault
        results: list[CaseResult] = []
        try:
            for name in names:
                if sum(each.verdict == "timed_out" for each in results) < MAX_TIMEOUTS:
                    results.append(_result_of(name, user, other))
                else:
                    results.append(
                        CaseResult(name, "skipped", ["the server had stopped answering"])
                    )
                advance(1)
        finally:
            left = [line for each, start in starts for line in _clean_up(each, start)]
        return SuiteReport(results, problem=left)


def _result_of(name: str, user: ApiUser, other: ApiUser) -> CaseResult:
    check = CHECKS[name]
    try:
        check(user, other)
    except NoAnswer as fault:
        return CaseResult(name, "timed_out", [f"no answer: {fault}"], user.last_calls[-1])
    except (RuleViolation, *_SHAPE_ERRORS) as fault:
        why = [_reason(fault), f"rule: {check.__doc__}"]
        return CaseResult(name, "wrong", why, user.last_calls[-1])
    return CaseResult(name, "passed")


def _reason(fault: Exception) -> str:
    if isinstance(fault, RuleViolation | NoAnswer):
        return str(fault)
    return f"a reply has another shape than the contract's ({type(fault).__name__}: {fault})"


def _clean_up(user: ApiUser, start: int) -> list[str]:
    """Deletes the run's records. It uses both the feed and the receipts, since either may fail."""
    problems = []
    try:
        for item in user.listed_after(start):
            user.made[item["sessionId"]] = ("plan" if "plan" in item else "session", item)
    except (NoAnswer, RuleViolation, *_SHAPE_ERRORS) as fault:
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
        except (RuleViolation, *_SHAPE_ERRORS) as fault:
            problems.append(_reason(fault))
        except NoAnswer as fault:
            problems.append(_reason(fault))
            break
    left = f"records of {user.user_id} whose sourceRef starts with {user.mark} may be left"
    return [f"{left}: {each}" for each in problems[:1]]
