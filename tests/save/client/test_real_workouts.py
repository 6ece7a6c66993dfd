"""One athlete's real history, on a device that did not save it."""

import json
from collections import Counter
from dataclasses import replace

import pytest

from barbelic import prepare_command
from barbelic_contracts import without_child_ids
from tests.support.real_data import real_data
from tests.support.samples import USER

pytestmark = pytest.mark.slow


def test_every_real_workout_opens_offline_on_a_second_device(app, tablet):
    lines = real_data("real-workouts.jsonl").read_bytes().splitlines()
    saves = [prepare_command(json.loads(line) | {"userId": USER}).unwrap() for line in lines]
    tablet.client._outbox.enqueue_all(saves)
    assert (tablet.sync(), app.sync()) == ("online", "online")
    app.go_offline()
    app.restart()
    drafts = [app.open_workout(entry.record_id).unwrap() for entry in app.journal(limit=1000)]
    opened = Counter(repr(without_child_ids(draft.session)) for draft in drafts)
    assert opened == Counter(repr(save.request.payload.session) for save in saves)

    tablet.rewrite("theirs")
    for draft in drafts[:40]:
        assert app.save(draft.with_session(replace(draft.session, note="mine"))).kind == "queued"
    app.go_online()
    assert [(row.reason, row.theirs.session.note) for row in app.parked()] == [
        ("conflict", "theirs")
    ]
    assert app.unsent() == 1
