"""Creates plans. A new plan goes straight to the server, and is never queued."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.replies import Conflict, Park, ServerRestored, Stop
from barbelic._save.dispatch.sender import Sender
from barbelic._save.outbox import (
    IDENTITY,
    NO_VERSION,
    Delivery,
    Record,
    Row,
    choices,
    enqueue_row,
    key_after,
    last_receipt,
    note_receipt,
    on_revision,
    row_of,
    rules,
    still_parked,
    tables,
    with_row,
)
from barbelic._save.prepare import prepare_plan_create, under_key
from barbelic_contracts import (
    ClientMutationId,
    CreatePlanRequest,
    Err,
    Ok,
    OperationId,
    OutboxFailure,
    Parked,
    Plan,
    PlanCreateIntent,
    PlannedSessionId,
    Receipt,
    RecordId,
    Result,
    StorageFailure,
    Unavailable,
    UserId,
    without_child_ids,
)


class ExistingPlan(NamedTuple):
    """The plan exists already, with other content. `written` is the base time for an edit."""

    session_id: str
    written: str | None


def create_plan(
    database: Database, caller: Caller, request: CreatePlanRequest
) -> Receipt | ExistingPlan | Park | Stop:
    verdict = _send(database, caller, request)
    if isinstance(verdict, Conflict):  # not by this key, so it may hold another device's edit
        return ExistingPlan(verdict.session_id, NO_VERSION)
    if isinstance(verdict, Park) and verdict.code == "LG001":
        # A lost reply, then new content. Under another key, the conflict names the plan.
        key = IDENTITY.client_mutation_id_from_hash(request.request_hash)
        verdict = _send(database, caller, under_key(request, key))
    return ExistingPlan(verdict.session_id, None) if isinstance(verdict, Conflict) else verdict


def _send(
    database: Database, caller: Caller, request: CreatePlanRequest
) -> Receipt | Park | Conflict | Stop:
    """Sends the create, and stores its receipt so that the plan opens offline afterwards."""
    row, sender = row_of(request), Sender(database, caller)
    while True:
        with database.transaction(write=False) as db:
            last = last_receipt(db, row.owner)
        if not isinstance(verdict := sender.write(row, last), ServerRestored):
            break
    if not isinstance(verdict, Delivery):
        return verdict
    receipt = verdict.receipt
    (done,) = rules.settle(Record(receipt.session_id), row, receipt).applied
    with database.transaction() as db:
        note_receipt(db, row, done, receipt, verdict.reply)
    return receipt


def save_plan_as_new(
    database: Database, caller: Caller, parked: Parked, new_key: Callable[[], str]
) -> Result[RecordId | None, Unavailable | StorageFailure]:
    """Makes a new plan of a parked row. One row makes one plan, however often this is called."""
    try:
        with database.transaction() as db:
            seen = still_parked(db, parked, "save_as_new")
            if not isinstance(seen, Unavailable) and not seen[1].new_key:
                # Random, since another device may hold a row with the same key and other saves.
                keyed = seen[1]._replace(new_key=new_key())
                tables.store(db, seen[0], with_row(seen[0], keyed))
            before = still_parked(db, parked, "save_as_new")
        if isinstance(before, Unavailable):
            return Err(before)
        record, row = before
        newest = choices.newest(record.rows, row)
        request = _as_new_plan(row, newest)
        if isinstance(request, Unavailable):
            return Err(request)
        verdict = create_plan(database, caller, request)
        if isinstance(verdict, Park | Stop):
            return Err(unavailable(verdict))
        with database.transaction() as db:
            if still_parked(db, parked, "save_as_new") == before:
                if isinstance(
                    verdict, ExistingPlan
                ):  # an earlier choice made it, with older content
                    made = tables.load(db, row.owner, verdict.session_id)
                    if rules.readable(made.rows):
                        message = f"It was already saved as {made.id}, whose edits must go first."
                        return Err(Unavailable(reason="rejected", message=message))
                    is_edited = any(done.revision > 1 for done in made.applied)  # perhaps later
                    newest = newest._replace(source_ref=request.source_ref, sequence=None)
                    edit = on_revision(
                        newest, made.id, 1, NO_VERSION if is_edited else verdict.written
                    )
                    if isinstance(queued := enqueue_row(db, edit), Err):
                        return Err(Unavailable(reason="not_found", message=queued.error.message))
                tables.store(db, record, choices.discarded(record, row))
            elif isinstance(verdict, ExistingPlan):
                message = f"It was already saved as {verdict.session_id}."
                return Err(Unavailable(reason="rejected", message=message))
        return Ok(PlannedSessionId(verdict.session_id))  # a save made meanwhile stays parked
    except OutboxFailure as failure:
        return Err(StorageFailure(message=failure.error.message))


def _as_new_plan(parked: Row, newest: Row) -> CreatePlanRequest | Unavailable:
    """Prepares the create. Its sourceRef follows from the row, so a restored store repeats it."""
    plan = newest.content()
    assert isinstance(plan, Plan)
    prepared = prepare_plan_create(
        user_id=UserId(parked.owner),
        plan=without_child_ids(plan),
        intent=PlanCreateIntent(operation_id=OperationId(f"local-plan:{key_after(parked.key)}")),
    )
    if isinstance(prepared, Err):
        return Unavailable(reason="rejected", message=prepared.error.message)
    return under_key(prepared.value, ClientMutationId(str(parked.new_key)))


def unavailable(verdict: Park | Stop) -> Unavailable:
    """Converts the failure of a call that is not queued to an error that a screen can show."""
    reason: Literal["signed_out", "offline", "not_found", "rejected"] = "offline"
    if isinstance(verdict, Park):
        reason = "not_found" if verdict.reason == "gone" else "rejected"
    elif verdict.is_about_the_server or verdict.stop == "signed_out":
        reason = "signed_out" if verdict.stop == "signed_out" else "rejected"
    message = choices.sentence(verdict.message)
    return Unavailable(reason=reason, message=message, code=verdict.code or None)
