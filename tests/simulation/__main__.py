"""A long run of the simulation: python -m tests.simulation --histories 100000"""

import argparse
import sys
import traceback

from .history import open_world, play

parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--histories", type=int, default=1000)
arguments = parser.parse_args()
seeds = range(arguments.first, arguments.first + arguments.histories)
failed = []
with open_world() as world:
    for done, seed in enumerate(seeds, 1):
        try:
            play(world, seed)
        except Exception as fault:
            print(f"seed {seed}: {fault}", flush=True)
            if not failed:
                traceback.print_exception(fault, limit=-2)
            failed.append(seed)
        if done % 5000 == 0:
            print(f"{done:,} histories, {len(failed):,} failed", flush=True)
    if len(seeds) == 1 and not failed:
        print(*world.trace, sep="\n")
    for name, count in sorted(world.reached.items()):
        print(f"{count:>10,}  {name}")
print(f"Seeds {seeds.start} to {seeds.stop - 1}: {len(failed):,} of {len(seeds):,} failed")
sys.exit(1 if failed else 0)
