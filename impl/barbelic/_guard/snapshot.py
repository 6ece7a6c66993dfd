"""`python -m barbelic._guard.snapshot ROOT VERSION` prints the lock of the imported contract."""

import re
import sys
from pathlib import Path

import barbelic
import barbelic_contracts
from barbelic._guard.fixed_requests import identities
from barbelic._guard.kit_facts import schema_sections, vector_sections
from barbelic._guard.lockfile import FORMAT, CannotJudge, Lock, lock_text
from barbelic._guard.surface import name_sections
from barbelic_contracts import _limits


def snapshot(root: Path, version: str) -> Lock:
    constants = {name: repr(value) for name, value in vars(_limits).items() if name.isupper()}
    constants = dict(sorted(constants.items()))
    return {
        "lock": {"format": FORMAT, "series": _series(version)},
        "versions": {k: v for k, v in constants.items() if k.endswith("_VERSION")},
        "limits": {k: v for k, v in constants.items() if not k.endswith("_VERSION")},
        "identities": identities(),
        **name_sections([barbelic_contracts, barbelic], valued_elsewhere=constants),
        **schema_sections(root / "contracts" / "schemas"),
        **vector_sections(root / "contracts" / "vectors"),
    }


def _series(version: str) -> str:
    """The part of a version that a breaking release raises: 0.3 of 0.3.1, and 2 of 2.4.0."""
    found = re.match(r"0\.\d+|[1-9]\d*", version)
    if found is None:
        raise CannotJudge(f"expected a package version such as 1.2.0, got {version!r}")
    return found[0]


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(lock_text(snapshot(Path(sys.argv[1]), sys.argv[2])).encode())
    except CannotJudge as problem:
        sys.exit(str(problem))
