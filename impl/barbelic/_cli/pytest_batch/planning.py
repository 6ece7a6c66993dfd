"""Turns a case into the program that the stock runner would give mypy, or says why it cannot."""

import copy
import importlib
import inspect
import os
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest
from pytest_mypy_plugins import item as stock
from pytest_mypy_plugins.item import YamlTestItem

from barbelic._checker.batch import (
    CAN_FORK,
    FOLDER,
    MAIN,
    STOCK_ARGUMENTS,
    Files,
    Program,
    Settings,
    config_of,
    stays_in_folder,
    top_name,
)

# What an extension hook, or any other plugin, may change about a case.
_FIELDS = (
    *("files", "environment_variables", "additional_mypy_config", "parsed_test_data"),
    *("expected_output", "expect_fail", "disable_cache", "same_process", "modify_pythonpath"),
    *("no_silence_site_packages", "root_directory", "base_ini_fpath", "base_pyproject_toml_fpath"),
)
_SIDE_EFFECTS = ("os.putenv", "os.unsetenv", "os.remove", "os.rename", "os.mkdir", "os.symlink")
_NOT_PLAIN_MAIN = {"main.pyi", "__init__.py", "__init__.pyi"}
_MYPY_IMPORTS = {"mypy", "mypy_extensions", "typing_extensions", "librt", "pathspec", "barbelic"}


class StockOnly(Exception):
    """Why a case must run the stock way."""


@dataclass(frozen=True)
class CasePlan:
    program: Program
    prepared: YamlTestItem  # a copy of the case, after the extension hook
    before: str  # the state of the case when it was planned

    def is_current(self, item: YamlTestItem) -> bool:
        return self.before == _state_of(item)


def plan_cases(items: Sequence[YamlTestItem]) -> list[CasePlan | str]:
    """Returns a plan for each case, or the reason that it has none."""
    try:
        planner = _Planner(items[0].config)
    except StockOnly as reason:
        return [str(reason)] * len(items)
    plans: list[CasePlan | str] = []
    for item in items:
        try:
            plans.append(planner.plan(item))
        except StockOnly as reason:
            plans.append(str(reason))
        except (Exception, pytest.skip.Exception, pytest.fail.Exception):
            plans.append("its extension hook or its configuration raised an exception")
        if planner.hook_has_side_effects:
            return ["the extension hook changes files or the environment"] * len(items)
    return plans


def _state_of(item: YamlTestItem) -> str:
    variables = sorted(os.environ.items()) if item.same_process else []
    paths = [os.environ.get(name) for name in ("MYPYPATH", "PYTHONPATH")]
    own = [each for each in variables if each[0] != "PYTEST_CURRENT_TEST"]
    return repr(([getattr(item, name) for name in _FIELDS], paths, own))


class _Planner:
    def __init__(self, config: pytest.Config) -> None:
        self.hook_has_side_effects = self._is_in_hook = False
        self._configs: dict[object, tuple[Files, tuple[str, ...]]] = {}
        self._hook = config.option.mypy_extension_hook
        if not CAN_FORK:
            raise StockOnly("this system cannot fork a process")
        if not _is_our_mypy(shutil.which("mypy"), config.option.mypy_same_process):
            raise StockOnly("the mypy on PATH is not the one in pytest's environment")
        if _is_runner_patched():
            raise StockOnly("the stock runner has been patched")
        if self._hook:
            try:
                importlib.import_module(self._hook.rpartition(".")[0])
            except Exception:
                raise StockOnly("the extension hook cannot be imported") from None
            sys.addaudithook(self._notice_side_effect)

    def plan(self, item: YamlTestItem) -> CasePlan:
        before = _state_of(item)
        case = self._after_hook(item) if self._hook else item
        if type(case).runtest is not YamlTestItem.runtest or "runtest" in vars(case):
            raise StockOnly("it has a runner of its own")
        if not os.access(case.root_directory, os.W_OK) or not os.path.isdir(case.root_directory):
            raise StockOnly("the testing base is not a writable folder")
        config, naming = self._config_of(case)
        files = dict(config) | {os.path.normpath(x.path): x.content for x in case.files}
        if not stays_in_folder(files):
            raise StockOnly("it writes a file outside its folder")
        if MAIN not in files or files.keys() & _NOT_PLAIN_MAIN or "main" in _folders(files):
            raise StockOnly("its files change what main.py is")
        names = {top_name(path) for path in files if path.endswith(".py")}
        can_import_own = case.same_process or case.modify_pythonpath
        if can_import_own and names & (sys.stdlib_module_names | _MYPY_IMPORTS):
            raise StockOnly("its files hide a module that mypy imports")
        silence = ["--no-silence-site-packages"] if case.no_silence_site_packages else []
        settings = Settings(
            arguments=(*STOCK_ARGUMENTS, *silence, *naming),
            environment=tuple(sorted(_environment_of(case).items())),
            import_path=(FOLDER, *sys.path) if case.same_process else None,
            from_source=case.disable_cache,
            base=os.path.abspath(case.root_directory),
        )
        return CasePlan(Program(tuple(files.items()), settings), case, before)

    def _after_hook(self, item: YamlTestItem) -> YamlTestItem:
        """Runs the extension hook on a copy, so that the case can still be run the stock way."""
        case = copy.copy(item)
        vars(case).update(copy.deepcopy({name: getattr(item, name) for name in _FIELDS}))
        self._is_in_hook = True
        try:
            case.execute_extension_hook()
        finally:
            self._is_in_hook = False
        return case

    def _notice_side_effect(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Notes a hook that changes more than its case. Such a hook cannot be run early."""
        if self._is_in_hook:
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if writes or event in (*_SIDE_EFFECTS, "subprocess.Popen", "os.system"):
                self.hook_has_side_effects |= "__pycache__" not in repr(arguments) and (
                    sys._getframe(1).f_globals.get("__name__") != "importlib._bootstrap_external"
                )

    def _config_of(self, case: YamlTestItem) -> tuple[Files, tuple[str, ...]]:
        key = (case.base_ini_fpath, case.base_pyproject_toml_fpath, case.additional_mypy_config)
        if key not in self._configs:
            self._configs[key] = config_of(case.prepare_config_file)
        return self._configs[key]


def _environment_of(case: YamlTestItem) -> dict[str, str]:
    variables = dict(case.environment_variables)
    if case.same_process:
        return {k: v for k, v in (os.environ | variables).items() if k != "PYTEST_CURRENT_TEST"}
    executor = stock.MypyExecutor(
        same_process=False,
        rootdir=case.config.rootpath,
        execution_path=Path(FOLDER),
        environment_variables=variables,
        mypy_executable="mypy",
        modify_pythonpath=case.modify_pythonpath,
    )
    if case.modify_pythonpath:
        executor._collect_python_path(case.config.rootpath)
    executor._collect_mypy_path(case.config.rootpath)
    return variables


def _folders(files: dict[str, str]) -> set[str]:
    return {path.partition(os.sep)[0] for path in files if os.sep in path}


def _is_our_mypy(command: str | None, same_process: bool) -> bool:
    if command is None or same_process:
        return command is not None
    return Path(command).resolve() == Path(sysconfig.get_path("scripts"), "mypy").resolve()


def _is_runner_patched() -> bool:
    """Says whether a plugin replaced the code that runs mypy, which the batch would skip."""
    functions = [stock.run_mypy_typechecking, YamlTestItem.runtest]
    for owner in (stock.Runner, stock.MypyExecutor):
        functions += filter(callable, vars(owner).values())
    return any(
        not inspect.isfunction(x) or x.__code__.co_filename != stock.__file__ for x in functions
    )
