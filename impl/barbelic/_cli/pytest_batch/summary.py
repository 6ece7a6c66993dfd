"""Tells how many cases ran the stock way and why, and where the two ways differ."""

import difflib
from collections import defaultdict
from typing import NotRequired, TypedDict

import pytest
from pytest_mypy_plugins.utils import sorted_by_file_and_line

from barbelic._checker.batch import Output

HOW_IT_RAN = "mypy_batch"


class HowItRan(TypedDict):
    stock_reason: str  # empty for a case that was batched
    difference: NotRequired[str]


def difference(stock: Output, batched: Output) -> str:
    """Returns a diff of two outputs, which is empty if the stock comparison finds them equal."""

    def lines(output: Output) -> list[str]:
        stopped = ["(mypy stopped with status 2)"] if output.status == 2 else []
        return sorted_by_file_and_line((output.stdout + output.stderr).splitlines()) + stopped

    changes = difflib.unified_diff(lines(stock), lines(batched), "stock", "batch", n=0, lineterm="")
    return "\n".join(changes)


class Summary:
    def __init__(self, is_verifying: bool) -> None:
        self._is_verifying = is_verifying
        self._cases: dict[str, list[str]] = defaultdict(list)  # by the reason to run the stock way
        self._differences: dict[str, str] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if how := getattr(report, HOW_IT_RAN, None):
            self._cases[how["stock_reason"]].append(report.nodeid)
            if how.get("difference"):
                self._differences[report.nodeid] = how["difference"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._differences and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        # The annotation is quoted because pytest exports that class only from 8.4 on.
        if not self._cases:
            return
        say, batched = terminalreporter.write_line, len(self._cases.pop("", []))
        stock = sum(map(len, self._cases.values()))
        say(f"mypy-batch: {batched} batched, {stock} run the stock way")
        for reason, names in self._cases.items():
            say(f"  {len(names)} because {reason}", yellow=True)
            for name in names if terminalreporter.verbosity > 0 else []:
                say(f"    {name}")
        for name, changes in self._differences.items():
            say(f"{name} differs:\n{changes}", red=True)
        if self._is_verifying:
            say(f"mypy-batch-verify: {batched} compared, {len(self._differences)} differ")
