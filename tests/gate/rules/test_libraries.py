"""The rules on code that uses real libraries. mypy takes long to read those for the first time."""

import subprocess
import sys

import pytest

from tests.gate.rules.marks import app_files, found, marked
from tests.support.cli import ROOT

pytestmark = pytest.mark.slow

GYM = ROOT / "examples" / "gym"
CASES = app_files("models", "conftest", "test_with_fixtures")
PLUGGED_IN = """\
from pydantic import BaseModel
from barbelic_contracts import SessionId, UserId

class Body(BaseModel):
    user_id: UserId

def make(u: UserId, s: SessionId) -> None:
    Body(user_id=s)  # -> model-field
    Body(user_id=u)
"""


@pytest.fixture(scope="module")
def findings(new_app):
    return new_app(CASES).findings()


@pytest.mark.parametrize("name", CASES)
def test_each_marked_line_gets_its_finding_and_no_other_line_gets_any(findings, name):
    assert found(findings, name, CASES[name]) == marked(CASES[name])


def test_a_plugin_that_erases_a_constructor_hides_nothing(new_app):
    files = {"app.py": PLUGGED_IN, "mypy.ini": "[mypy]\nplugins = pydantic.mypy\n"}
    assert found(new_app(files).findings(), "app.py", PLUGGED_IN) == marked(PLUGGED_IN)


def test_the_example_app_passes_with_no_baseline(new_app):
    paths = [GYM / "pyproject.toml", *GYM.rglob("*.py")]
    files = {path.relative_to(GYM): path.read_bytes() for path in paths}
    assert new_app(files).findings() == []


def test_the_example_app_works():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=GYM, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
