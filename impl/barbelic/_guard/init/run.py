"""Sets a project up. Each step adds only what is missing, so it can be run again at any time."""

import importlib.util
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from barbelic._checker import Contract
from barbelic._checker.batch import Setup
from barbelic._checker.project import Project, find_project as project_around
from barbelic._files import shipped
from barbelic._gate import load_cases
from barbelic._guard.init.runner_setup import CONFTEST, PACKAGE
from barbelic._guard.init.suite import plan_suite
from barbelic._guard.init.table import guessed_contract, nearest_pyproject, with_table
from barbelic._guard.init.verify import Refusal
from barbelic._guard.judgement import judge_project
from barbelic._guard.mutate import (
    attempts,
    derive_mutants,
    excuses_file,
    fixtures_of,
    promises_of,
    setup_of,
    signatures_folder,
    with_excuses,
)
from barbelic._guard.project import find_project
from barbelic._guard.promises import Promise, Promises


@dataclass
class InitReport:
    described: Contract | None = None  # if the table was written
    written: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    promises: int = 0
    unheld: Mapping[str, Refusal] = field(default_factory=dict)  # by the promise's title
    broken: Mapping[Path, list[str]] = field(default_factory=dict)
    is_lock_refused: bool = False

    def write(self, file: Path, text: str) -> None:
        """An empty text removes the file. Line endings that git changed are no difference."""
        if text == (file.read_text("utf-8-sig") if file.exists() else ""):
            return
        if text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8", newline="\n")
        else:
            file.unlink()
        (self.written if text else self.removed).append(file)


def initialize() -> InitReport:
    report, project = InitReport(), find_project()
    file = nearest_pyproject(Path.cwd())
    if project.is_builtin and file.parent.resolve() != project.root.resolve():
        report.described = guessed_contract(file)
        project = replace(project_around(file), contract=report.described, root=file.parent)
        described = with_table(report.described)
        _write_fixtures(project, report)
        file.write_bytes(described)
    else:
        _write_fixtures(project, report)
    if not project.is_builtin:  # whose lock holds more than types, and is the guard's to write
        judgement = judge_project(project, accept=True)
        report.written += [project.lock_file] if judgement.lock_written else []
        report.is_lock_refused = not judgement.passed
    return report


def _write_fixtures(project: Project, report: InitReport) -> None:
    promises, folder = promises_of(project), fixtures_of(project)
    if _needs_pydantic_plugin(promises) and not (folder / "mypy.ini").exists():
        strict = shipped("mypy.ini").read_text("utf-8")
        report.write(folder / "mypy.ini", f"{strict}plugins = pydantic.mypy\n")
    setup = setup_of(project)
    suite = plan_suite(promises, folder, signatures_folder(folder), setup)
    for file, text in (*suite.files.items(), *((file, "") for file in suite.outdated)):
        report.write(file, text)
    if suite.files and not any(folder.glob("*.py")):
        report.write(folder / "conftest.py", CONFTEST)
        report.write(folder / "__init__.py", PACKAGE)
    report.promises, report.broken = len(promises.all), suite.broken
    report.unheld = {promise.title: refusal for promise, refusal in suite.refused.items()}
    if not suite.broken:
        excuses = _excuses(promises, suite.refused, folder, setup)
        report.write(excuses_file(folder), with_excuses(excuses_file(folder), excuses))


def _needs_pydantic_plugin(promises: Promises) -> bool:
    """Without it, mypy does not see `model_config = ConfigDict(frozen=True)`."""
    surface = promises.surface
    is_used = any("model_config" in c.members and surface.freezers(c) for c in surface.definitions)
    return is_used and importlib.util.find_spec("pydantic") is not None


def _excuses(
    promises: Promises, refused: Mapping[Promise, Refusal], folder: Path, setup: Setup
) -> dict[str, str]:
    """Only for a promise that mypy does not enforce, and only where its mutant does survive."""
    unenforced = {promise for promise, refusal in refused.items() if refusal.is_unenforced}
    mutants = [each for each in derive_mutants(promises) if each.promise in unenforced]
    if not mutants or not any(folder.rglob("*.y*ml")):
        return {}
    return {
        outcome.mutant.name: refused[outcome.mutant.promise].reason
        for outcome in attempts(mutants, promises.surface.modules, load_cases(folder), setup)
        if outcome.status == "survived"
    }
