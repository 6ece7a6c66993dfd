"""Times `barbelic check PATH` against mypy, on a copy of the installed pytest's source.

It runs twice: on the code as it is, and with a use of the contract added to every fourth module.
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
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path

PACKAGES = ("_pytest", "pytest")
LEAF, CORE = "_pytest/pastebin.py", "_pytest/nodes.py"
ROUNDS = {"cold": 3, "no edit": 7, "edit a leaf": 5, "edit a core module": 3}
QUICK_ROUNDS = {"cold": 1, "no edit": 3, "edit a leaf": 3, "edit a core module": 1}
TARGETS = {"cold": 1.3}
TARGET = 2.0
CONFIG = "[mypy]\ncheck_untyped_defs = True\nignore_missing_imports = True\n"
USE = """

from barbelic_contracts import UserId, parse_user_id


def _signed_in(text: str) -> UserId:
    return parse_user_id(text).unwrap()
"""


def timed(words: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and of CPU."""
    variables = os.environ | {"XDG_CACHE_HOME": str(folder / ".caches")}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed gate is compiled, as mypy is
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-P", "-m", *words, *PACKAGES],
        cwd=folder,
        env=variables,
        capture_output=True,
        text=True,
    )
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode > (words[0] == "mypy"):  # mypy has errors of its own to report
        sys.exit(f"{words[0]} exited {done.returncode}:\n{done.stdout[-2000:]}{done.stderr}")
    return seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def append(file: Path, text: str) -> None:
    with file.open("a", encoding="utf-8") as opened:
        opened.write(text)


def measure(folder: Path, counts: dict[str, int], *, with_contract: bool) -> bool:
    for package in PACKAGES:
        installed = Path(str(distribution("pytest").locate_file(package)))
        shutil.copytree(installed, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "mypy.ini").write_text(CONFIG)
    files = sorted(folder.rglob("*.py"))
    users = {*files[::4], folder / LEAF, folder / CORE} if with_contract else set()
    for file in users:
        append(file, USE)
    lines = sum(file.read_bytes().count(b"\n") for file in files)
    print(f"\n{len(files)} files, {lines:,} lines; {len(users)} use the contract")
    changes: dict[str, Callable[[], None]] = {
        "cold": lambda: shutil.rmtree(folder / ".caches", ignore_errors=True),
        "no edit": lambda: None,
        "edit a leaf": lambda: append(folder / LEAF, f"\nadded_{time.time_ns()} = 1\n"),
        "edit a core module": lambda: append(folder / CORE, f"\nadded_{time.time_ns()} = 1\n"),
    }
    met = True
    for name, change in changes.items():
        rounds = []
        for _ in range(counts[name]):
            change()
            mypy = timed(["mypy", "--cache-dir=.caches/mypy"], folder)
            rounds.append((*mypy, *timed(["barbelic", "check"], folder)))
        mypy_clock, mypy_cpu, clock, cpu = map(statistics.median, zip(*rounds, strict=True))
        target = TARGETS.get(name, TARGET)
        met &= clock / mypy_clock <= target
        print(
            f"{name:20}gate {clock:5.2f} s, mypy {mypy_clock:5.2f} s: {clock / mypy_clock:.2f}x "
            f"(target: at most {target}x); CPU {cpu:.2f} s and {mypy_cpu:.2f} s: "
            f"{cpu / mypy_cpu:.2f}x",
            flush=True,
        )
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer rounds, in about a minute")
    counts = QUICK_ROUNDS if parser.parse_args().quick else ROUNDS
    with tempfile.TemporaryDirectory() as plain, tempfile.TemporaryDirectory() as using:
        results = [
            measure(Path(plain), counts, with_contract=False),
            measure(Path(using), counts, with_contract=True),
        ]
    sys.exit(0 if all(results) else 1)
