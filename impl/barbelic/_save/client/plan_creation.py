"""Saves the draft of a new plan. The first save creates the plan online; later ones edit it."""

import threading
from typing import Any

from barbelic._save.client.drafts import Drafts, end_draft
from barbelic._save.client.preparing import edit_of, first_key, plain, repeats_create
from barbelic._save.client.syncer import Syncer
from barbelic._save.codec import to_instant
from barbelic._save.database import Database
from barbelic._save.dispatch import ExistingPlan, Park, Stop, create_plan, unavailable
from barbelic._save.outbox import (
    NO_VERSION,
    Origin,
    Record,
    editors,
    newest_receipt,
    row_of,
    tables,
)
from barbelic._save.prepare import Deps, prepare_plan_create
from barbelic_contracts import (
    CreatePlanRequest,
    Err,
    PlanCreateIntent,
    PlanDraft,
    PlanEditIntent,
    PlannedSessionId,
    Receipt,
    Refused,
    Revision,
    Saved,
    SourceRef,
)


class PlanCreation:
    def __init__(self, database: Database, syncer: Syncer, drafts: Drafts, deps: Deps) -> None:
        self._database = database
        self._syncer = syncer
        self._drafts = drafts
        self._deps = deps
        self._one_at_a_time = threading.RLock()  # so that a double click sends once

    def create(self, owner: str, draft: PlanDraft) -> Saved[Any] | Refused | PlanEditIntent:
        """Creates the plan. If it exists with other content, returns the base for an edit."""
        intent = PlanCreateIntent(operation_id=draft.operation_id)
        prepared = prepare_plan_create(
            user_id=draft.user_id, plan=plain(draft.plan), intent=intent, deps=self._deps
        )
        if isinstance(prepared, Err):
            return Refused(error=prepared.error)
        request, version = prepared.value, editors.version_of(draft.plan)
        with self._one_at_a_time:
            with self._database.transaction() as db:
                has_seen = editors.note_try(db, first_key(draft), edit_of(draft), version)
            known = self.base_of(owner, draft)
            base = known or self._send(owner, request)
            if isinstance(base, Refused):
                return base
            with self._drafts.transaction() as db:
                row, record = row_of(request), tables.load(db, owner, base.session_id)
                origin = tables.origin_by_key(db, row.key)
                receipt = newest_receipt(db, owner, base.session_id)
                copy = receipt.copy() if receipt else None
                if not (copy and origin and repeats_create(db, record, origin, row, draft)):
                    return _as_created(_doubted(origin)) if origin and not has_seen else base
                for edit in (*end_draft(db, draft), edit_of(draft)):
                    editors.note_save(db, row, edit, version)
        if not known:
            self._syncer.emit("delivered", base.session_id)
        return Saved(copy=copy)

    def base_of(self, owner: str, draft: PlanDraft) -> PlanEditIntent | None:
        """Returns the first version of the plan that this draft has made, if it has made one."""
        with self._database.transaction(write=False) as db:
            origin = tables.origin_by_key(db, first_key(draft))
            if origin is None or origin.owner != owner:
                return None
            # Another editor of this draft may have made the plan. Without a time, `editors` checks.
            is_ours = bool(tables.load(db, owner, origin.record).applied)
        return _as_created(_doubted(origin) if is_ours else origin)

    def _send(self, owner: str, request: CreatePlanRequest) -> PlanEditIntent | Refused:
        verdict: Receipt | ExistingPlan | Park | Stop = Stop(
            "transient", "a new plan needs a connection"
        )
        if self._syncer.may_send():
            verdict = create_plan(self._database, self._syncer.caller, request)
            if isinstance(verdict, Stop):
                self._syncer.set_back(self._syncer.sending, owner, verdict)
            self._syncer.after_writing(owner)
        elif (fault := self._syncer.sending.fault) and fault.is_about_the_server:
            verdict = fault
        if isinstance(verdict, Park | Stop):
            return Refused(error=unavailable(verdict))
        plan_id, key = verdict.session_id, request.client_mutation_id
        origin = Origin(key, owner, request.source_ref, request.request_hash, False, plan_id, 1)
        if isinstance(verdict, ExistingPlan):  # another request made it, with an unknown hash
            origin = origin._replace(hash="", updated_at=verdict.written)
        with self._database.transaction() as db:
            tables.store(db, Record(plan_id), Record(plan_id, origin=origin))
        return _as_created(origin)


def _doubted(origin: Origin) -> Origin:
    """Gives it a time that no version has, so an edit passes only over what its editor has seen."""
    return origin._replace(updated_at=NO_VERSION)


def _as_created(origin: Origin) -> PlanEditIntent:
    return PlanEditIntent(
        session_id=PlannedSessionId(origin.record),
        source_ref=SourceRef(origin.source_ref),
        expected_revision=Revision(origin.revision or 1),
        expected_updated_at=to_instant(origin.updated_at),
    )
