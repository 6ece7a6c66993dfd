"""A project in a temporary folder, which a test changes and then judges with the command."""

import json
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from barbelic._cli.main import main
from tests.support.cli import ROOT


@dataclass
class Checkout:
    root: Path
    capture: pytest.CaptureFixture

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text, f"{name} no longer holds {old!r}"
        self.write(name, text.replace(old, new, 1))

    def guard(self, *words):
        """The exit status, and all that was printed."""
        status = main(["guard", *words])
        return status, "".join(self.capture.readouterr())

    def report(self, *words):
        status = main(["guard", "--json", *words])
        output = self.capture.readouterr()
        assert status != 2, output.err
        report = json.loads(output.out)
        assert report["ok"] == (status == 0)
        return report

    def refusal(self, *words):
        status, output = self.guard(*words)
        assert status == 2, output
        return output

    def git(self, *words):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", *author, *words]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True).stdout

    def commit(self):
        for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Work"]):
            self.git(*words)


@pytest.fixture
def checkout(tmp_path, monkeypatch, capsys):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Checkout(root, capsys)


@pytest.fixture
def copy(checkout):
    """Barbelic's own source and lock. It keeps one file of scenarios, since all take long."""
    for folder in ("contracts", "impl/barbelic"):
        skipped = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, checkout.root / folder, ignore=skipped)
    shutil.copy(ROOT / "pyproject.toml", checkout.root)
    for file in (checkout.root / "contracts/scenarios").glob("*.yml"):
        if file.stem != "replies":
            file.unlink()
    lock = (ROOT / "contracts/contract.lock").read_text("utf-8")
    others = r"(?m)^scenarios (?!replies$).*\n(    .*\n)*\n?"
    checkout.write("contracts/contract.lock", re.sub(others, "", lock))
    return checkout
