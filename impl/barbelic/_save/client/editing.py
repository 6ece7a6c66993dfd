"""Opens records as drafts, and carries out `Client.edit`.

A draft's `version` is the digest of the content that it was opened on. A resumed draft has two,
joined by a dot: its base's and its own. `outbox/editors.py` judges each save by these.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakValueDictionary

from barbelic._save.client.drafts import Drafts
from barbelic._save.client.opening import Opener
from barbelic._save.client.preparing import content_of
from barbelic._save.client.saving import NOT_SIGNED_IN, Saver, StaleEdit
from barbelic._save.client.syncer import Syncer
from barbelic._save.kinds import type_of_draft
from barbelic._save.outbox import NO_VERSION, editors
from barbelic_contracts import (
    Err,
    JournalEntry,
    Ok,
    OutboxFailure,
    PlanDraft,
    RecordId,
    Refused,
    Result,
    Saved,
    SaveOutcome,
    StorageFailure,
    Timers,
    Unavailable,
    UserId,
    WorkoutDraft,
)

_Draft = TypeVar("_Draft", bound=WorkoutDraft | PlanDraft)


class Editing:
    def __init__(
        self, syncer: Syncer, drafts: Drafts, opener: Opener, saver: Saver, timers: Timers
    ) -> None:
        self._syncer = syncer
        self._drafts = drafts
        self._opener = opener
        self._saver = saver
        self._timers = timers
        self._record_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def open(
        self, cls: type[_Draft], record_id: RecordId, version: str | None, *, resume: bool = True
    ) -> Result[_Draft, Unavailable | StorageFailure]:
        """Opens the record. With a `version`, it resumes only the draft that gave that version."""
        owner, name = self._syncer.owner(), str(record_id).lower()
        if owner is None:
            return Err(NOT_SIGNED_IN)
        record_type = type_of_draft(cls)
        try:
            for draft in self._drafts.of(owner, name) if resume else ():
                is_deleted = self._opener.is_deleted(owner, name)
                if isinstance(draft, cls) and version in (None, draft.version) and not is_deleted:
                    return Ok(draft)
            start = self._opener.open(owner, name, record_type)
        except OutboxFailure as failure:
            return Err(StorageFailure(message=failure.error.message))
        if self._syncer.owner() != owner:  # the user changed while we waited for the server
            return Err(NOT_SIGNED_IN)
        if isinstance(start, Unavailable):
            return Err(start)
        content, base = start
        current = editors.version_of(content)
        if version is not None and current not in version.split("."):
            current = version
            if not isinstance(base, str):  # no version has this time, so the save conflicts
                base = replace(base, expected_updated_at=datetime.fromisoformat(NO_VERSION))
        operation_id = self._saver.new_operation(record_type.noun, is_new=False)
        fields: dict[str, Any] = {record_type.name: content, "base": base, "version": current}
        make: Callable[..., _Draft] = cls
        return Ok(
            make(user_id=UserId(owner), operation_id=operation_id, editor=str(uuid4()), **fields)
        )

    def save(self, draft: WorkoutDraft | PlanDraft) -> SaveOutcome[Any]:
        return self._reread_if_saved(draft, self._saver.save(draft))

    def edit(
        self,
        record_id: RecordId,
        change: Callable[[Any], Any],
        find: Callable[[RecordId], JournalEntry | None],
    ) -> SaveOutcome[Any]:
        """Opens, changes and saves the record.

        The lock orders this client's edits. A retry covers drafts and other processes.
        """
        try:
            entry = find(record_id)
        except OutboxFailure as failure:
            return Refused(error=failure.error)
        with self._lock:
            name = entry.source_ref if entry else str(record_id).lower()
            record_lock = self._record_locks.setdefault(name, threading.RLock())
        with record_lock:
            tried = None
            while True:
                opened = self._open_newest(record_id, entry)
                if isinstance(opened, Err):
                    return Refused(error=opened.error)
                draft = opened.value
                field: str = type_of_draft(type(draft)).name
                draft = replace(draft, **{field: change(content_of(draft))})
                with suppress(StaleEdit):  # on the same version, another try would end the same
                    outcome = self._saver.save_edit(draft, can_redo=draft.version != tried)
                    return self._reread_if_saved(draft, outcome)
                tried = draft.version

    def _open_newest(
        self, record_id: RecordId, entry: JournalEntry | None
    ) -> Result[WorkoutDraft | PlanDraft, Unavailable | StorageFailure]:
        """Opens the record without resuming a draft. One that is not listed may be either kind."""
        if not (entry and entry.kind == "plan"):
            opened = self.open(WorkoutDraft, record_id, None, resume=False)
            error = opened.error if isinstance(opened, Err) else None
            if entry or not (isinstance(error, Unavailable) and error.reason == "not_found"):
                return opened
        return self.open(PlanDraft, record_id, None, resume=False)

    def _reread_if_saved(
        self, draft: WorkoutDraft | PlanDraft, outcome: SaveOutcome[Any]
    ) -> SaveOutcome[Any]:
        """Reads the record's detail in the background, in case the receipt was a replayed one."""
        owner = draft.user_id.lower()

        def reread(record: str) -> None:
            if self._syncer.owner() == owner:
                self._opener.read_detail(owner, record, type_of_draft(type(draft)))

        if isinstance(outcome, Saved):
            self._timers.call_later(0, lambda: reread(outcome.copy.session_id))
        return outcome


def in_new_editor(draft: _Draft) -> _Draft:
    """Gives the draft of a new record its editor and its version."""
    return replace(draft, editor=str(uuid4()), version=editors.version_of(content_of(draft)))
