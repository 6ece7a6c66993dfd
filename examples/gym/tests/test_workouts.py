from dataclasses import replace
from datetime import date

import pytest
from gym import workouts

from barbelic_contracts import Saved


def test_a_logged_workout_is_listed(api, workout_id):
    (listed,) = api.get("/workouts").json()
    assert (listed["id"], listed["title"], listed["sync"]) == (workout_id, "Legs", "synced")
    assert api.get("/members/me/activity").json() == [{"action": "logged", "workout": workout_id}]


def test_a_patch_keeps_what_it_does_not_name(api, client, workout_id):
    draft = workouts.open_draft(client, workout_id)
    assert isinstance(client.save(draft.with_session(replace(draft.session, title="Day 1"))), Saved)
    assert api.patch(f"/workouts/{workout_id}", json={"note": "Easy"}).json()["status"] == "saved"
    session = workouts.find(client, workout_id).session
    assert (session.title, session.note) == ("Day 1", "Easy")


def test_a_lift_is_added(api, workout_id):
    api.post(f"/workouts/{workout_id}/lifts", json={"exercise": "bench", "sets": [{"reps": 8}]})
    lifts = api.get(f"/workouts/{workout_id}").json()["lifts"]
    assert [lift["exercise"] for lift in lifts] == ["squat", "bench"]


def test_a_repeat_is_a_new_workout(api, client, workout_id):
    again = api.post(f"/workouts/{workout_id}/repeat").json()
    assert again["id"] != workout_id
    assert {each.session.date for each in workouts.listed(client)} == {
        date(2026, 3, 1),
        date.today(),
    }


def test_an_offline_save_is_queued_and_can_be_edited(api, client, body):
    client.set_network(available=False)
    queued = api.post("/workouts", json=body).json()
    assert queued["status"] == "queued"
    assert api.patch(f"/workouts/{queued['id']}", json={"note": "Late"}).status_code == 200
    assert [each["note"] for each in api.get("/workouts").json()] == ["Late"]


def test_a_deleted_workout_is_gone(api, workout_id):
    assert api.delete(f"/workouts/{workout_id}").status_code == 204
    assert api.get(f"/workouts/{workout_id}").status_code == 404


@pytest.mark.usefixtures("user_id")
def test_an_unknown_exercise_is_refused(api, body):
    body["lifts"][0]["exercise"] = "juggling"
    assert api.post("/workouts", json=body).status_code == 422
