"""Finds a project's package, and describes it as the contract in pyproject.toml."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from barbelic._checker import CannotCheck, Contract, read_toml
from barbelic._guard.init.building import without_fixtures

_NOT_SHIPPED = {"benchmarks", "build", "conftest", "docs", "examples", "main", "manage"}
_NOT_SHIPPED |= {"noxfile", "scripts", "setup", "test", "tests", "tools", "typecheck_fixtures"}


def nearest_pyproject(start: Path) -> Path:
    """Finds the nearest pyproject.toml in the repository, or else names one in this folder."""
    for folder in (start, *start.parents):
        if (folder / "pyproject.toml").is_file():
            return folder / "pyproject.toml"
        if (folder / ".git").exists():
            break
    return start / "pyproject.toml"


def new_contract(file: Path, packages: Sequence[str] = ()) -> Contract:
    """Describes these packages, or else the project's own."""
    for name in packages:
        if not all(map(str.isidentifier, name.split("."))):
            raise CannotCheck(f"{name}: expected a module's name as you import it, like shop.types")
    project = (
        (read_toml(file, "project") or read_toml(file, "tool", "poetry")) if file.exists() else {}
    )
    packages = packages or _packages(file.parent, str(project.get("name")))
    return Contract(file=file, packages=tuple(dict.fromkeys(packages)))


def with_table(contract: Contract, is_new: bool = True, fixtures: str = "") -> bytes:
    """Returns the file's content with all that `barbelic init` adds, and the rest as it was.

    That is the description if it is new, and what keeps the folder `fixtures` out of a wheel.
    """
    file = contract.file
    old = file.read_bytes().decode() if file.exists() else ""
    if "\r" in old.replace("\r\n", ""):
        raise CannotCheck(f"{file} ends a line with CR alone, and TOML allows only LF or CRLF")
    body = old.removeprefix("\ufeff").replace("\r\n", "\n")
    keys = {"packages": contract.packages, "must-use": contract.must_use}
    lines = (
        f"{k} = {json.dumps(names, ensure_ascii=False)}\n" for k, names in keys.items() if names
    )
    table = "[tool.barbelic.contract]\n" + "".join(lines)
    try:
        new = without_fixtures(body, file.parent, fixtures) if fixtures else body
        if is_new:
            new += ("" if not new else "\n" if new.endswith("\n") else "\n\n") + table
        tomllib.loads(new)
    except ValueError:
        raise CannotCheck(f"{file} has an inline table in the way; add this:\n{table}") from None
    kept = old if new.startswith(body) else "\ufeff" * old.startswith("\ufeff")
    added = new.removeprefix(body)
    return (kept + added.replace("\n", "\r\n" if "\r\n" in old else "\n")).encode()


def _packages(root: Path, project: str) -> list[str]:
    """Returns the package named after the project, or else all that src/ or the root holds."""
    named = project.lower().replace("-", "_").replace(".", "_")
    sources = (file.read_bytes() for file in root.glob("src/**/*.py"))
    if any(re.search(rb"(?m)^(from|import) src\b", each) for each in sources):
        return ["src"]
    for folder in (root / "src", root):
        paths = [
            path
            for path in sorted(folder.glob("*"))
            if path.stem.isidentifier()
            and not path.stem.startswith(("_", "test_"))
            and path.stem not in _NOT_SHIPPED
            and not (path / "pyvenv.cfg").exists()
        ]
        modules = [path.stem for path in paths if path.suffix in (".py", ".pyi")]
        packages = [path.name for path in paths if any(path.glob("__init__.py*"))]
        namespaces = [path.name for path in paths if any(path.rglob("*.py"))]
        if folder == root:  # lib/shop is no package `lib.shop`
            namespaces = [n for n in namespaces if n == named or not (root / n / named).is_dir()]
        own = [name for name in (*namespaces, *modules) if name.lower() == named]
        if found := own or packages or modules or namespaces:
            return list(dict.fromkeys(found))
    raise CannotCheck(
        f"found no Python package in {root} or in its src/\n"
        "Run this beside the package, or name it: barbelic init shop.contract"
    )
