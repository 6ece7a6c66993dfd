"""One run of the gate: it proves each contract's fixtures, and gates the app beside that."""

import os
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from barbelic._checker import CannotCheck
from barbelic._checker.project import Project
from barbelic._gate.app import AppReport
from barbelic._gate.findings import Finding
from barbelic._gate.scope import Request, Scope, find_scopes
from barbelic._gate.suites import FixtureSuite, Proof, builtin_suite

if TYPE_CHECKING:
    from barbelic._gate.app import Entry


@dataclass
class GateReport(AppReport):
    """The sum of the projects' reports, with the proofs and the baselines' verdict."""

    proofs: dict[FixtureSuite, Proof] = field(default_factory=dict)
    in_baseline: int = 0
    needless: "list[tuple[Path, Entry]]" = field(default_factory=list)  # with their baseline
    written: list[Path] = field(default_factory=list)  # baselines


def check(request: Request, advance: Callable[[int], None] = lambda steps: None) -> GateReport:
    scopes, builtin, report = find_scopes(request), builtin_suite(), GateReport()
    suites = {each: FixtureSuite(each, is_own=True) for scope in scopes for each in scope.contracts}
    own = {suites[s.project.contract]: s.project for s in scopes if not s.project.is_builtin}
    gated = [scope for scope in scopes if scope.paths]

    passed = [each for each in own if each.folder.exists() and each.passes_at_once(own[each])]

    def prove(suite: FixtureSuite) -> Proof:
        return suite.prove(
            request.other_checkers, own.get(suite), advance, has_passed=suite in passed
        )

    def prove_all() -> dict[FixtureSuite, Proof]:
        return {each: prove(each) for each in own or [builtin] if each.folder.exists()}

    for suite in (each for each in own if not each.folder.exists()):
        name = suite.contract.packages[0]
        report.hints.append(f"the contract {name} has no fixtures; barbelic init writes them")
    for scope in (each for each in scopes if not (each.paths or each.project.is_builtin)):
        from barbelic._checker import read_vocabulary

        project = scope.project  # a name that does not exist is refused
        read_vocabulary([project.contract], project.roots, project.environment)
        report.hints.append(
            "only the fixtures were run; to check your code too, give its path, "
            "or set paths under [tool.barbelic]"
        )
    if gated:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as beside:  # the proof's work is done in other processes
            proving = beside.submit(prove_all)
            found = [
                (
                    scope,
                    _gate(
                        request, scope, [builtin, *map(suites.__getitem__, scope.contracts)], report
                    ),
                )
                for scope in gated
            ]
            advance(1)
            report.proofs = proving.result()
        if own and builtin.contract in report.contracts:
            report.proofs = {builtin: prove(builtin), **report.proofs}
        _apply_baselines(request, found, report)
    else:
        report.proofs = prove_all()
    report.findings[:0] = [each for proof in report.proofs.values() for each in proof.findings]
    report.hints = list(dict.fromkeys(report.hints))
    return report


def _gate(
    request: Request, scope: Scope, suites: list[FixtureSuite], report: GateReport
) -> list[Finding]:
    from barbelic._gate.app import check_app, require_working_gate

    require_working_gate(scope.project)
    config = request.config and Path(os.path.abspath(request.config))
    app = check_app(scope.project, scope.paths, suites, config, scope.members)
    report.add(app)
    return app.findings


def _apply_baselines(
    request: Request, found: Sequence[tuple[Scope, list[Finding]]], report: GateReport
) -> None:
    if not report.contracts:
        report.hints.append("none of these files uses the contract")
    # A guarantee that fails under the shipped settings is not the fault of the app's.
    broken = {g for proof in report.proofs.values() for f in proof.findings for g in f.guarantees}
    named = request.baseline and Path(os.path.abspath(request.baseline))
    if named and not (named.exists() or request.write_baseline):
        raise CannotCheck(f"{named}: no such baseline; --write-baseline makes it")
    for file in dict.fromkeys(named or scope.project.baseline for scope, _ in found):
        sharing = {
            s.project: (s.paths, each) for s, each in found if (named or s.project.baseline) == file
        }
        findings = sorted(
            finding
            for _, of_project in sharing.values()
            for finding in of_project
            if finding.rule != "switched-off" or not broken.issuperset(finding.guarantees)
        )
        if request.write_baseline or file.exists():
            from barbelic._gate.app import Baseline

            baseline = Baseline(
                file,
                [path for paths, _ in sharing.values() for path in paths],
                _unselected(sharing),
            )
            if request.write_baseline:
                baseline.write(findings)
                report.written.append(file)
            new, needless = baseline.apply(findings)
            report.in_baseline += len(findings) - len(new)
            report.needless += [(file, entry) for entry in needless]
            findings = new
        report.findings += findings


def _unselected(projects: Collection[Project]) -> list[str]:
    if not any(project.select or project.ignore for project in projects):
        return []
    from barbelic._gate.rules import RULES

    return [rule for rule in RULES if not all(project.selects(rule) for project in projects)]
