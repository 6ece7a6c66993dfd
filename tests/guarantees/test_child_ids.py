"""Row ids reach only an edit of a copy that the server holds."""

import pytest

from barbelic import prepare_command, prepare_plan_create
from barbelic_contracts import Ok, PlanCreateIntent, without_child_ids
from tests.support.samples import USER, command, content_json, uid

WITH_AN_ID = {
    "existingExerciseId": {"exerciseId": "squat", "existingExerciseId": uid(1), "sets": [{}]},
    "existingSetId": {"exerciseId": "squat", "sets": [{"existingSetId": uid(1)}]},
}


@pytest.mark.parametrize("field", WITH_AN_ID)
@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("create", "LG_WORKOUT_CONTRACT"),
        ("merged_create", "LG_WORKOUT_CONTRACT"),
        ("pending_edit", "LG_WORKOUT_CONTRACT"),
        ("update_resend", "resend_carries_child_identity"),
    ],
)
def test_a_row_id_is_refused_outside_an_update(name, code, field):
    session = content_json(exercises=[WITH_AN_ID[field]])
    assert isinstance(prepare_command(command("update", session=session)), Ok)
    error = prepare_command(command(name, session=session)).error
    assert (error.code, error.path.rpartition(".")[2]) == (code, field)


@pytest.mark.parametrize("field", WITH_AN_ID)
def test_a_new_plan_holds_no_row_id(field):
    edit = prepare_command(command("plan_edit", plan=content_json(exercises=[WITH_AN_ID[field]])))
    plan, intent = edit.unwrap().request.payload.plan, PlanCreateIntent()
    assert prepare_plan_create(user_id=USER, plan=plan, intent=intent).error.path.endswith(field)
    plain = without_child_ids(plan)
    assert isinstance(prepare_plan_create(user_id=USER, plan=plain, intent=intent), Ok)
