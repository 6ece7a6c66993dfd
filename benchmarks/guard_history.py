"""Replays the commits that touch a project's contract, and judges each against its parent.

    python benchmarks/guard_history.py PROJECT [--last N] [COMMIT ...]

PROJECT is a git checkout whose pyproject.toml describes the contract. Nothing in it is changed.
"""

import argparse
import gc
import io
import shutil
import subprocess
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.project import find_project
from barbelic._guard.comparison import ContractVersion, compare


def git(project, *words):
    return subprocess.run(["git", *words], cwd=project.root, check=True, capture_output=True).stdout


def own_paths(project):
    """Returns the file or the folder of each package of the contract that is in the repository."""
    homes = (
        root.joinpath(*p.split(".")) for root in project.roots for p in project.contract.packages
    )
    paths = (path for home in homes for path in (home, home.with_suffix(".py")) if path.exists())
    return [str(path.relative_to(project.root)) for path in paths]


def read(project, commit, folder, beside=None):
    shutil.rmtree(folder, ignore_errors=True)
    with tarfile.open(fileobj=io.BytesIO(git(project, "archive", commit, "--", "*.py"))) as archive:
        archive.extractall(folder, filter="data")
    roots = [folder / root.relative_to(project.root) for root in project.roots]
    return ContractVersion.of_source(project.contract.packages, roots, project.environment, beside)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path)
    parser.add_argument("commits", nargs="*")
    parser.add_argument("--last", type=int, default=1000, help="the number of commits")
    arguments = parser.parse_args()
    project, totals = find_project(arguments.project.absolute()), Counter()
    log = ["log", "--no-merges", "--format=%h", f"-{arguments.last}", "--", *own_paths(project)]
    with tempfile.TemporaryDirectory() as folder:
        for commit in arguments.commits or git(project, *log).decode().split():
            print(git(project, "log", "-1", "--format=%h %s", commit).decode().strip(), flush=True)
            gc.collect()  # mypy moves its trees to the oldest generation, which is rarely collected
            try:
                new = read(project, commit, Path(folder, "new"))
                old = read(project, f"{commit}~", Path(folder, "old"), new)
                findings = compare(old, new, project.environment)
            except (CannotCheck, subprocess.CalledProcessError) as fault:
                totals["unreadable"] += 1
                print(f"  unreadable: {fault}")
                continue
            harmful = [each for each in findings if each.verdict != "compatible"]
            totals["refused" if harmful else "compatible" if findings else "no change"] += 1
            for each in harmful:
                print(f"  {each.verdict}: {each.subject} {each.change}")
    print(", ".join(f"{count} {name}" for name, count in totals.items()))


if __name__ == "__main__":
    main()
