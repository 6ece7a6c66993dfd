"""An app's own fields, from Python. The vectors hold their JSON rules."""

import copy
import json
import pickle
from dataclasses import asdict, replace
from datetime import date
from operator import methodcaller
from typing import Any

import orjson
import pytest
from pydantic import TypeAdapter

from barbelic import prepare_completed_session_create, request_json
from barbelic._save.client.draft_codec import decode_draft, encode_draft
from barbelic_contracts import Exercise, SavePreparationFailure, Session, WorkoutSet
from tests.support.samples import uid


def prepare(extra):
    squat = Exercise(exercise_id="squat", sets=[WorkoutSet()])
    session = Session(date=date(2026, 3, 1), extra=extra, exercises=[squat])
    return prepare_completed_session_create(user_id=uid(1), session=session, operation_id=uid(2))


def test_a_request_holds_a_frozen_copy():
    given = {"gym": "home"}
    request = prepare(given).unwrap().request
    given["gym"] = "away"
    assert request.payload.session.extra == {"gym": "home"}
    assert {pickle.loads(pickle.dumps(request)), copy.deepcopy(request)} == {request}


@pytest.mark.parametrize(
    "change",
    [
        methodcaller("__setitem__", "gym", "away"),
        methodcaller("__delitem__", "gym"),
        methodcaller("__ior__", {"belt": True}),
        methodcaller("update", belt=True),
        methodcaller("setdefault", "belt", 1),
        methodcaller("pop", "gym"),
        methodcaller("popitem"),
        methodcaller("clear"),
    ],
    ids=repr,
)
def test_it_cannot_be_changed(change):
    extra = prepare({"gym": "home"}).unwrap().request.payload.session.extra
    with pytest.raises(TypeError, match="read-only"):
        change(extra)
    assert extra == {"gym": "home"}


def test_json_libraries_write_checked_content():
    session = prepare({"gym": "home"}).unwrap().request.payload.session
    texts = (
        json.dumps(asdict(session), default=str),
        orjson.dumps(session),
        TypeAdapter(Any).dump_json(session),
    )
    assert [json.loads(text)["extra"] for text in texts] == [{"gym": "home"}] * 3


def test_true_and_one_are_different_content():
    one, true = (prepare({"done": value}).unwrap().request for value in (1, True))
    assert one.payload.session != true.payload.session
    assert one.payload.session.extra != true.payload.session.extra
    with pytest.raises(SavePreparationFailure):
        request_json(replace(one, payload=replace(one.payload, session=true.payload.session)))


@pytest.mark.parametrize(
    "extra", [{1: 1}, {"a": float("nan")}, {"a": float("inf")}, {"a": date.min}, {"a": b""}]
)
def test_what_json_cannot_hold_is_refused(extra):
    assert prepare(extra).error.path.startswith("session.extra")


def test_checked_content_survives_as_a_draft():
    session = prepare({"gym": "home", "done": True}).unwrap().request.payload.session
    assert decode_draft(encode_draft(session)) == session
