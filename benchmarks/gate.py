"""Times `barbelic check` against stock pytest-mypy-plugins (warm) and bare mypy (cold).

python benchmarks/gate.py [ROUNDS]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from barbelic._gate.cases import load_cases, write_cases

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
WARM_TARGET, COLD_TARGET = 50, 2


def seconds(words: list[str], status: int, **variables: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", *words], cwd=ROOT, env=os.environ | variables, capture_output=True
    )
    if done.returncode != status:
        sys.exit(f"{words[0]} exited {done.returncode}:\n{done.stdout.decode()[-2000:]}")
    return time.perf_counter() - start


def main(folder: Path) -> int:
    cases = load_cases()
    files = [str(path) for path in write_cases(cases, folder / "cases")]
    plugin = ["pytest", "-q", "typecheck_fixtures", f"--mypy-testing-base={folder}"]
    seconds(plugin, 0)  # fills its cache
    rounds = []
    for number in range(ROUNDS):
        cache = str(folder / f"cache-{number}")
        mypy = ["mypy", "--config-file=mypy.ini", f"--cache-dir={cache}/mypy", *files]
        rounds.append(
            (
                seconds(mypy, 1),
                seconds(["barbelic", "check"], 0, XDG_CACHE_HOME=cache),
                seconds(["barbelic", "check"], 0, XDG_CACHE_HOME=cache),
                seconds(plugin, 0),
            )
        )
    bare, cold, warm, stock = map(statistics.median, zip(*rounds, strict=True))
    print(f"{len(cases)} cases, the median of {ROUNDS} rounds")
    print(
        f"warm: barbelic check {warm:.2f} s, pytest-mypy-plugins {stock:.2f} s: "
        f"{stock / warm:.1f}x as fast (target: at least {WARM_TARGET}x)"
    )
    print(
        f"cold: barbelic check {cold:.2f} s, one bare mypy run {bare:.2f} s: "
        f"{cold / bare:.2f}x as long (target: at most {COLD_TARGET}x)"
    )
    return 0 if stock / warm >= WARM_TARGET and cold / bare <= COLD_TARGET else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
