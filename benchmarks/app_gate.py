"""Times `barbelic check` against mypy, on a copy of a project.

Give it a project whose `[tool.barbelic]` has `paths`, and files to edit. With no project, it takes
the installed pytest's source, with a use of the save contract added to every fourth module.
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.metadata import distribution
from pathlib import Path

from barbelic._checker.project import find_project

PYTEST_EDITS = ["_pytest/pastebin.py", "_pytest/nodes.py"]  # a leaf, and a core module
PYTEST_SETTINGS = """\
[tool.mypy]
check_untyped_defs = true
ignore_missing_imports = true
[tool.barbelic]
paths = ["_pytest", "pytest"]
"""
USE = """

from barbelic_contracts import UserId, parse_user_id


def _signed_in(text: str) -> UserId:
    return parse_user_id(text).unwrap()
"""
MOST_COLD, MOST_AFTER_EDIT = 1.5, 2.0  # times mypy's time
MOST_SECONDS_UNCHANGED = 2.0
NOT_COPIED = shutil.ignore_patterns(".git", ".venv", ".*cache", "__pycache__", "node_modules")


def timed(words: list[str], folder: Path) -> tuple[float, float]:
    """Runs a module, and returns the seconds on the clock and of CPU."""
    variables = os.environ | {"XDG_CACHE_HOME": str(folder.parent / "caches")}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed gate is compiled, as mypy is
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-P", "-m", *words]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode > 1:
        sys.exit(f"{words[0]} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr}")
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def copy_pytest(folder: Path) -> None:
    for package in ("_pytest", "pytest"):
        installed = Path(str(distribution("pytest").locate_file(package)))
        shutil.copytree(installed, folder / package, ignore=NOT_COPIED)
    (folder / "pyproject.toml").write_text(PYTEST_SETTINGS)
    for file in {*sorted(folder.rglob("*.py"))[::4], *(folder / each for each in PYTEST_EDITS)}:
        append(file, USE)


def measure(folder: Path, python: Path, edits: list[str], rounds: int) -> bool:
    """Prints the median of each step, and says whether all met their targets in CPU time."""
    paths = find_project(folder, str(python)).paths
    files = [file for path in paths for file in path.rglob("*.py")]
    print(f"{len(files):,} files, {sum(len(f.read_bytes().splitlines()) for f in files):,} lines")
    mypy = ["mypy", "--cache-dir=../caches/mypy", f"--python-executable={python}", *map(str, paths)]
    gate = ["barbelic", "check", f"--python={python}"]
    met = True
    for step in ("cold", "no edit", *edits):
        times = []
        for _ in range(rounds):
            if step == "cold":
                shutil.rmtree(folder.parent / "caches", ignore_errors=True)
            elif step in edits:  # a new name changes the module's interface
                append(folder / step, f"\nadded_{time.time_ns()} = 1\n")
            times.append((*timed(mypy, folder), *timed(gate, folder)))
        mypy_clock, mypy_cpu, clock, cpu = map(statistics.median, zip(*times, strict=True))
        ratio = MOST_COLD if step == "cold" else MOST_AFTER_EDIT
        most = MOST_SECONDS_UNCHANGED if step == "no edit" else ratio * mypy_cpu
        met &= cpu <= most
        print(
            f"{'edit ' * (step in edits)}{step}: CPU {cpu:.2f} s against mypy's {mypy_cpu:.2f} s, "
            f"{cpu / mypy_cpu:.2f}x (target: at most {most:.2f} s); "
            f"clock {clock:.2f} s against {mypy_clock:.2f} s",
            flush=True,
        )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path)
    parser.add_argument("edits", nargs="*", metavar="FILE", help="from the project's folder")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "project")
        if arguments.project:
            shutil.copytree(arguments.project, folder, symlinks=True, ignore=NOT_COPIED)
            python, edits = find_project(arguments.project).python, arguments.edits
        else:
            copy_pytest(folder)
            python, edits = Path(sys.executable), PYTEST_EDITS
        return 0 if measure(folder, python, edits, arguments.rounds) else 1


if __name__ == "__main__":
    sys.exit(main())
