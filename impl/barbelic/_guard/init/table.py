"""Finds a project's package, and describes it as the contract in pyproject.toml."""

import json
import tomllib
from pathlib import Path

from barbelic._checker import CannotCheck, Contract

_NOT_SHIPPED = {"benchmarks", "build", "conftest", "docs", "examples", "main", "manage"}
_NOT_SHIPPED |= {"noxfile", "scripts", "setup", "test", "tests", "tools", "typecheck_fixtures"}


def nearest_pyproject(start: Path) -> Path:
    """Within the repository. Where there is none, the one to make in this folder."""
    for folder in (start, *start.parents):
        if (folder / "pyproject.toml").is_file():
            return folder / "pyproject.toml"
        if (folder / ".git").exists():
            break
    return start / "pyproject.toml"


def guessed_contract(file: Path) -> Contract:
    document = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    project = document.get("project") or document.get("tool", {}).get("poetry", {})
    return Contract(file=file, packages=tuple(_packages(file.parent, str(project.get("name")))))


def with_table(contract: Contract) -> bytes:
    """Its file's content with `[tool.barbelic.contract]` added, and all else as it was."""
    file, packages = contract.file, list(contract.packages)
    old = file.read_bytes().decode() if file.exists() else ""
    if "\r" in old.replace("\r\n", ""):
        raise CannotCheck(f"{file} ends a line with CR alone, and TOML allows only LF or CRLF")
    body = old.removeprefix("\ufeff")
    table = f"[tool.barbelic.contract]\npackages = {json.dumps(packages, ensure_ascii=False)}\n"
    gap = "" if not body else "\n" if body.endswith("\n") else "\n\n"
    try:
        tomllib.loads(body + gap + table)
    except ValueError:
        raise CannotCheck(f"{file} has an inline table in the way; add this:\n{table}") from None
    return (old + (gap + table).replace("\n", "\r\n" if "\r\n" in old else "\n")).encode()


def _packages(root: Path, project: str) -> list[str]:
    """The one named after the project, or else all that src/ or the root holds."""
    named = project.lower().replace("-", "_").replace(".", "_")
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
        "Run this beside the package, or name it in pyproject.toml:\n"
        '[tool.barbelic.contract]\npackages = ["shop.contract"]'
    )
