"""Runs `barbelic init` and `barbelic guard --mutate` on typed packages from PyPI.

    python benchmarks/own_contract.py [NAME==VERSION ...]

Each is installed into a temporary folder, without its dependencies, as a project's src/.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

RELEASES = ["packaging==25.0", "h11==0.16.0", "tomlkit==0.13.3"]


def barbelic(root: Path, *words: str) -> tuple[subprocess.CompletedProcess[str], float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "barbelic", *words]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(f"barbelic {words[0]} could not run:\n{done.stderr}")
    return done, time.perf_counter() - start


def measure(release: str, root: Path) -> bool:
    install = ["install", "--quiet", "--no-deps", "--no-compile", "--target", root / "src", release]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    name, _, version = release.partition("==")
    (root / "pyproject.toml").write_text(f'[project]\nname = "{name}"\nversion = "{version}"\n')
    init, init_seconds = barbelic(root, "init")
    check, _ = barbelic(root, "check")
    mutate, mutate_seconds = barbelic(root, "guard", "--mutate", "--json")
    mutants = json.loads(mutate.stdout)["mutants"]
    tally = ", ".join(
        f"{n} {status}" for status, n in Counter(m["status"] for m in mutants).items()
    )
    cases = len(list(root.glob("typecheck_fixtures/*.yml")))
    print(release)
    print(f"  init, {init_seconds:.0f} s: {cases} cases; {init.stdout.splitlines()[-1]}")
    print(f"  check: exit {check.returncode}")
    print(f"  mutants, {mutate_seconds:.0f} s: {tally}")
    for mutant in mutants:
        if mutant["status"] != "killed":
            print(f"    {mutant['status']}: {mutant['name']}: {mutant['detail']}")
    return check.returncode == mutate.returncode == 0


def main() -> int:
    passed = []
    for release in sys.argv[1:] or RELEASES:
        with tempfile.TemporaryDirectory() as folder:
            passed.append(measure(release, Path(folder)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
