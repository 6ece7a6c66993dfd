"""Judges a project against its lock, or against the lock at a git ref."""

from dataclasses import dataclass

from barbelic._guard.checkout import LOCK_PATH, Project
from barbelic._guard.findings import Finding
from barbelic._guard.lockfile import CannotJudge, Lock, damaged, parse_lock
from barbelic._guard.verdicts import compare


@dataclass(frozen=True)
class Judgement:
    findings: list[Finding]
    lock_is_current: bool
    lock_written: bool

    @property
    def refused(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.allowed]

    @property
    def passed(self) -> bool:
        return self.lock_is_current and not self.refused


def judge_project(project: Project, against: str | None, accept: bool) -> Judgement:
    """With `against`, the project's own lock approves nothing. It only has to be current."""
    if (accept or against is not None) and not project.is_checkout:
        raise CannotJudge("--accept and --against work in a checkout of Barbelic; run this in one")
    file = project.lock_file
    if not (accept or file.exists()):
        raise CannotJudge(
            f"there is no {file}\nIn a checkout, `barbelic guard --accept` writes it."
        )
    baseline = None if against is None else project.lock_at(against)
    text = project.current_lock()
    current = parse_lock(text, "the contract")
    stored = file.read_bytes() if file.exists() else None
    unaccepted = []
    if stored is not None and not (accept and baseline):
        unaccepted = _compare(parse_lock(stored, LOCK_PATH), current, LOCK_PATH)
    findings = _compare(baseline, current, f"{against}:{LOCK_PATH}") if baseline else unaccepted
    if accept and all(finding.allowed for finding in findings):
        if stored != text:
            draft = file.with_suffix(".new")
            draft.write_bytes(text)
            draft.replace(file)
        return Judgement(findings, lock_is_current=True, lock_written=stored != text)
    return Judgement(findings, lock_is_current=not (unaccepted or accept), lock_written=False)


def _compare(old: Lock, new: Lock, origin: str) -> list[Finding]:
    try:
        return compare(old, new)
    except (LookupError, ValueError, SyntaxError, RecursionError) as fault:
        raise damaged(origin, f"a fact is missing or malformed ({fault!r})") from fault
