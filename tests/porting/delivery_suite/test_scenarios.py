"""The scenarios pass on the reference, and between them they reach every rule."""

import json
import re
from contextlib import closing
from fnmatch import fnmatchcase
from functools import partial
from typing import get_args

import jsonschema
import pytest
import yaml

from barbelic._porting.delivery_suite import ReferenceDevice, ScriptRunner, scenarios
from barbelic._porting.delivery_suite.fuzz import generated
from barbelic._porting.delivery_suite.scenarios import EXPECTATIONS, actions, step_text
from barbelic._porting.delivery_suite.suite import run_suite
from barbelic._save.dispatch import replies, reply_table
from barbelic._save.dispatch.reply_table import REPLY_TABLE
from barbelic_contracts import Choice
from tests.porting.delivery_suite.wrong_outboxes import MISTAKES, WrongOutbox
from tests.support.cli import ROOT

SCENARIOS = {name: each.steps for name, each in scenarios().items()}
STEPS = [step for steps in SCENARIOS.values() for step in steps]
# The runner's server gives these two itself, since a script has no real details or receipts.
GROUP_OF_A_MEANING = {"conflict": "conflict", "restored": "server-restore"}


def names_in(group):
    return [name for name in SCENARIOS if name.startswith(f"{group}/")]


def validator(name):
    schema = json.loads((ROOT / f"contracts/schemas/delivery-{name}.json").read_text())
    return jsonschema.Draft202012Validator(schema)


def scripted_errors(steps):
    scripts = (reply for step in steps for reply in step.get("replies", ()))
    errors = (r for r in scripts if isinstance(r, dict) and r.keys() & {"status", "code"})
    return [(error.get("code", ""), error.get("status")) for error in errors]


def deciding_line(code, status):
    for line in REPLY_TABLE:
        has_code = not line.codes or any(fnmatchcase(code, each) for each in line.codes)
        if has_code and (not line.statuses or status in line.statuses):
            return line


@pytest.mark.slow
def test_the_reference_passes():
    report = run_suite(ReferenceDevice(), list(SCENARIOS))
    assert [(each.name, each.why) for each in report.failures] == []


def test_each_file_fits_the_schema_so_that_no_misspelt_expectation_is_passed_over():
    check = validator("scenarios")
    for path in (ROOT / "contracts/scenarios").glob("*.yml"):
        text = path.read_text("utf-8")
        check.validate(file := yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
        assert len(re.findall(r"^  [\w-]+:$", text, re.M)) == len(file["scenarios"])
        assert set(file.get("playedOnce", ())) <= set(file["scenarios"])
    assert not check.is_valid({"rule": "", "scenarios": {"a": [{"do": "flush", "send": []}]}})


def test_each_scenario_ends_with_an_expectation():
    assert [name for name, steps in SCENARIOS.items() if steps[-1] == actions(steps[-1])] == []


def test_each_line_of_the_protocol_fits_its_schema():
    from_runner, from_port = validator("runner-line"), validator("port-line")

    class Checked(ReferenceDevice):
        def do(self, command, ask):
            def checked(question):
                lines.append((from_port, question))
                lines.append((from_runner, reply := ask(question)))
                return reply

            lines.append((from_runner, command))
            lines.append((from_port, answer := super().do(command, checked)))
            return answer

    lines = []
    names = [*names_in("owners"), *names_in("store-restore"), "import/junk-is-kept"]
    assert run_suite(Checked(), [*names, "mark/crash-during-a-send"]).ok
    for check, line in lines:
        check.validate(line)


def test_each_choice_is_made_and_each_form_of_row_is_imported():
    made = {step.get("choice") for step in STEPS if step.get("outcome") == "done"}
    assert made >= set(get_args(Choice))
    imports = [step for step in STEPS if step["do"] == "import"]
    forms = {step.get("form", "hashed") for step in imports}
    assert forms == {"hashed", "unhashed", "unknown_kind", "junk"}
    assert {step.get("action") for step in imports} >= {"save", "edit", "delete"}


@pytest.mark.parametrize("line", REPLY_TABLE, ids=lambda line: line.why)
def test_each_code_and_status_of_the_reply_table_is_met(line):
    met = [each for each in scripted_errors(STEPS) if deciding_line(*each) is line]
    assert met
    assert [c for c in line.codes if not any(fnmatchcase(code, c) for code, _ in met)] == []
    assert set(line.statuses) <= {status for _, status in met}


@pytest.mark.parametrize("line", REPLY_TABLE, ids=lambda line: line.why)
def test_any_other_meaning_for_a_line_of_the_reply_table_fails(line, monkeypatch):
    scripted = [
        name
        for name in names_in("replies")
        if any(deciding_line(*each) is line for each in scripted_errors(SCENARIOS[name]))
    ]
    names = scripted + names_in(GROUP_OF_A_MEANING.get(line.meaning))
    runner = ScriptRunner(ReferenceDevice())
    for meaning in set(get_args(reply_table.Meaning)) - {line.meaning}:
        table = [each._replace(meaning=meaning) if each is line else each for each in REPLY_TABLE]
        monkeypatch.setattr(replies, "meaning_of", partial(reply_table.meaning_of, table=table))
        if (line.meaning, meaning) != ("all_wait", "conflict"):  # with no details, they are one
            assert any(runner.play(SCENARIOS[name]) for name in names), meaning
    runner.close()


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_a_wrong_outbox_fails_the_scenarios_of_its_rule(name):
    mistake = MISTAKES[name]
    names = sorted(names_in(mistake.rule), key=lambda name: len(SCENARIOS[name]))
    failures = (each for name in names for each in run_suite(WrongOutbox(mistake), [name]).failures)
    assert any(each.why[0].startswith(f"rule {mistake.rule}: ") for each in failures)


def test_what_no_scenario_restarts_for_is_found_by_restarting_between_all_steps():
    class Forgetful(ReferenceDevice):
        def do(self, command, ask):
            answer = super().do(command, ask)
            if command["do"] == "open":
                for row in list(self._outbox.rows()):
                    if row.kind == "parked" and row.reason == "blocked":
                        self._outbox.resolve(row, "retry").unwrap()
            return answer

    name = "retry/same-request"
    with closing(ScriptRunner(Forgetful())) as runner:
        assert runner.play(SCENARIOS[name]) is None
    (failure,) = run_suite(Forgetful(), [name]).failures
    assert failure.why[-3] == "6. {do: restart}"


def test_each_rule_has_a_wrong_outbox():
    assert {each.rule for each in MISTAKES.values()} == {each.rule for each in scenarios().values()}
    numbers = re.findall(r"^\| (\d+) \|", (ROOT / "docs/delivery.md").read_text("utf-8"), re.M)
    assert {each.number for each in MISTAKES.values()} == {None, *map(int, numbers)}


def test_a_generated_history_is_a_scenario_that_comes_out_the_same_each_time():
    check = validator("scenarios")
    with closing(ScriptRunner(ReferenceDevice())) as runner:
        histories = [generated(runner, seed) for seed in range(20)]
        assert histories == [generated(runner, seed) for seed in range(20)]
    assert all(step.keys() & set(EXPECTATIONS) for steps in histories for step in steps)
    check.validate({"rule": "", "scenarios": {"a": [actions(s) for h in histories for s in h]}})


def test_a_reply_that_comes_twice_is_shown_twice():
    step = {"do": "flush", "replies": [{"status": 502}] * 2}
    assert step_text(step) == "{do: flush, replies: [{status: 502}, {status: 502}]}"
