"""The whole vector run, against the same port reading the same lines with no runner.

python benchmarks/conform.py [COMMAND...]     the default port is the reference
"""

import subprocess
import sys
import time

from barbelic._porting.conform.cases import load_vectors

BARBELIC = [sys.executable, "-m", "barbelic"]
TARGET_SECONDS = 3


def best_seconds(command: list[str], lines: bytes, statuses: tuple[int, ...]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        done = subprocess.run(command, input=lines, capture_output=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in statuses:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}")
    return min(times)


def main() -> None:
    port = sys.argv[1:] or [*BARBELIC, "prepare"]
    vectors = load_vectors()
    alone = best_seconds(port, "".join(f"{case.line}\n" for case in vectors).encode(), (0, 1))
    judged = best_seconds([*BARBELIC, "conform", "--", *port], b"", (0,))
    print(f"{len(vectors)} vectors: {judged:.2f} s (target: under {TARGET_SECONDS} s)")
    print(f"the port alone: {alone:.2f} s, so the run takes {judged / alone:.1f} times as long")


if __name__ == "__main__":
    main()
