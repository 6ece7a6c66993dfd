"""Refuses a release of mypy with which a tool misses known mistakes."""

from collections.abc import Callable, Sequence

from mypy.version import __version__

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.recall import keep, lookup


def require_found(tool: str, missed: Callable[[], Sequence[str]]) -> None:
    """Raises if `missed`, which tests the tool, names any mistake. A pass is cached."""
    key = ("canary", tool)
    if lookup(key):
        return
    try:
        problem = ", ".join(missed())
    except CannotCheck as fault:
        problem = str(fault)
    if problem:
        raise CannotCheck(
            f"with mypy {__version__}, {tool} fails its test on known mistakes: {problem}\n"
            "Install Barbelic in an environment of its own, with the mypy that it asks for."
        )
    keep(key, {}, None)
