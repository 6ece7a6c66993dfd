"""Times `pytest --mypy-batch` on a suite beside the stock runner, and compares their verdicts.

    python benchmarks/batch.py [--sample N] [--tenfold] PROJECT -- PYTEST-ARGUMENTS

With no project, it takes the suite of dry-python/returns from $BARBELIC_TEST_DATA.
"""

import argparse
import importlib.util
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import yaml

TARGET = 25
RETURNS = ["typesafety", "-o", "addopts=", "--mypy-ini-file=setup.cfg"]
EXPECTATION = re.compile(r"(# [EN]: |^ +main:\d+: \w+: )(?=\w)", re.MULTILINE)
Verdicts = Counter[tuple[str, ...]]  # a case's name, which may recur, and its failure if any
# Keeps the same seeded sample of the cases, however they are run.
SAMPLER = """
import os, random
def pytest_collection_modifyitems(items):
    if 0 < (size := int(os.environ["SAMPLE"])) < len(items):
        items[:] = [items[x] for x in sorted(random.Random(1).sample(range(len(items)), size))]
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float  # of all its processes
    megabytes: float = 0  # of its largest process

    def __str__(self) -> str:
        return f"{self.wall:6.1f} s, {self.cpu:6.1f} s of CPU"


class Suite:
    def __init__(self, project: Path, words: list[str], scratch: Path) -> None:
        self.project, self.words, self.scratch = project, words, scratch
        (scratch / "sampler.py").write_text(SAMPLER)

    def files(self) -> list[Path]:
        return sorted(self.project.rglob("test[-_]*.y*ml"))

    def run(self, *words: str, sample: int = 0) -> Cost:
        variables = {
            "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
            "PYTHONPATH": str(self.scratch),
            "SAMPLE": str(sample),
            "XDG_CACHE_HOME": str(self.scratch / "cache"),
        }
        start = time.perf_counter()
        with (self.scratch / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *words],
                cwd=self.project,
                env=os.environ | variables,
                stdout=log,
                stderr=log,
            )
            _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{words[0]} could not run:\n{(self.scratch / 'log').read_text()[-2000:]}")
        cpu = used.ru_utime + used.ru_stime
        return Cost(time.perf_counter() - start, cpu, used.ru_maxrss / 1024)

    def pytest(self, *words: str, sample: int = 0) -> tuple[Cost, Verdicts]:
        report = self.scratch / "report.xml"
        options = ["-q", "-psampler", f"--junitxml={report}", f"--mypy-testing-base={self.scratch}"]
        cost = self.run("pytest", *self.words, *options, *words, sample=sample)
        return cost, Counter(
            (f"{case.get('classname')}::{case.get('name')}", *(each.text or "" for each in case))
            for case in ElementTree.parse(report).iter("testcase")
        )

    def bare_mypy(self) -> Cost | str:
        """One cold run over the programs that need nothing but their own text."""
        folder = self.scratch / "bare"
        folder.mkdir()
        cases = [case for file in self.files() for case in yaml.safe_load(file.read_bytes()) or ()]
        for number, case in enumerate(cases):
            if not case.keys() & {"files", "parametrized"} and case.get("skip") is not True:
                (folder / f"case_{number}.py").write_text(case["main"], "utf-8")
        if not any(folder.iterdir()):
            return "no case can run without pytest"
        configs = [word.partition("=")[2] for word in self.words if re.match("--mypy.*file=", word)]
        return self.run(
            "mypy", f"--config-file={''.join(configs)}", f"--cache-dir={folder}/.cache", str(folder)
        )

    def rewrite(self, files: list[Path], pattern: re.Pattern[str], by: str, share: float) -> None:
        chance = random.Random(2)

        def change(found: re.Match[str]) -> str:
            return found.expand(by) if chance.random() < share else found[0]

        for file in files:
            file.write_text(pattern.sub(change, file.read_text("utf-8")), "utf-8")


def failing(verdicts: Verdicts) -> int:
    return sum(len(each) > 1 for each in verdicts.elements())


def agree(stock: Verdicts, batched: Verdicts, title: str) -> bool:
    wrong = [name for name, *_ in stock - batched]
    print(
        f"{title}: {stock.total()} compared, {failing(stock)} failing; {len(wrong)} differ", *wrong
    )
    return bool(stock) and not wrong


def measure(suite: Suite, sample: int, tenfold: bool) -> bool:
    cold, verdicts = suite.pytest("--mypy-batch")
    warm, _ = suite.pytest("--mypy-batch", "--cache-clear")
    stock, stock_verdicts = suite.pytest(sample=sample)
    if stock_verdicts.total() < verdicts.total():
        # Collecting and filling mypy's cache happen once, so only the cases' own time is scaled.
        again, _ = suite.pytest(sample=sample)
        collecting, _ = suite.pytest("--collect-only")
        more = verdicts.total() / stock_verdicts.total() - 1
        stock = Cost(
            stock.wall + more * (again.wall - collecting.wall),
            stock.cpu + more * (again.cpu - collecting.cpu),
        )
    is_equal = agree(stock_verdicts, verdicts, "as written")
    first = suite.files()[0]
    text = first.read_text("utf-8")
    first.write_text(re.sub(r"(main: \|\n( +).*)\n", r"\1\n\2pass\n", text, count=1), "utf-8")
    edited, _ = suite.pytest("--mypy-batch")
    first.write_text(text, "utf-8")

    print(f"{verdicts.total()} cases, {failing(verdicts)} failing")
    print(f"{'stock runner':28}{stock}  (from {stock_verdicts.total()} cases)")
    print(f"{'one bare mypy run, cold':28}{suite.bare_mypy()}")
    for title, cost in ("no cache", cold), ("mypy's cache only", warm), ("one case edited", edited):
        ratios = f"{stock.wall / cost.wall:.0f}x, {stock.cpu / cost.cpu:.0f}x by CPU"
        print(f"{'batch, ' + title:28}{cost}  {ratios}, {cost.megabytes:.0f} MB")
    if tenfold:
        copies = [
            Path(shutil.copy(file, file.with_stem(f"{file.stem}_copy{number}")))
            for file in suite.files()
            for number in range(9)
        ]
        for copy in copies:  # so that no two programs are the same
            suite.rewrite(
                [copy], re.compile(r"main: \|\n( +)[^#\n]*(?=\n)"), rf"\g<0>  # {copy.stem}", 1
            )
        cost, many = suite.pytest("--mypy-batch", "--cache-clear")
        print(f"{f'batch, {many.total()} cases':28}{cost}  {cost.megabytes:.0f} MB")
        for copy in copies:
            copy.unlink()

    suite.rewrite(suite.files(), EXPECTATION, r"\1spoilt ", 1 / 3)
    spoilt = suite.pytest(sample=sample)[1], suite.pytest("--mypy-batch", "--cache-clear")[1]
    return agree(*spoilt, "spoilt") and is_equal and stock.wall / cold.wall >= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=40, help="cases for the stock runner; 0: all")
    parser.add_argument("--tenfold", action="store_true", help="also run ten times the cases")
    parser.add_argument("project", nargs="?", type=Path)
    parser.add_argument("words", nargs="*", help="pytest's arguments, after --")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        if arguments.project:
            hidden = shutil.ignore_patterns(".*")
            project = Path(shutil.copytree(arguments.project, scratch / "project", ignore=hidden))
        elif data := os.environ.get("BARBELIC_TEST_DATA"):
            shutil.unpack_archive(Path(data, "returns-suite.tar.gz"), scratch)
            project, arguments.words = scratch / "returns-suite", RETURNS
            # Its mypy plugin must be importable, and mypy gets none of our environment.
            if not all(map(importlib.util.find_spec, ("returns", "hypothesis"))):
                parser.error("install hypothesis and the unpacked returns-suite folder first")
        else:
            parser.error("give a project, or set BARBELIC_TEST_DATA")
        suite = Suite(project, arguments.words, scratch)
        return 0 if measure(suite, arguments.sample, arguments.tenfold) else 1


if __name__ == "__main__":
    sys.exit(main())
