"""Type-checks the findings' programs against both versions, and keeps those that prove them."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from barbelic._checker.api import Api
from barbelic._guard.findings import Finding


def with_witnesses(findings: Sequence[Finding], old: Api, new: Api) -> Iterator[Finding]:
    """Gives each finding a witness where there is one, and drops those that mypy refutes."""
    codes = {program.code: None for each in findings for program in each.candidates}
    programs = list(filter(_parses, codes))
    before, after = (
        dict(zip(programs, side.checker.build.errors(programs) if programs else (), strict=True))
        for side in (old, new)
    )
    for finding in findings:
        proofs, tried = [], [each for each in finding.candidates if each.code in before]
        for each in tried:
            accepting, rejecting = (before, after) if each.accepted == "before" else (after, before)
            error = rejecting[each.code]
            if error and not accepting[each.code] and error[0] > each.setting:
                proofs.append(replace(each, error=error[1].partition("\n")[0]))
        is_refuted = any(not (before[w.code] or after[w.code]) for w in tried)
        if proofs or not (finding.guessed or (finding.doubtful and is_refuted)):
            yield replace(finding, witness=next(iter(proofs), None))


def _parses(program: str) -> bool:
    """Tells whether a program is valid Python. One syntax error would stop mypy for all."""
    try:
        ast.parse(program)
    except SyntaxError:
        return False
    return True
