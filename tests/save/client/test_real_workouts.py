"""One athlete's real history, on a device that did not save it."""

import asyncio
import json
from collections import Counter
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from barbelic import ANY_EXERCISE, AsyncClient, FixedAuth, connect, prepare_command
from barbelic_contracts import without_child_ids
from tests.support.real_data import real_data
from tests.support.samples import USER, uid

pytestmark = pytest.mark.slow


@pytest.fixture
def saves():
    lines = real_data("real-workouts.jsonl").read_bytes().splitlines()
    return [prepare_command(json.loads(line) | {"userId": USER}).unwrap() for line in lines]


def test_an_async_app_saves_every_real_workout_into_postgres(saves, dsn, tmp_path):
    """Requests come 16 at a time. Each tenth is sent twice, and then edited by three at once."""
    sessions = [save.request.payload.session for save in saves]

    def marked(session):
        return replace(session, note=f"{session.note or ''}!")

    async def main(transport):
        start = partial(
            AsyncClient, auth=FixedAuth(USER), catalog=ANY_EXERCISE, transport=transport
        )
        requests = asyncio.Semaphore(16)

        async def log(number):
            async with requests:
                draft = (await app.new_workout(sessions[number], operation_id=uid(number))).unwrap()
                assert (await app.save(draft)).kind in ("saved", "queued")
                return draft.record_id

        async with start(tmp_path / "app") as app:
            numbers = range(len(sessions))
            logged = await asyncio.gather(*map(log, [*numbers, *numbers[::10]]))
            await asyncio.gather(*(app.edit(x, marked) for x in logged[len(sessions) :] * 3))
            assert (await app.sync(), await app.unsent()) == ("online", 0)
        async with start(tmp_path / "second device") as reader:
            assert await reader.sync() == "online"
            return await reader.journal(limit=2 * len(sessions))

    with closing(connect(dsn)) as transport:
        stored = Counter(repr(without_child_ids(x.session)) for x in asyncio.run(main(transport)))
    sessions[::10] = [marked(marked(marked(each))) for each in sessions[::10]]
    assert stored == Counter(map(repr, sessions))


def test_every_real_workout_opens_offline_on_a_second_device(saves, app, tablet):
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
