"""The order of a save: prepare, queue and consume the draft at once, then await the reply."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from barbelic._dispatch.new_plans import create_plan, unavailable
from barbelic._dispatch.verdicts import Conflict, Park, Stop
from barbelic._outbox import choices, tables
from barbelic._outbox.outbox import Outbox, queueable_row
from barbelic._outbox.receipts import newest_receipt
from barbelic._prepare.copies import adopt_receipt
from barbelic._prepare.deps import Deps
from barbelic._prepare.plans import prepare_plan_create
from barbelic_contracts import (
    CreatePlanRequest,
    Err,
    JournalEntry,
    OutboxFailure,
    Parked,
    PlanCreateIntent,
    PlanDraft,
    PlanEditIntent,
    PlannedSessionId,
    Queued,
    Receipt,
    RecordId,
    Refused,
    Revision,
    Saved,
    SaveOutcome,
    Unavailable,
    WorkoutDraft,
)

from .drafts import consume
from .link import Link
from .preparing import Prepared, plain, prepare_delete, prepare_save

NOT_SIGNED_IN = Unavailable(reason="signed_out", message="the owner is not signed in")


class Saver:
    def __init__(self, outbox: Outbox, link: Link, deps: Deps) -> None:
        self._outbox = outbox
        self._database = outbox._database
        self._link = link
        self._deps = deps
        self._creating = threading.RLock()
        self._created: tuple[CreatePlanRequest, Receipt] | None = None

    def save(self, draft: WorkoutDraft | PlanDraft) -> SaveOutcome[Any]:
        if isinstance(draft, PlanDraft) and draft.base is None:
            return self._as_owner(draft, lambda owner: self._create_plan(owner, draft))
        outcome = self._queue(draft, lambda db: prepare_save(db, draft, self._deps))
        if isinstance(outcome, Saved) and outcome.copy is None:
            message = "the record was deleted, or its save discarded, while this one waited"
            return Refused(error=Unavailable(reason="not_found", message=message))
        return outcome

    def delete(self, target: JournalEntry | WorkoutDraft | PlanDraft) -> SaveOutcome[None]:
        if isinstance(target, PlanDraft) and target.base is None:
            message = "a new plan's draft names no plan; delete its journal entry"
            return Refused(error=Unavailable(reason="not_found", message=message))
        outcome = self._queue(target, lambda db: prepare_delete(db, target, self._deps))
        return Saved(copy=None) if isinstance(outcome, Saved) else outcome

    def _as_owner(
        self,
        subject: JournalEntry | WorkoutDraft | PlanDraft,
        work: Callable[[str], SaveOutcome[Any]],
    ) -> SaveOutcome[Any]:
        owner = self._link.owner()
        if owner != subject.user_id.lower():
            return Refused(error=NOT_SIGNED_IN)
        try:
            return work(owner)
        except OutboxFailure as failure:
            return Refused(error=failure.error)

    def _queue(
        self,
        subject: JournalEntry | WorkoutDraft | PlanDraft,
        prepare: Callable[[Connection], Prepared],
    ) -> SaveOutcome[Any]:
        def work(owner: str) -> SaveOutcome[Any]:
            with self._database.transaction() as db:
                prepared = prepare(db)
                if isinstance(prepared, Err):
                    return Refused(error=prepared.error)
                enqueued = self._outbox._enqueue(db, queueable_row(prepared.value))
                if isinstance(enqueued, Err):
                    return Refused(error=enqueued.error)
                if isinstance(subject, WorkoutDraft | PlanDraft):
                    consume(db, subject)
            record = enqueued.value.record_id
            assert record is not None
            if enqueued.value.outcome != "already_queued":
                self._link.emit("queued", record)
            self._link.await_flush(owner, lambda: not isinstance(self._fate(owner, record), Queued))
            return self._fate(owner, record)

        return self._as_owner(subject, work)

    def _fate(self, owner: str, name: RecordId) -> SaveOutcome[Any]:
        """The save is on disk, so a store that cannot be read now is no refusal."""
        with suppress(OutboxFailure), self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
            if not record.rows:
                receipt = newest_receipt(db, owner, record.id)
                return Saved(copy=receipt.copy() if receipt else None)
            if isinstance(first := choices.shown(record.rows[0], record.rows), Parked):
                return first
            name = first.record_id or name
        return Queued(record_id=name)

    def _create_plan(self, owner: str, draft: PlanDraft) -> SaveOutcome[Any]:
        intent = PlanCreateIntent(operation_id=draft.operation_id)
        prepared = prepare_plan_create(
            user_id=draft.user_id, plan=plain(draft.plan), intent=intent, deps=self._deps
        )
        if isinstance(prepared, Err):
            return Refused(error=prepared.error)
        request = prepared.value
        verdict = self._send_once(owner, request)
        if isinstance(verdict, Conflict):  # the draft's earlier content made the plan: edit it
            base = PlanEditIntent(
                session_id=PlannedSessionId(verdict.session_id),
                source_ref=request.source_ref,
                expected_revision=Revision(1),
            )
            return self.save(replace(draft, base=base))
        if not isinstance(verdict, Receipt):
            return Refused(error=unavailable(verdict))
        with self._database.transaction() as db:
            consume(db, draft)
        copy = adopt_receipt(request, verdict)
        if isinstance(copy, Err):
            return Refused(error=copy.error)
        self._link.emit("delivered", copy.value.session_id)
        return Saved(copy=copy.value)

    def _send_once(
        self, owner: str, request: CreatePlanRequest
    ) -> Receipt | Park | Conflict | Stop:
        with self._creating:
            if self._created and self._created[0] == request:
                return self._created[1]  # a double click
            if not self._link.is_live(owner):
                return Stop("transient", "a new plan can be saved online only")
            verdict = create_plan(self._database, self._link.caller, request)
            if isinstance(verdict, Park) and verdict.code == "LG001":
                # The key was used. Under another, the same sourceRef gets us the plan's id.
                key = self._deps.identity.client_mutation_id_from_hash(request.request_hash)
                asking = replace(request, client_mutation_id=key)
                verdict = create_plan(self._database, self._link.caller, asking)
            if isinstance(verdict, Stop):
                self._link.set_back(owner, verdict)
            self._created = (request, verdict) if isinstance(verdict, Receipt) else None
            return verdict
