"""Tries mutants, one after another, on a private copy of the packages."""

import compileall
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from py_compile import PycInvalidationMode
from typing import Literal

from barbelic._gate import GateError
from barbelic._gate.cases import Case
from barbelic._gate.judge import judge
from barbelic._gate.run_mypy import check_cases
from barbelic._guard.lockfile import CannotJudge
from barbelic._guard.mutants import Mutant


@dataclass(frozen=True)
class Outcome:
    """`detail` is the fixture line that killed the mutant, or why it is invalid or excused."""

    mutant: Mutant
    status: Literal["killed", "survived", "invalid", "excused"]
    detail: str = ""


def copy_packages(packages: Mapping[str, Path], folder: Path) -> dict[str, Path]:
    skipped = shutil.ignore_patterns("__pycache__", "_shipped")
    return {
        name: Path(shutil.copytree(path, folder / name, ignore=skipped))
        for name, path in packages.items()
    }


class Bench:
    def __init__(self, packages: Mapping[str, Path], cases: Sequence[Case], folder: Path) -> None:
        self.cases, self.folder, self.copy = cases, folder, folder / "source"
        copy_packages(packages, self.copy)
        # By default Python would miss an edit that keeps a file's size within one second.
        compileall.compile_dir(
            self.copy, quiet=2, invalidation_mode=PycInvalidationMode.CHECKED_HASH
        )
        if problem := self._import_problem():
            raise CannotJudge(f"the contract does not import: {problem}")
        if failures := judge(cases, check_cases(cases, folder, search_first=[self.copy])):
            case, line = failures[0].case, failures[0].line
            raise CannotJudge(
                f"{case.file}:{case.offset + line} fails without any mutant, so a kill would prove "
                "nothing\nMake `barbelic check` pass first."
            )

    def attempt(self, mutant: Mutant) -> Outcome:
        file = self.copy / mutant.path
        file.write_text(mutant.mutated, "utf-8")
        try:
            if problem := self._import_problem():
                return Outcome(mutant, "invalid", problem)
            return self._checked(mutant, file)
        finally:
            file.write_text(mutant.original, "utf-8")

    def _checked(self, mutant: Mutant, file: Path) -> Outcome:
        for cases in _likeliest_first(mutant, self.cases):
            try:
                found = check_cases(cases, self.folder, search_first=[self.copy])
            except GateError as fault:
                raise CannotJudge(f"while trying {mutant.name!r}: {fault}") from None
            changed = mutant.changed_lines
            for each in found:
                if Path(each.path) == file and each.line in changed:
                    return Outcome(mutant, "invalid", str(each))
            # A line that is still rejected, only in other words, has noticed nothing.
            for failure in judge(cases, found):
                if failure.kind != "wrong_reason":
                    place = f"{failure.case.file.name}:{failure.case.offset + failure.line}"
                    return Outcome(mutant, "killed", place)
        return Outcome(mutant, "survived")

    def _import_problem(self) -> str:
        done = subprocess.run(
            [sys.executable, "-P", "-c", "import barbelic_contracts, barbelic"],
            env=os.environ | {"PYTHONPATH": str(self.copy)},
            capture_output=True,
        )
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return (last_line or f"exit status {done.returncode}") if done.returncode else ""


def _likeliest_first(mutant: Mutant, cases: Sequence[Case]) -> list[list[Case]]:
    """Every case, in batches. Most mutants die in the first, which mypy can often check without
    reading `barbelic`."""
    subject = re.findall(r"\w+", mutant.name)[1]
    in_contract = mutant.path.startswith("barbelic_contracts/")
    batches: dict[tuple[bool, bool], list[Case]] = {}
    for case in cases:
        is_heavy = bool(re.search(r"\b(from|import) barbelic\b", case.source))
        is_unlikely = not re.search(rf"\b{subject}\b", case.source)
        batches.setdefault((is_unlikely, is_heavy == in_contract), []).append(case)
    return [batch for _, batch in sorted(batches.items())]
