"""The order of a save: prepare, queue and consume the draft at once, then await the reply."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from barbelic._save.client.drafts import Drafts
from barbelic._save.client.plan_creation import PlanCreation
from barbelic._save.client.preparing import Prepared, prepare_delete, prepare_save
from barbelic._save.client.syncer import Syncer
from barbelic._save.codec import instant_text
from barbelic._save.outbox import (
    DELETES,
    PENDING,
    Outbox,
    Record,
    Row,
    choices,
    dropped,
    newest_receipt,
    queueable_row,
    tables,
)
from barbelic._save.prepare import Deps
from barbelic_contracts import (
    Err,
    JournalEntry,
    OutboxFailure,
    Parked,
    PlanDraft,
    PlanEditIntent,
    Queued,
    RecordId,
    Refused,
    Saved,
    SaveOutcome,
    Unavailable,
    WorkoutDraft,
    WriteBase,
)

NOT_SIGNED_IN = Unavailable(reason="signed_out", message="the owner is not signed in")
_WITHDRAWN = Unavailable(
    reason="not_found", message="the save was discarded, or its record deleted, while it waited"
)

_Subject = JournalEntry | WorkoutDraft | PlanDraft


class _Accepted(NamedTuple):
    save: Row
    name: RecordId
    before: Record  # as it was before the save
    needs_receipt: bool

    def is_covered(self, record: Record) -> bool:
        """Whether this save, or a later one in its place, has a receipt. A discard leaves none."""
        ahead = {row.submitted for row in self.before.rows} - {self.save.submitted}
        new = set(record.applied) - set(self.before.applied)
        if self.save.kind in DELETES:
            return not self.needs_receipt or any(done.kind in DELETES for done in new)
        return not self.needs_receipt or any(done.submitted not in ahead for done in new)


class Saver:
    def __init__(self, outbox: Outbox, syncer: Syncer, drafts: Drafts, deps: Deps) -> None:
        self._outbox = outbox
        self._database = outbox._database
        self._syncer = syncer
        self._drafts = drafts
        self._deps = deps
        self.begun_here: set[str] = set()  # the keys of the drafts that this client handed out new
        self._plans = PlanCreation(self._database, syncer, drafts, deps)

    def save(self, draft: WorkoutDraft | PlanDraft) -> SaveOutcome[Any]:
        outcome = self._as_owner(draft, lambda owner: self._save(owner, draft))
        if isinstance(outcome, Refused):
            self._drafts.keep(draft)
        return outcome

    def delete(self, target: _Subject) -> SaveOutcome[None]:
        return self._as_owner(target, lambda owner: self._delete(owner, target))

    def _save(self, owner: str, draft: WorkoutDraft | PlanDraft) -> SaveOutcome[Any]:
        if isinstance(draft, PlanDraft) and draft.base is None:
            created = self._plans.create(owner, draft)
            if not isinstance(created, PlanEditIntent):
                return created
            draft = replace(draft, base=created)
        return self._queue(owner, draft, prepare_save(self._database, draft, self._deps))

    def _delete(self, owner: str, target: _Subject) -> SaveOutcome[Any]:
        if isinstance(target, PlanDraft) and target.base is None:
            target = replace(target, base=self._plans.base_of(owner, target))
            if target.base is None:
                return Refused(error=Unavailable(reason="not_found", message="it was never saved"))
        return self._queue(owner, target, prepare_delete(self._database, target, self._deps))

    def _as_owner(
        self, subject: _Subject, work: Callable[[str], SaveOutcome[Any]]
    ) -> SaveOutcome[Any]:
        owner = self._syncer.owner()
        if owner != subject.user_id.lower():
            return Refused(error=NOT_SIGNED_IN)
        try:
            return work(owner)
        except OutboxFailure as failure:
            return Refused(error=failure.error)

    def _queue(self, owner: str, subject: _Subject, prepared: Prepared) -> SaveOutcome[Any]:
        if isinstance(prepared, Err):
            return Refused(error=prepared.error)
        save = queueable_row(prepared.value)
        if stamp := _stamp_of(subject):
            save = save._replace(base_updated_at=instant_text(stamp))
        with self._drafts.transaction() as (db, consume):
            before = tables.load_for(db, save)
            enqueued = self._outbox._enqueue(db, save)
            if isinstance(enqueued, Err):
                return Refused(error=enqueued.error)
            if enqueued.value.outcome == "dropped_create" and self._may_be_restored(before):
                dropped.note(db, before.rows[0])
            name = enqueued.value.record_id
            assert name is not None
            accepted = _Accepted(save, name, before, bool(tables.rows_of(db, owner, name)))
            if isinstance(subject, WorkoutDraft | PlanDraft):
                consume(subject)
        if enqueued.value.outcome != "already_queued":
            self._syncer.emit("queued", name)
        self._syncer.await_flush(owner, lambda: not isinstance(self._fate(accepted), Queued))
        return self._fate(accepted)

    def _may_be_restored(self, record: Record) -> bool:
        """A draft that is older than this client may have been saved, before a restore."""
        return record.id.removeprefix(PENDING) not in self.begun_here

    def _fate(self, accepted: _Accepted) -> SaveOutcome[Any]:
        """The save is on disk, so a store that cannot be read now is no refusal."""
        name, owner = accepted.name, accepted.save.owner
        with suppress(OutboxFailure), self._database.transaction(write=False) as db:
            record = tables.load(db, owner, name)
            if record.lost and not record.rows:  # it may have been put back under a new id
                record = tables.load_for(db, accepted.save)
            if not record.rows:
                receipt = newest_receipt(db, owner, record.id)
                copy = receipt.copy() if receipt else None
                if receipt and receipt.body is None:  # sent, but purged by a logout meanwhile
                    return Queued(record_id=name)
                as_asked = (copy is None) == (accepted.save.kind in DELETES)
                saved = as_asked and accepted.is_covered(record)
                return Saved(copy=copy) if saved else Refused(error=_WITHDRAWN)
            if isinstance(first := choices.shown(record.rows[0], record.rows), Parked):
                return first
            name = first.record_id or name
        return Queued(record_id=name)


def _stamp_of(subject: _Subject) -> datetime | None:
    """The `updatedAt` of the version that the user saw. It tells a reused revision apart."""
    if isinstance(subject, WorkoutDraft | PlanDraft):
        base = subject.base
        return base.expected_updated_at if isinstance(base, WriteBase | PlanEditIntent) else None
    return subject.updated_at
