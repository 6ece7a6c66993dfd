"""The guard beside griffe, on consecutive releases of typed packages from PyPI.

    python benchmarks/guard.py [--findings] [--keep FOLDER] [PACKAGE ...]

pip fetches each release by name and version, as a wheel, and nothing of it is run.
"""

import argparse
import logging
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

import griffe

from barbelic._checker.project import Environment
from barbelic._guard.comparison import ContractVersion, compare as compare_versions
from barbelic._guard.locked import LockedContract, contract_sections
from barbelic._guard.lockfile import FORMAT, lock_text, parse_lock

HERE = Environment()
RELEASES = {
    "packaging": "23.2 24.0 24.1 24.2 25.0 26.0 26.1 26.2",
    "click": "8.1.6 8.1.7 8.1.8 8.2.0 8.2.1",
    "itsdangerous": "2.1.0 2.1.1 2.1.2 2.2.0",
    "iniconfig": "2.0.0 2.1.0 2.2.0 2.3.0",
    "pluggy": "1.3.0 1.4.0 1.5.0 1.6.0",
    "h11": "0.14.0 0.15.0 0.16.0",
    "tomlkit": "0.12.5 0.13.0 0.13.1 0.13.2 0.13.3",
    "blinker": "1.7.0 1.8.0 1.8.1 1.8.2 1.9.0",
    "annotated-types": "0.5.0 0.6.0 0.7.0",
    "humanize": "4.11.0 4.12.0 4.12.1 4.12.2",
    "tenacity": "8.4.2 8.5.0 9.0.0 9.1.2",
}
MODULES = {"attrs": "attr", "pyjwt": "jwt", "python-dotenv": "dotenv"}


def module_of(package):
    return MODULES.get(package, package.replace("-", "_"))


def fetch(package, version, folder):
    target = folder / f"{package}-{version}"
    if not target.exists():
        options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
        command = [sys.executable, "-m", "pip", "install", *options, "--target", target]
        subprocess.run([*command, f"{package}=={version}"], check=True, capture_output=True)
    return target


def by_guard(module, old, new):
    """The steps of `barbelic guard --against`. No pair takes anything over from another."""
    new = ContractVersion.of_source([module], [new], HERE)
    old = ContractVersion.of_source([module], [old], HERE, new)
    findings = compare_versions(old, new, HERE)
    return [each for each in findings if each.verdict != "compatible"]


def by_griffe(module, old, new):
    sides = [griffe.load(module, search_paths=[s], allow_inspection=False) for s in (old, new)]
    return list({each.explain(): each for each in griffe.find_breaking_changes(*sides)}.values())


def lost_in_a_lock(module, source):
    """A release compared with its own lock should give no finding at all."""
    version = ContractVersion.of_source([module], [source], HERE)
    head = {"lock": {"format": FORMAT, "series": "1", "packages": module}}
    lock = parse_lock(lock_text(head | contract_sections(version, HERE)).encode(), module)
    with tempfile.TemporaryDirectory() as folder:
        locked = LockedContract(lock, Path(folder)).version([module], version)
        return compare_versions(locked, version, HERE)


def timed(totals, name, work, *arguments):
    """Neither tool starts another process."""
    start = time.process_time()
    found = work(*arguments)
    totals[f"{name}: CPU seconds"] += time.process_time() - start
    return found


def compare(package, was, now, folder, totals, in_full):
    module = module_of(package)
    sides = module, fetch(package, was, folder), fetch(package, now, folder)
    ours = timed(totals, "guard", by_guard, *sides)
    theirs = timed(totals, "griffe", by_griffe, *sides)
    is_patch = was.count(".") == 2 and was.split(".")[:2] == now.split(".")[:2]
    totals.update({"pairs": 1, "guard: findings": len(ours), "griffe: findings": len(theirs)})
    totals["guard: with a witness"] += sum(bool(each.witness) for each in ours)
    if is_patch:
        totals.update(
            {"patch pairs": 1, "guard: on a patch": len(ours), "griffe: on a patch": len(theirs)}
        )
    print(f"{package} {was} -> {now}: guard {len(ours)}, griffe {len(theirs)}", flush=True)
    if in_full:
        for each in ours:
            proof = "" if each.witness else " (no witness)"
            print(f"  guard  {each.verdict}: {each.subject} {each.change}{proof}")
        for each in theirs:
            values = f"{each.old_value} -> {each.new_value}".replace("\n", " ")
            print(f"  griffe {each.obj.path}: {each.kind.value}: {values[:100]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=list(RELEASES))
    parser.add_argument("--findings", action="store_true", help="print each finding")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the releases for next time")
    arguments = parser.parse_args()
    logging.disable()
    totals = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).absolute()
        for package in arguments.packages:
            versions = RELEASES[package].split()
            for was, now in pairwise(versions):
                compare(package, was, now, folder, totals, arguments.findings)
            lost = lost_in_a_lock(module_of(package), fetch(package, versions[-1], folder))
            totals["guard: findings against a release's own lock"] += len(lost)
            for each in lost:
                print(f"  against its own lock: {each.subject} {each.change}")
    for name, total in sorted(totals.items()):
        print(f"{name}: {round(total, 1)}")


if __name__ == "__main__":
    main()
