"""Draws a seeded sample of the gate's findings on real projects, and scores the labels of it.

    python benchmarks/gate_sample.py draw PROJECT... > sample.json
    python benchmarks/gate_sample.py score sample.json

Each project needs a `[tool.barbelic]` table. The sample has 20 findings of each project and 20 of
each rule, or all there are. Whoever labels it sets each `worth_fixing` to true or false.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

SIZE = 20
CONTEXT = 6  # lines on each side


def findings_of(project: Path) -> list[dict[str, Any]]:
    command = [sys.executable, "-P", "-m", "barbelic", "check", "--json"]
    done = subprocess.run(command, cwd=project, capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        sys.exit(f"{project}: {done.stderr}")
    return list(json.loads(done.stdout)["findings"])


def draw(projects: list[Path], seed: int) -> None:
    groups: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for project in projects:
        for each in findings_of(project):
            entry = {key: each[key] for key in ("rule", "line", "message", "fix", "steps")}
            entry |= {"file": str(project / each["path"]), "samples": [], "worth_fixing": None}
            groups[f"project {project}"].append(entry)
            groups[f"rule {each['rule']}"].append(entry)
    chosen = {}
    for name, entries in groups.items():
        for entry in random.Random(f"{seed} {name}").sample(entries, min(SIZE, len(entries))):
            lines = Path(entry["file"]).read_text("utf-8").split("\n")
            entry["code"] = lines[max(entry["line"] - 1 - CONTEXT, 0) : entry["line"] + CONTEXT]
            entry["samples"].append(name)
            chosen[id(entry)] = entry
    totals = {name: len(entries) for name, entries in groups.items()}
    print(json.dumps({"seed": seed, "totals": totals, "findings": [*chosen.values()]}, indent=1))


def score(file: Path) -> None:
    sample = json.loads(file.read_text("utf-8"))
    if any(each["worth_fixing"] is None for each in sample["findings"]):
        sys.exit(f"{file} has findings without a label")
    for name, total in sorted(sample["totals"].items()):
        labels = [each["worth_fixing"] for each in sample["findings"] if name in each["samples"]]
        print(f"{name:50} {total:5} findings, {sum(labels):3} of {len(labels):3} worth fixing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["draw", "score"])
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.action == "draw":
        draw(arguments.paths, arguments.seed)
    else:
        score(arguments.paths[0])


if __name__ == "__main__":
    main()
