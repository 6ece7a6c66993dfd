"""Finds the source of the packages that lie in a project's repository, and that it may import."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from barbelic._checker.contract import read_toml
from barbelic._checker.project.config import folders_up_from
from barbelic._checker.project.finder import workspace_root
from barbelic._checker.project.model import Project


def sibling_roots(project: Project) -> list[Path]:
    """Lists the import roots of workspace members, and of what is installed from this clone."""
    top = list(folders_up_from(project.root))[-1]
    if project.is_builtin or not (top / ".git").exists():
        return []
    search_path = [Path(each) for each in project.environment.search_path]
    projects = [*_members(project), *(each for path in search_path for each in _installed(path))]
    found = [
        *search_path,
        *(each / "src" if (each / "src").is_dir() else each for each in projects),
    ]
    real = [each.resolve() for each in found if each.is_dir()]
    inside = [
        top / each.relative_to(top.resolve()) for each in real if each.is_relative_to(top.resolve())
    ]
    return [
        root
        for root in dict.fromkeys(inside)
        if root not in project.roots and not any(map(_is_environment, folders_up_from(root)))
    ]


def _members(project: Project) -> Iterator[Path]:
    if root := workspace_root(project):
        patterns = read_toml(root / "pyproject.toml", "tool", "uv", "workspace").get("members")
        yield root
        for pattern in map(str, patterns) if isinstance(patterns, list) else ():
            yield from sorted(each.parent for each in root.glob(f"{pattern}/pyproject.toml"))


def _installed(site: Path) -> Iterator[Path]:
    """Yields the folders from which pip or uv installed a package here, editable or not."""
    for record in sorted(site.glob("*.dist-info/direct_url.json")):
        from urllib.request import url2pathname  # which is slow to import

        with suppress(OSError, ValueError, LookupError, TypeError):
            url = urlsplit(json.loads(record.read_bytes())["url"])
            if url.scheme == "file":
                yield Path(url2pathname(url.path))


def _is_environment(folder: Path) -> bool:
    marks = ("pyvenv.cfg", "conda-meta")
    return folder.name == "site-packages" or any((folder / mark).exists() for mark in marks)
