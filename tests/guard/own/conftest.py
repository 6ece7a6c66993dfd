"""Small projects that have a contract of their own."""

import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from barbelic._cli.main import main

SHOP = (Path(__file__).parent / "shop.txt").read_text("utf-8")
TINY = """\
=== pyproject.toml
[project]
name = "tiny"
version = "1.0"
=== tiny.py
from dataclasses import dataclass
from typing import Literal, NewType

OrderId = NewType("OrderId", str)
UserId = NewType("UserId", str)
Status = Literal["open", "paid"]

@dataclass(frozen=True)
class Order:
    id: OrderId
    user: UserId
"""


def unpack(text, root):
    """Each `=== name` line starts a file."""
    parts = re.split(r"^=== (.*)\n", text, flags=re.MULTILINE)[1:]
    for name, content in zip(parts[::2], parts[1::2], strict=True):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, "utf-8")
    (root / ".git").mkdir(exist_ok=True)  # the search for a table ends here


@dataclass
class Folder:
    root: Path
    capture: pytest.CaptureFixture

    def write(self, text):
        unpack(text, self.root)

    def edit(self, name, old, new):
        text = (self.root / name).read_text("utf-8")
        assert old in text, f"{name} does not hold {old!r}"
        (self.root / name).write_text(text.replace(old, new, 1), "utf-8")

    def append(self, name, text):
        with (self.root / name).open("a", encoding="utf-8") as file:
            file.write(f"{text}\n")

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    def run(self, *words):
        """The exit status, and all that was printed."""
        self.capture.readouterr()
        status = main(words)
        return status, "".join(self.capture.readouterr())

    def mutate(self, named=""):
        status, output = self.run("guard", "--json", "--mutate", *filter(None, [named]))
        assert status != 2, output
        report = json.loads(output)
        assert report["ok"] == (status == 0)
        return report


@pytest.fixture
def empty(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Folder(tmp_path, capsys)


@pytest.fixture(scope="session")
def initialized(tmp_path_factory):
    """Gives a project's folder as `barbelic init` left it."""
    roots = {}

    def root_of(text):
        if text not in roots:
            roots[text] = tmp_path_factory.mktemp("initialized")
            unpack(text, roots[text])
            with pytest.MonkeyPatch.context() as patch:
                patch.chdir(roots[text])
                assert main(["init"]) == 0
        return roots[text]

    return root_of


@pytest.fixture
def shop(empty, initialized):
    shutil.copytree(initialized(SHOP), empty.root, dirs_exist_ok=True)
    return empty


@pytest.fixture
def tiny(empty, initialized):
    shutil.copytree(initialized(TINY), empty.root, dirs_exist_ok=True)
    return empty
