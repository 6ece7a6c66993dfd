"""Finds the public modules of a package, without importing it."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from barbelic._checker.contract import CannotCheck, did_you_mean

_SUFFIXES = (".pyi", ".py")


def public_modules(package: str, roots: Sequence[Path]) -> dict[str, Path]:
    """The package and each module below it, apart from private ones and tests."""
    for root in roots:
        if found := dict(_walk(package, root.joinpath(*package.split(".")))):
            return found
    parent = package.split(".")[:-1]
    near = [".".join([*parent, p.stem]) for r in roots for p in r.joinpath(*parent).glob("*")]
    raise CannotCheck(f"there is no module or package {package}{did_you_mean(package, near)}")


def installed_roots() -> list[Path]:
    return [Path(each) for each in sys.path if each]


def _walk(module: str, path: Path) -> Iterator[tuple[str, Path]]:
    files = [base.with_suffix(suffix) for base in (path / "__init__", path) for suffix in _SUFFIXES]
    file = next((each for each in files if each.is_file()), None)
    if file:
        yield module, file
    if path.is_dir() and (file is None or file.parent == path):
        for name in sorted({each.stem for each in path.iterdir()}):
            is_test = name in ("tests", "conftest") or name.startswith("test_")
            if name.isidentifier() and not name.startswith("_") and not is_test:
                yield from _walk(f"{module}.{name}", path / name)
