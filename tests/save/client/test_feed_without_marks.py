"""Reading the feed of a server before migration 4, which has no marks."""

import itertools
import random
from contextlib import closing, nullcontext

import orjson
import pytest

from barbelic import FixedAuth, Outbox
from barbelic._save.client.feed import Feed
from barbelic._save.client.page_size import PageSize
from barbelic._save.client.snapshots import Snapshots
from barbelic._save.dispatch import Caller
from barbelic_contracts import Answered, Failed
from tests.support.samples import USER


class OldServer:
    """A write is an id, a revision and a time, which a delete lacks."""

    def __init__(self):
        self.writes, self.listed, self._clock = [], 0, itertools.count(1)

    def held(self):
        return {id: (revision, time) for id, revision, time in self.writes}

    def write(self, id, *, deletes=False):
        revision, time = self.held().get(id, (0, ""))
        if time or not (revision or deletes):
            self.writes.append((id, revision + 1, "" if deletes else str(next(self._clock))))

    def call(self, function, arguments, credentials, *, timeout):
        if function != "list_sessions_v5":
            return Failed(code="LG404")
        after, limit = orjson.loads(arguments).values()
        last = {write[0]: position for position, write in enumerate(self.writes, 1)}
        positions = sorted(position for position in last.values() if position > after)
        page = [self.writes[position - 1] for position in positions[:limit]]
        self.listed += len(page)
        named = [{"sessionId": id, "revision": n, "updatedAt": time} for id, n, time in page]
        reply = {
            "items": [each for each in named if each["updatedAt"]],
            "deleted": [each for each in named if not each["updatedAt"]],
            "next": positions[:limit][-1] if page else after,
            "more": len(positions) > limit,
        }
        return Answered(body=orjson.dumps(reply))


class Reader:
    def __init__(self, outbox, snapshots):
        self.server, self.snapshots = OldServer(), snapshots
        caller = Caller(self.server, FixedAuth(USER))
        self.feed = Feed(caller, outbox._database, snapshots, lambda owner: nullcontext(True))

    def catch_up(self, page_size=50):
        for _ in range(200):
            self.feed._sizes[USER] = PageSize(page_size)
            if not self.feed.advance(USER, patient=False).more:
                versions = (self.snapshots.version(USER, id) for id in self.snapshots.sets(USER))
                return {version.id: version.stamp() for version in versions}
        raise AssertionError("the reading never ends")


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.setattr("barbelic._save.client.feed.send_again", lambda *lost: None)
    with Outbox(tmp_path) as outbox, closing(Snapshots(tmp_path, lambda: None)) as snapshots:
        yield Reader(outbox, snapshots)


def test_a_reader_ends_with_what_the_server_holds_whatever_was_restored(reader):
    rng, server = random.Random(0), reader.server
    for round in range(1500):
        if rng.random() < 0.4:
            del server.writes[rng.randint(0, len(server.writes)) :]
        for _ in range(rng.randint(0, 6)):
            server.write(rng.choice("abcdefgh"), deletes=rng.random() < 0.2)
        assert reader.catch_up(rng.choice((1, 2, 3, 100))) == server.held(), round


@pytest.mark.parametrize("deletes", [False, True])
def test_changing_the_last_record_costs_no_reading_of_the_history(reader, deletes):
    server = reader.server
    for number in range(90):
        server.write(str(number))
    reader.catch_up()
    server.listed = 0
    for _ in range(3):
        server.write("89", deletes=deletes)
        assert reader.catch_up() == server.held()
    assert server.listed < 20


def test_a_long_run_of_deletes_is_read_once(reader):
    server = reader.server
    for deletes, number in itertools.product((False, True), range(200)):
        server.write(str(number), deletes=deletes)
    assert reader.catch_up(5) == server.held()
    assert server.listed < 300


@pytest.mark.parametrize("mark", ["[0]", "[4", "[\ufffd]", "Z4]"])
def test_a_damaged_mark_does_not_stop_the_reading(reader, mark):
    reader.server.write("a")
    reader.catch_up()
    reader.snapshots.file.write(lambda db: db.execute("UPDATE cursors SET mark = ?", [mark]))
    reader.server.write("b")
    assert reader.catch_up() == reader.server.held()


@pytest.mark.parametrize("number", [-1, 2**63])
def test_a_position_out_of_range_is_no_list_of_records(reader, number):
    page = {"items": [], "deleted": [], "next": number, "more": False}
    reader.server.call = lambda *call, timeout: Answered(body=orjson.dumps(page))
    *_, stop = (reader.feed.advance(USER, patient=False) for _ in range(9))
    assert "not with a list of records" in stop.message
