"""Runs the findings' programs on both versions, and keeps for each one that proves it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from barbelic._checker.batch import Diagnostic, Setup, diagnose
from barbelic._checker.project import Environment
from barbelic._guard.findings import Finding, Witness


def with_witnesses(
    findings: Sequence[Finding],
    old: Sequence[Path],
    new: Sequence[Path],
    environment: Environment | None,
) -> list[Finding]:
    """`old` and `new` are where each version's source lies."""
    harmful = [each for each in findings if each.verdict != "compatible"]
    programs = list({program.code: None for each in harmful for program in each.candidates})
    if not programs:
        return list(findings)
    before, after = (_errors(programs, roots, environment) for roots in (old, new))
    proved = []
    for finding in findings:
        tried = finding.candidates if finding.verdict != "compatible" else ()
        witness = next(
            filter(None, (_proof(w, before[w.code], after[w.code]) for w in tried)), None
        )
        is_refuted = not witness and any(not before[w.code] and not after[w.code] for w in tried)
        if witness or not (finding.guessed or (finding.doubtful and is_refuted)):
            proved.append(replace(finding, witness=witness))
    return proved


def _errors(
    programs: Sequence[str], roots: Sequence[Path], environment: Environment | None
) -> dict[str, list[Diagnostic]]:
    environment = environment or Environment()
    arguments = ("--follow-imports=silent", *environment.mypy_arguments)
    setup = Setup(arguments=arguments, search_first=tuple(roots), python=Path(environment.python))
    found = diagnose([f"{program}\n" for program in programs], setup)
    return {
        program: [each for each in errors if each.path == "main.py"]
        for program, errors in zip(programs, found, strict=True)
    }


def _proof(program: Witness, before: list[Diagnostic], after: list[Diagnostic]) -> Witness | None:
    accepting, rejecting = (before, after) if program.accepted == "before" else (after, before)
    if accepting or not rejecting or any(each.line <= program.setting for each in rejecting):
        return None
    return replace(program, error=rejecting[0].message.partition("\n")[0])
