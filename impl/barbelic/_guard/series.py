"""A release series is the part of a version that a breaking release raises.

It is 0.3 of 0.3.1, and 2 of 2.4.0. Only its rise allows a breaking or weakening change.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib import metadata
from typing import get_args

from packaging.version import Version

from barbelic._checker.project import Project, folders_up_from
from barbelic._guard.findings import ACCEPT, Finding, Verdict, breaking, compatible
from barbelic._guard.git import Repository, Tree, tags_before
from barbelic._guard.release import Release, find_release

UNKNOWN = "unknown"
_IN_PYPROJECT = Release(None, "pyproject.toml")


def release_of(project: Project, tree: Tree | None = None) -> Release:
    """Finds the version at a commit, or in the working tree without the files git ignores."""
    if project.is_installed:
        return Release(Version(metadata.version("barbelic")), "pyproject.toml")
    top = list(folders_up_from(project.root))[-1]

    def read(name: str) -> bytes | None:
        file = project.root / name
        if tree:
            return tree.read(file)
        if not file.is_file() or (name.endswith(".py") and Repository(top.resolve()).ignores(file)):
            return None
        return file.read_bytes()

    def tags() -> list[str]:
        return tags_before(tree.commit if tree else "HEAD", project.root)

    return find_release(read, project.contract.packages, tags, top == project.root)


def series_of(release: Release, earlier: str = UNKNOWN) -> str:
    """Returns the release's series, or the `earlier` one if the version is not certain.

    A tag below the earlier series is not certain either, since a clone may lack the later tags.
    """
    if (version := release.version) is None:
        return earlier
    epoch = f"{version.epoch}!" if version.epoch else ""
    series = f"{epoch}{version.major or f'0.{version.minor}'}"
    return earlier if not release.place and has_risen(series, earlier) else series


def has_risen(old: str, new: str) -> bool:
    return UNKNOWN not in (old, new) and Version(new) > Version(old)


def decide(
    findings: Iterable[Finding],
    old: str,
    new: str,
    has_lock: bool,
    release: Release = _IN_PYPROJECT,
) -> list[Finding]:
    """Says which findings the series allows, and what to do about each. The gravest come first."""
    rose, remedy = has_risen(old, new), _remedy(old, release)
    remedy += f", then {ACCEPT}" if has_lock else ""
    decided = []
    for each in dict.fromkeys([*_moved(old, new), *findings]):
        if each.allowed or (not each.remedy and (rose or each.verdict == "compatible")):
            each = replace(each, allowed=True, remedy=ACCEPT if has_lock else "nothing")
        decided.append(replace(each, remedy=each.remedy or remedy))
    return sorted(decided, key=lambda each: get_args(Verdict).index(each.verdict))


def _remedy(old: str, release: Release) -> str:
    if old == UNKNOWN or not (release.version or release.place):
        lacking = "" if release.place else ", nor a tag of this project; a shallow clone lacks tags"
        return f"undo it, or allow it in a comment (no version was found that could rise{lacking})"
    was = Version(old)
    epoch = f"{was.epoch}!" if was.epoch else ""
    version = f"{epoch}{was.major + 1}.0.0" if was.major else f"{epoch}0.{was.minor + 1}.0"
    if release.place:
        return f"undo it, or raise the version in {release.place} to {version}"
    return (
        f"undo it, or raise the version to {version} with the git tag {release.tag.format(version)}"
    )


def _moved(old: str, new: str) -> Iterator[Finding]:
    """Reports a new series. The lock holds it, so one rise cannot excuse later releases too."""
    if old == new:
        return
    if UNKNOWN in (old, new):
        yield compatible("package version", f"was {old}, is now {new}")
    elif has_risen(old, new):
        yield compatible("package version", f"rose from {old}.x to {new}.x")
    else:
        yield breaking("package version", f"fell from {old}.x to {new}.x", "everyone who upgrades")
