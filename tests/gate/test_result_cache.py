"""A kept result is used only while every path that it came from is untouched."""

import os
import time

import pytest

from barbelic._checker.project.result_cache import cached_result, paths_below
from barbelic._gate.app import switched_off
from tests.gate.test_own_fixtures import CASES, IDS


@pytest.fixture
def settled():
    return lambda: time.sleep(0.03)  # longer than a tick of the file system's clock


def test_any_change_to_a_path_renews_the_result(tmp_path, settled):
    file, runs = tmp_path / "in/a.py", []
    file.parent.mkdir()
    file.write_text("a")

    def compute(looked_at):
        looked_at.update(paths_below(file.parent), [str(tmp_path / "absent.py")])
        runs.append(None)
        return len(runs)

    def ask():
        settled()
        return cached_result(tmp_path, compute)

    assert [ask(), ask()] == [1, 1]
    before = file.stat()
    file.write_text("b")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [ask(), ask()] == [2, 2]
    (tmp_path / "in/new.py").touch()
    assert ask() == 3
    (tmp_path / "absent.py").touch()
    assert ask() == 4


def test_nothing_is_kept_from_a_file_that_changed_meanwhile(tmp_path):
    answers = iter([1, 2])

    def compute(looked_at):
        looked_at.add(str(tmp_path))
        (tmp_path / "a.py").touch()
        os.utime(tmp_path)
        return next(answers)

    assert [cached_result(tmp_path, compute), cached_result(tmp_path, compute)] == [1, 2]


def test_fixtures_are_not_run_again_for_settings_that_have_not_changed(
    new_app, settled, monkeypatch
):
    runs, diagnose = [], switched_off.diagnose
    monkeypatch.setattr(switched_off, "diagnose", lambda *a: runs.append(a) or diagnose(*a))
    files = {"mypy.ini": "[mypy]\nmypy_path = stubs\n", "stubs/other.pyi": ""}
    app = new_app(files | {"app.py": "import barbelic_contracts\n"})
    settled()
    assert app.places("app.py") == []
    assert app.write({"app.py": "import barbelic_contracts\nedited = 1\n"}).places("app.py") == []
    assert len(runs) == 1
    stub = "from typing import Any\ndef __getattr__(name: str) -> Any: ...\n"
    app.write({"stubs/barbelic/__init__.pyi": stub})
    report = app.report("app.py")
    assert [(each["line"], each["rule"]) for each in report["findings"]] == [(2, "switched-off")]
    assert "the same release" in report["hints"][0]


def test_settings_are_tried_on_only_the_modules_that_the_fixtures_need(
    new_app, settled, monkeypatch
):
    runs, diagnose = [], switched_off.diagnose
    monkeypatch.setattr(switched_off, "diagnose", lambda *a: runs.append(a) or diagnose(*a))
    app = new_app(
        {
            "pyproject.toml": '[tool.barbelic.contract]\npackages = ["shop"]\n',
            "mypy.ini": "[mypy]\nmypy_path = stubs\n",
            "stubs/other.pyi": "",
            "shop/__init__.py": "from .ids import *\nfrom . import _db\n",
            "shop/ids.py": IDS,
            "shop/_db.py": "from . import _rows\n",
            "shop/_rows.py": "",
            "typecheck_fixtures/test_shop.yml": CASES.partition("- case: by_hand")[0],
            "app.py": "import shop\n",
        }
    )
    settled()
    assert app.places("app.py") == []
    assert app.write({"shop/_rows.py": "edited = 1\n"}).places("app.py") == []
    assert len(runs) == 1
    app.write({"mypy.ini": "[mypy]\nmypy_path = stubs\n[mypy-shop.ids]\nfollow_imports = skip\n"})
    assert app.places("app.py") == [("mypy.ini", 4, "switched-off")]


def test_a_module_that_arrives_in_a_new_folder_renews_the_result(new_app, settled):
    use = "from barbelic_contracts import UserId\nfrom vendor.inner.ids import me\nx: UserId = me\n"
    app = new_app({"app.py": use, "vendor/__init__.py": ""})
    settled()
    assert app.places("app.py") == [("app.py", 3, "any")]
    assert app.write({"vendor/inner/ids.py": "me = ''\n"}).places("app.py") == [
        ("app.py", 3, "violation")
    ]
