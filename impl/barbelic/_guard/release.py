"""Finds a project's version where its build would find it, and says where that is.

A version that a build generates is never read: it tells of the checkout, not of a release.
"""

import configparser
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypeAlias

from packaging.version import InvalidVersion, Version

from barbelic._checker import CannotCheck

Read: TypeAlias = Callable[[str], bytes | None]  # a file, by its path from the project's root

_MODULES = ("/__init__", "", "/__about__", "/_version", "/version", "/__version__")
_ASSIGNED = r"""(?m)^{}\b[^'"\n(]*=\s*['"]([^'"\n]+)['"]\s*(?:#.*)?$"""
_GENERATED = re.compile(r"(?i)\A(#.*\n|\s)*#.*generated")
_FROM_TAGS = re.compile(r"(?i)setuptools.scm|hatch.vcs|dynamic.versioning|versioningit|versioneer")
# Where the tools keep a regular expression for tags, a glob, and a template, under `tool`.
_TAG_REGEXES = (
    "setuptools_scm.tag_regex",
    "hatch.version.tag-pattern",
    "hatch.version.raw-options.tag_regex",
    "pdm.version.tag_regex",
    "poetry-dynamic-versioning.pattern",
    "uv-dynamic-versioning.pattern",
)
_TAG_PREFIXES = ("poetry-dynamic-versioning.pattern-prefix", "uv-dynamic-versioning.pattern-prefix")
_DESCRIBE_COMMANDS = (
    "setuptools_scm.git_describe_command",
    "setuptools_scm.scm.git.describe_command",
    "hatch.version.raw-options.git_describe_command",
)
_TAG_TEMPLATES = ("commitizen.tag_format", "semantic_release.tag_format")
_NUMBER = r"(?P<version>(?:\d+!)?\d+\.\d[\w.-]*)"
_FIRST_YEAR = 1990


@dataclass(frozen=True)
class Release:
    version: Version | None  # None if it is not certain
    place: str = ""  # the file that holds it, or empty if a tag does
    tag: str = "v{}"  # how the project spells a tag


def find_release(
    read: Read, packages: Sequence[str], tags: Callable[[], Sequence[str]], is_top: bool
) -> Release:
    """Finds the version. A project at the top of its repository (`is_top`) owns bare tags."""
    settings = _Settings(read)
    from_tags = _is_built_from_tags(settings, _setup_py(read))
    if static := settings.get("project.version"):
        written: tuple[str, str] | None = str(static), "pyproject.toml"
    else:
        written = None if from_tags else next(_written(settings, read, packages), None)
    version = _parsed(written[0]) if written else None
    # 0.0.0 is a placeholder that a build fills in.
    if written and (version is None or any(version.release)):
        return Release(version, written[1])
    return _tagged(settings, tags(), is_top, from_tags)


class _Settings:
    def __init__(self, read: Read) -> None:
        self._all = _toml(read, "pyproject.toml")

    def get(self, dotted_key: str) -> object:
        found: object = self._all
        for key in dotted_key.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def table(self, dotted_key: str) -> list[str]:
        return list(found) if isinstance(found := self.get(dotted_key), dict) else []

    def of_tools(self, *keys: str) -> str | None:
        """Reads the first of these keys that is set. A list is joined by spaces."""
        found = next(filter(None, (self.get(f"tool.{key}") for key in keys)), None)
        return (
            " ".join(map(str, found)) if isinstance(found, list) else str(found) if found else None
        )


def _is_built_from_tags(settings: _Settings, setup_py: str) -> bool:
    if (enabled := settings.get("tool.poetry-dynamic-versioning.enable")) is not None:
        return bool(enabled)
    sources = (settings.get(f"tool.{tool}.version.source") for tool in ("hatch", "pdm"))
    named = [settings.get("build-system.requires"), *settings.table("tool")]
    return any(each in ("vcs", "scm") for each in sources) or bool(
        _FROM_TAGS.search(f"{named} {setup_py}")
    )


def _written(settings: _Settings, read: Read, packages: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yields each version that is written by hand, with its file, the most reliable first."""
    if version := settings.of_tools("poetry.version"):
        yield version, "pyproject.toml"
    if file := settings.of_tools("hatch.version.path", "pdm.version.path"):
        yield from _assigned(read, [file], "(?:__version__|VERSION)")
    old = configparser.RawConfigParser(strict=False)
    try:
        old.read_string(_text(read, "setup.cfg"))
    except configparser.Error as fault:
        raise CannotCheck(f"setup.cfg cannot be read: {fault}") from None
    kind, _, value = old.get("metadata", "version", fallback="").rpartition(":")
    if value and not kind:
        yield value, "setup.cfg"
    in_cfg = {kind.strip(): value.strip()}
    if file := settings.of_tools("setuptools.dynamic.version.file") or in_cfg.get("file"):
        yield _text(read, file), file
    if name := settings.of_tools("setuptools.dynamic.version.attr") or in_cfg.get("attr"):
        module, _, variable = name.rpartition(".")
        yield from _assigned(read, _files_of(module), re.escape(variable))
    if found := re.search(r"""\bversion\s*=\s*['"](\d[^'"]*)['"]\s*[,)]""", _setup_py(read)):
        yield found[1], "setup.py"
    if settings.get("build-system.build-backend") == "maturin":
        crate = _toml(read, "Cargo.toml").get("package")
        if isinstance(crate, dict) and isinstance(crate.get("version"), str):
            yield crate["version"], "Cargo.toml"
    for package in packages:
        yield from _assigned(read, _files_of(package.partition(".")[0]), "__version__")


def _files_of(module: str) -> list[str]:
    stem = module.replace(".", "/")
    return [f"{root}{stem}{inner}.py" for root in ("src/", "") for inner in _MODULES]


def _assigned(read: Read, files: Sequence[str], variable: str) -> Iterator[tuple[str, str]]:
    for file in files:
        text = _text(read, file)
        if not _GENERATED.match(text) and (found := re.search(_ASSIGNED.format(variable), text)):
            yield found[1], file


def _tagged(settings: _Settings, tags: Sequence[str], is_top: bool, from_tags: bool) -> Release:
    """Finds the highest version among the tags of the first pattern that has any."""
    command = re.search(
        r"""--match[= ]['"]?([^\s'"]+)""", settings.of_tools(*_DESCRIBE_COMMANDS) or ""
    )
    glob = command[1] if command else settings.of_tools("pdm.version.tag_filter")
    tags = [tag for tag in tags if not glob or fnmatchcase(tag, glob)]
    for pattern in _tag_patterns(settings, is_top, from_tags, bool(glob)):
        found = {}
        for match in filter(None, map(pattern.match, tags)):
            group = next(
                (g for g in ("version", "base") if g in pattern.groupindex), pattern.groups and 1
            )
            if (version := _parsed(match[group] or "")) and not version.local:
                found[version] = match.string[: match.start(group)] + "{}"
        # Unless the build reads tags, one that looks like a date marks a deployment.
        undated = [each for each in found if each.major < _FIRST_YEAR]
        if releases := undated or list(found) * from_tags:
            return Release(max(releases), "", found[max(releases)])
    return Release(None)


def _tag_patterns(
    settings: _Settings, is_top: bool, from_tags: bool, is_filtered: bool
) -> list[re.Pattern[str]]:
    regex = settings.of_tools(*_TAG_REGEXES)
    if regex and not regex.startswith("default"):  # which names one of dunamai's
        try:
            return [re.compile(regex)]
        except re.error as fault:
            raise CannotCheck(
                f"pyproject.toml: the tag pattern {regex} is wrong: {fault}"
            ) from None
    if prefix := settings.of_tools(*_TAG_PREFIXES):
        prefixes = [f"{re.escape(prefix)}v?"]
    elif template := settings.of_tools(*_TAG_TEMPLATES):
        prefixes = [re.escape(re.split(r"[${]", template)[0])]
    elif is_filtered:
        prefixes = [r".*?(?<![\d.])"]
    else:
        name = str(settings.get("project.name") or settings.get("tool.poetry.name") or "")
        spelt = "[-_.]".join(map(re.escape, re.split(r"[-_.]+", name)))
        named = [f"(?i){spelt}(?:[-_/@]|==)v?"] * bool(name)
        bare = ["[vV]", "(?:release[-/]v?)?"]
        # At the top, a tag with the project's name may be that of a chart or an image.
        prefixes = bare + named if is_top else named + bare * from_tags
    return [re.compile(f"{prefix}{_NUMBER}$") for prefix in prefixes]


def _parsed(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def _text(read: Read, file: str) -> str:
    return (read(file) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _setup_py(read: Read) -> str:
    return re.sub("#.*", "", _text(read, "setup.py"))


def _toml(read: Read, file: str) -> dict[str, object]:
    try:
        return tomllib.loads(_text(read, file))
    except ValueError as fault:
        raise CannotCheck(f"{file} cannot be read: {fault}") from None
