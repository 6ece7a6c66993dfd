"""The gate beside strict mypy, on a contract's values in many kinds of expression."""

from barbelic._checker.batch.diagnostics import Setup, diagnose
from tests.gate.rules.expressions import ERASED, REAL, program


def test_each_error_that_the_contract_causes_is_a_violation_and_nothing_else_is(new_app):
    source = program(REAL)
    strict = diagnose([source, program(ERASED)], Setup(arguments=("--strict",)))
    real, erased = ({e.line for e in errors if e.code != "no-any-return"} for errors in strict)
    findings = new_app({"app.py": source}).findings()
    gate = {each["line"] for each in findings if each["rule"] == "violation"}
    lines = dict(enumerate(source.split("\n"), 1))
    assert len(real - erased) > 800
    assert [(at, lines[at]) for at in sorted(real - erased - gate)] == []
    assert [(at, lines[at]) for at in sorted(gate - real)] == []
