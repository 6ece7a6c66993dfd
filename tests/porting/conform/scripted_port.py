"""A port that replays the vectors' answers, and misbehaves as its argument says.

It imports nothing of barbelic, so that it starts quickly.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

habit, folder = sys.argv[1], Path(sys.argv[2])
script = json.loads((folder / "script.json").read_text())
with (folder / "starts").open("a") as starts:
    starts.write("started\n")

if habit == "silent":
    sys.exit()
if habit == "banner":
    print("\x1b[2Jport v1 <&>", flush=True)
while habit == "floods":
    sys.stdout.write("x" * 2**16)

held = []
for count, line in enumerate(sys.stdin.buffer):
    name, answer = script[line.decode().removesuffix("\n")]
    if habit == "tires" and count == 6:
        sys.exit(1)
    if habit == "always-crashes" and name != "lines/cut-short":
        sys.exit(3)
    if habit == "noisy":
        sys.stderr.write("debug " * 50_000)
    if name == "revisions/1e15":
        if habit.endswith("crashes"):
            print("RangeError: too big", file=sys.stderr, flush=True)
            os._exit(1)
        if habit == "is-killed":
            os.kill(os.getpid(), 9)
        if habit == "hangs":
            # The child keeps this pipe open for as long as it lives.
            with (folder / "alive").open("w") as alive:
                subprocess.run([sys.executable, "-c", "import time; time.sleep(600)"], stdout=alive)
        if habit.startswith("drops"):
            continue
        if habit == "repeats":
            print(json.dumps(answer))
        answer = {"junk": [1], "refuses": {"ok": False}, "is-empty": {"ok": True}}.get(
            habit, answer
        )
    if habit.startswith("buffers"):
        held.append(answer)
    else:
        print(json.dumps(answer), end="\r\n" if habit == "crlf" else "\n", flush=True)
print("\n".join(map(json.dumps, held)), end="", flush=True)
if habit == "lingers":
    time.sleep(600)
sys.exit({"exits-badly": 7, "drops-and-exits-1": 1}.get(habit, 0))
