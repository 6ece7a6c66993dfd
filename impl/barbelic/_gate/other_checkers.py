"""Runs the fixtures under the other type checkers, each with its defaults."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.batch import Diagnostic, Setup
from barbelic._gate.cases import FixtureCase, write_cases

_TIMEOUT_SECONDS = 300
_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def _read_basedpyright(output: str) -> Iterator[Diagnostic]:
    for each in json.loads(output)["generalDiagnostics"]:
        if each["severity"] == "error":
            line = each["range"]["start"]["line"] + 1
            yield Diagnostic(each["file"], line, each.get("rule", "error"), each["message"])


def _read_ty(output: str) -> Iterator[Diagnostic]:
    for each in json.loads(output):
        if each["severity"] not in ("info", "minor"):
            place = each["location"]
            line = place["positions"]["begin"]["line"]
            yield Diagnostic(place["path"], line, each["check_name"], each["description"])


def _read_pyrefly(output: str) -> Iterator[Diagnostic]:
    for each in json.loads(output)["errors"]:
        if each["severity"] == "error":
            yield Diagnostic(each["path"], each["line"], each["name"], each["concise_description"])


def _read_zuban(output: str) -> Iterator[Diagnostic]:
    for path, line, message, code in re.findall(
        r"^(.+?):(\d+): error: (.*?)(?:  \[([\w-]+)\])?$", output, re.MULTILINE
    ):
        yield Diagnostic(path, int(line), code, message)


@dataclass(frozen=True)
class _Checker:
    options: str  # the last one takes the Python whose packages it reads
    config_name: str
    config: str  # opts in to the exhaustive match, as mypy.ini does
    read: Callable[[str], Iterator[Diagnostic]]


_CHECKERS = {
    "basedpyright": _Checker(
        f"--outputjson --project pyrightconfig.json --pythonversion {_VERSION} --pythonpath",
        "pyrightconfig.json",
        '{"typeCheckingMode": "standard", "reportMatchNotExhaustive": "error"}',
        _read_basedpyright,
    ),
    "ty": _Checker(
        f"check --config-file ty.toml --output-format gitlab --python-version {_VERSION} --python",
        "ty.toml",
        '[src]\nrespect-ignore-files = false\n[rules]\nnon-exhaustive-match = "error"\n',
        _read_ty,
    ),
    "pyrefly": _Checker(
        "check --config pyrefly.toml --output-format json --python-interpreter-path",
        "pyrefly.toml",
        'use-ignore-files = false\n[errors]\nnon-exhaustive-match = "error"\n',
        _read_pyrefly,
    ),
    "zuban": _Checker(
        "check . --config-file mypy.ini --python-executable",
        "mypy.ini",
        "[mypy]\nenable_error_code = exhaustive-match\n",
        _read_zuban,
    ),
}


def find_checker(name: str) -> str:
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", "")]
    if program := shutil.which(name, path=os.pathsep.join(folders)):
        return program
    raise CannotCheck(
        f"{name} is not installed; install it with: {sys.executable} -m pip install {name}"
    )


def check_cases_with(name: str, cases: Sequence[FixtureCase], setup: Setup) -> list[Diagnostic]:
    checker = _CHECKERS[name]
    command = [find_checker(name), *checker.options.split(), str(setup.python or sys.executable)]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("MYPY")}
    if roots := [str(path.absolute()) for path in setup.search_first]:
        environment["MYPYPATH"] = os.pathsep.join(roots)  # zuban wants no py.typed there
        environment["PYTHONPATH"] = os.pathsep.join(
            [*roots, *filter(None, [os.getenv("PYTHONPATH")])]
        )
    with tempfile.TemporaryDirectory(prefix="barbelic-") as folder:
        write_cases(cases, Path(folder))
        Path(folder, checker.config_name).write_text(checker.config, "utf-8")
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise CannotCheck(f"{name} did not finish in {_TIMEOUT_SECONDS} seconds") from None
    try:
        diagnostics = list(checker.read(done.stdout)) if done.returncode == 1 else []
    except (ValueError, KeyError, TypeError):
        diagnostics = []
    if not diagnostics:  # every case has a line to reject
        said = (done.stderr.strip() or done.stdout.strip() or "nothing")[-500:]
        raise CannotCheck(f"{name} checked no case; it exited {done.returncode} and said: {said}")
    return diagnostics
