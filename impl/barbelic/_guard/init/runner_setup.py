"""The files that let plain pytest run the fixtures. They do not need Barbelic."""

PACKAGE = '''"""A package, so that mypy tells this conftest.py from the tests' own."""\n'''

CONFTEST = '''\
"""Lets plain pytest-mypy-plugins judge these cases as `barbelic check` does."""
# mypy: ignore-errors

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
ROOTS = {roots}
CONFIG = Path(__file__).resolve().with_name("mypy.ini")


def pytest_itemcollected(item):
    if CONFIG.is_file() and "guarantee" in getattr(item, "parsed_test_data", ()):
        item.base_ini_fpath, item.base_pyproject_toml_fpath = str(CONFIG), None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    from pytest_mypy_plugins.item import OutputChecker

    check = OutputChecker.check

    def check_errors(self, status, stdout, stderr):
        """A case with a guarantee pins its own errors: no notes, and none of the contract's."""
        lines = stdout.splitlines(keepends=True)
        errors = [line for line in lines if line.startswith("main.py:") and ": error: " in line]
        check(self, status, "".join(errors), stderr)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("MYPYPATH", os.pathsep.join(str(ROOT / each) for each in ROOTS), os.pathsep)
        if "guarantee" in getattr(item, "parsed_test_data", ()):
            patch.setattr(OutputChecker, "check", check_errors)
        return (yield)
'''
