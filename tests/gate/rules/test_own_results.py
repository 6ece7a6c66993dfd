"""The rules on a project with result types of its own."""

import pytest

from tests.gate.rules.marks import app_files, found, marked

CASES = app_files("library", "lending", "borrowing")
FILES = {
    "pyproject.toml": """
        [tool.barbelic.contract]
        packages = ["library"]
        must-use = ["library.Result", "library.Reply", "library.Leaving", "library.Joining"]
    """,
    "wire_pb2.py": 'from typing import NewType\nValueType = NewType("ValueType", int)\n',
}
LOGGED_SAVE = """\
import logging
from typing import Any
from barbelic import Client
from barbelic_contracts import SaveOutcome, Saved, Queued, WorkoutDraft

def save(client: Client, draft: WorkoutDraft) -> SaveOutcome[Any]:
    outcome = client.save(draft)
    if isinstance(outcome, Saved | Queued):
        return outcome
    logging.error("not saved")
    return outcome

def on_click(client: Client, draft: WorkoutDraft) -> None:
    save(client, draft)  # -> dropped-result
"""


@pytest.fixture(scope="module")
def findings(new_app):
    return new_app(FILES | CASES).findings()


@pytest.mark.parametrize("name", CASES)
def test_each_marked_line_gets_its_finding_and_no_other_line_gets_any(findings, name):
    assert found(findings, name, CASES[name]) == marked(CASES[name])


def test_a_log_line_does_not_excuse_a_lost_save(new_app):
    findings = new_app({"app.py": LOGGED_SAVE}).findings()
    assert found(findings, "app.py", LOGGED_SAVE) == marked(LOGGED_SAVE)


def test_one_untested_result_and_one_habit_of_asserts_are_each_one_finding(new_app):
    code = """
        from library import lend

        def total(title: str) -> int:
            lent = lend(title)
            print(lent.value)
            other = lend(title)
            print(other.value)
            return lent.value

        def verify() -> None:
            assert lend("a")
            assert lend("b")
    """
    findings = new_app(FILES | {"library.py": CASES["library.py"], "app.py": code}).findings()
    found = [(each["rule"], each["line"], len(each["others"])) for each in findings]
    assert sorted(found) == [("truth-value", 11, 1), ("violation", 5, 1), ("violation", 7, 0)]


def test_a_result_that_is_fed_back_untested_is_one_finding(new_app):
    code = """
        from library import Result

        def step(count: int) -> int | Result[None]: ...

        def run(start: int) -> int:
            count = step(start)
            count = step(count)
            count = step(count)
            return count
    """
    findings = new_app(FILES | {"library.py": CASES["library.py"], "app.py": code}).findings()
    (finding,) = findings
    assert (len(finding["others"]), finding["fix"][:15]) == (2, "narrow it first")


def test_an_alias_that_holds_itself_means_the_same_in_each_module(new_app):
    files = {
        "shapes.py": """
            from typing import TypeAlias, Union
            from barbelic_contracts import SessionId

            Node: TypeAlias = Union["Children", SessionId]
            Children: TypeAlias = list[Node]
        """,
        "aa.py": "from shapes import *\ndef first(node: Node) -> Node: return node\n",
        "zz.py": "from shapes import *\ndef give(texts: list[str]) -> Children: return texts\n",
    }
    assert [each["path"] for each in new_app(files).findings()] == ["zz.py"]


def test_only_the_error_that_stops_mypy_is_shown(new_app):
    files = {"app.py": "import not_installed\nimport broken\n", "broken.pyi": "def f(:\n"}
    done = new_app(FILES | {"library.py": CASES["library.py"]} | files).check("app.py")
    assert done.returncode == 2
    assert "broken.pyi" in done.stderr and "not_installed" not in done.stderr


def test_an_enum_for_an_id_is_one_finding_and_may_be_compared_with_its_column(new_app):
    contract = """
        import enum
        from typing import Generic, NewType, TypeVar

        T = TypeVar("T")
        RightName = NewType("RightName", str)
        UserName = NewType("UserName", str)

        class Right(enum.StrEnum):
            READ = "read"
            WRITE = "write"

        class Column(Generic[T]):
            def __get__(self, row: object, owner: object) -> "Column[T]": ...

        class Grant:
            name: Column[RightName]
            user: Column[UserName]

        def grant(name: RightName) -> None: ...
    """
    code = """
        from rights import Grant, Right, grant

        def reader() -> bool:
            grant(Right.READ)
            return Grant.name == Right.READ

        def writer() -> None:
            grant(Right.WRITE)
            print(Grant.user == Right.WRITE)
    """
    table = '[tool.barbelic.contract]\npackages = ["rights"]\n'
    findings = new_app({"pyproject.toml": table, "rights.py": contract, "app.py": code}).findings()
    assert [(each["line"], len(each["others"])) for each in findings] == [(4, 1), (9, 0)]
