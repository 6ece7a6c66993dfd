"""Loads an app's mypy plugins, from the app's environment, into the gate's own mypy."""

import io
import sys
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import TYPE_CHECKING

from mypy.build import load_plugins_from_config
from mypy.errors import CompileError, Errors
from mypy.options import Options
from mypy.plugin import Plugin
from mypy.version import __version__

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.config import setting_line
from barbelic._checker.project.environment import Environment, interpreter_version

if TYPE_CHECKING:
    from importlib.metadata import Distribution, DistributionFinder


@dataclass
class _AppFinder:
    """An import hook for the app's environment.

    It comes last, so a mypy that the app pins cannot replace ours. It stays installed, since a
    plugin may import more while it runs.
    """

    folders: list[str]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, self.folders)

    def find_distributions(self, context: "DistributionFinder.Context") -> Iterable["Distribution"]:
        """Serves a plugin that asks `importlib.metadata` for its own version."""
        folders = [each for each in self.folders if each not in context.path]
        return PathFinder.find_distributions(type(context)(name=context.name, path=folders))


_FINDER = _AppFinder([])


def load_plugins(
    options: Options, search_path: Sequence[Path], environment: Environment
) -> tuple[list[Plugin], dict[str, str]]:
    """Loads the plugins, and returns them with the version of each.

    A plugin that fails stops the gate, which would see Any where the app's mypy sees a type.
    """
    if not options.plugins:
        return [], {}
    _FINDER.folders = [*map(str, search_path)]
    if _FINDER not in sys.meta_path:
        sys.meta_path.append(_FINDER)
    output = io.StringIO()
    try:
        with redirect_stdout(output):
            return load_plugins_from_config(options, Errors(options, hide_error_codes=True), output)
    except CompileError as fault:
        problem = fault.messages[0].partition(" error: ")[2]
    except (SystemExit, Exception) as fault:
        problem = f"{' '.join(output.getvalue().split())}: {fault!r}"
    config = Path(options.config_file or "")
    raise CannotCheck(
        f"{config}:{setting_line(config, 'plugins')}: a mypy plugin cannot be loaded: {problem}\n"
        + _advice(environment)
    )


def _advice(environment: Environment) -> str:
    if not environment.runs_our_python:
        version = "{}.{}".format(*interpreter_version(environment.python))
        needs = f"it must work with mypy {__version__}, and runs inside the gate"
        return f"{needs}, so run the gate on the app's Python, {version}"
    where = "name the environment that holds it with --python"
    return f"it must work with mypy {__version__}; {where}, or install it for {environment.python}"
