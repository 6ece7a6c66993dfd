"""Refuses a release of mypy with which a tool misses known mistakes."""

from collections.abc import Callable, Sequence

from mypy.version import __version__

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.result_cache import load_result, store_result


def require_found(tool: str, missed: Callable[[], Sequence[str]]) -> None:
    """Raises if `missed`, which tests the tool, names any mistake. A pass is cached."""
    key = ("canary", tool)
    if load_result(key):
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
    store_result(key, {}, None)
