"""A pass means that the rules read every Python file. Anything else is named, or is exit 2."""

from pathlib import Path

import pytest

from barbelic._checker import CannotCheck
from barbelic._checker.project import Environment, build, other_targets, require_found
from barbelic._gate import rules

TABLE = '[tool.barbelic.contract]\npackages = ["{}"]\n'
IDS = "from typing import NewType\nSku = NewType('Sku', str)\ndef take(sku: Sku) -> None: ...\n"
SHOP = {"pyproject.toml": TABLE.format("shop"), "shop.py": IDS}
WRONG = "from shop import take\ntake('x')\n"


def lines(app, *words):
    """Each line with a finding, whether or not it shares its cause with another."""
    findings = app.findings(*words)
    return sorted((at["path"], at["line"]) for f in findings for at in (f, *f["others"]))


def test_a_module_is_read_beside_a_folder_of_its_name(new_app):
    names = ["a.py", "a/x.py", "b.py", "b/__init__.py", "my-tool/run.it.py", "x-packages/c.py"]
    app = new_app(SHOP | dict.fromkeys(names, WRONG))
    assert lines(app) == sorted((name, 2) for name in names)


def test_syntax_that_is_newer_than_the_tools_python_is_read(new_app):
    newer = {
        "a.py": "type Code = str",
        "b.py": "def first[T = int](items: list[T]) -> T: return items[0]",
        "c.py": 'text = f"{"x"}"',
        "d.py": 'text = t"{1}"',
        "e.py": "try: pass\nexcept KeyError, OSError: pass",
    }
    app = new_app(SHOP | {name: WRONG + text for name, text in newer.items()})
    assert lines(app) == [(name, 2) for name in newer]


def test_code_for_other_platforms_and_versions_is_read(new_app):
    tests = [
        "sys.platform == 'win32'",
        "sys.platform.startswith('freebsd')",
        "sys.version_info >= (3, 14)",
        "sys.version_info < (3, 11) and sys.platform == 'darwin'",
        "os.name == 'nt'",
    ]
    head = "import os, sys\n\nfrom shop import take\n"
    files = {
        f"m{n}.py": f"{head}if {test}:\n    def f(): take('x')\n" for n, test in enumerate(tests)
    }
    files["only.py"] = f"{head}assert sys.platform == 'win32'\ntake('x')\n"
    files["rest.py"] = f"{head}if sys.platform != 'win32': raise ImportError\ndef f(): take('x')\n"
    assert lines(new_app(SHOP | files)) == [(name, 5) for name in files]


@pytest.mark.parametrize(
    ("text", "is_built"),
    [
        ("import signal\nif WIN:\n    stop = [signal.SIGBREAK]\nelse:\n    stop = []", False),
        ("from shop import take\nif WIN:\n    def f(x: int) -> str: return str(x)", False),
        ("from shop import (\n    take as t,\n)\nif WIN:\n    def f(): t('x')", True),
        ("import shop.ids\nif WIN:\n    def f(): shop.ids.take('x')", True),
        ("from . import take\nif WIN:\n    def f(): take('x')", True),
        ("from shop import *\nif WIN:\n    def f(): take('x')", True),
        ("if WIN:\n    import shop\n    def f(): shop.take('x')", True),
        ("if WIN:\n    def f():\n        import shop\n        shop.take('x')", True),
        ("@cache\ndef own(): ...\nif WIN:\n    def f(): own()", True),
        ("held: 'Id'\nif WIN:\n    held = str(1)", True),
        ("class Row(Base):\n    if WIN:\n        id = str(1)", True),
    ],
)
def test_another_platform_is_built_only_for_code_that_may_meet_a_contract(text, is_built):
    text = "import sys\n" + text.replace("WIN", "sys.platform == 'win32'")
    assert bool(other_targets({Path("a.py"): text}, Environment(platform="linux"))) == is_built


def test_what_is_left_out_is_named_and_stops_nothing(new_app):
    files = {"old/a.py": "import shop\nprint 'x'\n", "plot.ipynb": "{}", "app.py": "import shop\n"}
    app = new_app(SHOP | files | {"mypy.ini": "[mypy]\nexclude = ^old/\n"})
    done = app.write({".hidden.py": WRONG, "tray.pyw": WRONG}).check()
    assert done.returncode == 0
    assert ".hidden.py" in done.stdout
    assert "tray.pyw" in done.stdout
    assert "(excluded, and cannot be parsed): old/a.py" in done.stdout
    assert "(a notebook): plot.ipynb" in done.stdout
    assert "Checked 2 files" in done.stdout
    assert "Contracts in use: shop." in done.stdout
    assert "Write source" not in done.stdout


def test_at_a_workspaces_root_every_members_contract_counts(new_app):
    app = new_app(
        {
            "pyproject.toml": '[tool.uv.workspace]\nmembers = ["libs/*"]\n',
            "libs/shop/pyproject.toml": TABLE.format("shop"),
            "libs/shop/src/shop.py": IDS,
            "libs/stock/pyproject.toml": TABLE.format("stock"),
            "libs/stock/stock.py": IDS,
            "libs/stock/use.py": WRONG,
            "libs/web/pyproject.toml": "",
            "libs/web/web.py": WRONG.replace("shop", "stock"),
        }
    )
    assert lines(app) == [("libs/stock/use.py", 2), ("libs/web/web.py", 2)]


@pytest.mark.parametrize("name", ["contract.lock", "typecheck_fixtures/test_ids.yml"])
def test_a_lock_or_fixtures_without_a_description_stop_the_run(new_app, name):
    done = new_app({name: "", "app.py": ""}).check()
    assert (done.returncode, "[tool.barbelic.contract]" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("owner", "name", "fault", "cause"),
    [
        (rules, "examine", lambda *a, **k: 1 / 0, "internal error"),
        (build._Build, "get_additional_indirect_deps", lambda *a: set(), "did not hand it"),
    ],
)
def test_a_file_that_the_rules_missed_is_exit_2_and_is_not_cached(
    new_app, monkeypatch, owner, name, fault, cause
):
    assert new_app(SHOP).places() == []  # so the test on known mistakes has passed
    app = new_app({"app.py": "from barbelic_contracts import UserId\nuser: UserId = 'me'\n"})
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, fault)
        done = app.check()
    assert (done.returncode, cause in done.stderr, "app.py" in done.stderr) == (2, True, True)
    assert lines(app) == [("app.py", 2)]


def test_a_mypy_that_misses_a_known_mistake_is_refused_each_time():
    for _ in range(2):
        with pytest.raises(CannotCheck, match="known mistakes: cast"):
            require_found("a tool", lambda: ["cast"])
