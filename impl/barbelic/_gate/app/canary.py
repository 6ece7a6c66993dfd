"""Shows that the installed mypy lets the gate see known mistakes, before any pass is believed.

The gate reaches into mypy in ways that a release of mypy is free to change.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from barbelic._checker import Contract
from barbelic._checker.project import Project, require_found
from barbelic._gate.app.check import check_app
from barbelic._gate.suites import FixtureSuite

_CONTRACT = """\
from typing import NewType
Left = NewType("Left", str)
Right = NewType("Right", str)
class Failure: ...
def take(left: Left) -> Failure | None: ...
"""
_APP = """\
from typing import cast
from barbelic_canary import Failure, Left, Right, take
def swap(right: Right) -> Failure | None:
    return take(right)
def hide(right: Right) -> Failure | None:
    return take(right)  # type: ignore
def force(right: Right) -> Failure | None:
    return take(cast(Left, right))
def drop(left: Left) -> None:
    take(left)
"""
_MISTAKES = {(4, "violation"), (6, "hidden"), (8, "cast"), (10, "dropped-result")}


def require_working_gate(beside: Project) -> None:
    """Runs once for each release of mypy, in the project's environment, to share its cache."""

    def missed() -> list[str]:
        with TemporaryDirectory(prefix="barbelic-") as folder:
            root = Path(folder)
            (root / ".git").mkdir()  # no configuration above it counts
            (root / "barbelic_canary.py").write_text(_CONTRACT, "utf-8")
            (root / "app.py").write_text(_APP, "utf-8")
            version = "{}.{}".format(*beside.environment.version)
            (root / "mypy.ini").write_text(f"[mypy]\npython_version = {version}\n", "utf-8")
            contract = Contract(
                file=root / "pyproject.toml",
                packages=("barbelic_canary",),
                must_use=("barbelic_canary.Failure",),
            )
            project = Project(contract, root, (root,), beside.environment.python)
            report = check_app(project, [root / "app.py"], [FixtureSuite(contract, is_own=True)])
        found = {(each.line, each.rule) for each in report.findings}
        return [rule for _, rule in sorted(_MISTAKES - found)]

    require_found("the gate", missed)
