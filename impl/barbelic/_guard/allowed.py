"""Comments that accept a finding: `barbelic: allow[breaking] reason`, as the gate has them.

An allowance covers the change that brings it. Once the baseline has it too, it allows nothing.
"""

import re
import tokenize
from collections.abc import Collection, Iterator, Sequence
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

    def covered(self, findings: Sequence[Finding]) -> list[Finding]:
        """Picks those on whose definition or class it stands, unless its reason names another."""
        rules, reason = () if self.allowance.fault else self.allowance.rules, self.allowance.reason
        found = [each for each in findings if each.verdict in rules and each.verdict in _RULES]
        here = [each for each in found if any(map(self._stands_on, each.places))]
        named = [f for f in found if re.match(rf"{re.escape(f.subject)}(?![\w.(]).*\w", reason)]
        return here if set(map(id, named)) <= set(map(id, here)) else named

    def _stands_on(self, place: Place) -> bool:
        is_there = place.line in self.allowance.statement and not place.is_whole_file
        return is_there and place.file.resolve() == self.file.resolve()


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
    findings: Sequence[Finding], comments: Sequence[Comment], spent: Collection[str]
) -> tuple[list[Finding], list[tuple[Place, str]]]:
    """Returns the findings, and what is wrong with each new allowance that accepts none."""
    left = list(spent)
    fresh = []
    for comment in comments:
        if comment.text in left:
            left.remove(comment.text)
        else:
            fresh.append(comment)
    covered = {each: each.covered(findings) for each in fresh}
    reasons = {id(f): each.allowance.reason for each in reversed(fresh) for f in covered[each]}
    judged = [
        replace(each, allowed=True, allowance=reasons[id(each)]) if id(each) in reasons else each
        for each in findings
    ]
    faults = [
        (
            Place(each.file, each.allowance.line),
            f"{each.allowance.fault}; write {FORM}"
            if each.allowance.fault
            else "this allowance accepts no finding; remove it",
        )
        for each in fresh
        if not covered[each]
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
