"""What `barbelic check PATH` finds in an app's code, and what it leaves alone."""

import re
from pathlib import Path

import pytest

from barbelic._files import shipped
from barbelic._gate.cases import load_cases

APPS = Path(__file__).parent / "apps"
OWN_NAMES = """
    from typing import NewType

    UserId = NewType("UserId", str)

    class Session:
        def commit(self) -> None: ...

    class WriteBase:
        def __init__(self, write_source: str) -> None: ...

    def sign_in(user: UserId) -> None: ...
"""
CONFIGS = {
    "default": {},
    "strict": {"mypy.ini": "[mypy]\nstrict = True\ndisallow_any_expr = True\npretty = True\n"},
}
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


@pytest.mark.parametrize("config", CONFIGS)
def test_each_way_round_the_contract_is_found_on_its_line(new_app, config):
    source = (APPS / "dishonest.txt").read_text("utf-8")
    lines = source.split("\n")
    wanted = {
        (number, kind, line.strip())
        for number, line in enumerate(lines, 1)
        for kind in (line.partition("  # -> ")[2]).split()
    }
    findings = new_app({"app.py": source, **CONFIGS[config]}).findings()
    assert {(f["line"], f["kind"], lines[f["line"] - 1].strip()) for f in findings} == wanted
    assert all(each["fix"] for each in findings)


@pytest.mark.parametrize("config", CONFIGS)
def test_honest_code_passes_whatever_else_is_wrong_with_it(new_app, config):
    files = {
        "app.py": (APPS / "honest.txt").read_text("utf-8"),
        "own.py": OWN_NAMES,
        "legacy.py": "# mypy: ignore-errors\nimport own\nown.sign_in(3)\n",
        "older.py": "# type: ignore\ncount: int = 'three'\n",
        "typed.py": '# mypy: disable-error-code="import-not-found"\nimport barbelic, absent\n',
    }
    assert new_app(files | CONFIGS[config]).findings() == []


def test_an_ignore_hides_no_line_that_a_guarantee_forbids(new_app):
    top = shipped("typecheck_fixtures")
    cases = [case for case in load_cases() if case.file.parent == top]
    files = {f"{case.name}.py": re.sub("# ER: .*", "# type: ignore", case.source) for case in cases}
    files["mypy.ini"] = shipped("mypy.ini").read_text("utf-8")
    hidden = [each for each in new_app(files).findings() if each["kind"] == "hidden"]
    assert {(each["path"], each["line"]) for each in hidden} == {
        (f"{case.name}.py", expectation.line) for case in cases for expectation in case.expectations
    }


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


def test_one_wrong_argument_is_one_finding(new_app):
    source = "import barbelic\noptions: dict[str, object] = {}\nbarbelic.Client('.', **options)\n"
    assert [each["line"] for each in new_app({"app.py": source}).findings()] == [3]


def test_a_lone_file_is_checked_without_its_ignores(new_app):
    app = new_app({"app.py": SWAPPED.rstrip() + "  # type: ignore\n"})
    app.check("app.py")  # once the rest is cached, mypy parses a lone file in another way
    assert places(app.findings("app.py")) == [("app.py", 4, "hidden")]


def test_a_finding_gives_the_place_the_fault_and_the_fix(new_app):
    done = new_app({"pkg/__init__.py": "", "pkg/app.py": SWAPPED}).check("pkg")
    assert done.returncode == 1
    assert (
        'pkg/app.py:4: violation: Incompatible return value type (got "SessionId", expected '
        '"UserId") [return-value]\n    fix: pass a real UserId: parse the value with parse_user_id'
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


def test_modules_of_one_name_are_each_checked(new_app):
    app = new_app({"tests/a/conftest.py": SWAPPED, "tests/b/conftest.py": "\n\n    # b" + SWAPPED})
    wanted = [("tests/a/conftest.py", 4, "violation"), ("tests/b/conftest.py", 5, "violation")]
    assert places(app.findings()) == wanted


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


def test_github_annotations_keep_names_and_messages_as_text(new_app):
    source = "from barbelic_contracts import WritableSource\nx: WritableSource = b'%0A'\n"
    done = new_app({"::a,b%.py": source}).check(".", "--format", "github")
    commands = [line for line in done.stdout.split("\n") if line.lstrip().startswith("::")]
    assert done.returncode == 1
    assert len(commands) == 1
    assert commands[0].startswith(
        "::error file=%3A%3Aa%2Cb%25.py,line=2,title=barbelic violation::"
    )
    assert "%0Afix: " in commands[0]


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
