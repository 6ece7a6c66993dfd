"""guarantees.json says what the Python fixtures say."""

import json
import re

import pytest
import yaml

from tests.support.cli import ROOT, barbelic

CASES = json.loads((ROOT / "contracts/guarantees.json").read_bytes())
GUARANTEE = {case["name"]: case["guarantee"] for case in CASES}
# How each case's forbidden line starts in typecheck_fixtures/.
FORBIDDEN = {
    "source_display_copy_as_base": "base_of(display)",
    "source_unknown_copy_as_base": "base_of(unknown)",
    "source_display_plan_as_intent": "intent_of(display)",
    "source_update_without_base": "update(user_id=user, session=copy.session, base=shown)",
    "ids_text_as_user": 'delete(user_id="me"',
    "ids_workout_as_user": "delete(user_id=done",
    "ids_plan_as_workout": "delete(user_id=user, session_id=plan",
    "ids_pending_as_workout": "delete(user_id=user, session_id=queued",
    "ids_workout_as_plan": "plan_delete(user_id=user, session_id=done",
    "ids_workout_as_pending": "pending_delete(user_id=user, pending_session_id=done",
    "ids_text_as_source_ref": 'delete(user_id=user, session_id=done, source_ref="local:a"',
    "ids_hash_as_key": "to.key = of.digest",
    "ids_key_as_hash": "to.digest = of.key",
    "ids_key_as_operation": "to.operation = of.key",
    "ids_exercise_row_as_set_row": "to.set_row = of.exercise_row",
    "ids_set_row_as_exercise_row": "to.exercise_row = of.set_row",
    "ids_other_parser": "sign_in(parse_session_id(text).unwrap())",
    "errors_preparation_as_enqueue": "screen.not_queued = preparation",
    "errors_enqueue_as_preparation": "screen.not_prepared = enqueue",
    "errors_one_member_as_enqueue": "not_queued(identity_unavailable)",
    "kinds_create_plan_as_mutation": "saves += list[PreparedMutation[CreatePlanRequest]]()",
    "kinds_carrier_as_mutation": "saves += list[PreparedMutation[PendingEditRequest]]()",
    "kinds_create_plan_as_durable": 'store("create_plan")',
    "kinds_create_intent_to_edit": "edited = prepare_plan_edit(",
    "kinds_delete_as_create": "to.create = of.delete",
    "children_in_create": "create(user_id=user, session=read)",
    "children_in_resend": "resend(user_id=user, session=read",
    "children_in_pending_edit": "pending_edit(",
    "children_one_set_id": "create(user_id=user, session=with_set)",
    "results_value_unchecked": "print(result.value)",
    "results_result_as_value": "sign_in(result)",
    "results_missing_error_kind": "assert_never(error)",
    "immutable_request_identity": "request.request_hash = request.request_hash",
    "immutable_request_payload": "create.payload = create.payload",
    "immutable_base": "base.expected_revision = base.expected_revision",
    "immutable_set": "first_set.reps = first_set.reps",
    "immutable_exercise_list": "session.exercises.append(exercise)",
    "ports_clock_returns_text": "Deps(clock=TextClock())",
    "ports_catalog_of_text": "Deps(catalog=misspelt)",
    "ports_create_plan_to_outbox": "outbox.enqueue(create_plan)",
    "ports_carrier_to_server": "request_json(pending_edit)",
}
# mypy cannot refuse these, so the gate does.
BY_HAND = {
    "factory_base_by_hand": ("WriteBase", "expected_revision"),
    "factory_intent_by_hand": ("PlanEditIntent", "expected_revision"),
    "factory_copy_by_hand": ("SessionCopy[WritableSource]", "revision"),
    "factory_request_by_hand": ("CreateRequest", "payload"),
}


def forbidden_lines():
    found = {}
    for file in (ROOT / "typecheck_fixtures").glob("test_*.yml"):
        for fixture in yaml.safe_load(file.read_text("utf-8")):
            lines = re.findall(r"^ *(.*?) +# ER?:", fixture["main"], re.MULTILINE)
            found.setdefault(fixture["guarantee"], []).extend(lines)
    return found


def test_each_case_is_a_forbidden_line_of_its_guarantee_and_each_guarantee_has_cases():
    lines = forbidden_lines()
    assert [case["name"] for case in CASES] == [*FORBIDDEN, *BY_HAND]
    assert {GUARANTEE[name] for name in FORBIDDEN} == lines.keys()
    untied = [
        name
        for name, start in FORBIDDEN.items()
        if not any(line.startswith(start) for line in lines[GUARANTEE[name]])
    ]
    assert untied == []


@pytest.mark.slow
def test_the_gate_refuses_each_factory_only_case(tmp_path):
    for name, (annotation, field) in BY_HAND.items():
        (tmp_path / f"{name}.py").write_text(
            "from dataclasses import replace\nfrom barbelic_contracts import *\n"
            f"def use(made: {annotation}, other: {annotation}) -> object:\n"
            f"    return made, replace(made, {field}=other.{field})\n"
        )
    report = json.loads(barbelic("check", ".", "--json", cwd=tmp_path).stdout)
    found = {(each["path"], each["rule"]) for each in report["findings"]}
    assert found == {(f"{name}.py", "hand-made") for name in BY_HAND}
