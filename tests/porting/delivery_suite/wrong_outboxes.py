"""The real outbox and dispatcher, each time with one line changed, as a porter might write it."""

import inspect
import textwrap
from types import CodeType
from typing import NamedTuple

from barbelic._porting.delivery_suite.reference import ReferenceDevice
from barbelic._save.dispatch import (
    backoff,
    caller,
    dispatcher,
    new_plans,
    replies,
    sender,
    server_check,
)
from barbelic._save.outbox import (
    choices,
    model,
    outbox,
    outcomes,
    put_backs,
    rules,
    sending,
    tables,
)
from barbelic._save.outbox.imports import _replayed

Dispatcher, Caller, Outbox = dispatcher.Dispatcher, caller.Caller, outbox.Outbox


class Mistake(NamedTuple):
    """`rule` names the scenarios that must notice, and `number` one of the queueing rules."""

    rule: str
    function: object
    right: str
    wrong: str
    number: int | None = None


# fmt: off
MISTAKES = {
    "a key may stand for two things": Mistake(
        "identity", rules.key_conflict, "if clashes or", "if False and", 1),
    "a new create is not stored": Mistake(
        "queue-first", tables.append_if_new_workout, "appended = db.", "return 1; db.", 2),
    "a sourceRef may have two contents": Mistake(
        "identity", rules._enqueue_create, "origin.hash != save.hash", "False", 3),
    "a discarded create stays away": Mistake(
        "discard", rules._enqueue_create, "if origin.discarded:", "if False:", 4),
    "a discarded create returns as never sent": Mistake(
        "discard", rules._enqueue_create, "maybe_sent=True", "maybe_sent=False", 4),
    "a create is queued again after it has left": Mistake(
        "repeat", rules._enqueue_create, "if origin.discarded:", "if not record.rows:", 5),
    "a carrier outlives its dropped create": Mistake(
        "deleted", rules.enqueue, "(record.rows or record.origin.session_id)", "True", 6),
    "a delivered delete is forgotten": Mistake(
        "deleted", rules.is_deleted, ", *record.applied", "", 7),
    "a queued delete is overlooked": Mistake(
        "deleted", rules.is_deleted, "*readable(record.rows), ", "", 7),
    "any earlier save makes a repeat": Mistake(
        "repeat", rules.is_repeat, "bool(last) and last[0].submitted == save.submitted",
        "any(e.submitted == save.submitted for e in (*record.rows, *record.applied))", 8),
    "a delivered edit is no repeat": Mistake(
        "repeat", rules.is_repeat, " or record.applied[-1:]", "", 8),
    "an edit waits behind a rejected row": Mistake(
        "replace", rules.enqueue, '== "rejected"', '== "never"', 9),
    "a delete replaces a rejected row": Mistake(
        "replace", rules.enqueue, ' and save.action != "delete"', "", 9),
    "a replacement loses the mark": Mistake(
        "replace", rules._replace, "maybe_sent=first.maybe_sent", "maybe_sent=False", 9),
    "nothing is replaced": Mistake(
        "replace", rules.is_replaceable, "return same_target", "return False", 10),
    "a marked row is replaced": Mistake(
        "mark", rules.is_replaceable, " and not last.maybe_sent", "", 10),
    "a merge forgets the plan": Mistake(
        "replace", rules._replace, 'first.payload().get("plannedSessionId")', "None", 10),
    "a merge keeps the key": Mistake("replace", rules._replace, "new_key(),", "first.key,", 10),
    "a save behind a marked row is lost": Mistake(
        "mark", rules.enqueue, "return _append(record, save)",
        "return Decision('queued', record) if record.rows else _append(record, save)", 11),
    "sending leaves no mark": Mistake(
        "mark", sending._as_sent, "maybe_sent=True, ", ""),
    "a restart empties the queue": Mistake(
        "durable", Outbox._begin, "self._identity = identity",
        "self._identity = identity; database._file.connection.execute('DELETE FROM queue')"),
    "the wait overflows": Mistake(
        "long", backoff.backoff_seconds, "failures - 1", "(failures - 1) % 32 * (failures < 99)"),
    "the same title is the same content": Mistake(
        "content", outbox.still_parked, "now.mine != seen.mine",
        "now.mine.title != seen.mine.title"),
    "a row does not wait for its record's first": Mistake(
        "order", tables.put_row, "first and row.parked", "row.parked"),
    "a save by server id overtakes its create": Mistake(
        "order", tables.load_listed, "if pending.rows:", "if False:"),
    "a plan joins the workout with its sourceRef": Mistake(
        "alike", tables.load_listed, "if record_type.is_created_offline", "if True"),
    "a save never advances": Mistake(
        "advance", rules.own_successor, "return reached", "return None"),
    "a save advances over a gap": Mistake(
        "advance", rules.own_successor, "is_next and same_time", "done.revision > revision"),
    "an advanced save keeps its child ids": Mistake(
        "advance", model._plain_content, "without_child_ids(row.content())", "row.content()"),
    "a marked row advances": Mistake(
        "import", rules._advanced_if_unsent, "row if row.maybe_sent else ", ""),
    "an imported row counts as never sent": Mistake(
        "import", rules.adopt, "maybe_sent=True", "maybe_sent=False"),
    "an imported row gets a new hash": Mistake("import", _replayed, "stored.request_hash", "None"),
    "a row can be imported twice": Mistake("import", rules.adopt, "if held or", "if False and"),
    "an old plan row is prepared for each send": Mistake(
        "import", sending.complete_legacy,
        "tables.store(db, record, outcomes.with_row(record, row))", "pass"),
    "any receipt will do": Mistake(
        "receipt", replies.receipt_for, " and identity == (row.kind, row.key, row.hash)", ""),
    "a receipt for another record will do": Mistake(
        "receipt", replies.receipt_for, "if target and ", "if "),
    "a lost race is a conflict": Mistake(
        "replies", replies.classify, "_conflict(reply) or all_wait", "Park('conflict', message)"),
    "a row goes with whoever is signed in": Mistake(
        "owners", caller._of_owner, " and credentials.user_id.lower() == owner", ""),
    "one empty refresh signs out": Mistake("owners", Caller._recheck, " or self._refresh()", ""),
    "a refused token is sent again": Mistake(
        "owners", Caller._call, "credentials = self._recheck(owner)",
        "credentials = self.credentials(owner)"),
    "the wait does not grow": Mistake("back-off", backoff.backoff_seconds, "failures - 1", "0"),
    "Retry-After is ignored": Mistake("back-off", backoff.backoff_seconds, "retry_after or ", ""),
    "a row without a reply stays first": Mistake(
        "back-off", dispatcher._counts_against, " or suspect", ""),
    "a server that is down gets every row": Mistake(
        "back-off", Dispatcher._drain, "_ROWS_THAT_MEAN_DOWN", "99"),
    "a conflict is overwritten": Mistake(
        "conflict", sender.Sender._in_conflict, "if not mine or without", "if False and without"),
    "a create that is there already is a conflict": Mistake(
        "conflict", sender.Sender._in_conflict, "if not mine or", "if True or"),
    "retry leaves the failures": Mistake("retry", choices.choose, ", failures=0", ""),
    "a choice that is not offered is made": Mistake(
        "retry", outbox.still_parked, "choice not in now.choices", "False"),
    "discard takes a save that was not shown": Mistake(
        "discard", outbox.still_parked, "now.mine != seen.mine", "False"),
    "discard leaves the rows behind": Mistake(
        "discard", choices.discarded, "_spared(record, row)", "record.rows[1:]"),
    "keep mine keeps the oldest save": Mistake(
        "keep-mine", choices.choose, "newest(record.rows, row)", "row"),
    "save as new takes the oldest save": Mistake(
        "save-as-new", choices.choose, "newest(record.rows, row)", "row"),
    "save as new makes a plan for each try": Mistake(
        "save-as-new", new_plans._as_new_plan, "key_after(parked.key)", "key_after(newest.key)"),
    "a write names no last receipt": Mistake(
        "server-restore", sender.Sender.write, "guards(server_id, last)",
        "guards(server_id, None)"),
    "a write names no time for its base": Mistake(
        "server-restore", sender._with_fields, "row.base_updated_at",
        "row.put_back and row.base_updated_at"),
    "a put-back keeps its key": Mistake(
        "server-restore", sender.Sender.send, "_under_new_key(row)", "row"),
    "a put-back forgets what it replaces": Mistake(
        "server-restore", model.put_back_row, 'version.get("replaces", [])', "[]"),
    "a put-back goes behind its record's rows": Mistake(
        "server-restore", put_backs._queue, "(new, *others)", "(*others, new)"),
    "saves stay on a version that was written again": Mistake(
        "server-restore", outcomes._rebased_onto_receipt, "and row.body", "and False"),
    "a carrier names no time for its base": Mistake(
        "server-restore", rules.advanced, "origin.updated_at", "None"),
    "an edit has no saveId": Mistake("conflict", sender._with_fields, "row.save_id", "None"),
    "a write names no server": Mistake(
        "other-server", sender.Sender.write, "guards(server_id, last)", "guards(None, last)"),
    "a check names no server": Mistake(
        "other-server", server_check.check_server, "guards(own, ", "guards(None, "),
    "a dropped create leaves no delete": Mistake(
        "store-restore", Outbox._enqueue, "if was_dropped and", "if False and"),
    "a draft that was saved before is rejected": Mistake(
        "store-restore", sender.Sender.send, "isinstance(verdict, Park) and", "False and"),
}
# fmt: on


class WrongOutbox(ReferenceDevice):
    """It is wrong only while it has a command, so the reference can run in the same process."""

    def __init__(self, *mistakes):
        super().__init__()
        self._other_code = {each.function: _compiled(each) for each in mistakes}

    def do(self, command, ask):
        self._swap()
        try:
            return super().do(command, ask)
        finally:
            self._swap()

    def _swap(self):
        for function, code in self._other_code.items():
            self._other_code[function], function.__code__ = function.__code__, code


def _compiled(mistake):
    source = textwrap.dedent(inspect.getsource(mistake.function))
    assert mistake.right in source, f"{mistake.function.__name__} has changed"
    module = compile(source.replace(mistake.right, mistake.wrong, 1), "wrong", "exec")
    (code,) = (each for each in module.co_consts if isinstance(each, CodeType))
    return code
