"""What the runner adds to a port's own work, and what a generated history costs.

python benchmarks/conform.py [COMMAND...]     the default port of `prepare` is the reference
"""

import subprocess
import sys
import time
from contextlib import closing

from barbelic._porting.conform import Port
from barbelic._porting.conform.cases import load_vectors
from barbelic._porting.delivery_suite import DeliverySuite, ReferenceDevice, ScriptRunner
from barbelic._porting.delivery_suite.fuzz import generated, seed_of

BARBELIC = [sys.executable, "-m", "barbelic"]
TARGET_SECONDS = 3
HISTORIES = 100


def best_seconds(command: list[str], lines: bytes, statuses: tuple[int, ...]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        done = subprocess.run(command, input=lines, capture_output=True)
        times.append(time.perf_counter() - start)
        if done.returncode not in statuses:
            sys.exit(f"{' '.join(command)} exited with {done.returncode}")
    return min(times)


def vectors(port: list[str]) -> None:
    cases = load_vectors()
    alone = best_seconds(port, "".join(f"{case.line}\n" for case in cases).encode(), (0, 1))
    judged = best_seconds([*BARBELIC, "conform", "--", *port], b"", (0,))
    print(f"{len(cases)} vectors: {judged:.2f} s (target: under {TARGET_SECONDS} s)")
    print(f"the port alone: {alone:.2f} s, so the run takes {judged / alone:.1f} times as long")


def histories() -> None:
    """The runner's own CPU time, which leaves out the port's process."""
    start = time.process_time()
    suite = DeliverySuite(Port([*BARBELIC, "delivery-port"], 60), HISTORIES, 0)
    if not suite.run([], lambda amount: None).ok:
        sys.exit("the reference port failed")
    judged = time.process_time() - start
    with closing(ScriptRunner(ReferenceDevice())) as reference:
        for number in range(HISTORIES):
            generated(reference, seed_of(0, number))
    alone = time.process_time() - start - judged
    print(f"a history costs the runner {judged / HISTORIES * 1000:.1f} ms of CPU,", end=" ")
    print(f"{judged / alone:.1f} times as much as playing it to the reference alone")


if __name__ == "__main__":
    vectors(sys.argv[1:] or [*BARBELIC, "prepare"])
    histories()
