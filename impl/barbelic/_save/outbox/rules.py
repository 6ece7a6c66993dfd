"""Decides what an enqueue or a receipt does to a record. These functions are pure.

- A row that may have been sent is frozen, and later saves wait behind it.
- A never-sent last row is replaced by a newer save of its record.
- A revision advances only over this store's own receipts.
- A repeat is judged against the record's last save only, so edit A, B, A ends as A.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from barbelic._save.codec import instant_text
from barbelic._save.outbox.model import (
    PENDING,
    ConfirmedWrite,
    Origin,
    Record,
    Row,
    UnreadableRow,
    as_create,
    on_revision,
)
from barbelic_contracts import EnqueueOutcome, IdentityConflict, Receipt, TargetDeleted, describe


class Decision(NamedTuple):
    outcome: EnqueueOutcome
    record: Record


def key_conflict(
    save: Row, holders: Sequence[Row], first: Origin | None
) -> IdentityConflict | None:
    """Refuses a key that a queued row (`holders`) or a create (`first`) uses for another save."""
    clashes = first is not None and (first.owner, first.hash) != (save.owner, save.hash)
    if clashes or not all(_same_request(save, held) for held in readable(holders)):
        return IdentityConflict(
            message=f"the key {save.key} already stands for another owner or other content; "
            "use a new operationId for a new workout, or pending_edit to change this one"
        )
    return None


def enqueue(
    record: Record, save: Row, new_key: Callable[[], str]
) -> Decision | IdentityConflict | TargetDeleted:
    if save.action == "create":
        return _enqueue_create(record, save)
    if save.is_carrier and not (record.origin and (record.rows or record.origin.session_id)):
        return TargetDeleted(message="This record was deleted, or never saved on this device.")
    if is_deleted(record):
        if save.action == "delete":
            return Decision("already_queued", record)
        return TargetDeleted(message="This record was deleted on this device.")
    if is_repeat(record, save):
        return Decision("already_queued", record)
    save = advanced(record, save)
    if record.rows and record.rows[0].parked == "rejected" and save.action != "delete":
        rejected = settled_with(record.rows, record.rows[0])
        if rejected == readable(record.rows):
            return _replace(record, rejected, save, new_key)
    if record.rows and is_replaceable(record.rows[-1], save):
        return _replace(record, record.rows[-1:], save, new_key)
    return _append(record, save)


def adopt(record: Record, row: Row, *, held: bool) -> Decision | IdentityConflict:
    """Queues an imported row. It is frozen from the start, since it may have been sent before."""
    if held or any(
        done.key == row.key and done.submitted == row.submitted for done in record.applied
    ):
        return Decision("already_queued", record)
    row = row._replace(maybe_sent=True, save_id="")
    return _enqueue_create(record, row) if row.action == "create" else _append(record, row)


def settle(record: Record, delivered: Row, receipt: Receipt) -> Record:
    """Removes the delivered row, notes its receipt, and rebases the saves behind it onto that.

    `delivered` is the request that got the receipt, under the sequence of the row that it was for.
    """
    assert delivered.kind
    done = ConfirmedWrite(
        kind=delivered.kind,
        key=delivered.key,
        submitted=delivered.submitted,
        base=delivered.base,
        revision=receipt.revision,
        updated_at=instant_text(receipt.updated_at),
        base_updated_at=delivered.base_updated_at,
    )
    record = record._replace(applied=(*record.applied, done))
    if record.id.startswith(PENDING):
        record = bound(record, receipt.session_id, done.revision, done.updated_at)
    behind = [row for row in record.rows if row.sequence != delivered.sequence]
    return record._replace(rows=tuple(_advanced_if_unsent(record, row) for row in behind))


def bound(record: Record, session_id: str, revision: int, updated_at: str | None) -> Record:
    """Gives a pending record its server id."""
    origin = record.origin
    if origin and origin.session_id is None:
        origin = origin._replace(session_id=session_id, revision=revision, updated_at=updated_at)
    return record._replace(id=session_id, origin=origin)


def readable(rows: Sequence[Row]) -> list[Row]:
    """Leaves out unreadable rows. They are never sent, so no save repeats or replaces one."""
    return [row for row in rows if row.parked != "unreadable"]


def settled_with(rows: Sequence[Row], chosen: Row) -> list[Row]:
    """Returns the rows that a choice about `chosen` settles: it, and the saves built on it."""
    behind = [row for row in readable(rows) if (row.sequence or 0) > (chosen.sequence or 0)]
    if chosen.put_back and behind and not behind[0].is_made_from(chosen):
        return [chosen]
    return [chosen, *takewhile(lambda row: not (row.put_back or row.is_rival), behind)]


def is_deleted(record: Record) -> bool:
    saves: list[Row | ConfirmedWrite] = [*readable(record.rows), *record.applied]
    return any(save.action == "delete" for save in saves)


def is_repeat(record: Record, save: Row) -> bool:
    last = readable(record.rows)[-1:] or record.applied[-1:]
    return bool(last) and last[0].submitted == save.submitted


def is_replaceable(last: Row, save: Row) -> bool:
    same_target = last.target == save.target or last.is_carrier or save.is_carrier
    return same_target and not last.maybe_sent


def own_successor(
    record: Record, revision: int, updated_at: str | None = None
) -> ConfirmedWrite | None:
    """Follows this store's own writes from that version up to a gap, and returns the last."""
    reached = None
    for done in sorted(record.applied, key=lambda each: each.revision):  # a replay may be old
        same_time = None in (updated_at, done.base_updated_at) or updated_at == done.base_updated_at
        is_next = done.base == revision and done.revision == revision + 1
        if is_next and same_time:
            reached, revision, updated_at = done, done.revision, done.updated_at
    return reached


def advanced(record: Record, save: Row) -> Row:
    origin = record.origin
    if save.is_carrier:
        if origin is None or origin.revision is None:
            return save
        save = save._replace(source_ref=origin.source_ref)
        save = on_revision(save, record.id, origin.revision, origin.updated_at)
    if save.target != record.id or save.base is None:
        return save
    if reached := own_successor(record, save.base, save.base_updated_at):
        return on_revision(save, record.id, reached.revision, reached.updated_at)
    return save


def _enqueue_create(record: Record, save: Row) -> Decision | IdentityConflict:
    origin = record.origin
    if origin is None:
        origin = Origin(save.key, save.owner, save.source_ref, save.hash)
        return _append(record._replace(origin=origin), save)
    if origin.hash != save.hash:
        return IdentityConflict(
            message=f"the sourceRef {describe(save.source_ref)} belongs to {origin.record}; "
            "use a new sourceRef for a new workout, or pending_edit to change this one"
        )
    if origin.discarded:  # its first sending may have landed, so it returns frozen
        record = record._replace(origin=origin._replace(discarded=False))
        return _append(record, save._replace(maybe_sent=True))
    return Decision("already_queued", record)


def _append(record: Record, save: Row) -> Decision:
    row = save if save.record == record.id else save._replace(record=record.id)
    return Decision("queued", record._replace(rows=(*record.rows, row)))


def _replace(
    record: Record, replaced: Sequence[Row], save: Row, new_key: Callable[[], str]
) -> Decision:
    """Puts the save in the first replaced row's place in the queue, with that row's mark."""
    first, kept = replaced[0], tuple(row for row in record.rows if row not in replaced)
    outcome: EnqueueOutcome = "replaced"
    if first.action == "create" and save.is_carrier and save.action == "delete":
        return Decision("dropped_create", record._replace(rows=kept))
    if first.action == "create" and save.is_carrier:
        plan_id = first.payload().get("plannedSessionId")
        save, outcome = as_create(save, first.source_ref, new_key(), plan_id), "merged_into_create"
    elif first.action == "create" and record.id.startswith(PENDING):
        # A carrier has seen the create and nothing later.
        record = bound(record, save.target, 1, None)
    save = save._replace(sequence=first.sequence, maybe_sent=first.maybe_sent)
    place = record.rows.index(first)
    rows = (row._replace(record=record.id) for row in (*kept[:place], save, *kept[place:]))
    return Decision(outcome, record._replace(rows=tuple(rows)))


def _advanced_if_unsent(record: Record, row: Row) -> Row:
    try:
        row = row if row.maybe_sent else advanced(record, row)
    except UnreadableRow as fault:
        row = row._replace(parked="unreadable", message=str(fault), maybe_sent=True)
    return row._replace(record=record.id)


def _same_request(save: Row, held: Row) -> bool:
    if save.owner != held.owner:
        return False
    if save.body is None or held.body is None:
        return save.submitted == held.submitted
    return save.hash == held.hash and (save.body == held.body or save.payload() == held.payload())
