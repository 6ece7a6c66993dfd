"""Keeps the fixtures' folder out of the project's wheel.

Where nothing tells setuptools which packages to build, it takes each folder at the root for one.
It then refuses to build, or builds the fixtures in place of a lone module.
"""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

_SAYS_WHAT_TO_BUILD = ("packages", "py_modules", "py-modules", "package_dir", "package-dir")
# The names that setuptools leaves out of what it finds by itself.
_NOT_SHIPPED = """
    ci bin debian doc docs documentation manpages news newsfragments changelog test tests unit_test
    unit_tests example examples scripts tools util utils python build dist venv env requirements
    tasks fabfile site_scons benchmark benchmarks exercise exercises htmlcov setup conftest toxfile
    noxfile pavement dodo conanfile manage
"""


def without_fixtures(text: str, root: Path, fixtures: str) -> str:
    """Returns a pyproject.toml with which setuptools leaves the fixtures' folder out."""
    document = tomllib.loads(text)
    settings = document.get("tool", {}).get("setuptools", {})
    is_built = "project" in document or "build-system" in document or bool(_setup_files(root))
    if not is_built or _backend(document) != "setuptools":
        return text
    packages = settings.get("packages")
    found = packages.get("find") if isinstance(packages, dict) else None
    patterns = [fixtures, f"{fixtures}.*"]
    if found is not None:
        is_left_out = "include" in found or "." not in found.get("where", ["."])
        excluded = found.get("exclude", [])
        if is_left_out or any(each.startswith(fixtures) for each in excluded):
            return text
        return _with(text, ["packages", "find"], "exclude", [*excluded, *patterns])
    is_told = any(key in settings or key in _setup_files(root) for key in _SAYS_WHAT_TO_BUILD)
    if is_told or (root / "src").is_dir():
        return text
    return _discovered(text, root, fixtures)


def ships_any_package(root: Path) -> bool:
    """Tells whether the build may take any folder that has an `__init__.py`."""
    file = root / "pyproject.toml"
    document = tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
    return "find" in _setup_files(root) or _backend(document) == "pdm"


def _discovered(text: str, root: Path, fixtures: str) -> str:
    """Names what setuptools has found by itself so far: the folders, or else the modules."""
    names = [
        path
        for path in sorted(root.iterdir())
        if path.stem.isidentifier()
        and not path.name.startswith("_")
        and path.stem not in _NOT_SHIPPED.split()
    ]
    if folders := [
        p.name for p in names if p.is_dir() and p.name != fixtures and any(p.rglob("*.py*"))
    ]:
        included = [pattern for name in folders for pattern in (name, f"{name}.*")]
        return _with(text, ["packages", "find"], "include", included)
    return _with(text, [], "py-modules", [path.stem for path in names if path.suffix == ".py"])


def _with(text: str, tables: list[str], key: str, names: list[str]) -> str:
    document = tomlkit.parse(text)
    table: Any = document
    path = ["tool", "setuptools", *tables]
    for name in path:
        if name not in table:
            gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
            return f"{text}{gap}[{'.'.join(path)}]\n{key} = {tomlkit.item(names).as_string()}\n"
        table = table[name]
    table[key] = names
    return document.as_string()


def _backend(document: Mapping[str, Any]) -> str:
    backend = document.get("build-system", {}).get("build-backend", "setuptools")
    return str(backend).partition(".")[0]


def _setup_files(root: Path) -> str:
    files = (root / name for name in ("setup.py", "setup.cfg"))
    return "".join(each.read_text("utf-8", errors="replace") for each in files if each.is_file())
