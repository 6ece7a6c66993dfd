"""The findings of a run, as JSON and as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, tostring

from barbelic._porting.conform.runner import CaseStatus, Ruling
from barbelic._porting.kit import outputs
from barbelic._save.codec import Json
from barbelic_contracts import printable

_LONGEST_INPUT_KEPT = 100_000
_JUNIT_TAGS = {"wrong": "failure", "crashed": "error", "timed_out": "error", "skipped": "skipped"}


def counts(rulings: Sequence[Ruling]) -> dict[str, int]:
    seen = Counter(ruling.verdict for ruling in rulings)
    return {verdict: seen[verdict] for verdict in get_args(CaseStatus)}


def cut(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]}... ({len(line):,} characters)"


@dataclass(frozen=True)
class Report:
    vectors: Sequence[Ruling]
    fuzz: Sequence[Ruling] = ()
    seed: int = 0
    problem: Sequence[str] = ()

    @property
    def failures(self) -> list[Ruling]:
        return [ruling for ruling in (*self.vectors, *self.fuzz) if ruling.failed]

    def causes(self) -> list[list[Ruling]]:
        """The failures, with those of one cause together."""
        groups: dict[object, list[Ruling]] = {}
        for ruling in self.failures:
            groups.setdefault(ruling.cause or tuple(ruling.why), []).append(ruling)
        return [
            sorted(group, key=lambda each: each.name != each.cause) for group in groups.values()
        ]

    @property
    def ok(self) -> bool:
        return not self.failures and not self.problem

    def json(self) -> Json:
        failures = [
            outputs.Failure(
                each.name, each.verdict, _text(each.why), cut(each.line or "", _LONGEST_INPUT_KEPT)
            )
            for each in self.failures
        ]
        whole = outputs.ConformReport(
            ok=self.ok,
            vectors=outputs.Counts(**counts(self.vectors)),
            fuzz=outputs.FuzzCounts(**counts(self.fuzz), seed=self.seed) if self.fuzz else None,
            problem=_text(self.problem) or None,
            failures=failures,
            skipped=[each.name for each in self.vectors if each.verdict == "skipped"],
            waived=[outputs.Waiver(x.name, printable(x.waiver)) for x in self.vectors if x.waiver],
        )
        return outputs.as_json(whole)

    def junit(self) -> bytes:
        """Generated commands that did not fail are one test case, not thousands."""
        rulings = [*self.vectors, *(ruling for ruling in self.fuzz if ruling.failed)]
        if passed := counts(self.fuzz)["passed"]:
            rulings.append(Ruling(f"fuzz/{passed} commands of seed {self.seed}", "passed"))
        if self.problem:
            rulings.append(Ruling("port/runs to the end", "crashed", self.problem))
        tags = Counter(_JUNIT_TAGS.get(ruling.verdict) for ruling in rulings)
        totals = {
            "tests": str(len(rulings)),
            "failures": str(tags["failure"]),
            "errors": str(tags["error"]),
            "skipped": str(tags["skipped"]),
        }
        root = Element("testsuites", totals)
        suite = SubElement(root, "testsuite", totals, name="barbelic conform")
        for ruling in rulings:
            group, _, name = ruling.name.partition("/")
            case = SubElement(suite, "testcase", classname=group, name=name or group)
            if tag := _JUNIT_TAGS.get(ruling.verdict):
                found = SubElement(case, tag, message=printable(ruling.why[0]))
                if ruling.failed:
                    found.set("type", ruling.verdict)
                    given = [f"input: {cut(ruling.line, 2_000)}"] if ruling.line else []
                    found.text = _text([*ruling.why, *given])
        data: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
        return data


def _text(lines: Sequence[str]) -> str:
    """XML cannot hold most control characters, and UTF-8 cannot hold a lone surrogate."""
    return "\n".join(map(printable, lines))
