"""Judges a project against its lock, or against a git ref."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from barbelic._checker import CannotCheck, listed_names
from barbelic._checker.api import Place
from barbelic._checker.project import Project, sibling_roots
from barbelic._guard.allowed import allow, read_comments
from barbelic._guard.baselines import Baseline, Current, from_lock, from_ref
from barbelic._guard.canary import require_working_guard
from barbelic._guard.comparison import ContractVersion, compare
from barbelic._guard.description import (
    description_facts,
    description_findings,
    disjoint_pairs,
    dropped_package,
)
from barbelic._guard.findings import Finding
from barbelic._guard.locked import contract_sections
from barbelic._guard.lockfile import FORMAT, Lock, damaged, lock_text, parse_lock
from barbelic._guard.series import UNKNOWN, decide, has_risen, release_of, series_of

if TYPE_CHECKING:
    from barbelic._guard.users import Impact


@dataclass(frozen=True)
class Extras:
    """What a contract promises beyond its types, as further sections of its lock."""

    read: Callable[[Project], Lock]
    judge: Callable[[Lock, Lock], Iterable[Finding]]


@dataclass(frozen=True)
class Judgement:
    findings: list[Finding] = field(default_factory=list)
    faults: list[tuple[Place, str]] = field(default_factory=list)  # of allowances
    unseen: list[str] = field(default_factory=list)  # types from imports that mypy cannot follow
    notes: list[str] = field(default_factory=list)  # which refuse nothing
    impact: "Impact | None" = None
    lock_is_current: bool = True
    lock_written: bool = False

    @property
    def refused(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.allowed]

    @property
    def passed(self) -> bool:
        return self.lock_is_current and not self.refused and not self.faults


def judge_project(
    project: Project,
    against: str | None = None,
    accept: bool = False,
    extras: Extras | None = None,
    users: Sequence[Path] = (),
) -> Judgement:
    """Judges by the lock, or by the ref `against`, where the lock approves nothing."""
    if (accept or against is not None) and project.is_installed:
        raise CannotCheck(
            "--accept and --against need a [tool.barbelic.contract] table in pyproject.toml, "
            "or else work in a checkout of Barbelic"
        )
    file = project.lock_file
    # Only the lock holds the extra facts, so with those it must be current for the next change.
    needs_lock = against is None or extras is not None
    if needs_lock and not (accept or file.exists()):
        raise CannotCheck(f"there is no {file}\n`barbelic guard --accept` writes it.")
    require_working_guard(project.environment)
    judge = _Judge(project, extras, needs_lock or accept)
    stored = file.read_bytes() if file.exists() else None
    with TemporaryDirectory(prefix="barbelic-") as temporary:
        folder, by_lock = Path(temporary).resolve(), Judgement()
        baseline = None if against is None else from_ref(against, judge.current, folder / "ref")
        # A series that is not certain today stays as it was last accepted.
        series = baseline.series if baseline else UNKNOWN
        if stored is not None and not baseline:
            series = parse_lock(stored, project.lock_name)["lock"]["series"]
        text = judge.lock_text(series) if needs_lock or accept else None
        if stored not in (None, text) and needs_lock and not (accept and baseline):
            locked = from_lock(stored or b"", text or b"", judge.current, folder / "lock")
            by_lock = judge.against(locked)
        judgement = judge.against(baseline, users) if baseline else by_lock
    judgement = replace(judgement, unseen=judge.current.api.unseen)
    if not (accept and judgement.passed and text):
        return replace(judgement, lock_is_current=not (by_lock.findings or accept))
    if stored != text:
        with TemporaryDirectory(prefix=".barbelic-", dir=file.parent) as drafts:
            Path(drafts, file.name).write_bytes(text)
            Path(drafts, file.name).replace(file)
    return replace(judgement, lock_written=stored != text)


class _Judge:
    def __init__(self, project: Project, extras: Extras | None, has_lock: bool) -> None:
        self._extras, self._has_lock = extras, has_lock
        contract, roots = project.contract, [*project.roots, *sibling_roots(project)]
        version = ContractVersion.of_source(contract.packages, roots, project.environment)
        api = version.read(project.environment)
        if not project.is_builtin:
            if not api.exports:
                raise CannotCheck(f"{' and '.join(contract.packages)} has no public name to guard")
            listed_names(api, contract)  # refuses a name that does not exist
        self.current = Current(project, roots, api, version)
        self._comments = read_comments(api, contract.file)
        self._release = release_of(project)
        self._extra_facts = extras.read(project) if extras else {}

    def lock_text(self, earlier_series: str) -> bytes:
        contract = self.current.project.contract
        texts = sorted(each.text for each in self._comments)
        allowances = {str(number): text for number, text in enumerate(texts, 1)}
        lock: Lock = {
            "lock": {
                "format": FORMAT,
                "series": series_of(self._release, earlier_series),
                "packages": ", ".join(contract.packages),
            },
            "description": description_facts(contract),
            **({"allowances": allowances} if allowances else {}),
            **contract_sections(self.current.version, self.current.project.environment),
            **self._extra_facts,
        }
        return lock_text(lock).encode()

    def against(self, old: Baseline, users: Sequence[Path] = ()) -> Judgement:
        project, api, impact = self.current.project, self.current.api, None
        disjoint = (*project.contract.disjoint, *disjoint_pairs(old.description))
        findings = compare(old.version, self.current.version, project.environment, disjoint)
        if users:
            from barbelic._guard.users import with_impact

            findings, impact = with_impact(findings, users, old, self.current)
        findings += (dropped_package(each, project.contract) for each in old.dropped)
        findings += description_findings(old.description, old.api, project.contract, api)
        try:
            findings += self._extras.judge(old.lock, self._extra_facts) if self._extras else ()
            findings, faults = allow(findings, self._comments, old.allowances)
            was, now = old.series, series_of(self._release, old.series)
            if has_risen(was, now) and old.latest_series != UNKNOWN:
                # The ref may have used this rise already.
                was = was if has_risen(old.latest_series, now) else now
            findings = decide(findings, was, now, self._has_lock, self._release)
        except (LookupError, ValueError, SyntaxError, RecursionError) as fault:
            raise damaged(old.origin, f"a fact is missing or malformed ({fault!r})") from fault
        return Judgement(findings, faults, notes=old.notes, impact=impact)
