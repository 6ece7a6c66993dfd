"""On a full disk each public call works or says so, and a failed one changes nothing."""

import resource
from contextlib import contextmanager

import pytest

from barbelic import Client
from barbelic_contracts import Err, Failed, OutboxFailure, Refused
from tests.support.devices import held
from tests.support.samples import USER, plan, session

FAIL = {
    "adopt_server": lambda app: app.adopt_server(),
    "save": lambda app: app.save(app.draft()),
    "delete": lambda app: app.delete(app.draft()),
    "discard_draft": lambda app: app.discard_draft(app.draft()),
    "resolve": lambda app: app.resolve(app.parked()[0], "discard"),
    "logout": lambda app: app.logout(USER),
    "edit": lambda app: app.edit(app.journal()[0].record_id, lambda content: content),
}
WORK = {
    "new_workout": lambda app: app.new_workout(session()).unwrap(),
    "new_plan": lambda app: app.new_plan(plan()).unwrap(),
    "open_workout": lambda app: [app.open_workout(x.record_id).unwrap() for x in app.journal()[1:]],
    "open_plan": lambda app: app.open_plan(app.journal()[0].record_id).unwrap(),
    "entry": lambda app: app.entry(app.journal()[0].record_id).sync,
    "autosave": lambda app: app.autosave(app.draft()),
    "subscribe": lambda app: app.subscribe(print)(),
    "set_network": lambda app: app.set_network(available=True),
    "connectivity": lambda app: app.connectivity,
    **{
        name: lambda app, name=name: getattr(app, name)()
        for name in (
            *("draft", "drafts", "journal", "statistics", "hidden", "parked", "delayed"),
            *("unsent", "resume", "sync", "signed_in"),
        )
    },
}


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def seen(app):
    return app.journal(), app.drafts(), app.parked(), app.statistics(), app.unsent()


@pytest.fixture
def busy(app, tablet):
    """It has something of every kind, a change that is not yet written, and news on the server."""
    tablet.log("synced")
    tablet.save(tablet.new_plan(plan("plan")).unwrap())
    app.refresh()
    draft = app.open_workout(app.journal()[1].record_id).unwrap()
    app.network.script(Failed(code="LG422"))
    app.log("parked")
    app.autosave(draft.with_session(session("half typed")))
    tablet.log("news")
    return app


def test_every_public_call_is_listed_here():
    public = {name for name in vars(Client) if not name.startswith("_")}
    assert public == {*FAIL, *WORK, "close"}


@pytest.mark.parametrize("name", [*FAIL, *WORK])
def test_a_call_on_a_full_disk_changes_nothing_and_all_heals_with_room(busy, name):
    with full_disk():
        before = seen(busy)
        try:
            outcome = (FAIL | WORK)[name](busy)
            failed = isinstance(outcome, Err | Refused) and outcome.error.kind == "storage"
        except OutboxFailure:
            failed = True
        busy.time.passes(5)
        after = seen(busy)
    assert (failed, after, len(before[0])) == (name in FAIL, before, 3)
    busy.time.passes(1200)
    busy.crash()
    busy.time.passes()
    assert (busy.draft().session.note, len(busy.journal())) == ("half typed", 4)


def test_a_logout_without_a_purge_needs_no_room(busy):
    with full_disk():
        busy.logout(USER, purge=False)
    assert busy.journal() == ()
    assert not any(b"synced" in file.read_bytes() for file in busy.folder.glob("snapshots*"))


def test_closing_says_that_a_draft_is_lost(busy):
    with full_disk(), pytest.raises(OutboxFailure):
        busy.close()


def test_a_new_plan_whose_receipt_finds_no_room_is_still_one_plan(app, server):
    draft = app.new_plan(plan("push")).unwrap()
    with full_disk():
        refused = app.save(draft)
    assert (refused.error.kind, app.draft()) == ("storage", draft)
    assert (app.save(draft).kind, held(server)) == ("saved", [("push", 1)])
