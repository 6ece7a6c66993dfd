"""Judges a project against its lock, or against a git ref."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from barbelic._checker import CannotCheck, Contract, listed_names
from barbelic._checker.api import Api, Place, read_api
from barbelic._checker.project import Environment, Project
from barbelic._guard.allowed import allow, read_comments
from barbelic._guard.baselines import Baseline, from_lock, from_ref
from barbelic._guard.findings import Finding
from barbelic._guard.lockfile import FORMAT, Lock, damaged, lock_text
from barbelic._guard.name_verdicts import name_findings
from barbelic._guard.series import decide, series_of
from barbelic._guard.stubs import name_sections
from barbelic._guard.witnesses import with_witnesses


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
) -> Judgement:
    """With `against`, the project's own lock approves nothing."""
    if (accept or against is not None) and project.is_installed:
        raise CannotCheck(
            "--accept and --against need a [tool.barbelic.contract] table in pyproject.toml, "
            "or else work in a checkout of Barbelic"
        )
    file, environment = project.lock_file, project.environment
    # Only the lock holds the extra facts, so with those it must be current for the next change.
    needs_lock = against is None or extras is not None
    if needs_lock and not (accept or file.exists()):
        raise CannotCheck(f"there is no {file}\n`barbelic guard --accept` writes it.")
    with TemporaryDirectory(prefix="barbelic-") as temporary:
        baseline = (
            None
            if against is None
            else from_ref(project, against, Path(temporary, "ref"), environment)
        )
        current = _Current(project, extras, environment, needs_lock or accept)
        stored = file.read_bytes() if file.exists() else None
        by_lock = Judgement()
        if stored not in (None, current.text) and needs_lock and not (accept and baseline):
            by_lock = current.judge(
                from_lock(
                    stored or b"",
                    project.lock_name,
                    current.api,
                    Path(temporary, "lock"),
                    environment,
                )
            )
        judgement = replace(
            current.judge(baseline) if baseline else by_lock, unseen=current.api.unseen
        )
    if not accept or not judgement.passed:
        return replace(judgement, lock_is_current=not (by_lock.findings or accept))
    if stored != current.text:
        draft = file.with_suffix(".new")
        draft.write_bytes(current.text)
        draft.replace(file)
    return replace(judgement, lock_written=stored != current.text)


class _Current:
    def __init__(
        self,
        project: Project,
        extras: Extras | None,
        environment: Environment | None,
        has_lock: bool,
    ) -> None:
        self.project, self.extras, self.environment, self.has_lock = (
            project,
            extras,
            environment,
            has_lock,
        )
        contract = project.contract
        self.api = read_api(contract.packages, project.roots, environment)
        if not project.is_builtin:
            _check_names(contract, self.api)
        self.comments = read_comments(self.api, contract.file)
        self.series = series_of(project, project.root)
        allowances = {
            str(n): text for n, text in enumerate(sorted(c.text for c in self.comments), 1)
        }
        self.lock: Lock = {
            "lock": {
                "format": FORMAT,
                "series": self.series,
                "packages": ", ".join(contract.packages),
            },
            **({"allowances": allowances} if allowances else {}),
            **name_sections(self.api),
            **(extras.read(project) if extras else {}),
        }
        self.text = lock_text(self.lock).encode()

    def judge(self, old: Baseline) -> Judgement:
        disjoint = (*self.project.contract.disjoint, *old.disjoint)
        findings = list(name_findings(old.api, self.api, disjoint))
        findings = with_witnesses(findings, old.roots, self.project.roots, self.environment)
        try:
            findings += self.extras.judge(old.lock, self.lock) if self.extras else ()
            findings, faults = allow(findings, self.comments, old.allowances)
            return Judgement(decide(findings, old.series, self.series, self.has_lock), faults)
        except (LookupError, ValueError, SyntaxError, RecursionError) as fault:
            raise damaged(old.origin, f"a fact is missing or malformed ({fault!r})") from fault


def _check_names(contract: Contract, api: Api) -> None:
    if not api.exports:
        raise CannotCheck(f"{' and '.join(contract.packages)} has no public name to guard")
    listed_names(api, contract)
