"""Gates the code under some paths. While nothing has changed, it answers without loading mypy."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.project import Project, cached_result, find_config, folders_up_from
from barbelic._gate.app.report import AppReport
from barbelic._gate.suites import FixtureSuite


def check_app(
    project: Project,
    paths: Sequence[Path],
    suites: Sequence[FixtureSuite],
    config: Path | None = None,
    members: Sequence[Path] = (),
) -> AppReport:
    """Each path is checked under its own mypy configuration, unless `config` names one.

    The folders of `members` are left to their own projects.
    """
    groups: dict[Path | None, list[Path]] = {}
    for path in paths:
        if not path.exists():
            raise CannotCheck(f"{path}: no such file or folder")
        if path.is_file() and path.suffix not in (".py", ".pyi"):
            raise CannotCheck(f"{path}: not a Python file")
        groups.setdefault(config or find_config(folders_up_from(path)), []).append(path)
    checked: list[Path] = []

    def scan(looked_at: set[str]) -> AppReport:
        from barbelic._gate.app.scan import AppScan

        run = AppScan(project, suites, members)
        for own_config, own_paths in groups.items():
            # A configuration's relative paths count from where mypy is run, which is beside it.
            run.check(
                own_config, own_paths, own_config.parent if own_config and not config else None
            )
        looked_at.update(*(suite.fixtures for suite in suites), map(str, filter(None, groups)))
        report = run.finish()
        checked.extend(report.checked)
        return report

    settings = [(project.environment_under(each), _expanded(each)) for each in groups]
    contracts = [(suite.contract, suite.fixtures) for suite in suites]
    process = (os.getcwd(), sys.path, os.environ.get("MYPYPATH"), os.environ.get("PYTHONPATH"))
    key = ("app", project, groups, config, members, settings, contracts, process)
    return replace(cached_result(key, scan), checked=checked)


def _expanded(config: Path | None) -> bytes:
    """A configuration's text, with the values of the variables that it names."""
    return os.path.expandvars(config.read_bytes()) if config else b""
