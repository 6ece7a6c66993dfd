"""One run of the gate: it proves each contract's fixtures, and gates the app beside that."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from barbelic._checker import CannotCheck, did_you_mean
from barbelic._checker.project import Project, find_project, require_description
from barbelic._gate.findings import Finding
from barbelic._gate.suites import Proven, Suite, builtin_suite

if TYPE_CHECKING:
    from barbelic._gate.app import Entry


@dataclass(frozen=True, kw_only=True)
class Request:
    """What the command line asks for. Paths count from the working directory."""

    paths: Sequence[Path] = ()
    wants_app: bool = False  # with no paths given or configured, gate the working directory
    config: Path | None = None
    python: str | None = None
    baseline: Path | None = None
    write_baseline: bool = False
    other_checkers: Sequence[str] = ()


@dataclass
class Report:
    proofs: dict[Suite, Proven] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    configs: list[Path | None] = field(default_factory=list)  # empty if no app was gated
    switched_off: set[tuple[Path, str]] = field(default_factory=set)  # contract file, guarantee
    files: int = 0
    files_using_contract: int = 0
    checked: list[Path] = field(default_factory=list)  # files that the cache did not answer for
    allowed: int = 0  # findings that an allowance or an exception accepts
    in_baseline: int = 0
    needless: "list[tuple[Path, Entry]]" = field(default_factory=list)  # with their baseline
    written: list[Path] = field(default_factory=list)  # baselines


def check(request: Request, advance: Callable[[int], None] = lambda steps: None) -> Report:
    projects = _projects(request)
    builtin = builtin_suite()
    own = {p.contract: Suite(p.contract, is_own=True) for p in projects if not p.is_builtin}
    pythons = {own[p.contract]: p.environment for p in projects if not p.is_builtin}
    report = Report()

    def prove_all() -> None:
        report.proofs[builtin] = builtin.prove(request.other_checkers, None, advance)
        for suite in own.values():
            if suite.folder.exists():
                report.proofs[suite] = suite.prove(request.other_checkers, pythons[suite], advance)

    if not all(suite.folder.exists() for suite in own.values()):
        report.hints.append("the project's contract has no fixtures; barbelic init writes them")
    if any(projects.values()):
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as beside:  # the proof's work is done in other processes
            proving = beside.submit(prove_all)
            found = {}
            for project, paths in projects.items():
                suites = [builtin, *([] if project.is_builtin else [own[project.contract]])]
                found[project] = _gate(request, project, paths, suites, report)
            advance(1)
            proving.result()
        _apply_baselines(request, projects, found, report)
    else:
        for suite in own.values():
            from barbelic._checker import read_vocabulary

            read_vocabulary([suite.contract])  # refuses a name that does not exist
        prove_all()
    report.findings[:0] = [each for proof in report.proofs.values() for each in proof.findings]
    report.hints = list(dict.fromkeys(report.hints))
    return report


def _projects(request: Request) -> dict[Project, list[Path]]:
    """Each project, with the paths to gate in it."""
    projects: dict[Project, list[Path]] = {}
    for path in (Path(os.path.abspath(path)) for path in request.paths):
        projects.setdefault(find_project(path, request.python), []).append(path)
    if not projects:
        project = find_project(Path.cwd(), request.python)
        projects[project] = [*project.paths] or ([Path.cwd()] if request.wants_app else [])
        if request.config and not projects[project]:
            raise CannotCheck("--config-file is for an app, so give a PATH too")
    for project in projects:
        require_description(project)
        _refuse_unknown_rules(project)
    return projects


def _refuse_unknown_rules(project: Project) -> None:
    for rule in (
        *project.select,
        *project.ignore,
        *(r for e in project.exceptions for r in e.rules),
    ):
        from barbelic._gate.rules import RULES

        if rule not in RULES:
            raise CannotCheck(f"there is no rule {rule}{did_you_mean(rule, RULES)}")


def _gate(
    request: Request, project: Project, paths: list[Path], suites: list[Suite], report: Report
) -> list[Finding]:
    from barbelic._gate.app import check_app

    config = request.config and Path(os.path.abspath(request.config))
    app = check_app(project, paths, suites, config)
    report.hints += app.hints
    report.configs += [each for each in app.configs if each not in report.configs]
    report.switched_off |= app.switched_off
    report.checked += app.checked
    report.files += app.files
    report.files_using_contract += app.files_using_contract
    report.allowed += app.allowed
    return app.findings


def _apply_baselines(
    request: Request,
    projects: dict[Project, list[Path]],
    found: dict[Project, list[Finding]],
    report: Report,
) -> None:
    if not report.files_using_contract:
        report.hints.append("none of these files uses the contract")
    # A guarantee that fails under the shipped settings is not the fault of the app's.
    broken = {g for proof in report.proofs.values() for f in proof.findings for g in f.guarantees}
    named = request.baseline and Path(os.path.abspath(request.baseline))
    if named and not (named.exists() or request.write_baseline):
        raise CannotCheck(f"{named}: no such baseline; --write-baseline makes it")
    for file in dict.fromkeys(named or project.baseline for project in projects):
        sharing = [project for project in projects if (named or project.baseline) == file]
        findings = sorted(
            finding
            for project in sharing
            for finding in found[project]
            if finding.kind != "switched-off" or not broken.issuperset(finding.guarantees)
        )
        if request.write_baseline or file.exists():
            from barbelic._gate.app import Baseline

            baseline = Baseline(file, [path for project in sharing for path in projects[project]])
            if request.write_baseline:
                baseline.write(findings)
                report.written.append(file)
            new, needless = baseline.apply(findings)
            report.in_baseline += len(findings) - len(new)
            report.needless += [(file, entry) for entry in needless]
            findings = new
        report.findings += findings
