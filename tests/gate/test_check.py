"""`barbelic check` with no path."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from barbelic._gate.cases import load_cases
from tests.support.cli import ROOT, barbelic

GUARANTEES = {
    "Write source",
    "Ids",
    "Disjoint errors",
    "Durable kinds",
    "Child ids",
    "Results",
    "Immutability",
    "Ports",
}


def test_it_prints_a_line_for_each_guarantee():
    done = barbelic("check")
    assert (done.returncode, done.stderr) == (0, "")
    assert set(re.findall(r"^(\w[\w ]*?) +\d+  ok$", done.stdout, re.MULTILINE)) >= GUARANTEES
    assert "\x1b" not in done.stdout


def test_a_warm_run_does_not_load_mypy():
    barbelic("check")
    loaded = barbelic("check", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "barbelic._cli.check_report" in loaded
    assert "mypy.build" not in loaded


def test_json_counts_the_forbidden_lines():
    report = json.loads(barbelic("check", "--json").stdout)
    marks = sum(
        " # ER: " in line
        for file in (ROOT / "typecheck_fixtures").rglob("*.yml")
        for line in file.read_text("utf-8").split("\n")
    )
    assert (report["ok"], report["findings"]) == (True, [])
    assert sum(each["forbiddenLines"] for each in report["guarantees"]) == marks


def test_the_docs_list_every_guarantee():
    page = (ROOT / "docs/gate.md").read_text("utf-8")
    assert [name for name in GUARANTEES if f"| {name} |" not in page] == []


def test_the_working_directory_and_environment_do_not_sway_it(tmp_path):
    (tmp_path / "mypy.ini").write_text("[mypy]\nignore_errors = True\n")
    (tmp_path / "barbelic_contracts.pyi").write_text("")
    (tmp_path / "dataclasses.pyi").write_text("")
    before = sorted(tmp_path.iterdir())
    swaying = {"MYPYPATH": str(tmp_path), "MYPY_CACHE_DIR": "here", "MYPY_NUM_WORKERS": "many"}
    assert barbelic("check", cwd=tmp_path, env=os.environ | swaying).returncode == 0
    assert sorted(tmp_path.iterdir()) == before


@pytest.mark.slow
def test_it_runs_where_no_cache_can_be_kept(tmp_path):
    (tmp_path / "file").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "file")}
    assert barbelic("check", env=environment).returncode == 0


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project that a test may break, with a cache of its own."""
    root = tmp_path_factory.mktemp("checkout")
    for name in ("contracts", "impl", "typecheck_fixtures"):
        shutil.copytree(ROOT / name, root / name)
    shutil.copy(ROOT / "mypy.ini", root)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(root / "contracts"), str(root / "impl")]),
        "XDG_CACHE_HOME": str(root / "cache"),
    }
    return root, lambda *words: barbelic("check", *words, cwd=root, env=environment)


def edit_unseen(path, old, new):
    """The file keeps its size and mtime, which are all that mypy's cache looks at."""
    before, text = path.stat(), path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new.ljust(len(old))), "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


@pytest.mark.slow
def test_a_stale_cache_never_turns_red_to_green(checkout):
    root, check = checkout
    ids = root / "contracts/barbelic_contracts/_ids.py"
    sound, erased = 'UserId = NewType("UserId", str)', "UserId = str"
    assert check().returncode == 0
    edit_unseen(ids, sound, erased)
    done = check()
    edit_unseen(ids, erased.ljust(len(sound)), sound)
    assert done.returncode == 1
    assert re.search(r"^Ids +\d+  FAIL$", done.stdout, re.MULTILINE)
    assert re.search(r"^Child ids +\d+  ok$", done.stdout, re.MULTILINE)
    assert (
        "Ids, under mypy: to.user = of.text\n"
        "    wanted [assignment] naming str, UserId, got no error\n"
    ) in done.stdout
    file, line = re.search(r"^(\S+):(\d+): .*to.user = of.text$", done.stdout, re.M).groups()
    assert "to.user = of.text" in (root / file).read_text("utf-8").split("\n")[int(line) - 1]
    assert check().returncode == 0


def test_a_stale_cache_hides_nothing_in_an_app(new_app):
    app = new_app(
        {
            "ids.py": "from barbelic_contracts import *\ndef me() -> UserId   : ...\n",
            "app.py": "from ids import UserId, me\nuser: UserId = me()\n",
        }
    )
    assert app.findings("app.py") == []
    edit_unseen(app.root / "ids.py", "UserId   ", "SessionId")
    assert [each["kind"] for each in app.findings("app.py")] == ["violation"]


@pytest.mark.slow
def test_a_damaged_cache_is_rebuilt(checkout):
    root, check = checkout
    check()
    cached = list(Path(root, "cache").rglob("*.ff"))
    assert cached
    for file in cached:
        before = file.stat()
        file.write_bytes(file.read_bytes()[:20] if ".data." in file.name else file.read_bytes())
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    (snapshot,) = Path(root, "cache").rglob("@plugins_snapshot.json")
    snapshot.write_text("{")
    (root / "typecheck_fixtures/test_ids.yml").write_text(
        (ROOT / "typecheck_fixtures/test_ids.yml").read_text("utf-8").replace("of.", "of .")
    )
    assert check().returncode == 0


def test_it_needs_no_test_package():
    script = (
        "import sys; sys.modules.update(pytest=None, pytest_mypy_plugins=None, jsonschema=None)\n"
        "from barbelic._cli.main import main; sys.exit(main(['check']))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_each_known_gap_names_a_run_time_test_that_exists():
    named = {case.runtime for case in load_cases() if case.gaps}
    assert named
    for file, test in (name.split("::") for name in named):
        assert f"def {test}(" in (ROOT / file).read_text("utf-8")
