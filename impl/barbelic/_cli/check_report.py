"""What `barbelic check` found: as text, as JSON, and as records for the other formats."""

from dataclasses import asdict

from barbelic._cli.formats import Location, ReportEntry, say_annotations, shown
from barbelic._cli.terminal import say
from barbelic._gate import (
    Finding,
    FixtureSuite,
    GateReport,
    Place,
    Proof,
    one_for_each_cause,
)

_CELLS = {"holds": "ok", "gaps": "gaps", "fails": "FAIL"}
_MOST_NAMES = 5
_MOST_NEEDLESS = 2  # entries of the baseline that are each named
_LONG_REPORT = 10  # findings
_SHRINK = "barbelic check --write-baseline takes it out"


def say_report(report: GateReport, *, annotate: bool) -> None:
    for suite, proof in report.proofs.items():
        _say_guarantees(suite, proof, report)
    for record in map(_record, _likeliest_first(report)):
        first, *rest = record.text.split("\n")
        say()
        say(f"{shown(record.path)}:{record.line}: {record.rule}: {first}", "bad")
        for line in rest:
            say(f"    {line}")
    if annotate:
        say_annotations(as_records(report))
    say()
    _say_summary(report)


def as_records(report: GateReport) -> list[ReportEntry]:
    return [*map(_record, _likeliest_first(report)), *_needless(report)]


def as_json(report: GateReport) -> dict[str, object]:
    from barbelic._porting.kit import outputs  # here, so that the other formats start sooner

    guarantees = [
        outputs.GuaranteeEntry(
            name=name,
            contract=suite.contract.packages[0],
            forbidden_lines=lines,
            checkers=dict(verdicts),
            switched_off=(suite.contract.file, name) in report.switched_off,
        )
        for suite, proof in report.proofs.items()
        for name, lines, verdicts in proof.rows
    ]

    def places(found: tuple[Place, ...]) -> list[outputs.PlaceEntry]:
        return [outputs.PlaceEntry(shown(each.path), each.line, each.note) for each in found]

    findings = [
        outputs.GateFinding(
            path=shown(each.path),
            line=each.line,
            kind=each.rule,
            message=each.message,
            fix=each.fix,
            guarantees=each.guarantees,
            rule=each.rule,
            steps=places(each.steps),
            others=places(each.others),
        )
        for each in one_for_each_cause(report.findings)
    ]
    needless = [outputs.BaselineEntry(**asdict(entry)) for _, entry in report.needless]
    whole = outputs.CheckReport(
        ok=not report.findings,
        guarantees=guarantees,
        gaps=[
            outputs.GapEntry(**asdict(gap))
            for proof in report.proofs.values()
            for gap in proof.gaps
        ],
        findings=findings,
        hints=_hints(report),
        files=report.files,
        contracts=[each.packages[0] for each in report.contracts],
        left_out=[
            outputs.LeftOutEntry(shown(path), why) for path, why in sorted(report.left_out.items())
        ],
        allowed=report.allowed,
        baseline=outputs.BaselineSummary(report.in_baseline, needless),
    )
    return outputs.as_json(whole)


def _likeliest_first(report: GateReport) -> list[Finding]:
    """A short report goes by file and line, and a long one by how likely a rule is to be right."""
    findings = one_for_each_cause(report.findings)
    if len(findings) <= _LONG_REPORT:
        return findings
    from barbelic._gate.rules import RULES

    return sorted(findings, key=lambda each: [*RULES].index(each.rule))


def _record(finding: Finding) -> ReportEntry:
    steps, others = (
        tuple(Location(each.path, each.line, each.note) for each in places)
        for places in (finding.steps, finding.others)
    )
    place = (finding.rule, finding.path, finding.line)
    return ReportEntry(*place, finding.message, finding.fix, steps=steps, related=others)


def _needless(report: GateReport) -> list[ReportEntry]:
    return [
        ReportEntry(
            "baseline", file, 1, f"this entry is no longer needed: {about}", _SHRINK, "note"
        )
        for file, entry in report.needless
        for about in [f"{entry.path}: {entry.rule}: {' '.join(entry.code.split())}"]
    ]


def _hints(report: GateReport) -> list[str]:
    needless = [f"in {shown(each.path)}, {each.message}; {each.fix}" for each in _needless(report)]
    if len(needless) > _MOST_NEEDLESS:
        count = len(needless)
        needless = [
            f"{count} baseline entries are no longer needed; --write-baseline takes them out"
        ]
    return report.hints + list(dict.fromkeys(needless))


def _say_guarantees(suite: FixtureSuite, proof: Proof, report: GateReport) -> None:
    title = f"Guarantee of {suite.contract.packages[0]}" if suite.is_own else "Guarantee"
    rows = [[title, "Forbidden", *proof.rows[0][2]]]
    rows[0] += ["your mypy"] if report.configs else []
    for name, lines, verdicts in proof.rows:
        cells = [_CELLS[verdict] for verdict in verdicts.values()]
        if report.configs:
            is_off = (suite.contract.file, name) in report.switched_off
            cells.append("-" if verdicts["mypy"] == "fails" else "OFF" if is_off else "ok")
        rows.append([name, str(lines), *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if suite.is_own:
        say()
    for row in rows:
        cells = [row[0].ljust(widths[0]), row[1].rjust(widths[1])]
        line = "  ".join(cells + list(map(str.ljust, row[2:], widths[2:]))).rstrip()
        say(line, "dim" if row is rows[0] else "bad" if {"FAIL", "OFF"} & set(row[2:]) else "good")
    if proof.gaps:
        say()
    for gap in proof.gaps:
        say(f"known gap in {', '.join(gap.checkers)} ({gap.guarantee}): {gap.code}", "note")
        say(f"    at run time: {gap.runtime_test}")


def _say_summary(report: GateReport) -> None:
    for hint in _hints(report):
        say(f"hint: {hint}", "note")
    if report.configs:
        configs = ", ".join(shown(each) if each else "mypy's defaults" for each in report.configs)
        say(f"Checked {_count(report.files, 'file')} under {configs}.")
    if report.tests:
        say(f"In {_count(report.tests, 'test file')}, only mix-ups count.")
    if report.contracts:
        say(
            f"Contracts in use: {', '.join(name for c in report.contracts for name in c.packages)}."
        )
    if report.targets:
        say(f"Also checked the branches for {', '.join(sorted(report.targets))}.")
    for reason in sorted(set(report.left_out.values())):
        paths = sorted(shown(path) for path, why in report.left_out.items() if why == reason)
        named = ", ".join(paths[:_MOST_NAMES] + ["..."] * (len(paths) > _MOST_NAMES))
        say(f"Left out {_count(len(paths), 'file')} ({reason}): {named}", "note")
    if report.allowed:
        say(f"Allowances and exceptions accept {_count(report.allowed, 'finding')}.")
    if report.written:
        files = ", ".join(map(shown, report.written))
        say(f"Wrote {_count(report.in_baseline, 'finding')} to {files}.")
    elif report.in_baseline:
        say(f"The baseline accepts {_count(report.in_baseline, 'finding')}.")
    if count := len(one_for_each_cause(report.findings)):
        places = f", in {len(report.findings)} places" if count < len(report.findings) else ""
        say(f"Failed: {_count(count, 'finding')}{places}.", "bad")
        if count > _LONG_REPORT and report.configs:
            say("To accept these and fail only on new ones, run this again with --write-baseline.")
    elif not report.proofs:
        say(f"Passed: no {'new ' if report.in_baseline else ''}finding.", "good")
    else:
        lines = [lines for proof in report.proofs.values() for _, lines, _ in proof.rows]
        held = f"{len(lines)} guarantees hold" if lines[1:] else "1 guarantee holds"
        say(f"Passed: {held}, and mypy rejects all {sum(lines)} forbidden lines.", "good")


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
