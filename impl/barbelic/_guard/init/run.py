"""Sets a project up. Each step adds only what is missing, so it can be run again at any time."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from barbelic._checker import CannotCheck, Contract
from barbelic._checker.api import Api
from barbelic._checker.project import Project, find_project as project_around, holds_module
from barbelic._files import shipped
from barbelic._gate import fixture_setup
from barbelic._guard.init.building import ships_any_package
from barbelic._guard.init.results import result_types
from barbelic._guard.init.runner_setup import CONFTEST, PACKAGE
from barbelic._guard.init.suite import plan_suite
from barbelic._guard.init.table import nearest_pyproject, new_contract, with_table
from barbelic._guard.init.verify import Refusal
from barbelic._guard.judgement import judge_project
from barbelic._guard.mutate import (
    derive_mutants,
    excuses_file,
    promises_of,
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
    builds_without_fixtures: bool = False  # if setuptools was told what to build
    unlisted: list[str] = field(default_factory=list)  # result types that `must-use` lacks
    unsure: Sequence[str] = ()  # returned unions, of which a member may be a failure
    promises: int = 0
    unheld: Mapping[str, Refusal] = field(default_factory=dict)  # by the promise's title
    broken: Mapping[Path, list[str]] = field(default_factory=dict)
    is_lock_refused: bool = False

    def write(self, file: Path, text: str) -> None:
        """Writes a file if more than its line endings differ. An empty text removes it."""
        if text == (file.read_text("utf-8-sig") if file.exists() else ""):
            return
        if text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, "utf-8", newline="\n")
        else:
            file.unlink()
        (self.written if text else self.removed).append(file)


def initialize(packages: Sequence[str] = (), python: str | None = None) -> InitReport:
    report, project = InitReport(), find_project(python)
    file = nearest_pyproject(Path.cwd())
    is_new = project.is_builtin and file.parent.resolve() != project.root.resolve()
    if is_new:
        contract = new_contract(file, packages)
        project = replace(project_around(file, python), contract=contract, root=file.parent)
    elif packages and set(packages) != set(project.contract.packages):
        raise CannotCheck(f"{project.contract.file} names other packages; change them there")
    promises = promises_of(project)
    contract, results = project.contract, result_types(promises.api)
    if is_new:
        contract = report.described = replace(contract, must_use=results.failures)
        project = replace(project, contract=contract)
    elif not project.is_builtin:
        report.unlisted = _unlisted(results.failures, promises.api, contract)
    if not project.contract.must_use or is_new:
        report.unsure = results.unsure
    folder = project.fixtures
    adds_folder = bool(promises.all) and not folder.exists()
    described = None
    if is_new or adds_folder:
        described = with_table(contract, is_new, folder.name if adds_folder else "")
    _write_fixtures(project, promises, report)
    if described and described != (contract.file.read_bytes() if contract.file.exists() else b""):
        report.builds_without_fixtures = described != with_table(contract, is_new)
        contract.file.write_bytes(described)
    if not project.is_builtin:  # whose lock holds more than types, and is the guard's to write
        judgement = judge_project(project, accept=True)
        report.written += [project.lock_file] if judgement.lock_written else []
        report.is_lock_refused = not judgement.passed
    return report


def _unlisted(results: Sequence[str], api: Api, contract: Contract) -> list[str]:
    def classes(name: str) -> set[str]:
        found = api.checker.find(name)
        return set(found.stands_for or [found.name]) if found else set()

    listed = {each for name in contract.must_use for each in classes(name)}
    return [name for name in results if not classes(name) & listed]


def _write_fixtures(project: Project, promises: Promises, report: InitReport) -> None:
    folder, setup = project.fixtures, fixture_setup(project)
    settings = None if (folder / "mypy.ini").exists() else _mypy_settings(promises, project)
    with TemporaryDirectory(prefix="barbelic-") as temporary:  # nothing is written if it fails
        if settings:
            setup = replace(setup, config=Path(temporary, "mypy.ini"))
            Path(temporary, "mypy.ini").write_text(settings, "utf-8")
        suite = plan_suite(promises, folder, signatures_folder(folder), setup)
    refused = _with_libraries(suite.refused, promises.api, project)
    if settings and suite.files:
        report.write(folder / "mypy.ini", settings)
    for file, text in (*suite.files.items(), *((file, "") for file in suite.outdated)):
        report.write(file, text)
    if suite.files and not any(folder.glob("*.py")):
        roots = json.dumps(project.contract.root_names)
        report.write(folder / "conftest.py", CONFTEST.format(roots=roots))
        report.write(folder / "__init__.py", "" if ships_any_package(project.root) else PACKAGE)
    report.promises, report.broken = len(promises.all), suite.broken
    report.unheld = {promise.title: refusal for promise, refusal in refused.items()}
    if not suite.broken:
        mutants = derive_mutants(promises) if refused and any(folder.rglob("*.y*ml")) else []
        excuses = {m.name: str(refused[m.promise]) for m in mutants if m.promise in refused}
        report.write(excuses_file(folder), with_excuses(excuses_file(folder), excuses))


def _mypy_settings(promises: Promises, project: Project) -> str | None:
    """Returns settings with pydantic's plugin, if mypy needs it to see a frozen model."""
    frozen = (each for each in promises.definitions if "frozen" in each.traits)
    if not any(name.startswith("pydantic.") for each in frozen for name in each.ancestors):
        return None
    if not (find_spec("pydantic") or project.environment.runs_our_python):
        return None  # the project's copy is compiled for another version
    return f"{shipped('mypy.ini').read_text('utf-8')}plugins = pydantic.mypy\n"


def _with_libraries(
    refused: Mapping[Promise, Refusal], api: Api, project: Project
) -> dict[Promise, Refusal]:
    """Names the library without types that hides a promise. One that is absent stops the run."""
    missing, explained, absent = api.checker.missing(), dict(refused), set()
    folders = [Path(each) for each in project.environment.search_path]
    for promise in refused:
        types = (*promise.subject.bases, *(promise.slot.symbol.types if promise.slot else ()))
        unknown = {each.written for of in types for each in of.walk() if each.kind == "unknown"}
        if libraries := sorted({missing[name] for name in unknown & missing.keys()}):
            reason = f"mypy finds no types for {' or '.join(libraries)}"
            explained[promise] = Refusal(reason, is_unenforced=True)
            absent |= {name for name in libraries if not holds_module(folders, name)}
    if absent:
        raise CannotCheck(
            f"the contract needs {', '.join(sorted(absent))}, which {project.python} lacks\n"
            "Install it there, or name the project's environment with --python"
        )
    return explained
