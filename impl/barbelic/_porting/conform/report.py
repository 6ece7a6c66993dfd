"""A suite's results, as JSON and as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, tostring

from barbelic._porting.conform.runner import CaseResult, CaseStatus
from barbelic._porting.kit import outputs
from barbelic._save.codec import Json
from barbelic_contracts import printable

_LONGEST_INPUT_KEPT = 100_000
_JUNIT_TAGS = {"wrong": "failure", "crashed": "error", "timed_out": "error", "skipped": "skipped"}


def counts(results: Sequence[CaseResult]) -> dict[str, int]:
    seen = Counter(result.verdict for result in results)
    return {verdict: seen[verdict] for verdict in get_args(CaseStatus)}


def cut(line: str, length: int) -> str:
    return line if len(line) <= length else f"{line[:length]}... ({len(line):,} characters)"


@dataclass(frozen=True)
class SuiteReport:
    vectors: Sequence[CaseResult]
    fuzz: Sequence[CaseResult] = ()
    seed: int = 0
    problem: Sequence[str] = ()

    @property
    def failures(self) -> list[CaseResult]:
        return [result for result in (*self.vectors, *self.fuzz) if result.failed]

    def causes(self) -> list[list[CaseResult]]:
        """Groups the failures by their cause."""
        groups: dict[object, list[CaseResult]] = {}
        for result in self.failures:
            groups.setdefault(result.cause or tuple(result.why), []).append(result)
        return [
            sorted(group, key=lambda each: each.name != each.cause) for group in groups.values()
        ]

    @property
    def ok(self) -> bool:
        return not self.failures and not self.problem

    def json(self) -> Json:
        failures = [
            outputs.FailureEntry(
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
        """Returns JUnit XML. The generated cases that passed count as one test case."""
        results = [*self.vectors, *(result for result in self.fuzz if result.failed)]
        if passed := counts(self.fuzz)["passed"]:
            results.append(CaseResult(f"fuzz/{passed} commands of seed {self.seed}", "passed"))
        if self.problem:
            results.append(CaseResult("port/runs to the end", "crashed", self.problem))
        tags = Counter(_JUNIT_TAGS.get(result.verdict) for result in results)
        totals = {
            "tests": str(len(results)),
            "failures": str(tags["failure"]),
            "errors": str(tags["error"]),
            "skipped": str(tags["skipped"]),
        }
        root = Element("testsuites", totals)
        suite = SubElement(root, "testsuite", totals, name="barbelic conform")
        for result in results:
            group, _, name = result.name.partition("/")
            case = SubElement(suite, "testcase", classname=group, name=name or group)
            if tag := _JUNIT_TAGS.get(result.verdict):
                found = SubElement(case, tag, message=printable(result.why[0]))
                if result.failed:
                    found.set("type", result.verdict)
                    given = [f"input: {cut(result.line, 2_000)}"] if result.line else []
                    found.text = _text([*result.why, *given])
        data: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
        return data


def _text(lines: Sequence[str]) -> str:
    """Joins lines, and escapes the characters that XML or UTF-8 cannot hold."""
    return "\n".join(map(printable, lines))
