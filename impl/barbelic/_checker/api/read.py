"""The way in: from the names of packages to their `Api`."""

from collections.abc import Sequence
from pathlib import Path

from barbelic._checker.api.model import Api
from barbelic._checker.api.modules import installed_roots, public_modules


def read_api(packages: Sequence[str], roots: Sequence[Path], python: Path | None = None) -> Api:
    """Looks in `roots`, then among the installed packages. `python` has the dependencies."""
    from barbelic._checker.api.build import Build  # loads mypy
    from barbelic._checker.api.symbols import SymbolReader

    modules: dict[str, Path] = {}
    for package in packages:
        modules |= public_modules(package, [*roots, *installed_roots()])
    return SymbolReader(Build(modules, roots, python)).api(modules)
