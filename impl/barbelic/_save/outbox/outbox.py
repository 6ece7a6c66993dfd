"""`Outbox`, the public class that queues, lists and resolves saves."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from sqlite3 import Connection
from typing import Self, final, get_args

from barbelic._save.codec import instant_text
from barbelic._save.kinds import content_of_copy
from barbelic._save.outbox import choices, damage, editors, rules, tables
from barbelic._save.outbox.imports import imported_row
from barbelic._save.outbox.model import (
    IDENTITY,
    Record,
    Row,
    UnreadableRow,
    delete_by_source,
    row_of,
)
from barbelic._save.outbox.store import Store, open_store
from barbelic_contracts import (
    Choice,
    DurableKind,
    Enqueued,
    Err,
    IdentityConflict,
    MutationIdentity,
    Ok,
    OutboxEnqueueError,
    OutboxFailure,
    Parked,
    PendingDeleteRequest,
    PendingEditRequest,
    PendingSessionId,
    PreparedMutation,
    Queueable,
    RecordId,
    Result,
    SavePreparationFailure,
    StorageFailure,
    TargetDeleted,
    Unavailable,
    UserId,
    Waiting,
)

_PAGE = 200
_DELETED = "this record was deleted on this device"
_DURABLE = get_args(DurableKind)


@final
class Outbox:
    """A durable queue in `directory`. Several threads and processes may share one.

    Opening or listing a store that is broken, or newer than this code, raises `OutboxFailure`.
    """

    def __init__(
        self, directory: str | os.PathLike[str], *, identity: MutationIdentity = IDENTITY
    ) -> None:
        self._begin(open_store(Path(directory)), identity)

    def _begin(self, database: Store, identity: MutationIdentity) -> None:
        self._database = database
        self._identity = identity
        self._new_key = identity.random_client_mutation_id
        try:
            self._inherited = damage.reading(self._database, tables.last_sequence)
        except OutboxFailure:
            self.close()
            raise

    def enqueue(self, save: Queueable, /) -> Result[Enqueued, OutboxEnqueueError]:
        """Queues a save. When this returns `Ok`, the save is on disk."""
        row = self._row(save)
        try:
            if isinstance(row, Row) and self._database.append_if_new_workout(row):
                return _queued_as_new(row)
        except OutboxFailure as failure:
            return Err(failure.error)
        return self._write([row], self._enqueue)[0]

    def enqueue_all(self, saves: Iterable[Queueable]) -> list[Result[Enqueued, OutboxEnqueueError]]:
        """Queues saves in one transaction, with a result for each. A storage failure fails all."""
        return self._write([self._row(save) for save in saves], self._enqueue)

    def import_rows(
        self, rows: Iterable[str | Mapping[str, object]]
    ) -> list[Result[Enqueued, OutboxEnqueueError]]:
        """Queues stored rows, old ones included. An unreadable one is kept, and parked."""
        return self._write([imported_row(row) for row in rows], self._import)

    def rows(self, user_id: UserId | None = None) -> Iterator[Waiting | Parked]:
        """Lists the queued rows in sending order, for one user or for all."""
        return self._rows(user_id and user_id.lower())

    def count(self, user_id: UserId) -> int:
        """Counts the user's rows that are waiting or parked."""
        query = "SELECT count(*) FROM queue WHERE owner = ?", (user_id.lower(),)
        return int(damage.reading(self._database, lambda db: db.execute(*query).fetchone())[0])

    def resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        """Carries out one of `parked.choices`. Gives the record that now waits, if any."""
        if choice in parked.choices and choices.needs_server(parked, choice):
            message = "A new plan is created online, so this choice needs the server."
            return Err(Unavailable(reason="offline", message=message))
        return self._resolve(parked, choice)

    def close(self) -> None:
        """Closes the file. Everything that was accepted is on disk already."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _rows(
        self, owner: str | None, *, troubled_only: bool = False
    ) -> Iterator[Waiting | Parked]:
        """Lists rows. With `troubled_only`, it lists those that are parked or have failed."""
        after = 0
        clause = "sequence > ? AND owner = coalesce(?, +owner) ORDER BY sequence LIMIT ?"
        if troubled_only:
            clause = f"(parked IS NOT NULL OR failures) AND {clause}"

        def page(db: Connection) -> list[Waiting | Parked]:
            rows = damage.rows_as_found(db, clause, after, owner, _PAGE)
            rows_of = lru_cache(1)(partial(tables.rows_of, db))
            return [shown(db, row, rows_of(row.owner, row.record)) for row in rows]

        while listed := damage.reading(self._database, page):
            yield from listed
            after = listed[-1].sequence

    def _was_joined(self, parked: Parked) -> bool:
        """Whether the row stands for a newer save than it did when it was parked."""
        with self._database.transaction(write=False) as db:
            for row in tables.select_rows(db, "sequence = ?", parked.sequence):
                if row.parked != "unreadable":
                    newest = choices.newest(tables.rows_of(db, row.owner, row.record), row)
                    return newest.submitted != (row.parked_with or row.submitted)
        return False

    def _row(self, save: Queueable) -> Row | IdentityConflict:
        try:
            return queueable_row(save, self._identity)
        except SavePreparationFailure as failure:  # the request was parted from its hash
            return IdentityConflict(message=failure.error.message)

    def _write(
        self,
        rows: list[Row | IdentityConflict],
        apply: Callable[[Connection, Row], Result[Enqueued, OutboxEnqueueError]],
    ) -> list[Result[Enqueued, OutboxEnqueueError]]:
        try:
            return damage.writing(
                self._database,
                lambda db: [apply(db, row) if isinstance(row, Row) else Err(row) for row in rows],
            )
        except OutboxFailure as failure:
            return [Err(failure.error)] * len(rows)

    def _enqueue(
        self, db: Connection, save: Row, *, may_be_sent: bool = False
    ) -> Result[Enqueued, OutboxEnqueueError]:
        """Queues a row. If it drops a create that may have been sent, it queues a delete too.

        A store cannot tell that it was restored, so any row that it opened with may have been sent.
        """
        drops = save.is_carrier and save.action == "delete"
        before = tables.load_for(db, save, newest_only=True).rows if drops else ()
        result = enqueue_row(db, save, self._new_key)
        was_dropped = isinstance(result, Ok) and result.value.outcome == "dropped_create"
        if was_dropped and (may_be_sent or (before[-1].sequence or 0) <= self._inherited):
            record = tables.load_for(db, save, newest_only=True)
            rows = (*record.rows, delete_by_source(save, record))
            tables.store(db, record, record._replace(rows=rows))
        return result

    def _import(self, db: Connection, row: Row) -> Result[Enqueued, OutboxEnqueueError]:
        return _decide(db, row, lambda record, held: rules.adopt(record, row, held=held))

    def _resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        try:
            with self._database.transaction() as db:
                if parked.reason == "unreadable":  # it may be damage that only a listing has met
                    damage.quarantine(db)
                found = still_parked(db, parked, choice)
                if isinstance(found, Unavailable):
                    return Err(found)
                record, row = found
                if choice == "keep_mine" and row.record.startswith(editors.STALE):
                    return self._keep_stale(db, row)
                changed, *created = choices.choose(record, row, parked, choice, self._new_key)
                joins = changed.id != record.id
                if joins and rules.readable(tables.rows_of(db, row.owner, changed.id)):
                    changed = choices.queued_last(changed)
                tables.store(db, record, changed)
                for new in created:
                    tables.store(db, Record(new.id), new)
                if choice == "discard":
                    editors.forget_discarded(db, row)
        except (OutboxFailure, UnreadableRow) as fault:
            message = fault.error.message if isinstance(fault, OutboxFailure) else str(fault)
            return Err(StorageFailure(message=message))
        waiting = (changed, *created)[-1]
        return Ok(choices.record_id(waiting.id, row.record_type) if waiting.rows else None)

    def _keep_stale(self, db: Connection, row: Row) -> Result[RecordId | None, Unavailable]:
        queued = self._enqueue(db, editors.kept(db, row))
        if isinstance(queued, Ok):
            editors.remove_stale(db, row)
            return Ok(queued.value.record_id)
        if isinstance(queued.error, TargetDeleted):
            tables.put_row(db, row._replace(parked="gone", message=_DELETED), first=True)
            return Err(Unavailable(reason="not_found", message=choices.sentence(_DELETED)))
        return Err(_refused(queued.error.message))


def shown(db: Connection, row: Row, siblings: tuple[Row, ...]) -> Waiting | Parked:
    """Returns the row as a user sees it, and a stale save with what it would replace now."""
    seen = choices.shown(row, siblings)
    if not (isinstance(seen, Parked) and row.record.startswith(editors.STALE)):
        return seen
    name = choices.record_id(tables.load_for(db, row, newest_only=True).id, row.record_type)
    return replace(seen, record_id=name, theirs=editors.other_side(db, row))


def queueable_row(save: Queueable, identity: MutationIdentity = IDENTITY) -> Row:
    if isinstance(save, PreparedMutation) and save.request.kind in _DURABLE:
        row, written = row_of(save.request, identity), save.base_updated_at
        return row._replace(base_updated_at=instant_text(written)) if written else row
    if isinstance(save, PendingEditRequest | PendingDeleteRequest):
        return row_of(save, identity)
    raise TypeError(f"expected a durable PreparedMutation or a carrier, got {type(save).__name__}")


def enqueue_row(
    db: Connection, save: Row, new_key: Callable[[], str] = IDENTITY.random_client_mutation_id
) -> Result[Enqueued, OutboxEnqueueError]:
    if tables.append_if_new_workout(db, save):
        return _queued_as_new(save)
    return _decide(db, save, lambda record, _: rules.enqueue(record, save, new_key))


def still_parked(db: Connection, seen: Parked, choice: Choice) -> tuple[Record, Row] | Unavailable:
    """Loads the parked row, and refuses the choice if it has changed since the user saw it."""
    clause = "sequence = ? AND key = ? AND parked = ?"
    for row in tables.select_rows(db, clause, seen.sequence, seen.client_mutation_id, seen.reason):
        record = tables.load(db, row.owner, row.record)
        now = shown(db, row, record.rows)
        assert isinstance(now, Parked)
        if choice not in now.choices:
            return _refused(f"row {seen.sequence} offers {' or '.join(now.choices)}, not {choice}")
        became_a_delete = choice == "keep_mine" and seen.mine and not now.mine
        is_stale = row.record.startswith(editors.STALE) and choice == "keep_mine"
        overtaken = is_stale and _version(now) != _version(seen)
        if became_a_delete or overtaken or (choice == "discard" and now.mine != seen.mine):
            return _refused(f"row {seen.sequence} has a newer save than the one shown; look again")
        return record, row
    return Unavailable(reason="not_found", message=f"Row {seen.sequence} is no longer parked.")


def _version(parked: Parked) -> str | None:
    copy = parked.theirs
    return copy and editors.version_of(content_of_copy(copy))


def _refused(why: str) -> Unavailable:
    return Unavailable(reason="rejected", message=choices.sentence(why))


def _queued_as_new(save: Row) -> Ok[Enqueued]:
    return Ok(Enqueued(outcome="queued", record_id=PendingSessionId(save.record)))


def _decide(
    db: Connection, save: Row, rule: Callable[[Record, bool], rules.Decision | OutboxEnqueueError]
) -> Result[Enqueued, OutboxEnqueueError]:
    try:
        holders = tables.rows_by_key(db, save.key)
        if conflict := rules.key_conflict(save, holders, tables.origin_by_key(db, save.key)):
            return Err(conflict)
        record = tables.load_for(db, save)
        decision = rule(record, bool(holders))
    except UnreadableRow as fault:
        return Err(StorageFailure(message=f"a row of {save.target} cannot be read: {fault}"))
    if not isinstance(decision, rules.Decision):
        return Err(decision)
    tables.store(db, record, decision.record)
    named = choices.record_id(decision.record.id, save.record_type)
    return Ok(Enqueued(outcome=decision.outcome, record_id=named))
