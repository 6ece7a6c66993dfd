"""The list of those sections. A new promise is a reader, a judge and a line in `_PROMISES`.

`python -m barbelic._porting.promises.sections ROOT` prints them for the imported contract.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

from barbelic._checker import CannotCheck
from barbelic._guard import Extras, Finding, Lock, Project, section
from barbelic._porting.promises import identity
from barbelic._porting.promises.kit_facts import schema_sections, vector_sections
from barbelic._porting.promises.kit_verdicts import schema_findings, vector_findings

# A reader takes the folder that holds `contracts/`. A judge takes both locks whole, and the old
# one lacks a section that was added since.
_Promise: TypeAlias = tuple[Callable[[Path], Lock], Callable[[Lock, Lock], Iterable[Finding]]]
_PROMISES: list[_Promise] = [
    (lambda root: identity.constants(), identity.constant_findings),
    (lambda root: identity.fixed_requests(), identity.request_findings),
    (
        lambda root: schema_sections(root / "contracts/schemas"),
        lambda old, new: schema_findings(section(old, "schema"), section(new, "schema")),
    ),
    (
        lambda root: vector_sections(root / "contracts/vectors"),
        lambda old, new: vector_findings(
            section(old, "vectors"), section(new, "vectors"), identity.rules_moved(old, new)
        ),
    ),
]


def _read(project: Project) -> Lock:
    """In a process of its own, since this one may have imported another copy of Barbelic."""
    roots = project.roots or [Path(__file__).parents[3]]
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__, project.root],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, roots))},
        capture_output=True,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().splitlines()[-4:]
        raise CannotCheck("\n".join(["the contract cannot be read:", *reason]))
    return dict(json.loads(done.stdout))


def _judge(old: Lock, new: Lock) -> Iterator[Finding]:
    for _, judge in _PROMISES:
        yield from (identity.decided(each, old, new) for each in judge(old, new))


SAVE_PROMISES = Extras(_read, _judge)

if __name__ == "__main__":
    try:
        found = (read(Path(sys.argv[1])) for read, _ in _PROMISES)
        json.dump({title: facts for each in found for title, facts in each.items()}, sys.stdout)
    except CannotCheck as problem:
        sys.exit(str(problem))
