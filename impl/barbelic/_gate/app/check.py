"""Gates the code under some paths."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mypy.modulefinder import BuildSource
from mypy.options import Options

from barbelic._gate.app.project import (
    Project,
    find_project,
    find_sources,
    name_as_imported,
    setting_line,
    without_clashes,
)
from barbelic._gate.app.scan import scan
from barbelic._gate.app.silencers import read_silencers
from barbelic._gate.app.switched_off import find_switched_off
from barbelic._gate.cases import Case
from barbelic._gate.findings import Finding
from barbelic._gate.run_mypy import read_options


@dataclass
class AppReport:
    findings: list[Finding] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    configs: list[Path | None] = field(default_factory=list)
    files: int = 0
    files_using_contract: int = 0


def check_app(cases: Sequence[Case], paths: Sequence[Path], config: Path | None) -> AppReport:
    """Each path is checked under its own configuration, unless `config` names one."""
    projects: dict[Project, list[Path]] = {}
    for path in (Path(os.path.abspath(path)) for path in paths):
        project = find_project(path, config.absolute() if config else None)
        projects.setdefault(project, []).append(path)
    report = AppReport()
    for project, own_paths in projects.items():
        # A configuration's relative paths count from where mypy is run, which is beside it.
        with contextlib.chdir(project.config.parent if project.config and not config else "."):
            options = read_options(project.config)
            included, excluded = find_sources(own_paths, options)
            name_as_imported(included + excluded, project.import_roots)
            for sources in without_clashes(included + excluded):
                _check_sources(cases, project, options, sources, excluded, report)
        report.configs.append(project.config)
    report.configs = list(dict.fromkeys(report.configs))
    report.findings = sorted(set(report.findings))
    report.hints = list(dict.fromkeys(report.hints))
    if not report.files_using_contract:
        report.hints.append("none of these files uses the contract")
    return report


def _check_sources(
    cases: Sequence[Case],
    project: Project,
    options: Options,
    sources: list[BuildSource],
    excluded: list[BuildSource],
    report: AppReport,
) -> None:
    silencers = {each.module: read_silencers(Path(each.path or ""), options) for each in sources}
    found = scan(project, sources, silencers, options)
    switched_off, hints = find_switched_off(cases, options, found.users, silencers)
    report.findings += found.findings + switched_off
    for source in found.users:
        # mypy checks an excluded file all the same when it follows an import to it.
        followed = options.clone_for_module(source.module).follow_imports == "normal"
        unchecked = source in excluded and not (followed and source.module in found.imported)
        if project.config and unchecked:
            line = setting_line(project.config, "exclude")
            message = f"exclude switches off every guarantee for {source.module}"
            fix = "narrow it to files that do not use the contract"
            names = tuple(dict.fromkeys(case.guarantee for case in cases))
            finding = Finding(project.config, line, "switched-off", message, fix, names)
            report.findings.append(finding)
    report.hints += hints
    report.files += len(sources)
    report.files_using_contract += len(found.users)
