from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial
from uuid import uuid4

import pytest


def test_a_logged_workout_is_listed(api, workout_id):
    (listed,) = api.get("/workouts").json()
    assert (listed["id"], listed["title"], listed["sync"]) == (workout_id, "Legs", "synced")
    assert api.get("/members/me/activity").json() == [{"action": "logged", "workout": workout_id}]


def test_a_request_that_is_sent_twice_logs_one_workout(api, user_id, body):
    key = {"Idempotency-Key": str(uuid4())}
    first, second = (api.post("/workouts", json=body, headers=key).json() for _ in range(2))
    assert (first, len(api.get("/workouts").json())) == (second, 1)


def test_a_patch_keeps_what_it_does_not_name(api, workout_id):
    assert api.patch(f"/workouts/{workout_id}", json={"note": "Easy"}).json()["status"] == "saved"
    workout = api.get(f"/workouts/{workout_id}").json()
    assert (workout["title"], workout["note"]) == ("Legs", "Easy")


def test_lifts_that_are_added_at_once_are_all_kept(api, workout_id):
    path, lift = f"/workouts/{workout_id}", {"exercise": "bench", "sets": [{"reps": 8}]}
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: api.post(f"{path}/lifts", json=lift), range(5)))
    assert [each["exercise"] for each in api.get(path).json()["lifts"]] == ["squat", *["bench"] * 5]


def test_a_repeat_is_a_new_workout(api, workout_id):
    assert api.post(f"/workouts/{workout_id}/repeat").json()["id"] != workout_id
    days = {each["date"] for each in api.get("/workouts").json()}
    assert days == {"2026-03-01", str(date.today())}


def test_an_offline_save_is_queued_and_can_be_edited(app, api, user_id, body):
    api.get("/workouts")
    api.portal.call(partial(app.state.clients[user_id].set_network, available=False))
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
