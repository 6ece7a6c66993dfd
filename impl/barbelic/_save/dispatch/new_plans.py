"""`create_plan` goes straight to the server and is never queued."""

from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.courier import Courier
from barbelic._save.dispatch.replies import Conflict, Park, Restored, Stop
from barbelic._save.outbox import (
    IDENTITY,
    Delivered,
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
)
from barbelic._save.prepare import prepare_plan_create, under_key
from barbelic_contracts import (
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


def create_plan(
    database: Database, caller: Caller, request: CreatePlanRequest
) -> Receipt | Park | Conflict | Stop:
    """The receipt is noted like any other, so that the plan opens offline afterwards."""
    row, courier = row_of(request), Courier(database, caller)
    while True:
        with database.transaction(write=False) as db:
            last = last_receipt(db, row.owner)
        if not isinstance(verdict := courier.write(row, last), Restored):
            break
    if not isinstance(verdict, Delivered):
        return verdict
    receipt = verdict.receipt
    (done,) = rules.settle(Record(receipt.session_id), row, receipt).applied
    with database.transaction() as db:
        note_receipt(db, row, done, receipt, verdict.reply)
    return receipt


def save_plan_as_new(
    database: Database, caller: Caller, parked: Parked
) -> Result[RecordId | None, Unavailable | StorageFailure]:
    """One parked row makes one plan, however often this is chosen and whatever is saved between."""
    try:
        with database.transaction(write=False) as db:
            before = still_parked(db, parked, "save_as_new")
        if isinstance(before, Unavailable):
            return Err(before)
        record, row = before
        newest = choices.newest(record.rows)
        request = _as_new_plan(row, newest)
        if isinstance(request, Unavailable):
            return Err(request)
        verdict = create_plan(database, caller, request)
        if isinstance(verdict, Park | Stop):
            return Err(unavailable(verdict))
        with database.transaction() as db:
            if still_parked(db, parked, "save_as_new") == before:
                if isinstance(verdict, Conflict):  # an earlier choice made it, with older content
                    newest = newest._replace(source_ref=request.source_ref, sequence=None)
                    edit = on_revision(newest, verdict.session_id, 1, None)
                    if isinstance(queued := enqueue_row(db, edit), Err):
                        return Err(Unavailable(reason="not_found", message=queued.error.message))
                tables.store(db, record, choices.discarded(record, row))
            elif isinstance(verdict, Conflict):
                return Err(unavailable(verdict))
        return Ok(PlannedSessionId(verdict.session_id))  # a save made meanwhile stays parked
    except OutboxFailure as failure:
        return Err(StorageFailure(message=failure.error.message))


def _as_new_plan(parked: Row, newest: Row) -> CreatePlanRequest | Unavailable:
    """The sourceRef comes from the parked row, and the key from the content."""
    plan = newest.content()
    assert isinstance(plan, Plan)
    prepared = prepare_plan_create(
        user_id=UserId(parked.owner),
        plan=without_child_ids(plan),
        intent=PlanCreateIntent(operation_id=OperationId(f"local-plan:{key_after(parked.key)}")),
    )
    if isinstance(prepared, Err):
        return Unavailable(reason="rejected", message=prepared.error.message)
    key = IDENTITY.client_mutation_id_from_hash(prepared.value.request_hash)
    return under_key(prepared.value, key)


def unavailable(verdict: Park | Conflict | Stop) -> Unavailable:
    """A failure of a call that is not queued, as a screen sees it."""
    if isinstance(verdict, Conflict):
        return Unavailable(
            reason="rejected", message=f"it was already saved as {verdict.session_id}"
        )
    if isinstance(verdict, Park):
        gone = verdict.reason == "gone"
        return Unavailable(reason="not_found" if gone else "rejected", message=verdict.message)
    if verdict.stop == "upgrade_required":
        return Unavailable(reason="rejected", message=verdict.message)
    signed_out = verdict.stop == "signed_out"
    return Unavailable(reason="signed_out" if signed_out else "offline", message=verdict.message)
