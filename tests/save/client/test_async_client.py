import asyncio
import gc
import inspect
import threading
from dataclasses import replace
from functools import partial

import pytest

from barbelic import ANY_EXERCISE, AsyncClient, Client
from barbelic._save.client import async_client
from barbelic_contracts import OutboxFailure
from tests.support.devices import Network, SignIn, held
from tests.support.samples import session


@pytest.fixture
def network(server):
    return Network(server)


@pytest.fixture
def new_client(tmp_path, network):
    return partial(AsyncClient, tmp_path, auth=SignIn(), catalog=ANY_EXERCISE, transport=network)


async def log(client, note):
    return await client.save((await client.new_workout(session(note))).unwrap())


def test_it_has_every_call_of_the_client_as_a_coroutine():
    for name, call in inspect.getmembers(Client, inspect.isfunction):
        if not name.startswith("_") or name == "__init__":
            twin = getattr(AsyncClient, name)
            assert inspect.signature(twin) == inspect.signature(call)
            assert inspect.iscoroutinefunction(twin) or name == "__init__"


def test_changes_arrive_from_the_call_on_and_end_with_the_client(new_client):
    async def main():
        async with new_client() as client:
            changes, heard_on = client.changes(), set()
            await client.subscribe(lambda change: heard_on.add(threading.current_thread()))
            await log(client, "heavy")
        assert heard_on == {threading.current_thread()}
        assert [change async for change in client.changes()] == []
        return [change.kind async for change in changes if change.record_id]

    assert asyncio.run(main()) == ["queued", "delivered"]


def test_changes_go_on_after_a_wait_that_timed_out(new_client):
    async def main():
        async with new_client(network_available=False) as client:
            changes = client.changes()
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(anext(changes), 0.01)
            await log(client, "heavy")
        return [change.kind async for change in changes]

    assert asyncio.run(main()) == ["queued"]


def test_an_abandoned_reader_of_changes_is_unsubscribed(new_client):
    async def main():
        async with new_client() as client:
            client.changes()
            gc.collect()
            assert not client._listeners

    asyncio.run(main())


@pytest.mark.parametrize("is_open", [True, False])
def test_a_cancelled_save_is_queued_or_a_draft(app, new_client, is_open, monkeypatch):
    monkeypatch.setattr(async_client, "_MOST_WORKERS", 1)  # so that one has to wait for its thread
    drafts = [app.new_workout(x).unwrap() for x in (session("valid"), session(5))]

    async def main():
        client = new_client(network_available=False)
        is_open and await client.unsent()
        tasks = [asyncio.create_task(client.save(draft)) for draft in drafts]
        await asyncio.sleep(0)
        assert all(task.cancel() for task in tasks)
        await client.close()
        with pytest.raises(OutboxFailure, match="closed"):
            await client.unsent()
        async with new_client(network_available=False) as client:
            return [x.session.note for x in (*await client.journal(), *await client.drafts())]

    assert asyncio.run(main()) == ["valid", 5]


def test_saves_that_wait_for_the_server_hold_up_no_other_call(new_client, network, server):
    answer = threading.Event()
    network.script(lambda send: answer.wait(10) and send())

    async def main():
        async with new_client() as client:
            saves = asyncio.gather(*(log(client, str(number)) for number in range(40)))
            async with asyncio.timeout(9):
                while len(await asyncio.to_thread(tuple, await client.journal())) < 40:
                    await asyncio.sleep(0.01)
            answer.set()
            first = (await saves)[0].copy.session_id
            await asyncio.gather(
                *(client.edit(first, lambda x: replace(x, note=x.note + "!")) for _ in range(5))
            )

    asyncio.run(main())
    assert ("0!!!!!", 6) in held(server)


def test_an_async_listener_is_refused(app, new_client, caplog):
    async def listener(change):
        raise AssertionError

    class Listener:
        __call__ = listener

    for each in (listener, partial(listener), Listener()):
        with pytest.raises(TypeError, match="AsyncClient"):
            app.subscribe(each)
    with pytest.raises(TypeError, match="AsyncClient"):
        asyncio.run(new_client().subscribe(listener))
    app.subscribe(lambda change: listener(change))
    app.log("heavy")
    assert "returned a coroutine" in caplog.text
