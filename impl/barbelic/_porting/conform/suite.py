"""The interface of every suite, and the suite for a port of `prepare`."""

from collections.abc import Callable, Sequence
from typing import Protocol

from barbelic._porting.conform.cases import load_vectors
from barbelic._porting.conform.fuzz import fuzz
from barbelic._porting.conform.port import Port
from barbelic._porting.conform.report import SuiteReport
from barbelic._porting.conform.runner import BatchRunner


class ConformanceSuite(Protocol):
    @property
    def noun(self) -> str:
        """What one of its cases is called."""

    def names(self) -> list[str]:
        """Returns the names of its cases. Each starts with its group, as in `group/case`."""

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> SuiteReport:
        """Runs the named cases, and calls `advance` as they finish. May raise `CannotStart`."""


class PrepareSuite:
    noun = "vector"

    def __init__(self, port: Port, fuzz_count: int, seed: int) -> None:
        self._port, self._fuzz_count, self._seed = port, fuzz_count, seed
        self._vectors = {case.name: case for case in load_vectors()}

    def names(self) -> list[str]:
        return list(self._vectors)

    def run(self, names: Sequence[str], advance: Callable[[int], None]) -> SuiteReport:
        runner = BatchRunner(self._port, advance)
        results = runner.run([self._vectors[name] for name in names])
        generated = fuzz(runner, self._fuzz_count, self._seed)
        return SuiteReport(results, generated, self._seed, runner.problem())
