"""An allowance, or an exception in pyproject.toml, accepts the findings that it names."""

import pytest

from barbelic._gate.allowances import read_allowances

HEAD = "from typing import cast\nfrom barbelic_contracts import UserId\n"
CAST = "cast(UserId, 'me')"
# Each body starts on line 3, and comes with the findings that are left.
BODIES = {
    "at_the_end": (f"a = {CAST}  # barbelic: allow[cast] from the old table", []),
    "above": (f"# barbelic: allow[cast] a long reason\n# goes on\n\na = {CAST}", []),
    "where_a_formatter_puts_it": (f"a = [\n    {CAST},\n]  # barbelic: allow[cast] why", []),
    "after_an_ignore": ("a: UserId = ''  # type: ignore  # barbelic: allow[hidden] why", []),
    "two_rules": (f"a: UserId = str({CAST})  # barbelic: allow[cast, violation] why", []),
    "one_line_only": (f"a = [  # barbelic: allow[cast] why\n{CAST},\n{CAST}]", [(5, "cast")]),
    "own_line_first": (
        f"# barbelic: allow[cast] a\na = [\n{CAST},  # barbelic: allow[cast] b\n{CAST}]",
        [],
    ),
    "not_the_next": (f"a = {CAST}  # barbelic: allow[cast] why\nb = {CAST}", [(4, "cast")]),
    "not_the_body": (
        f"def f():  # barbelic: allow[cast] why\n    return {CAST}",
        [(3, "allowance"), (4, "cast")],
    ),
    "no_reason": (f"a = {CAST}  # barbelic: allow[cast]", [(3, "allowance"), (3, "cast")]),
    "noqa_is_none": (f"{CAST}  # barbelic: allow[cast]  # noqa", [(3, "allowance"), (3, "cast")]),
    "no_rule": (f"a = {CAST}  # barbelic: allow why", [(3, "allowance"), (3, "cast")]),
    "other_rule": (f"a = {CAST}  # barbelic: allow[any] why", [(3, "allowance"), (3, "cast")]),
    "unknown_rule": (f"a = {CAST}  # barbelic: allow[csat] why", [(3, "allowance"), (3, "cast")]),
    "unused": ("a = 1  # barbelic: allow[cast] why", [(3, "allowance")]),
    "last_line": ("# barbelic: allow[cast] why", [(3, "allowance")]),
    "in_a_string": (f"a = {CAST}, '# barbelic: allow[cast] why'", [(3, "cast")]),
    "of_the_guard": ("a = 1  # barbelic: allow[breaking] why", []),
}


@pytest.fixture(scope="module")
def findings(new_app):
    files = {f"{name}.py": HEAD + body for name, (body, _) in BODIES.items()}
    return new_app(files | {"plain.py": "a = 1  # barbelic: allow[any] why\n"}).findings()


@pytest.mark.parametrize("name", BODIES)
def test_an_allowance_accepts_its_finding_and_no_other(findings, name):
    left = [(each["line"], each["rule"]) for each in findings if each["path"] == f"{name}.py"]
    assert left == BODIES[name][1]


def test_a_faulty_allowance_is_told_what_is_wrong(findings):
    said = {each["path"]: each["message"] for each in findings if each["rule"] == "allowance"}
    assert said["unknown_rule.py"] == "there is no rule csat; did you mean cast?"
    assert said["no_reason.py"] == "this allowance gives no reason"
    assert said["plain.py"] == "allow[any] accepts no finding"


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_do_not_move_an_allowance(ending):
    source = "a = 1\n# barbelic: allow[cast] see #12\nb = (\n2)\n"
    (allowance,) = read_allowances(source.replace("\n", ending))
    assert (allowance.reason, allowance.target, allowance.statement) == ("see #12", 3, range(3, 5))


def test_a_setting_can_be_allowed_in_its_own_file(new_app):
    config = "[mypy]\n# barbelic: allow[switched-off] until May\nignore_errors = True\n"
    report = new_app({"mypy.ini": config, "app.py": HEAD}).report()
    assert (report["ok"], report["allowed"]) == (True, 1)
    assert all(each["switchedOff"] for each in report["guarantees"])


def test_an_exception_lets_its_modules_keep_a_lax_setting(new_app):
    table = (
        '[[tool.barbelic.exceptions]]\nmodules = ["old"]\nrules = ["switched-off"]\nreason = "a"'
    )
    app = new_app({"pyproject.toml": f"[tool.mypy]\nignore_errors = true\n{table}", "old.py": HEAD})
    assert app.places() == []
    assert app.write({"new.py": HEAD}).places() == [("pyproject.toml", 2, "switched-off")]


def test_an_exception_holds_for_its_modules_and_rules(new_app):
    table = '[[tool.barbelic.exceptions]]\nmodules = ["tests.*"]\nrules = ["cast"]\nreason = "a"\n'
    code = f"{HEAD}a = {CAST}\nb: UserId = 'me'\n"
    app = new_app({"pyproject.toml": table, "tests/unit/test_it.py": code, "app.py": code})
    assert app.places() == [
        ("app.py", 3, "cast"),
        ("app.py", 4, "violation"),
        ("tests/unit/test_it.py", 4, "violation"),
    ]
