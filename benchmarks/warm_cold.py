"""Checks that the cache never changes an answer of `barbelic check` or `barbelic guard`.

It copies two installed packages: httpcore as the project, and h11 as its dependency, in an
environment of its own. After each seeded edit to either, it runs both commands with the cache
that the earlier runs left, and again with an empty one. It exits 1 if any two reports differ.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path

TABLE = """\
[tool.barbelic]
python = ".venv"
paths = ["httpcore"]
[tool.barbelic.contract]
packages = ["ids", "httpcore", "h11"]
"""
# The ids are as long as the types that they replace, so an edit can keep a file's size.
IDS = {"bytes": ["Octet", "Token"], "str": ["Key", "Tag"], "int": ["Num", "Age"]}
SWAPS = {name: [base, *ids] for base, ids in IDS.items() for name in (base, *ids)}
ANNOTATION = re.compile(rf"(?:(?<=\w: )|(?<=-> ))(?:{'|'.join(SWAPS)})\b")
DEFINITIONS = "from typing import NewType\n" + "".join(
    f"{name} = NewType('{name}', {base})\n" for base, ids in IDS.items() for name in ids
)


def retype(file: Path, chance: random.Random) -> None:
    """Swaps about half of the plain annotations, and keeps the file's size and time."""
    before = file.stat()
    file.write_text(ANNOTATION.sub(lambda old: chance.choice(SWAPS[old[0]]), file.read_text()))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def rename(file: Path, chance: random.Random) -> None:
    text = file.read_text()
    name = chance.choice(re.findall(r"(?:def|class) \w+", text) or ["def absent"])
    file.write_text(text.replace(name, f"{name}_", 1))


def toggle_stub(file: Path, chance: random.Random) -> None:
    """Adds a stub that hides the module, or removes the stub again."""
    stub = file.with_suffix(".pyi")
    if stub.exists():
        stub.unlink()
    else:
        shutil.copy(file, stub)
        retype(stub, chance)


EDITS: list[Callable[[Path, random.Random], None]] = [retype, retype, rename, toggle_stub]


def make_project(root: Path, chance: random.Random) -> list[list[Path]]:
    """Returns the files that are worth editing: the project's, and the dependency's."""
    venv.create(root / ".venv")
    (site,) = (root / ".venv").glob("[Ll]ib/**/site-packages")
    (root / "pyproject.toml").write_text(TABLE)
    (site / "ids").mkdir()
    (site / "ids/__init__.py").write_text(DEFINITIONS)
    (site / "ids/py.typed").touch()
    groups = []
    for name, home in (("httpcore", root), ("h11", site)):
        installed = Path(str(distribution(name).locate_file(name)))
        shutil.copytree(installed, home / name, ignore=shutil.ignore_patterns("__pycache__"))
        files = [f for f in sorted((home / name).rglob("*.py")) if ANNOTATION.search(f.read_text())]
        for file in files:
            file.write_text(file.read_text() + "\nfrom ids import *\n")
            retype(file, chance)
        groups.append(files)
    return groups


def report(root: Path, cache: Path, *words: str) -> str:
    done = subprocess.run(
        [sys.executable, "-P", "-m", "barbelic", *words, "--json"],
        cwd=root,
        env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode > 1:
        sys.exit(f"barbelic {words[0]} could not run:\n{done.stdout}{done.stderr}")
    return done.stdout


def compare(folder: Path, seed: int, edits: int) -> bool:
    chance, root, warm = random.Random(seed), folder / "project", folder / "warm"
    groups = make_project(root, chance)
    report(root, warm, "guard", "--accept")
    earlier = {command: report(root, warm, command) for command in ("check", "guard")}
    changed = differ = 0
    for step in range(edits):
        edit, file = chance.choice(EDITS), chance.choice(groups[step % 2])
        edit(file, chance)
        for command in earlier:
            shutil.rmtree(folder / "cold", ignore_errors=True)
            cached = report(root, warm, command)
            changed += cached != earlier[command]
            earlier[command] = cached
            if cached != report(root, folder / "cold", command):
                differ += 1
                print(f"edit {step}, {edit.__name__} {file.name}: {command} differs", flush=True)
    print(f"{2 * edits} pairs of runs; the edit changed {changed} reports; {differ} pairs differ")
    return bool(changed) and not differ


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--edits", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(0 if compare(Path(temporary), arguments.seed, arguments.edits) else 1)
