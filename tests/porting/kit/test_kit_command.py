import json

from barbelic._porting.kit.files import kit_files
from tests.support.cli import ROOT, barbelic


def files_in(folder):
    patterns = ("schemas/*", "vectors/*", "scenarios/*", "guarantees.json")
    paths = [path for pattern in patterns for path in folder.glob(pattern)]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def test_the_committed_kit_is_what_the_code_makes():
    committed, made = files_in(ROOT / "contracts"), kit_files()
    stale = [name for name in committed | made if committed.get(name) != made.get(name)]
    assert stale == [], "run `barbelic kit contracts`, and delete what it no longer makes"


def test_it_writes_the_kit_and_keeps_other_files(tmp_path):
    (tmp_path / "schemas").mkdir()
    (tmp_path / "schemas" / "mine.json").write_text("{}")
    assert barbelic("kit", tmp_path).returncode == 0
    assert files_in(tmp_path) == kit_files() | {"schemas/mine.json": "{}"}


def test_check_names_what_is_stale_and_writes_nothing(tmp_path):
    barbelic("kit", tmp_path)
    (tmp_path / "schemas" / "command.json").unlink()
    (tmp_path / "vectors" / "text.jsonl").write_bytes(b"\xff")
    windows = tmp_path / "vectors" / "ids.jsonl"
    windows.write_bytes(windows.read_bytes().replace(b"\n", b"\r\n"))

    done = barbelic("kit", "--check", tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        f"{tmp_path}/schemas/command.json: missing",
        f"{tmp_path}/vectors/text.jsonl: differs",
        f"to mend, run: barbelic kit {tmp_path}",
    ]
    written = json.loads(barbelic("kit", "--json", tmp_path).stdout)["written"]
    assert written == ["schemas/command.json", "vectors/text.jsonl"]
    assert barbelic("kit", "--check", tmp_path).returncode == 0


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "kit").write_text("mine")
    done = barbelic("kit", tmp_path / "kit")
    assert (done.returncode, (tmp_path / "kit").read_text()) == (2, "mine")
    assert "is not a folder" in done.stderr
