"""`create_plan` goes straight to the server and is never queued."""

from barbelic._database import Database
from barbelic._outbox import choices, rules, tables
from barbelic._outbox.model import IDENTITY, Record, row_of
from barbelic._outbox.outbox import still_parked
from barbelic._prepare.plans import prepare_plan_create
from barbelic._prepare.wire import any_request_json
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

from .caller import Caller
from .verdicts import Answer, Conflict, Park, Stop, receipt_for


def create_plan(
    database: Database, caller: Caller, request: CreatePlanRequest
) -> Receipt | Park | Conflict | Stop:
    """The receipt is noted like any other, so that the plan opens offline afterwards."""
    row = row_of(any_request_json(request))
    verdict = caller.call(row.owner, "save_session_v5", row.arguments())
    if not isinstance(verdict, Answer):
        return verdict
    receipt = receipt_for(row, verdict)
    if isinstance(receipt, Receipt):
        done = rules.settle(Record(receipt.session_id), row, receipt).applied[-1]
        with database.transaction() as db:
            tables.note_receipt(db, row.owner, receipt.session_id, done, verdict.body, row.body)
    return receipt


def save_plan_as_new(
    database: Database, caller: Caller, parked: Parked
) -> Result[RecordId | None, Unavailable | StorageFailure]:
    try:
        with database.transaction(write=False) as db:
            before = still_parked(db, parked, "save_as_new")
        if isinstance(before, Unavailable):
            return Err(before)
        record, row = before
        newest = choices.newest(record.rows)
        plan = newest.content()
        assert isinstance(plan, Plan)
        # Derived from the save, so that choosing again after a lost reply makes no second plan.
        key = IDENTITY.client_mutation_id_from_hash(IDENTITY.request_hash_of(newest.key.encode()))
        intent = PlanCreateIntent(operation_id=OperationId(f"local-plan:{key}"))
        request = prepare_plan_create(
            user_id=UserId(row.owner), plan=without_child_ids(plan), intent=intent
        )
        if isinstance(request, Err):
            return Err(Unavailable(reason="rejected", message=request.error.message))
        receipt = create_plan(database, caller, request.value)
        if not isinstance(receipt, Receipt):
            return Err(unavailable(receipt))
        with database.transaction() as db:
            if still_parked(db, parked, "discard") == before:  # else a newer save must be shown
                tables.store(db, record, choices.discarded(record, row))
        return Ok(PlannedSessionId(receipt.session_id))
    except OutboxFailure as failure:
        return Err(StorageFailure(message=failure.error.message))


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
