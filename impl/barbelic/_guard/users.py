"""`--users`: the lines of real code that a change breaks, and the finding that explains each."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.api import Api, Place
from barbelic._checker.project import (
    MypySettings,
    find_project,
    find_sources,
    read_usage,
    without_clashes,
)
from barbelic._guard.allowed import source_files
from barbelic._guard.baselines import Baseline, Current
from barbelic._guard.findings import Finding, breaking


@dataclass(frozen=True, order=True)
class BrokenLine:
    path: Path
    line: int
    message: str  # mypy's, with its code


@dataclass(frozen=True)
class Impact:
    """What a change does to the code that uses the contract."""

    files: int  # that can reach the contract
    lines: Mapping[tuple[str, str], Sequence[BrokenLine]]  # by a finding's subject and change

    def of(self, finding: Finding) -> Sequence[BrokenLine]:
        return self.lines.get((finding.subject, finding.change), ())


def with_impact(
    findings: Sequence[Finding],
    paths: Sequence[Path],
    old: Baseline,
    current: Current,
) -> tuple[list[Finding], Impact]:
    """Adds a finding for each new error that none of these explains."""
    harmful = [(each, _keys(each)) for each in findings if each.verdict != "compatible"]
    lines: dict[tuple[str, str], list[BrokenLine]] = {}
    files: set[Path] = set()
    unexplained = []
    for broken, names in _broken_lines(paths, old, current, files):
        distances = [
            (min(near), each)
            for each, keys in harmful
            if (near := [names[k] for k in keys if k in names])
        ]
        nearest = min((distance for distance, _ in distances), default=None)
        causes = [each for distance, each in distances if distance == nearest]
        if not causes:
            change = f"get an error that no other finding explains: {broken.message}"
            cause = breaking("users", change, "the lines that are listed")
            unexplained.append(replace(cause, places=(Place(broken.path, broken.line),)))
        for each in causes or unexplained[-1:]:
            lines.setdefault((each.subject, each.change), []).append(broken)
    impact = Impact(len(files), {key: sorted(set(found)) for key, found in lines.items()})
    return [*findings, *dict.fromkeys(unexplained)], impact


def _broken_lines(
    paths: Sequence[Path],
    old: Baseline,
    current: Current,
    checked: set[Path],
) -> Iterator[tuple[BrokenLine, dict[str, int]]]:
    """Yields each new error, with the names that its line uses. Adds the files to `checked`."""
    project, new, roots = current.project, current.api, current.roots
    packages, own = project.contract.packages, source_files(new)
    for path in (Path(os.path.abspath(each)) for each in paths):
        if not (path.is_dir() or (path.is_file() and path.suffix in (".py", ".pyi"))):
            raise CannotCheck(f"--users: {path} is neither a folder nor a Python file")
        user = find_project(path)
        config = user.mypy_config
        environment = (
            user.environment
            if user.named_python and user.root != project.root
            else project.environment
        )
        with contextlib.chdir(config.parent if config else user.root):
            settings = MypySettings(config, environment, user.import_roots, packages)
            found = find_sources([path], (), settings.options, settings.roots, packages).sources
            sources = [
                each
                for each in found
                if not (
                    each.excluded_by
                    or each.path in own
                    or each.module in old.api.modules
                    or each.module in new.modules
                )
            ]
            for group in without_clashes(sources):
                before = read_usage(settings, group, old.roots, (), "before")
                after = read_usage(
                    settings, group, roots, old.api.modules.keys() - new.modules.keys(), "after"
                )
                checked.update(before)
                for file in before.keys() & after.keys():
                    was, now = before[file], after[file]
                    for key in now.errors.keys() - was.errors.keys():
                        line, _, code = key
                        names = [*was.names.get(line, {}).items(), *now.names.get(line, {}).items()]
                        message = now.errors[key].partition("\n")[0]
                        nearest = {
                            subject: distance
                            for name, distance in sorted(names, key=lambda each: -each[1])
                            for api in (old.api, new)
                            for subject in _subjects(name, api)
                        }
                        yield BrokenLine(file, line, f"{message} [{code}]"), nearest


def _subjects(name: str, api: Api) -> Iterator[str]:
    """Yields each way in which a finding may spell a full name, if it is the contract's."""
    parts = name.split(".")
    for cut in range(1, len(parts) + 1):
        head, members = ".".join(parts[:cut]), parts[cut:]
        if head in api.modules and not members:
            yield head
        if (definition := api.exports.get(head, head)) in api.symbols:
            for each in (head, *api.public_names.get(definition, ())):
                yield from (".".join([owner, *members]) for owner in (each, each.split(".")[-1]))


def _keys(finding: Finding) -> list[str]:
    """Lists the names by which a line may use a finding's subject."""
    subject = re.split(r"[(\[ ]", finding.subject)[0]
    return [subject, f"{subject.rpartition('.')[0]}.*"]
