"""Each safeguard is switched off in turn, and some history must then break a named promise."""

import os
import sqlite3
from contextlib import contextmanager

import pytest

from barbelic._save import database
from barbelic._save.client import (
    cache_file,
    drafts,
    feed,
    opening,
    page_size,
    retry_after,
    snapshots,
    syncer,
)
from barbelic._save.dispatch import dispatcher, feed as pages, replies, sender
from barbelic._save.outbox import (
    damage,
    editors,
    outbox,
    put_backs,
    receipts,
    store,
    tables,
)
from barbelic._save.server import reference
from barbelic_contracts import Waiting
from tests.simulation.client import network
from tests.simulation.client.history import HARSH, THEMES, play
from tests.simulation.client.oracle import Broken
from tests.simulation.client.world import is_in_files

pytestmark = pytest.mark.slow


def nothing(*arguments, **options):
    return None


def meaning(wrong, when):
    right = replies.meaning_of
    return replies, "meaning_of", lambda *reply: wrong if when(*reply) else right(*reply)


def stops_at_a_failure(self, sending, sender, failed):
    """As release 0.1.0 did: the row stays first, and the flush ends."""
    turn = sending.next()
    while True:
        yield from (event for event in turn.events if not isinstance(event, Waiting))
        if turn.row is None:
            return None
        if isinstance(sent := sender.send(turn.row, turn.last_receipt), replies.Stop):
            return sent
        turn = sending.next(None if isinstance(sent, replies.ServerRestored) else (turn.row, sent))


def only_receipts(db, cache, owner, record):
    receipt = receipts.newest_receipt(db, owner, record)
    return (receipt and receipt.copy()) or "unknown"


def sends_after_reading(self, *arguments, flush=syncer.Syncer._flush):
    if self._caught_up and not self.reading.fault:
        flush(self, *arguments)


def blind_to_restores(caller, owner, cursor, *rest):
    page = pages.read_page(caller, owner, cursor, *rest)
    blank = pages.Page([], [], cursor, False, {})
    return blank if isinstance(page, replies.ServerRestored) else page


def without_the_base_time(row, last, guarded=sender._with_fields):
    return guarded(row._replace(base_updated_at=None), last)


def gives_up_the_file(self, work, write=cache_file.CacheFile.write):
    try:
        return write(self, work)
    except cache_file.OutboxFailure:
        self.close()
        return write(self, work)


@contextmanager
def forgets_before_the_commit(self, transaction=drafts.Drafts.transaction):
    with transaction(self) as db:
        self._unwritten.clear()
        yield db


def whatever_was_shown(db, seen, choice, still_parked=outbox.still_parked):
    for row in tables.select_rows(db, "sequence = ? AND parked IS NOT NULL", seen.sequence):
        seen = outbox.shown(db, row, tables.rows_of(db, row.owner, row.record))
    return still_parked(db, seen, choice)


def judges_all_but(verdict, judge=editors.judge):
    return lambda db, save, *rest: save if (x := judge(db, save, *rest)) == verdict else x


def gives_up_on_damage(db):
    raise sqlite3.DatabaseError("a row is damaged")


def for_all_to_read(path, timeout):
    connection = sqlite3.connect(path, isolation_level=None)
    os.chmod(path, 0o666)  # one that others may write is not made private again
    return connection


OWN_REASON = "parked for a reason of its own"
TRUE_JOURNAL = "the journal is true"
HEALING_CODES = ("PT429", "PT503", "PT402", "XX000", "58030", "42P05", "42P01", "28000")
# For each safeguard: what switches it off, the theme to search, and the promise that then breaks.
SWITCHES = {
    "snapshots open offline": ((opening, "confirmed", only_receipts), "imports", "opens offline"),
    **{
        f"{code} heals": (
            meaning("rejected", lambda given, status, code=code: given == code),
            "imports",
            "Retry-After holds" if code == "PT429" else OWN_REASON,
        )
        for code in HEALING_CODES
    },
    "any 401 re-checks the owner": (
        meaning("blocked", lambda code, status: code == "42501"),
        "imports",
        OWN_REASON,
    ),
    "a row backs off alone": (
        (dispatcher.Dispatcher, "_drain", stops_at_a_failure),
        "cursed",
        "nothing stuck",
    ),
    "a server that is down is spared": (
        (dispatcher, "_ROWS_THAT_MEAN_DOWN", 1000),
        "outages",
        "not hammered",
    ),
    "Retry-After holds for all": (
        (retry_after.RetryAfter, "start", nothing),
        "imports",
        "Retry-After holds",
    ),
    "sending never waits": (
        (syncer.Syncer, "_flush", sends_after_reading),
        "reads fail",
        "nothing stuck",
    ),
    "pages shrink": ((page_size.PageSize, "failed", nothing), "slow link", TRUE_JOURNAL),
    "hidden records come back": ((snapshots.Snapshots, "unhide", nothing), "newer", TRUE_JOURNAL),
    "the feed notices a restore": (
        (feed, "read_page", blind_to_restores),
        "server restores",
        TRUE_JOURNAL,
    ),
    "lost saves are put back": (
        (put_backs, "_queue", nothing),
        "server restores",
        "nothing lost",
    ),
    "an idle device checks its receipts": (
        (syncer, "check_while_idle", nothing),
        "harsh",
        "nothing lost",
    ),
    "a put-back replaces only its ancestors": (
        (reference, "compare", lambda ours, theirs: "ahead"),
        "server restores",
        "never overwritten unasked",
    ),
    "a diverged version is not dropped": (
        (reference, "compare", lambda ours, theirs: "behind" if theirs else "absent"),
        "server restores",
        "nothing lost",
    ),
    "a write names the last receipt": (
        (sender, "guards", lambda server_id, last: {"serverId": server_id}),
        "harsh",
        "nothing lost",
    ),
    "a store keeps to its server": (
        (reference, "read_request", lambda request, caller, server_id: request),
        "server restores",
        "only to its own server",
    ),
    "a reused revision is a conflict": (
        (sender, "_with_fields", without_the_base_time),
        "server restores",
        "never overwritten unasked",
    ),
    "a dropped create sends a delete": (
        (outbox.Outbox, "_enqueue", lambda self, db, save, **_: outbox.enqueue_row(db, save)),
        "store restores",
        "nothing lost",
    ),
    "a restored draft can be finished": (
        (sender, "_under_key_from_hash", nothing),
        "store restores",
        OWN_REASON,
    ),
    "rows have a checksum": ((tables, "row_checksum", lambda row: 0), "damage", "sent as saved"),
    "damage costs one row": ((damage, "quarantine", gives_up_on_damage), "damage", "nothing stuck"),
    "snapshots have a checksum": (
        (snapshots, "_checksum", lambda *row: 0),
        "damage",
        "sent as saved",
    ),
    "an emptied outbox is noticed": (
        (store, "_refuse_a_loss", nothing),
        "damage",
        "a loss is told",
    ),
    "a full disk keeps the cache": (
        (cache_file.CacheFile, "write", gives_up_the_file),
        "full disks",
        "a failure changes nothing",
    ),
    "memory follows the commit": (
        (drafts.Drafts, "transaction", forgets_before_the_commit),
        "full disks",
        "a failure changes nothing",
    ),
    "drafts are written while typing": (
        (drafts, "LONGEST_WAIT_SECONDS", 60),
        "crashes",
        "a draft a second",
    ),
    "a draft for each record": (
        (drafts, "record_of", lambda draft: ""),
        "crashes",
        "a draft for each record",
    ),
    "a discard spares a newer save": (
        (outbox, "still_parked", whatever_was_shown),
        "damage",
        "a discard is of what was shown",
    ),
    "a stale save is a conflict": (
        (editors, "judge", judges_all_but("stale")),
        "imports",
        "never overwritten unasked",
    ),
    "a stale save replaces no queued one": (
        (editors, "judge", judges_all_but("stale")),
        "imports",
        "nothing lost",
    ),
    "a repeat undoes nothing": (
        (editors, "judge", judges_all_but("repeat")),
        "imports",
        "never overwritten unasked",
    ),
    "an editor has seen its own saves": (
        (editors, "note_save", nothing),
        "imports",
        OWN_REASON,
    ),
    "a purge erases": ((syncer, "purge", nothing), "purges", "a purge leaves nothing"),
    "files are private": (
        (database, "open_private", for_all_to_read),
        "imports",
        "files are the owner's alone",
    ),
}
FAULTS = {f"{getattr(x, 'code', '')} heals": name for name, x in network.PASSING_FAULTS.items()} | {
    "any 401 re-checks the owner": "anonymous",
    "Retry-After holds for all": "rate limit",
}
NEED_FILES = ("an emptied outbox is noticed", "files are private")


@pytest.mark.parametrize("safeguard", SWITCHES)
def test_a_promise_breaks_with_a_safeguard_switched_off(world, monkeypatch, safeguard):
    switch, _, promise = SWITCHES[safeguard]
    with monkeypatch.context() as switched_off:
        switched_off.setattr(*switch)
        if safeguard in FAULTS:  # so that the search is short
            switched_off.setattr(network, "_FAULT_NAMES", [FAULTS[safeguard]])
        seed = next((x for x in seeds_for(safeguard) if broken(world, x) == promise), None)
    assert seed is not None, f"no history broke '{promise}'"
    play(world, seed)  # so the switch is to blame


def seeds_for(safeguard):
    if (theme := SWITCHES[safeguard][1]) == "harsh":
        return range(HARSH, HARSH + 300)
    seeds = (seed for seed in range(6_000) if THEMES[seed % len(THEMES)] == theme)
    return (seed for seed in seeds if is_in_files(seed) or safeguard not in NEED_FILES)


def broken(world, seed):
    try:
        play(world, seed)
    except Broken as fault:
        assert f"--first {seed} " in fault.__notes__[0]
        return fault.promise
    return None
