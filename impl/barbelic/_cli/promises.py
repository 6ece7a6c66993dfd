"""What the guard locks for Barbelic beyond its types. A promise is a reader and a judge.

`python -m barbelic._cli.promises ROOT` prints the lock's sections for the imported Barbelic.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from barbelic._checker import CannotCheck
from barbelic._checker.project import Project
from barbelic._cli import printed
from barbelic._cli.main import command_parser
from barbelic._cli.pytest_plugin import OPTIONS
from barbelic._guard import Extras, Finding, Lock
from barbelic._porting.promises import (
    commands,
    identity,
    kit_facts,
    kit_verdicts,
    replies,
    scenarios,
    sql,
)

# A reader takes the folder that holds `contracts/`. A judge takes both locks whole, and the old
# one lacks a section that was added since.
_Promise: TypeAlias = tuple[Callable[[Path], Lock], Callable[[Lock, Lock], Iterable[Finding]]]
_PROMISES: list[_Promise] = [
    (lambda root: identity.constants(), identity.constant_findings),
    (lambda root: identity.fixed_requests(), identity.request_findings),
    (lambda root: commands.read(command_parser(), OPTIONS), commands.judge),
    (lambda root: printed.read(), printed.judge),
    (lambda root: replies.read(), replies.judge),
    (sql.read, sql.judge),
    (kit_facts.read, kit_verdicts.judge),
    (lambda root: scenarios.read(), scenarios.judge),
]


def _read(project: Project) -> Lock:
    """Reads the facts in a new process, since this one may have imported another Barbelic."""
    roots = project.roots or [Path(__file__).parents[2]]
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__, project.root],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, roots))},
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().splitlines()[-4:]
        raise CannotCheck("\n".join(["the contract cannot be read:", *reason]))
    return dict(json.loads(done.stdout.splitlines()[-1]))  # the code may print on import


def _judge(old: Lock, new: Lock) -> Iterator[Finding]:
    for _, judge in _PROMISES:
        yield from (identity.decided(each, old, new) for each in judge(old, new))


SAVE_PROMISES = Extras(_read, _judge)

if __name__ == "__main__":
    try:
        found = [read(Path(sys.argv[1])) for read, _ in _PROMISES]
    except CannotCheck as problem:
        sys.exit(str(problem))
    print("\n" + json.dumps({title: facts for each in found for title, facts in each.items()}))
