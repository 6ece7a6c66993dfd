"""The guard's judgement, in each output format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from barbelic._checker.api import Place
from barbelic._checker.project import Project
from barbelic._cli.formats import Record, say_annotations, shown
from barbelic._cli.terminal import say, say_json, warn
from barbelic._guard import Finding, Judgement, Witness
from barbelic._porting.kit import outputs

FORMATS = ("text", "github", "sarif", "junit", "markdown")
_TOOL = "barbelic guard"
_REASONS = {
    "identity-changed": "The same save gets another hash or key.",
    "weakened": "A mistake that was refused is now let through.",
    "breaking": "A correct program may stop working.",
    "compatible": "Programs keep working.",
    "allowance": "An allowance must accept a finding, and give a reason.",
    "stale-lock": "The lock must hold the contract as it is now.",
}
_NO_WITNESS = "none: no program was found that mypy judges differently"


@dataclass(frozen=True)
class Report:
    judgement: Judgement
    project: Project
    against: str | None
    accept: bool

    def say(self, form: str) -> None:
        if unseen := self.judgement.unseen:
            warn(
                f"{_TOOL}: mypy finds no types for {', '.join(unseen)}, so a change from one such"
                " type to another goes unseen. Name their environment with --python."
            )
        if form == "json":
            say_json(self._json())
        elif form == "markdown":
            for line in self._markdown():
                say(line)
        elif form == "sarif":
            from barbelic._cli.formats import say_sarif

            say_sarif(_TOOL, list(self._records()), _REASONS)
        elif form == "junit":
            from barbelic._cli.formats import say_junit

            say_junit(_TOOL, list(self._records()))
        else:
            if form == "github":
                say_annotations(self._records())
            self._say_text()

    def _say_text(self) -> None:
        for finding in self.judgement.findings:
            say(_headline(finding), "note" if finding.allowed else "bad")
            if finding.verdict == "compatible":
                continue
            say(f"  hurts: {finding.hurts}")
            if finding.allowance:
                say(f"  allowed: {finding.allowance}")
            elif not finding.allowed:
                say(f"  to do: {finding.remedy}")
            say(f"  witness: {_claim(finding.witness)}")
            for line in finding.witness.code.split("\n") if finding.witness else ():
                say(f"    {line}", "dim")
        for place, fault in self.judgement.faults:
            say(f"{shown(place.file)}:{place.line}: {fault}", "bad")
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
            return "the installed contract matches the lock that came with it"
        if self.against and not (self.project.is_builtin or self.accept):
            return f"{opening}passed"
        return f"{opening}the contract matches {lock}"

    def _json(self) -> dict[str, object]:
        judgement = self.judgement
        faults = [
            outputs.AllowanceFault(shown(place.file), place.line, fault)
            for place, fault in judgement.faults
        ]
        whole = outputs.GuardReport(
            ok=judgement.passed,
            lock_is_current=judgement.lock_is_current,
            lock_written=judgement.lock_written,
            findings=[_as_output(each) for each in judgement.findings],
            allowance_faults=faults or None,
            unseen=judgement.unseen or None,
        )
        return outputs.as_json(whole)

    def _records(self) -> Iterator[Record]:
        for each in self.judgement.findings:
            place = (*each.places, Place(self.project.contract.file, 1))[0]
            lines = [f"{each.subject} {each.change}"]
            if each.verdict != "compatible":
                lines += [f"hurts: {each.hurts}", f"witness: {_claim(each.witness)}"]
                lines += [each.witness.code] if each.witness else []
            rule, message = each.verdict.replace(" ", "-"), "\n".join(lines)
            if each.allowed:
                yield Record(rule, place.file, place.line, message, level="note")
            else:
                yield Record(rule, place.file, place.line, message, each.remedy)
        for place, fault in self.judgement.faults:
            yield Record("allowance", place.file, place.line, fault)
        if not (self.judgement.lock_is_current or self.judgement.refused):
            yield Record("stale-lock", self.project.lock_file, 1, self._summary())

    def _markdown(self) -> Iterator[str]:
        yield from (f"## Contract: {_escaped(self._summary())}", "")
        harmless = [each for each in self.judgement.findings if each.verdict == "compatible"]
        for each in (each for each in self.judgement.findings if each.verdict != "compatible"):
            yield from (f"### {_escaped(_headline(each))}", "")
            yield from (f"- Where: {_escaped(shown(p.file))}:{p.line}" for p in each.places[:1])
            yield f"- Hurts: {_escaped(each.hurts)}"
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


def _headline(finding: Finding) -> str:
    return f"{finding.verdict}: {finding.subject} {finding.change}"


def _claim(witness: Witness | None) -> str:
    if witness is None:
        return _NO_WITNESS
    if witness.accepted == "before":
        return "mypy accepted this before the change, and now rejects it"
    return "mypy rejected this before the change, and now accepts it"


def _as_output(finding: Finding) -> outputs.GuardFinding:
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
        witness=outputs.Witness(witness.code, witness.accepted, witness.error) if witness else None,
    )


def _escaped(text: str) -> str:
    """Names and reasons are users' text, and must not become links, HTML or mentions."""
    return re.sub(r"[\\`*\[\]<>&~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text).replace(
        "@", "@&#8203;"
    )
