"""Each test changes a copy of the project, whose lock was made for this test run."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from barbelic._cli.main import main
from barbelic._guard.checkout import Project
from tests.support.cli import ROOT


@dataclass
class Copy:
    root: Path
    capture: pytest.CaptureFixture

    def path(self, name):
        """`_ids.py` is in the contract package, and any other name counts from the root."""
        return self.root / ("contracts/barbelic_contracts" if name[0] == "_" else "") / name

    def edit(self, name, old, new):
        text = self.path(name).read_text("utf-8")
        assert old in text, f"{name} no longer holds {old!r}"
        self.path(name).write_text(text.replace(old, new, 1), "utf-8")

    def append(self, name, text):
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        with self.path(name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}\n")

    def release(self, version):
        self.path("pyproject.toml").write_text(f'[project]\nversion = "{version}"\n')

    def guard(self, *words):
        """The exit status, and all that was printed."""
        status = main(["guard", *words])
        return status, "".join(self.capture.readouterr())

    def report(self, *words):
        status, output = self.guard("--json", *words)
        assert status != 2, output
        report = json.loads(output)
        assert report["ok"] == (status == 0)
        return report

    def verdicts(self, *words):
        return {(each["verdict"], each["subject"]) for each in self.report(*words)["findings"]}

    def commit(self):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Work"]):
            subprocess.run(["git", *words], cwd=self.root, check=True, capture_output=True)


@pytest.fixture(scope="session")
def locked_project(tmp_path_factory):
    root = tmp_path_factory.mktemp("locked")
    for folder in ("contracts/barbelic_contracts", "impl/barbelic"):
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (root / "pyproject.toml").write_text('[project]\nversion = "0.1.0"\n')
    project = Project(root)
    project.lock_file.write_bytes(project.current_lock())
    return root


@pytest.fixture
def copy(locked_project, tmp_path, monkeypatch, capsys):
    root = shutil.copytree(locked_project, tmp_path / "project")
    monkeypatch.chdir(root)
    # Python would reuse the bytecode of a file that is edited twice within a second.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    return Copy(root, capsys)
