"""Which of an app's files `barbelic check PATH` reads, and under which names."""

from pathlib import Path

import pytest

SWAPPED = """
    from barbelic_contracts import SessionId, UserId

    def owner(workout: SessionId) -> UserId:
        return workout
"""
BY_HAND = """
    from dataclasses import replace
    from barbelic_contracts import Revision, WriteBase

    def rebase(base: WriteBase) -> WriteBase:
        return replace(base, expected_revision=Revision(2))
"""


def places(findings):
    return sorted({(each["path"], each["line"], each["kind"]) for each in findings})


def test_a_variable_that_a_closure_sets_keeps_its_id(new_app):
    source = """
        from barbelic_contracts import SessionId, UserId

        def owner(user: UserId, workout: SessionId) -> UserId:
            found = user
            def pick() -> None:
                nonlocal found
                found = workout
            pick()
            return found
    """
    assert places(new_app({"app.py": source}).findings()) == [("app.py", 7, "violation")]


@pytest.mark.parametrize(
    ("block", "value", "newline", "is_fixed"),
    [
        ("for cell in leaf", '["and", test]', "\n", True),
        ("for cell in (\n\t\tleaf\n\t)", '[test, "or"]', "\r\n", True),
        ("while leaf", '[\n"and",\n\ttest,\n]', "\n", True),
        ("while leaf", '["==", ["in", "a", [1]], test]', "\n", True),
        ("while leaf", '["and", ["not", test]]', "\n", True),
        ("while leaf", "[test, test]", "\n", True),
        ("while leaf", '["and", leaf[test]]', "\n", False),
        ("while leaf", "[test]", "\n", False),
        ("if test", '["and", test]', "\n", False),
    ],
)
def test_types_are_fixed_where_a_loop_nests_a_list(new_app, block, value, newline, is_fixed):
    lines = [
        "from typing import Any",
        "from barbelic_contracts import SessionId, UserId",
        "def owner(user: UserId, workout: SessionId, leaf: Any, test: Any) -> UserId:",
        "\tfound = user",
        "\tfound = workout",
        "\tif not leaf:",
        "\t\treturn found",
        f"\t{block}:",
        f"\t\ttest = {value}",
        "\treturn user",
    ]
    app = new_app({"app.py": newline.join(lines)})
    # The swap is found where it is made if types are fixed, and else where it is read.
    assert places(app.findings()) == [("app.py", 5 if is_fixed else 7, "violation")]


def test_a_lone_file_is_checked_without_its_ignores(new_app):
    app = new_app({"app.py": SWAPPED.rstrip() + "  # type: ignore\n"})
    app.check("app.py")  # once the rest is cached, mypy parses a lone file in another way
    assert places(app.findings("app.py")) == [("app.py", 4, "hidden")]


def test_a_finding_gives_the_place_the_fault_and_the_fix(new_app):
    done = new_app({"pkg/__init__.py": "", "pkg/app.py": SWAPPED}).check("pkg")
    assert done.returncode == 1
    assert (
        'pkg/app.py:4: violation: Incompatible return value type (got "SessionId", expected '
        '"UserId") [return-value]\n    fix: pass the UserId that is meant; '
    ) in done.stdout


def test_the_contract_is_followed_through_the_apps_own_modules(new_app):
    app = new_app(
        {
            "shop/__init__.py": "",
            "shop/ids.py": "from barbelic_contracts import UserId as Owner\n",
            "shop/view.py": "from typing import cast\nfrom .ids import Owner\ncast(Owner, 'me')\n",
        }
    )
    assert places(app.findings("shop/view.py")) == [("shop/view.py", 3, "cast")]


@pytest.mark.parametrize(
    ("home", "name", "user", "path", "run_in"),
    [
        ("src/shop/__init__.py", "shop", "tests/test_it.py", "tests", "."),
        ("shop/__init__.py", "shop", "tests/test_it.py", ".", "tests"),
        ("src/shop/ids.py", "shop.ids", "src/shop/view.py", ".", "."),
        ("src/shop/ids.py", ".ids", "src/shop/view.py", "src", "."),
        ("src/shop/ids.py", "src.shop.ids", "main.py", ".", "."),
        ("tests/ids.py", "tests.ids", "tests/test_it.py", "tests", "."),
        ("tests/ids.py", "ids", "tests/test_it.py", "tests", "."),
    ],
)
def test_the_apps_own_imports_are_found_in_each_layout(new_app, home, name, user, path, run_in):
    app = new_app(
        {
            home: "from barbelic_contracts import UserId\ndef sign_in(user: UserId): ...\n",
            user: f"from {name} import sign_in\nsign_in('me')\n",
        }
    )
    app.root /= run_in
    (finding,) = app.findings(path)
    assert (Path(finding["path"]).name, finding["line"]) == (Path(user).name, 2)


USER = "from barbelic_contracts import UserId\ndef sign_in(user: UserId): ...\n"


@pytest.mark.parametrize(
    "more",
    [
        {f"tests/test_{each}.py": "import src.shop.ids" for each in "abc"},
        {"tests/test_odd.py": "import src.shop.ids", "mypy.ini": "[mypy]\nmypy_path = src"},
        {"src/__init__.py": "", "mypy.ini": "[mypy]\nmypy_path = src"},
        {"src/__init__.py": ""},
    ],
)
def test_a_module_has_the_name_that_the_app_imports_it_by(new_app, more):
    use = "from shop.ids import sign_in\nsign_in('me')\n"
    files = {"src/shop/__init__.py": "", "src/shop/ids.py": USER, "src/shop/view.py": use}
    app = new_app(files | more | {"src/shop/menu.py": "import shop.view"})
    assert app.places() == [("src/shop/view.py", 2, "violation")]


@pytest.mark.parametrize(
    "files",
    [
        {"app/absent.py": "", "app/b.py": "import absent", "app/c.py": "import absent"},
        {"app/email/__init__.py": "", "app/b.py": "import email", "app/c.py": "import email"},
    ],
)
def test_a_module_named_like_a_library_does_not_make_its_folder_a_root(new_app, files):
    app = new_app(files | {"app/ids.py": USER, "main.py": "import app.ids\napp.ids.sign_in('me')"})
    assert app.places() == [("main.py", 2, "violation")]


@pytest.mark.parametrize("top", ["my-tool", "tool"])
def test_a_projects_folder_may_have_a_stray_init_file(new_app, top):
    files = {"__init__.py": "", "pyproject.toml": "", "shop/__init__.py": "", "shop/ids.py": USER}
    files["shop/view.py"] = "from shop.ids import sign_in\nsign_in('me')\n"
    app = new_app({f"{top}/{name}": text for name, text in files.items()})
    assert app.places() == [(f"{top}/shop/view.py", 2, "violation")]


def test_a_contract_keeps_its_name_where_only_relative_imports_reach_it(new_app):
    files = {
        "pyproject.toml": '[tool.barbelic.contract]\npackages = ["shop.ids"]',
        "src/shop/ids.py": "import typing\nId = typing.NewType('Id', str)\ndef pay(to: Id): ...",
        "src/shop/view.py": "from .ids import pay\npay('me')",
    }
    files["tests/test_view.py"] = "import src.shop.view"
    app = new_app(files | {"src/__init__.py": "", "src/shop/__init__.py": ""})
    assert app.places() == [("src/shop/view.py", 2, "violation")]


@pytest.mark.parametrize("top", ["src", "my-plugin"])
def test_a_relative_import_shows_an_init_file_to_be_meant(new_app, top):
    files = {"__init__.py": "", "ids.py": USER, "celery.py": "import celery"}
    files["view.py"] = "from .ids import sign_in\nsign_in('me')\n"
    app = new_app({f"{top}/{name}": text for name, text in files.items()})
    assert app.places() == [(f"{top}/view.py", 2, "violation")]


def test_a_file_named_like_the_contract_does_not_take_its_name(new_app):
    files = {
        "pyproject.toml": '[tool.barbelic.contract]\npackages = ["ids"]',
        "ids/__init__.py": "import typing\nId = typing.NewType('Id', str)",
        "api/ids.py": "from ids import Id\ndef pay(to: Id): ...",
        "api/view.py": "from api.ids import pay\npay('me')",
    }
    assert new_app(files).places() == [("api/view.py", 2, "violation")]


def test_a_relative_import_is_followed_in_a_folder_named_like_a_library(new_app):
    app = new_app({"code/ids.py": USER, "code/view.py": "from . import ids\nids.sign_in('me')"})
    assert app.places() == [("code/view.py", 2, "violation")]


def test_a_folder_beside_a_package_may_be_imported_as_one(new_app):
    use = "from wire import ids\nids.sign_in('me')\n"
    app = new_app({"etl/wire/ids.py": USER, "etl/job/__init__.py": use})
    assert app.places() == [("etl/job/__init__.py", 2, "violation")]


def test_modules_of_one_name_are_each_checked(new_app):
    app = new_app({"tests/a/conftest.py": SWAPPED, "tests/b/conftest.py": "\n\n    # b" + SWAPPED})
    wanted = [("tests/a/conftest.py", 4, "violation"), ("tests/b/conftest.py", 5, "violation")]
    assert places(app.findings()) == wanted


def test_a_module_whose_name_is_taken_still_sees_the_other_packages(new_app):
    core = "from barbelic_contracts import UserId\ndef greet(user: UserId) -> None: ...\n"
    script = """
        from barbelic_contracts import SessionId
        from core import greet

        def main(workout: SessionId) -> None:
            greet(workout)
    """
    files = {"parts/a/src/core/__init__.py": core, "parts/b/main.py": script}
    app = new_app(files | {"parts/c/main.py": script.replace("def ", "# c\n        def ")})
    wanted = [("parts/b/main.py", 5, "violation"), ("parts/c/main.py", 6, "violation")]
    assert app.places() == wanted


def test_a_stub_does_not_hide_the_module_beside_it(new_app):
    app = new_app({"app.py": SWAPPED, "app.pyi": ""})
    assert places(app.findings()) == [("app.py", 4, "violation")]


def test_only_listed_modules_may_make_a_writable_source(new_app):
    app = new_app(
        {
            "pyproject.toml": '[tool.barbelic]\nwritable-source-modules = ["sync", "tests.*"]\n',
            "sync.py": BY_HAND + SWAPPED,
            "tests/__init__.py": BY_HAND,
            "tests/test_it.py": BY_HAND,
            "sync_screen.py": BY_HAND,
        }
    )
    wanted = [("sync.py", 10, "violation"), ("sync_screen.py", 5, "hand-made")]
    assert places(app.findings()) == wanted


def test_a_listed_folder_need_not_be_a_package(new_app):
    listed = '[tool.barbelic]\nwritable-source-modules = ["tests.*"]\n'
    app = new_app({"pyproject.toml": listed, "tests/unit/test_it.py": BY_HAND, "app.py": BY_HAND})
    assert places(app.findings()) == [("app.py", 5, "hand-made")]


def test_a_file_reads_the_same_however_it_was_saved(new_app):
    text = "# é\nfrom barbelic_contracts import UserId\nuser: UserId = 'é'  # type: ignore\n"
    files = {
        "bom.py": text.encode("utf-8-sig"),
        "crlf.py": text.replace("\n", "\r\n").encode(),
        "cr.py": text.replace("\n", "\r").encode(),
        "latin.py": text.replace("# é", "# coding: latin-1").encode("latin-1"),
        "with space.py": text.rstrip().encode(),
    }
    assert places(new_app(files).findings()) == sorted((name, 3, "hidden") for name in files)


@pytest.mark.parametrize(
    ("files", "words", "cause"),
    [
        ({"app.py": "def broken(:\n"}, ["."], "app.py:1"),
        ({"app.py": "# type: ignore\ndef broken(:\n"}, ["."], "app.py:2"),
        ({"app.py": b"name = '\xe9'\n"}, ["."], "not UTF-8"),
        ({"app.py": "x = 1\n".encode("utf-16")}, ["."], "not UTF-8"),
        ({"docs/notes.txt": ""}, ["docs"], "no Python file"),
        ({"app.py": "", "docs/notes.txt": ""}, ["app.py", "docs"], "no Python file"),
        ({"notes.txt": ""}, ["notes.txt"], "not a Python file"),
        ({}, ["absent.py"], "no such file"),
    ],
)
def test_code_that_cannot_be_checked_is_never_a_pass(new_app, files, words, cause):
    done = new_app(files).check(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
