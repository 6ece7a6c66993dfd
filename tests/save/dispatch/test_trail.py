"""Reading the feed of a server before migration 4, which has no marks."""

import itertools
import random

import pytest

from barbelic._save.dispatch import Answer, Cursor, Restored, read_page
from barbelic._save.dispatch.caller import ServerFacts


class OldServer:
    """Stands in for the `Caller`. A write is an id, a revision and a time, or none for a delete."""

    def __init__(self):
        self.server, self.writes, self.listed = ServerFacts(), [], 0
        self._clock = itertools.count(1)

    def held(self):
        return {id: (revision, time) for id, revision, time in self.writes}

    def write(self, id, *, deletes=False):
        revision, time = self.held().get(id, (0, None))
        if time or not (revision or deletes):
            self.writes.append((id, revision + 1, None if deletes else str(next(self._clock))))

    def read(self, owner, function, *, p_after, p_limit):
        last = {write[0]: position for position, write in enumerate(self.writes, 1)}
        positions = sorted(position for position in last.values() if position > p_after)
        page = [self.writes[position - 1] for position in positions[:p_limit]]
        self.listed += len(page)
        named = [{"sessionId": id, "revision": n, "updatedAt": time} for id, n, time in page]
        value = {
            "items": [each for each in named if each["updatedAt"]],
            "deleted": [each for each in named if not each["updatedAt"]],
            "next": positions[:p_limit][-1] if page else p_after,
            "more": len(positions) > p_limit,
        }
        return Answer(value=value, body=b"")


class Reader:
    def __init__(self, server, page_size):
        self.server, self.page_size = server, page_size
        self.cursor, self.known, self.restarts = Cursor(), {}, 0

    def step(self):
        page = read_page(self.server, "owner", self.cursor, self.page_size)
        if isinstance(page, Restored):
            self.cursor, self.known, self.restarts = Cursor(), {}, self.restarts + 1
            return True
        self.known |= {x["sessionId"]: (x["revision"], x["updatedAt"]) for x in page.items}
        self.known |= {id: (revision, None) for id, revision in page.deleted}
        self.cursor = page.next
        return page.more

    def catch_up(self):
        assert not all(self.step() for _ in range(200)), "the reading never ends"


def test_a_reader_ends_with_what_the_server_holds_whatever_was_restored():
    for seed in range(2000):
        rng, server = random.Random(seed), OldServer()
        reader = Reader(server, rng.choice((1, 2, 3, 100)))
        for _ in range(6):
            if rng.random() < 0.4:
                del server.writes[rng.randint(0, len(server.writes)) :]
            for _ in range(rng.randint(0, 6)):
                server.write(rng.choice("abcdefgh"), deletes=rng.random() < 0.2)
            reader.catch_up()
            assert reader.known == server.held(), seed


@pytest.mark.parametrize("deletes", [False, True])
def test_changing_the_last_record_again_costs_no_reading_of_the_history(deletes):
    server = OldServer()
    for number in range(500):
        server.write(str(number))
    reader = Reader(server, 50)
    reader.catch_up()
    server.write("today")
    reader.catch_up()
    server.listed = 0
    for _ in range(10):
        server.write("today", deletes=deletes)
        reader.catch_up()
    assert (reader.known, reader.restarts) == (server.held(), 0)
    assert server.listed <= 30
