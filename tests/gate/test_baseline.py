"""With a baseline, only new findings fail."""

import json

import pytest

OLD = """
    from typing import cast
    from barbelic_contracts import SessionId, UserId

    def owner(workout: SessionId, text: str) -> UserId:
        if cast(UserId, 'me') == text: pass
        return cast(UserId, text.strip('"'))

    class Screen:
        def show(self, workout: SessionId) -> None:
            user: UserId = workout  # type: ignore
"""
REFORMATTED = """
    \"""Moved, and through a formatter.\"""

    from typing import cast

    from barbelic_contracts import SessionId, UserId


    class Screen:
        def show(self, workout: SessionId) -> None:
            user: UserId = (
                workout
            )  # type: ignore


    def owner(workout: SessionId, text: str) -> UserId:
        if cast(UserId, "me") == text:
            print("a new body")
        return cast(
            UserId,  # a comment
            text.strip("\\""),
        )
"""
FILE = "barbelic-baseline.json"


@pytest.fixture
def app(new_app):
    app = new_app({"shop/saves.py": OLD, "shop/__init__.py": ""})
    done = app.check(".", "--write-baseline")
    assert (done.returncode, f"Wrote 3 findings to {FILE}." in done.stdout) == (0, True)
    return app


def entries(app):
    return json.loads((app.root / FILE).read_text())["findings"]


def test_it_outlasts_moved_lines_a_formatter_and_renaming(app):
    whole = {"accepted": 3, "needless": []}
    assert app.write({"shop/saves.py": REFORMATTED}).report()["baseline"] == whole
    assert app.write({"shop/saves.py": OLD.replace("owner", "who")}).report()["baseline"] == whole
    (app.write({"shop/store.py": OLD}).root / "shop/saves.py").unlink()
    app.root /= "shop"
    assert app.report()["baseline"] == whole


def test_a_new_finding_fails_even_if_it_repeats_an_old_one(app):
    again = "        if cast(UserId, 'me') == text: pass\n"
    elsewhere = (
        "\n    def other(text: str) -> UserId:\n        return cast(UserId, text.strip('\"'))\n"
    )
    mended = OLD.replace("""cast(UserId, text.strip('"'))""", "UserId(text)")
    app.write({"shop/saves.py": mended.replace(again, again * 2) + elsewhere, "shop/copy.py": OLD})
    assert [(path, line) for path, line, _ in app.places()] == [
        *[("shop/copy.py", line) for line in (5, 6, 10)],
        *[("shop/saves.py", line) for line in (6, 14)],
    ]


def test_it_tells_when_an_entry_is_no_longer_needed(app):
    done = app.write({"shop/saves.py": OLD.replace("user: UserId", "user")}).check()
    assert done.returncode == 0
    assert "no longer needed: shop/saves.py: violation: user: UserId = workout" in done.stdout
    app.run("--write-baseline")
    assert [each["rule"] for each in entries(app)] == ["cast", "cast"]


def test_a_run_on_other_paths_leaves_its_entries_alone(app):
    app.write({"tool.py": OLD})
    assert app.report("tool.py")["baseline"] == {"accepted": 0, "needless": []}
    assert app.check("tool.py", "--write-baseline").returncode == 0
    assert [each["path"] for each in entries(app)] == ["shop/saves.py"] * 3 + ["tool.py"] * 3


def test_a_setting_and_a_named_file(new_app):
    app = new_app(
        {"app.py": "import barbelic_contracts\n", "mypy.ini": "[mypy]\nignore_errors = 1"}
    )
    assert "no such baseline" in app.check("--baseline", "ci/old.json").stderr
    assert app.check("--baseline", "ci/old.json", "--write-baseline").returncode == 0
    app.write({"mypy.ini": "[mypy]\n\nignore_errors = True\n"})
    assert app.check().returncode == 1
    app.write({"pyproject.toml": '[tool.barbelic]\nbaseline = "ci/old.json"\n'})
    assert app.check().returncode == 0


def test_it_is_read_however_it_was_saved(app):
    text = (app.root / FILE).read_text()
    assert app.write({FILE: text.replace("\n", "\r\n").encode("utf-8-sig")}).findings() == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "(Expecting value: line 1"),
        ("<<<<<<< HEAD", "(Expecting value: line 1"),
        ("[]", "not a baseline"),
        ('{"version": 2}', "a later release"),
        ('{"version": "1"}', "its version is not a whole number"),
        ('{"version": 1}', "it lacks 'findings'"),
        ('{"version": 1, "findings": [{"a": 1}]}', "entry 1 must have just path, scope"),
    ],
)
def test_a_damaged_one_is_neither_a_pass_nor_overwritten(new_app, text, cause):
    app = new_app({"app.py": "", FILE: text})
    done = app.check(".", "--write-baseline")
    assert (done.returncode, FILE in done.stderr) == (2, True)
    assert cause in done.stderr
    assert (app.root / FILE).read_text() == text


def test_an_entry_of_an_older_release_accepts_its_finding_under_the_newer_rule(new_app):
    code = "notify(cast(Any, workout))"
    source = f"""
        from typing import Any, cast
        from barbelic_contracts import SessionId, UserId

        def notify(user: UserId) -> bool: ...
        def remind(workout: SessionId) -> None:
            {code}
    """
    app = new_app({"app.py": source})
    assert app.places() == [("app.py", 6, "cast")]
    entry = {"path": "app.py", "scope": "remind", "rule": "any", "code": code}
    assert app.write({FILE: json.dumps({"version": 1, "findings": [entry]})}).places() == []


def test_many_entries_that_are_no_longer_needed_get_one_hint(new_app):
    wrong = "".join(f"{name}: UserId = 'me'\n" for name in "abc")
    app = new_app({"a.py": f"from barbelic_contracts import UserId\n{wrong}"})
    assert app.check(".", "--write-baseline").returncode == 0
    hints = app.write({"a.py": "import barbelic_contracts\n"}).report()["hints"]
    assert [each[:18] for each in hints if "needed" in each] == ["3 baseline entries"]
