"""The guard's judgement, in each output format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from barbelic._checker.api import Place
from barbelic._checker.project import Project
from barbelic._cli.formats import Location, ReportEntry, say_annotations, shown
from barbelic._cli.terminal import say, say_json, warn
from barbelic._guard import BrokenLine, Finding, Judgement, Witness
from barbelic._porting.kit import outputs

FORMATS = ("text", "github", "sarif", "junit", "markdown")
_TOOL = "barbelic guard"
_REASONS = {
    "identity-changed": "The same save gets another hash or key.",
    "weakened": "A mistake that was refused is now let through.",
    "breaking": "A correct program may stop working.",
    "compatible": "Programs keep working.",
    "allowance": "An allowance must accept a finding, and give a reason.",
    "note": "Something that a reviewer should know, and that refuses nothing.",
    "stale-lock": "The lock must hold the contract as it is now.",
}
_MOST_LINES = 10  # for each finding, since GitHub limits the size of a summary
_NO_WITNESS = "none: no program was found that mypy judges differently"


@dataclass(frozen=True)
class JudgementReport:
    judgement: Judgement
    project: Project
    against: str | None
    accept: bool

    def _broken(self, finding: Finding) -> Sequence[BrokenLine]:
        return self.judgement.impact.of(finding) if self.judgement.impact else ()

    def _impact(self) -> Iterator[str]:
        if impact := self.judgement.impact:
            every = [line for each in self.judgement.findings for line in impact.of(each)]
            files = _count(impact.files, "file")
            yield f"Of {files} that can reach the contract, the change breaks {_extent(every)}."

    def say_text(self) -> None:
        for finding in self.judgement.findings:
            say(_headline(finding), "note" if finding.allowed else "bad")
            if finding.verdict == "compatible":
                continue
            say(f"  hurts: {finding.hurts}")
            if self.judgement.impact:
                say(f"  breaks: {_extent(self._broken(finding))}")
            for location in map(_location, self._broken(finding)):
                say(f"    {location}")
            if finding.allowance:
                say(f"  allowed: {finding.allowance}")
            elif not finding.allowed:
                say(f"  to do: {finding.remedy}")
            say(f"  witness: {_claim(finding.witness)}")
            for line in finding.witness.code.split("\n") if finding.witness else ():
                say(f"    {line}", "dim")
        for place, fault in self.judgement.faults:
            say(f"{shown(place.file)}:{place.line}: {fault}", "bad")
        for note in self.judgement.notes:
            say(f"note: {note}", "note")
        for line in self._impact():
            say(line)
        say(self._summary(), "good" if self.judgement.passed else "bad")

    def _summary(self) -> str:
        judgement, lock = self.judgement, self.project.lock_name
        counts = Counter(finding.verdict for finding in judgement.findings)
        tally = ", ".join(f"{count} {verdict}" for verdict, count in counts.items())
        since = f" since {self.against}" if self.against else ""
        opening = f"{tally or 'no change'}{since}: " if tally or since else ""
        if judgement.refused or judgement.faults:
            return f"{opening}refused" + (", and the lock is unchanged" if self.accept else "")
        if not judgement.lock_is_current:
            against = f" --against {self.against}" if self.against else ""
            return f"{opening}run `barbelic guard --accept{against}` and commit the lock"
        if judgement.lock_written:
            return f"{opening}wrote {lock}"
        if self.project.is_installed:
            return (
                "Barbelic's own installed contract matches the lock that came with it. "
                "Nothing of yours was judged: `barbelic init` describes your contract"
            )
        if self.against and not (self.project.is_builtin or self.accept):
            return f"{opening}passed"
        return f"{opening}the contract matches {lock}"

    def as_output(self) -> outputs.GuardReport:
        judgement = self.judgement
        faults = [
            outputs.AllowanceFault(shown(place.file), place.line, fault)
            for place, fault in judgement.faults
        ]
        return outputs.GuardReport(
            ok=judgement.passed,
            lock_is_current=judgement.lock_is_current,
            lock_written=judgement.lock_written,
            findings=[
                _as_output(each, self._broken(each) if judgement.impact else None)
                for each in judgement.findings
            ],
            allowance_faults=faults or None,
            unseen=judgement.unseen or None,
            notes=judgement.notes or None,
        )

    def records(self) -> Iterator[ReportEntry]:
        for each in self.judgement.findings:
            place = (*each.places, Place(self.project.contract.file, 1))[0]
            lines = [f"{each.subject} {each.change}"]
            if each.verdict != "compatible":
                lines += [f"hurts: {each.hurts}", f"witness: {_claim(each.witness)}"]
                lines += [each.witness.code] if each.witness else []
            rule, message = each.verdict.replace(" ", "-"), "\n".join(lines)
            related = tuple(map(_location, self._broken(each)))
            record = ReportEntry(
                rule, place.file, place.line, message, each.remedy, related=related
            )
            yield replace(record, fix="", level="note") if each.allowed else record
        for note in self.judgement.notes:
            yield ReportEntry("note", self.project.contract.file, 1, note, level="note")
        for place, fault in self.judgement.faults:
            yield ReportEntry("allowance", place.file, place.line, fault)
        if not (self.judgement.lock_is_current or self.judgement.refused):
            yield ReportEntry("stale-lock", self.project.lock_file, 1, self._summary())

    def markdown(self, title: str) -> Iterator[str]:
        yield from (f"## {_escaped(title)}: {_escaped(self._summary())}", "")
        for line in (*self._impact(), *(f"Note: {note}" for note in self.judgement.notes)):
            yield from (_escaped(line), "")
        harmless = [each for each in self.judgement.findings if each.verdict == "compatible"]
        for each in (each for each in self.judgement.findings if each.verdict != "compatible"):
            yield from (f"### {_escaped(_headline(each))}", "")
            yield from (f"- Where: {_escaped(shown(p.file))}:{p.line}" for p in each.places[:1])
            yield f"- Hurts: {_escaped(each.hurts)}"
            if self.judgement.impact:
                yield f"- Breaks: {_extent(broken := self._broken(each))}"
                yield from (
                    f"  - {_escaped(str(_location(line)))}" for line in broken[:_MOST_LINES]
                )
                yield from ["  - ..."] * (len(broken) > _MOST_LINES)
            if each.allowed:
                yield f"- Allowed: {_escaped(each.allowance or 'the version rose')}"
            else:
                yield f"- To do: {_escaped(each.remedy)}"
            yield from (f"- Witness: {_escaped(_claim(each.witness))}", "")
            if each.witness:
                fence = max(["``", *re.findall("`+", each.witness.code)], key=len) + "`"
                yield from (f"{fence}python", *each.witness.code.split("\n"), fence, "")
        for place, fault in self.judgement.faults:
            yield from (_escaped(f"{shown(place.file)}:{place.line}: {fault}"), "")
        if harmless:
            yield from (f"<details><summary>{len(harmless)} compatible</summary>", "")
            yield from (f"- {_escaped(f'{each.subject} {each.change}')}" for each in harmless)
            yield from ("", "</details>")


def say_reports(reports: Sequence[JudgementReport], form: str) -> None:
    """Prints the reports: a section each in text and Markdown, or else one document."""
    if unseen := sorted({name for each in reports for name in each.judgement.unseen}):
        names = ", ".join(unseen[:_MOST_LINES] + ["..."] * (len(unseen) > _MOST_LINES))
        warn(
            f"{_TOOL}: mypy finds no types for {names}, so they are compared by"
            " name alone. Install their libraries or stubs, or name their environment with"
            " --python."
        )
    records = (record for each in reports for record in each.records())
    if form == "json":
        say_json(outputs.as_json(reduce(_joined, (each.as_output() for each in reports))))
    elif form == "sarif":
        from barbelic._cli.formats import say_sarif

        say_sarif(_TOOL, list(records), _REASONS)
    elif form == "junit":
        from barbelic._cli.formats import say_junit

        say_junit(_TOOL, list(records))
    else:
        if form == "github":
            say_annotations(records)
        for each in reports:
            name = f"Contract in {shown(each.project.contract.file)}" if reports[1:] else "Contract"
            if form == "markdown":
                for line in each.markdown(name):
                    say(line)
            else:
                if reports[1:]:
                    say(f"{name}:", "dim")
                each.say_text()


def _joined(one: outputs.GuardReport, other: outputs.GuardReport) -> outputs.GuardReport:
    return outputs.GuardReport(
        ok=one.ok and other.ok,
        lock_is_current=one.lock_is_current and other.lock_is_current,
        lock_written=one.lock_written or other.lock_written,
        findings=[*one.findings, *other.findings],
        allowance_faults=[*(one.allowance_faults or ()), *(other.allowance_faults or ())] or None,
        unseen=[*(one.unseen or ()), *(other.unseen or ())] or None,
        notes=[*(one.notes or ()), *(other.notes or ())] or None,
    )


def _extent(broken: Sequence[BrokenLine]) -> str:
    lines, files = {(each.path, each.line) for each in broken}, {each.path for each in broken}
    return f"{_count(len(lines), 'line')} in {_count(len(files), 'file')}" if lines else "no line"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _location(broken: BrokenLine) -> Location:
    return Location(broken.path, broken.line, broken.message)


def _headline(finding: Finding) -> str:
    return f"{finding.verdict}: {finding.subject} {finding.change}"


def _claim(witness: Witness | None) -> str:
    if witness is None:
        return _NO_WITNESS
    if witness.accepted == "before":
        return "mypy accepted this before the change, and now rejects it"
    return "mypy rejected this before the change, and now accepts it"


def _as_output(finding: Finding, broken: Sequence[BrokenLine] | None) -> outputs.GuardFinding:
    witness, place = finding.witness, next(iter(finding.places), None)
    return outputs.GuardFinding(
        verdict=finding.verdict,
        subject=finding.subject,
        change=finding.change,
        hurts=finding.hurts,
        remedy=finding.remedy,
        allowed=finding.allowed,
        allowance=finding.allowance or None,
        file=shown(place.file) if place else None,
        line=place.line if place else None,
        witness=outputs.WitnessEntry(witness.code, witness.accepted, witness.error)
        if witness
        else None,
        breaks=None
        if broken is None
        else [outputs.BrokenLineEntry(shown(b.path), b.line, b.message) for b in broken],
    )


def _escaped(text: str) -> str:
    """Escapes users' text, so that it cannot become a link, HTML or a mention."""
    return re.sub(r"[\\`*\[\]<>&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text).replace(
        "@", "@&#8203;"
    )
