"""Holds pytest-mypy-plugins to the gate's rules."""

import os
import sys
from pathlib import Path

import pytest
from pytest_mypy_plugins.item import OutputChecker

from barbelic._checker.contract import CannotCheck
from barbelic._gate.cases import load_cases

# The plugin looks mypy up on PATH, which holds this environment only once it is activated.
os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

# The plugin passes a skipped case, a misspelt key and more. The gate's loader refuses them.
try:
    load_cases(Path(__file__).parent)
except CannotCheck as refusal:
    raise pytest.UsageError(str(refusal)) from None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Fixtures pin errors. mypy's notes are advice, and change from release to release."""
    check = OutputChecker.check

    def check_errors(self, status, stdout, stderr):
        errors = [line for line in stdout.splitlines(keepends=True) if ": note: " not in line]
        check(self, status, "".join(errors), stderr)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OutputChecker, "check", check_errors)
        return (yield)
