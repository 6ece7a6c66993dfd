import stat

from barbelic import Outbox
from tests.support.devices import held
from tests.support.samples import OTHER_USER, USER, plan, session


def files_with(app, text):
    return [file.name for file in app.folder.iterdir() if text.encode() in file.read_bytes()]


def test_a_purge_leaves_no_synced_text_in_any_file(app, tablet):
    app.auth.become(OTHER_USER)
    app.log("somebody else")
    app.auth.become(USER)
    app.autosave(draft := app.new_workout(session("private draft " * 700)).unwrap())
    app.time.passes(1)
    app.save(draft)
    app.rewrite("private edit")
    app.refresh()
    app.delete(app.journal()[0])
    app.log("private workout")
    tablet.log("private, from the tablet")
    app.save(app.new_plan(plan("private plan")).unwrap())
    app.refresh()
    with Outbox(app.folder):  # another process has the store open
        assert files_with(app, "private")
        app.logout(USER)
        assert files_with(app, "private") == []
    app.signed_in()
    app.time.passes()
    assert len(app.journal()) == 3
    app.go_offline()
    app.auth.become(OTHER_USER)
    assert app.shows() == [("somebody else", "synced")]


def test_a_purge_keeps_unsent_work_but_not_the_other_side_of_a_conflict(app, tablet, server):
    tablet.log("private start")
    app.refresh()
    app.go_offline()
    app.rewrite("mine")
    tablet.rewrite("private theirs")
    app.go_online()
    app.go_offline()
    app.log("queued")
    app.autosave(draft := app.new_workout(session("draft")).unwrap())
    assert app.unsent() == 3
    app.logout(USER)
    assert files_with(app, "private") == []
    app.signed_in()
    app.go_online()
    assert (app.draft(), app.parked()[0].theirs.session.note) == (draft, "private theirs")
    assert ("queued", 1) in held(server)


def test_a_receipt_that_arrives_after_the_purge_is_purged_too(app):
    def logs_out_mid_call(send):
        app.logout(USER)
        return send()

    app.network.script(logs_out_mid_call)
    app.log("private")
    assert files_with(app, "private") == []


def test_only_the_owner_can_read_the_files(app):
    app.log("private")
    app.refresh()
    assert {stat.S_IMODE(file.stat().st_mode) for file in app.folder.iterdir()} == {0o600}
