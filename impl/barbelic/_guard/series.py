"""A release series is the part of a version that a breaking release raises.

It is 0.3 of 0.3.1, and 2 of 2.4.0. Only its rise allows a breaking or weakening change.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import get_args

from barbelic._checker import CannotCheck
from barbelic._checker.project import Project
from barbelic._guard.findings import ACCEPT, Finding, Verdict, breaking, compatible
from barbelic._guard.git import nearest_tag

UNKNOWN = "unknown"
_VERSION_FILES = (
    "/__init__.py",
    ".py",
    "/__about__.py",
    "/_version.py",
    "/version.py",
    "/__version__.py",
)
_ASSIGNED = re.compile(rb"""^__version__\b[^'"\n]*=\s*['"](v?\d[^'"]*)""", re.MULTILINE)


def series_of(project: Project, repository: Path, commit: str = "HEAD") -> str:
    """From `pyproject.toml`, else the package's `__version__`, else the commit's nearest tag."""
    if project.is_installed:
        version: str | None = metadata.version("barbelic")
    else:
        version = _declared(project.root / "pyproject.toml") or _assigned(project)
    if version is None:
        tag = re.search(r"\d+\.\d.*", nearest_tag(commit, repository) or "")
        if tag is None:
            return UNKNOWN
        version = tag[0]
    found = re.match(r"v?(0\.\d+|[1-9]\d*)", version)
    if found is None:
        raise CannotCheck(f"expected a package version such as 1.2.0, got {version!r}")
    return found[1]


def decide(findings: Iterable[Finding], old: str, new: str, has_lock: bool) -> list[Finding]:
    """Says which findings the series allows, and what to do about each. The gravest come first."""
    was, now = _numbers(old), _numbers(new)
    rose = bool(was) and now > was
    if not was:
        remedy = "undo it, or allow it in a comment (no version was found that could rise)"
    else:
        version = f"0.{was[1] + 1}.0" if was[0] == 0 else f"{was[0] + 1}.0.0"
        remedy = f"undo it, or raise the version in pyproject.toml to {version}"
    remedy += f", then {ACCEPT}" if has_lock else ""
    decided = []
    for each in dict.fromkeys([*_moved(old, new), *findings]):
        if each.allowed or (not each.remedy and (rose or each.verdict == "compatible")):
            each = replace(each, allowed=True, remedy=ACCEPT if has_lock else "nothing")
        decided.append(replace(each, remedy=each.remedy or remedy))
    return sorted(decided, key=lambda each: get_args(Verdict).index(each.verdict))


def _moved(old: str, new: str) -> Iterator[Finding]:
    """The lock holds the series, so that one rise cannot excuse later releases too."""
    if old == new:
        return
    if UNKNOWN in (old, new):
        yield compatible("package version", f"was {old}, is now {new}")
    elif _numbers(new) > _numbers(old):
        yield compatible("package version", f"rose from {old}.x to {new}.x")
    else:
        yield breaking("package version", f"fell from {old}.x to {new}.x", "everyone who upgrades")


def _numbers(series: str) -> tuple[int, ...]:
    return () if series == UNKNOWN else tuple(map(int, series.split(".")))


def _declared(file: Path) -> str | None:
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        tables = (settings.get("project", {}), settings.get("tool", {}).get("poetry", {}))
        return next((str(each["version"]) for each in tables if "version" in each), None)
    except (ValueError, AttributeError, TypeError) as fault:
        raise CannotCheck(f"{file} cannot be read: {fault}") from fault


def _assigned(project: Project) -> str | None:
    top = project.contract.packages[0].partition(".")[0]
    for file in (root / f"{top}{name}" for root in project.roots for name in _VERSION_FILES):
        if file.is_file() and (found := _ASSIGNED.search(file.read_bytes())):
            return found[1].decode(errors="replace")
    return None
