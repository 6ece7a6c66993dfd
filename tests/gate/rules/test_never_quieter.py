"""The gate beside strict mypy, on a contract's values in many kinds of expression."""

from barbelic._checker.batch.diagnostics import Setup, diagnose
from tests.gate.rules.expressions import BROKEN, UNRELATED, program
from tests.gate.rules.marks import found


def test_each_error_that_a_promise_causes_is_a_violation_and_no_other_is(new_app):
    files = {"broken.py": program(BROKEN), "unrelated.py": program(UNRELATED)}
    broken, unrelated = diagnose([*files.values()], Setup(arguments=("--strict",)))
    findings = new_app(files).findings(".", "--select", "violation")
    lines = dict(enumerate(files["broken.py"].split("\n"), 1))
    rejected = {(each.line, lines[each.line].strip()) for each in broken}
    reported = {(line, text) for line, _, text in found(findings, "broken.py", files["broken.py"])}
    assert len(rejected) > 350
    assert len(unrelated) > 100
    assert sorted(rejected ^ reported) == []
    assert found(findings, "unrelated.py", files["unrelated.py"]) == set()
