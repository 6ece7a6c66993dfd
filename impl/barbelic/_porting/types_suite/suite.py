"""Gives each case of guarantees.json its verdict."""

import json
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from barbelic._files import shipped
from barbelic._porting.conform import CannotStart, CaseResult, SuiteReport
from barbelic._porting.types_suite.compiler import FILE, Compilation, Compiler
from barbelic._porting.types_suite.twins import BadCase, Twins, read_twins, waiver_in

_MOST_COMPILERS, _LINES_SHOWN, _LARGEST_CASE = 8, 8, 2**16
_LAST_ERROR_STATUS = 125  # above it, a shell reports a missing program or a signal


class TypesSuite:
    noun = "case"

    def __init__(self, folder: Path, command: Sequence[str], timeout: float) -> None:
        if not any(FILE in word for word in command):
            raise CannotStart(f"COMMAND must hold {FILE}, which stands for the file to compile")
        if not folder.is_dir():
            raise CannotStart(f"--cases: {folder} is not a folder")
        listed = json.loads(shipped("contracts/guarantees.json").read_bytes())
        self._cases = {case["name"]: case for case in listed}
        self._files = {name: sorted(folder.resolve().glob(f"{name}.*")) for name in self._cases}
        every = [file for files in self._files.values() for file in files]
        self._compiler = Compiler(command, timeout, every)

    def names(self) -> list[str]:
        return list(self._cases)

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> SuiteReport:
        results = []
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_COMPILERS)) as pool:
            try:
                for result in pool.map(self._judge, names):
                    results.append(result)
                    advance(1)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                self._compiler.stop()
        is_all_waived = all(result.waiver for result in results)
        problem = ["every case is waived, so nothing was checked"] if is_all_waived else []
        return SuiteReport(results, problem=problem)

    def _judge(self, name: str) -> CaseResult:
        case, files = self._cases[name], self._files[name]
        if not files:
            why = [f"no file is named {name}.*", f"must compile: {case['must_compile']}"]
            why.append(f"must not compile: {case['must_not_compile']}")
            return CaseResult(name, "wrong", why, cause="missing")
        try:
            source = _source_of(files)
            if reason := waiver_in(source):
                return CaseResult(name, "skipped", [f"waived: {reason}"], waiver=reason)
            return self._prove(name, files[0], read_twins(source))
        except BadCase as fault:
            return CaseResult(name, "wrong", [f"{files[0].name}: {fault}"])

    def _prove(self, name: str, file: Path, twins: Twins) -> CaseResult:
        case = self._cases[name]
        done = self._compiler.compile(file, twins.accepted)
        if done.status != 0:
            why = [f"the ok line must compile: {case['must_compile']}", *_first_lines(done)]
            return self._breakdown(name, done) or CaseResult(name, "wrong", why)
        done = self._compiler.compile(file, twins.forbidden)
        if done.status == 0:
            return CaseResult(name, "wrong", [f"this compiled: {case['must_not_compile']}"])
        for unknown in twins.new_names:
            if self._is_undeclared(unknown, file, twins.forbidden, done):
                raise BadCase(f"the forbidden line fails only because {unknown} is not declared")
        return self._breakdown(name, done) or CaseResult(name, "passed")

    def _is_undeclared(self, name: str, file: Path, source: str, refusal: Compilation) -> bool:
        """Says whether the compiler refuses a made-up name in the same words as this one."""
        word, made_up = re.compile(rf"\b{name}\b"), "q" * len(name)
        expected = word.sub(made_up, refusal.output)
        return (
            expected != refusal.output
            and expected == self._compiler.compile(file, word.sub(made_up, source)).output
        )

    def _breakdown(self, name: str, done: Compilation) -> CaseResult | None:
        """Returns a failure if the compiler gave no verdict. That is never a refusal."""
        if done.status is None:
            why = f"the compiler did not end within {self._compiler.timeout:g} s"
            return CaseResult(name, "timed_out", [why])
        if not 0 <= done.status <= _LAST_ERROR_STATUS:
            why = f"the compiler ended with status {done.status}"
            return CaseResult(name, "crashed", [why, *_first_lines(done)])
        return None


def _source_of(files: Sequence[Path]) -> str:
    """Reads the one file of a case."""
    if files[1:]:
        raise BadCase(f"{files[1].name} has the same name; keep one file for the case")
    if files[0].stat().st_size > _LARGEST_CASE:
        raise BadCase(f"it is larger than {_LARGEST_CASE:,} bytes")
    try:
        return files[0].read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise BadCase("it is not UTF-8") from None


def _first_lines(done: Compilation) -> list[str]:
    return [f"compiler: {line}" for line in done.output.splitlines()[:_LINES_SHOWN]]
