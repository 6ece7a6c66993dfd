"""The way in: from the names of packages to their `Api`."""

import gc
from collections.abc import Mapping, Sequence
from pathlib import Path

from barbelic._checker.api.model import Api
from barbelic._checker.api.modules import public_modules
from barbelic._checker.project import Environment


def read_api(
    packages: Sequence[str],
    roots: Sequence[Path],
    environment: Environment | None = None,
    beside: Api | None = None,
    sections: Mapping[str, Mapping[str, object]] = {},
) -> Api:
    """Looks in `roots`, then among the environment's packages. None is the running Python.

    `beside` is another version, whose libraries need not be loaded again.
    `sections` are further settings of mypy's, by module.
    """
    from barbelic._checker.api.build import Build  # loads mypy
    from barbelic._checker.api.reader import ApiReader

    if gc.get_threshold()[0]:  # as in mypy's own runs, whose trees hold little garbage
        gc.set_threshold(200_000, 30, 30)
    environment = environment or Environment()
    modules: dict[str, Path] = {}
    for package in packages:
        modules |= public_modules(package, [*roots, *map(Path, environment.search_path)])
    build = Build(modules, roots, environment, beside.checker.build if beside else None, sections)
    return ApiReader(build, modules).read()
