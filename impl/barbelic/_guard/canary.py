"""Shows that the installed mypy lets the guard see known changes, before any pass is believed."""

from pathlib import Path
from tempfile import TemporaryDirectory

from barbelic._checker.project import Environment, require_found
from barbelic._guard.comparison import ContractVersion, compare

_SOURCE = """\
from typing import NewType
Key = NewType("Key", str)
def widened(key: {}) -> None: ...
def narrowed(key: {}) -> None: ...
"""
_CHANGES = {"widened(key)": "weakened", "narrowed(key)": "breaking"}


def require_working_guard(environment: Environment) -> None:
    """Runs once for each release of mypy, in the project's environment, to share its cache."""

    def missed() -> list[str]:
        with TemporaryDirectory(prefix="barbelic-") as folder:
            old, new = Path(folder, "old"), Path(folder, "new")
            for root, types in ((old, ("Key", "str")), (new, ("str", "Key"))):
                root.mkdir()
                (root / "barbelic_canary.py").write_text(_SOURCE.format(*types), "utf-8")
            before, after = (
                ContractVersion.of_source(["barbelic_canary"], [root], environment)
                for root in (old, new)
            )
            findings = compare(before, after, environment)
        found = {(each.subject, each.verdict) for each in findings if each.witness}
        return [
            f"a {verdict} parameter"
            for name, verdict in _CHANGES.items()
            if (name, verdict) not in found
        ]

    require_found("the guard", missed)
