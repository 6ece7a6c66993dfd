"""The conftest.py that `barbelic init` puts beside the fixtures. It does not need Barbelic."""

CONFTEST = '''\
"""Lets plain pytest-mypy-plugins judge these cases as `barbelic check` does."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):  # type: ignore[no-untyped-def]
    from pytest_mypy_plugins.item import OutputChecker

    check = OutputChecker.check

    def check_errors(self, status, stdout, stderr):  # type: ignore[no-untyped-def]
        """A case with a guarantee pins its own errors: no notes, and none of the contract's."""
        lines = stdout.splitlines(keepends=True)
        errors = [line for line in lines if line.startswith("main.py:") and ": error: " in line]
        check(self, status, "".join(errors), stderr)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("MYPYPATH", os.pathsep.join([str(ROOT / "src"), str(ROOT)]), os.pathsep)
        if "guarantee" in getattr(item, "parsed_test_data", ()):
            patch.setattr(OutputChecker, "check", check_errors)
        return (yield)
'''
