"""Comments that accept a finding: `barbelic: allow[breaking] reason`, as the gate has them.

An allowance covers the change that brings it. Once the baseline has it too, it allows nothing.
"""

import re
import tokenize
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from barbelic._checker.api import Api, Place
from barbelic._gate import FORM, Allowance, read_allowances, read_setting_allowances
from barbelic._guard.findings import Finding

_RULES = ("breaking", "weakened")
_DEFINITION = re.compile(r"\s*(async def|def|class)\b")


@dataclass(frozen=True)
class Comment:
    file: Path
    allowance: Allowance

    @property
    def text(self) -> str:
        return f"[{', '.join(self.allowance.rules)}] {self.allowance.reason}".strip()

    def covers(self, finding: Finding) -> bool:
        """Tells whether it stands on the definition or its class, or names the subject first."""
        is_there = any(
            p.file.resolve() == self.file.resolve() and p.line in self.allowance.statement
            for p in finding.places
        )
        is_named = re.match(rf"{re.escape(finding.subject)}(?![\w.(]).*\w", self.allowance.reason)
        return (
            finding.verdict in self.allowance.rules
            and not self.allowance.fault
            and bool(is_there or is_named)
        )


def source_files(api: Api) -> set[Path]:
    """Returns the files of the public modules, and those that hold a definition."""
    symbols = [each for top in api.symbols.values() for each in (top, *top.members.values())]
    return {each.place.file for each in symbols if each.place} | set(api.modules.values())


def read_comments(api: Api, description: Path) -> list[Comment]:
    files = source_files(api)
    found = [
        Comment(file, each)
        for file in sorted({f.resolve() for f in files})
        for each in _in_source(file)
    ]
    if description.is_file():
        settings = read_setting_allowances(description.read_text("utf-8-sig"))
        found += [Comment(description, each) for each in settings]
    return [each for each in found if set(each.allowance.rules) & set(_RULES)]


def allow(
    findings: Iterable[Finding], comments: Sequence[Comment], spent: Collection[str]
) -> tuple[list[Finding], list[tuple[Place, str]]]:
    """Returns the findings, and what is wrong with each new allowance that accepts none."""
    left = list(spent)
    fresh = []
    for comment in comments:
        if comment.text in left:
            left.remove(comment.text)
        else:
            fresh.append(comment)
    judged, used = [], set()
    for finding in findings:
        covering = [each for each in fresh if finding.verdict in _RULES and each.covers(finding)]
        used.update(covering)
        judged.append(
            replace(finding, allowed=True, allowance=covering[0].allowance.reason)
            if covering
            else finding
        )
    faults = [
        (
            Place(each.file, each.allowance.line),
            f"{each.allowance.fault}; write {FORM}"
            if each.allowance.fault
            else "this allowance accepts no finding; remove it",
        )
        for each in fresh
        if each not in used
    ]
    return judged, faults


def _in_source(file: Path) -> Iterator[Allowance]:
    with tokenize.open(file) as stream:
        source = stream.read()
    lines = source.split("\n")
    for each in read_allowances(source):
        if each.statement and lines[each.statement[0] - 1].lstrip().startswith("@"):
            below = range(each.statement[0], len(lines) + 1)
            last = next((n for n in below if _DEFINITION.match(lines[n - 1])), below[0])
            each = replace(each, statement=range(below[0], last + 1))
        yield each
