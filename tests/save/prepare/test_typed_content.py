"""What only Python callers can pass. The JSON form is covered by contracts/vectors."""

import enum
import uuid
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

import barbelic
from barbelic import Deps, prepare_command, request_json
from barbelic_contracts import (
    Exercise,
    PlanCreateIntent,
    SavePreparationFailure,
    WorkoutSet,
    without_child_ids,
)
from tests.support.samples import KEY, USER, command, content_json, plan, session, uid


def create(content, **options):
    return barbelic.prepare_completed_session_create(user_id=USER, session=content, **options)


def with_set(**fields):
    return replace(
        session(), exercises=[Exercise(exercise_id="squat", sets=[WorkoutSet(**fields)])]
    )


def written(content):
    return request_json(create(content).unwrap().request)["payload"]["session"]


def test_typed_content_and_its_json_are_the_same_request():
    typed = create(session(), operation_id=f"local-workout:{KEY}").unwrap()
    assert typed.request == prepare_command(command("create")).unwrap().request


def test_an_aware_datetime_is_written_in_utc_and_cut_to_milliseconds():
    seoul = timezone(timedelta(hours=9))
    content = replace(session(), started_at=datetime(2026, 3, 1, 18, 30, 0, 999_999, seoul))
    assert written(content)["startedAt"] == "2026-03-01T09:30:00.999Z"
    kept = create(content).unwrap().request.payload.session.started_at
    assert kept == datetime(2026, 3, 1, 9, 30, 0, 999_000, UTC)


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"started_at": datetime(2026, 3, 1)}, "session.startedAt"),
        ({"date": datetime(2026, 3, 1, tzinfo=UTC)}, "session.date"),
        ({"ended_at": date(2026, 3, 1)}, "session.endedAt"),
        ({"exercises": "squat"}, "session.exercises"),
    ],
)
def test_a_python_value_that_would_be_a_guess_is_refused(fields, path):
    error = create(replace(session(), **fields)).error
    assert (error.code, error.path) == ("LG_WORKOUT_CONTRACT", path)


def test_subclasses_of_text_and_numbers_are_their_plain_values():
    Kind = enum.Enum("Kind", {"WARMUP": "warmup"}, type=str)
    Reps = enum.IntEnum("Reps", {"FIVE": 5})
    Kilos = type("Kilos", (float,), {})
    content = with_set(type=Kind.WARMUP, reps=Reps.FIVE, weight=Kilos(2.5), note=Kind.WARMUP)
    plain = with_set(type="warmup", reps=5, weight=2.5, note="warmup")
    assert repr(written(content)) == repr(written(plain))


def test_a_unit_without_a_weight_is_dropped_from_the_typed_payload_too():
    request = create(with_set(weight_unit="lb", reps=1, note="")).unwrap().request
    assert request.payload.session.exercises[0].sets == (WorkoutSet(reps=1),)


def test_a_uuid_object_is_an_id():
    result = barbelic.prepare_completed_session_create(user_id=uuid.UUID(USER), session=session())
    assert result.unwrap().request.user_id == USER


def test_a_dict_is_a_catalog_and_an_empty_one_refuses_everything():
    create(session(), deps=Deps(catalog={"squat": {"weight", "reps"}})).unwrap()
    assert create(session(), deps=Deps(catalog={})).error.code == "exercise_unknown"
    error = create(session(), deps=Deps(catalog={"squat": {"reps"}})).error
    assert error.path == "session.exercises[0].sets[0].weight"


def test_without_child_ids_makes_content_fit_for_a_create():
    content = with_set(reps=1, existing_set_id=uid(1))
    assert create(content).error.path == "session.exercises[0].sets[0].existingSetId"
    assert written(without_child_ids(content)) == written(with_set(reps=1))


def test_a_new_plan_is_a_bare_request_with_its_drafts_key():
    intent = PlanCreateIntent(operation_id=f"local-plan:{KEY}")
    request = barbelic.prepare_plan_create(user_id=USER, plan=plan(), intent=intent).unwrap()
    assert (request.kind, request.client_mutation_id) == ("create_plan", KEY)
    assert list(request_json(request)["payload"]) == ["plan"]


def test_a_message_names_the_field_what_was_expected_and_what_came():
    with pytest.raises(SavePreparationFailure) as raised:
        create(with_set(reps=2.5)).unwrap()
    assert str(raised.value) == (
        "LG_WORKOUT_CONTRACT: session.exercises[0].sets[0].reps: expected a whole number, got 2.5"
    )


def test_a_misspelt_field_gets_a_suggestion():
    content = content_json(exercises=[{"exerciseId": "squat", "sets": [{"wieght": 100}]}])
    assert (
        'did you mean "weight"?'
        in prepare_command(command("create", session=content)).error.message
    )


@pytest.mark.parametrize("zone", [None, UTC])
def test_a_datetime_given_as_the_day_is_told_the_fix(zone):
    content = replace(session(), date=datetime(2026, 3, 1, tzinfo=zone))
    assert ".date()" in create(content).error.message
