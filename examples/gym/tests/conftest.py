import pytest
from fastapi.testclient import TestClient
from gym.main import create_app

from barbelic_contracts import parse_session_id, parse_user_id


@pytest.fixture
def app(tmp_path):
    return create_app(tmp_path)


@pytest.fixture
def api(app):
    with TestClient(app) as api:
        yield api


@pytest.fixture
def user_id(api):
    member = api.post("/members", json={"name": "Ada"}).json()
    api.headers["Authorization"] = f"Bearer {member['token']}"
    return parse_user_id(member["id"]).unwrap()


@pytest.fixture
def body():
    lift = {"exercise": "squat", "sets": [{"weight": 100, "reps": 5}]}
    return {"date": "2026-03-01", "title": "Legs", "lifts": [lift]}


@pytest.fixture
def workout_id(api, user_id, body):
    return parse_session_id(api.post("/workouts", json=body).json()["id"]).unwrap()
