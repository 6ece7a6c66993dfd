"""A long run of a simulation: python -m tests.simulation --seconds 600 --processes 2"""

import argparse
import multiprocessing
import sys
import time
import traceback
from collections import Counter
from functools import partial
from importlib import import_module

_BATCH = 50


def run(level, seeds):
    """Gives the seeds, what went wrong in which, and what the histories reached."""
    history, faults = import_module(f"tests.simulation.{level}.history"), {}
    with history.open_world() as world:
        for seed in seeds:
            try:
                history.play(world, seed)
            except Exception as fault:
                faults[seed] = f"{type(fault).__name__}: {str(fault)[:300]}"
    return seeds, faults, world.reached


def show(level, seed):
    history = import_module(f"tests.simulation.{level}.history")
    with history.open_world() as world:
        try:
            history.play(world, seed)
        except Exception as fault:
            if level == "client":
                fault = history.shrunk(world, seed, fault)
            traceback.print_exception(fault, limit=-4)
            return 1
    print(*world.trace, sep="\n")
    return 0


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
    parser.add_argument("--level", choices=("client", "outbox"), default="client")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--histories", type=int, default=1_000_000, help="at most; 1 traces it")
    parser.add_argument("--seconds", type=float, default=float("inf"), help="about")
    parser.add_argument("--processes", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.histories == 1:
        return show(arguments.level, arguments.first)
    every = range(arguments.first, arguments.first + arguments.histories)
    batches = [every[n : n + _BATCH] for n in range(0, len(every), _BATCH)]
    start, passed, failed, reached = time.monotonic(), 0, 0, Counter()
    with multiprocessing.get_context("fork").Pool(arguments.processes) as pool:
        for seeds, faults, counts in pool.imap(partial(run, arguments.level), batches):
            for seed, fault in faults.items():
                print(f"seed {seed}: {fault}", flush=True)
            passed, failed = passed + len(seeds) - len(faults), failed + len(faults)
            reached += counts
            seconds = time.monotonic() - start
            so_far = f"{passed:,} passed, {failed:,} failed in {seconds:,.0f} s"
            print(f"{so_far}; to go on: --first {seeds.stop}", flush=True)
            if seconds > arguments.seconds:
                break
    for name, count in sorted(reached.items()):
        print(f"{count:>12,}  {name}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
