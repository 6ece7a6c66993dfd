"""Ordinary pytest-mypy-plugins cases, which people may keep beside the fixtures.

That package reads them and compares their output, under the mypy settings that pytest would give
them. It is imported only when there is such a case.
"""

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from barbelic._checker import CannotCheck
from barbelic._checker.batch import (
    MAIN,
    STOCK_ARGUMENTS,
    Files,
    Output,
    Program,
    Setup,
    config_of,
    stays_in_folder,
)

if TYPE_CHECKING:
    from pytest_mypy_plugins.utils import OutputMatcher

_PYTEST_CONFIGS = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_CONFIG_OPTION = re.compile(
    r"""^[^#\n]*--mypy-(ini|pyproject-toml)-file[=\s"',]+([^\s"',\]]+)""", re.MULTILINE
)


@dataclass(frozen=True)
class Ordinary:
    files: Files  # main.py first
    arguments: tuple[str, ...]
    environment: dict[str, str]
    root: Path
    expected: "list[OutputMatcher]"
    expect_fail: bool

    @property
    def forbidden_lines(self) -> int:
        return len({(x.fname, x.lnum) for x in self.expected if x.severity == "error"})

    def program(self, setup: Setup) -> Program:
        own = self.environment.get("MYPYPATH", "").split(os.pathsep)
        roots = (*setup.search_first, *(self.root / each for each in own if each), self.root)
        setup = Setup(
            search_first=roots,
            python=setup.python,
            environment={**setup.environment, **self.environment},
            cache=setup.cache,
            remember=setup.remember,
        )
        return Program(self.files, setup.settings(*STOCK_ARGUMENTS, *self.arguments))

    def mismatch(self, output: Output) -> tuple[int, str] | None:
        """Returns the line of the first difference, and pytest-mypy-plugins' message about it."""
        from pytest_mypy_plugins import utils

        said = output.stdout + output.stderr
        if output.status == 2:
            return 1, f"{output.doubt or 'mypy stopped'}:\n{said}".strip()
        lines = [line.strip().replace(".py:", ":") for line in said.splitlines()]
        try:
            utils.assert_expected_matched_actual(self.expected, lines)
        except utils.TypecheckAssertionError as difference:
            return None if self.expect_fail else (difference.lineno or 1, str(difference).strip())
        return (1, "Expected failure, but test passed") if self.expect_fail else None


def read_ordinary(case: dict[str, Any], folder: Path, place: str) -> Iterator[tuple[str, Ordinary]]:
    """Yields a named case for each set of parameters, or nothing if the case is skipped."""
    try:
        import jsonschema  # type: ignore[import-untyped]
        import pytest
        from pytest_mypy_plugins import collect, utils
    except ImportError:
        raise CannotCheck(
            f"{place}: a case with no guarantee is an ordinary pytest-mypy-plugins case; to run it,"
            f" install that with: {sys.executable} -m pip install pytest-mypy-plugins"
        ) from None
    try:
        collect.validate_schema([case], is_closed=True)
        names = {"sys": sys, "os": os, "pytest": pytest, "platform": platform}
        if eval(str(case.get("skip", False)), names):
            return
        for values in collect.parse_parametrized(case.get("parametrized", [])):
            render, regex = partial(utils.render_template, data=values), case.get("regex", False)
            files = {MAIN: render(case["main"])}
            files |= {x.path: x.content for x in collect.parse_test_files(case.get("files", []))}
            if not stays_in_folder(files):
                raise ValueError("a case's files must stay inside its folder")
            expected = [
                each
                for path, text in files.items()
                for each in utils.extract_output_matchers_from_comments(
                    path, text.split("\n"), regex
                )
            ]
            expected += utils.extract_output_matchers_from_out(case.get("out", ""), values, regex)
            write = partial(_write_config, folder, render(case.get("mypy_config", "")))
            config, arguments = config_of(write)
            suffix = ",".join(f"{key}={value}" for key, value in values.items())
            yield (
                case["case"] + (f"[{suffix}]" if suffix else ""),
                Ordinary(
                    files=(*files.items(), *config),
                    arguments=arguments,
                    environment=collect.parse_environment_variables(case.get("env", [])),
                    root=folder.absolute().parent,
                    expected=expected,
                    expect_fail=case.get("expect_fail", False),
                ),
            )
    except jsonschema.ValidationError as fault:
        raise CannotCheck(f"{place}: {fault.message}") from None
    except Exception as fault:  # of a template, a skip condition or a configuration
        raise CannotCheck(f"{place}: {fault}") from None


def _write_config(fixtures: Path, addition: str, folder: Path) -> str | None:
    from pytest_mypy_plugins.configs import join_ini_configs, join_toml_configs

    for name in _PYTEST_CONFIGS:
        with suppress(FileNotFoundError):
            if named := _CONFIG_OPTION.search((fixtures.parent / name).read_text("utf-8")):
                join = join_ini_configs if named[1] == "ini" else join_toml_configs
                return join(str(fixtures.parent / named[2]), addition, folder)
    return join_ini_configs(None, addition, folder)
