"""Decides which choices a parked row offers, and what each does to its record, without I/O."""

from collections.abc import Callable

import orjson

from barbelic._save.codec import instant_text
from barbelic._save.kinds import RecordType, kind_of
from barbelic._save.outbox.model import (
    NO_RECORD,
    PENDING,
    Origin,
    Record,
    Row,
    as_create,
    on_revision,
)
from barbelic._save.outbox.rules import bound, readable, settled_with
from barbelic_contracts import (
    Choice,
    ClientMutationId,
    Parked,
    ParkReason,
    PendingSessionId,
    RecordId,
    UserId,
    Waiting,
)

CHOICES: dict[ParkReason, tuple[Choice, ...]] = {
    "blocked": ("retry", "discard"),
    "conflict": ("keep_mine", "discard"),
    "gone": ("save_as_new", "discard"),
    "rejected": ("retry", "discard"),
    "unreadable": ("discard",),
}


def record_id(record: str, record_type: RecordType) -> RecordId | None:
    if record.startswith(NO_RECORD):
        return None
    if record.startswith(PENDING):
        return PendingSessionId(record)
    return record_type.record_id(record)


def sentence(clause: str) -> str:
    """Gives the clause a capital letter and a full stop, so that an app can show it."""
    end = "" if clause[-1:] in ".!?" else "."
    return clause[:1].upper() + clause[1:] + end


def shown(row: Row, siblings: tuple[Row, ...]) -> Waiting | Parked:
    """Returns the row as a user sees it. `siblings` are all the rows of its record."""
    assert row.sequence is not None and row.kind != "create_plan"  # which is never queued
    user_id = UserId(row.owner) if row.owner else None
    if row.parked is None:
        first = (siblings or (row,))[0].sequence
        why = row.message or f"it was {'sent, with no receipt' if row.attempts else 'not sent'} yet"
        if first != row.sequence:
            why = f"it waits behind row {first} of the same record"
        return Waiting(
            sequence=row.sequence,
            user_id=user_id,
            record_id=record_id(row.record, row.record_type),
            client_mutation_id=ClientMutationId(row.key),
            request_kind=row.kind,
            mine=row.readable_content(),
            message=sentence(why),
            code=row.code if row.message and first == row.sequence else None,
            maybe_sent=bool(row.maybe_sent),
            attempts=row.attempts,
            failures=row.failures,
        )
    last = row if row.parked == "unreadable" else newest(siblings or (row,), row)
    mine = last.readable_content()
    choices = CHOICES[row.parked]
    if mine is None and not (row.parked == "conflict" and last.action == "delete"):
        choices = tuple(choice for choice in choices if choice in ("retry", "discard"))
    decode = row.record_type.read_copy
    return Parked(
        sequence=row.sequence,
        user_id=user_id,
        record_id=record_id(row.record, row.record_type),
        client_mutation_id=ClientMutationId(row.key),
        request_kind=row.kind,
        mine=mine,
        message=sentence(row.message),
        code=row.code,
        reason=row.parked,
        choices=choices,
        original=row.original.decode(errors="surrogatepass") if row.original else None,
        theirs=decode(orjson.loads(row.theirs), "display") if row.theirs else None,
    )


def needs_server(parked: Parked, choice: Choice) -> bool:
    """Whether the choice makes a new record of a type that is created online."""
    kind = parked.request_kind
    is_online = kind is not None and not kind_of(kind).record_type.is_created_offline
    return choice == "save_as_new" and is_online


def choose(
    record: Record, row: Row, seen: Parked, choice: Choice, new_key: Callable[[], str]
) -> list[Record]:
    """Returns the record after the choice, followed by any new record that the choice made."""
    if choice == "retry":
        retried = row._replace(parked=None, message="", failures=0)
        return [record._replace(rows=tuple(retried if r == row else r for r in record.rows))]
    if choice == "discard":
        return [discarded(record, row)]
    last = newest(record.rows, row)._replace(sequence=row.sequence)
    if choice == "keep_mine":
        assert seen.theirs is not None
        theirs = seen.theirs
        last = last._replace(source_ref=theirs.source_ref)
        version = theirs.session_id, theirs.revision, instant_text(theirs.updated_at)
        mine, kept = on_revision(last, *version), bound(record, *version)
        # The others were not made from what is kept, so they must not advance over it.
        others = [other._replace(maybe_sent=True) for other in _spared(kept, row)]
        first = readable(others)[:1]
        rows = [mine, *(x._replace(is_rival=True) if x in first else x for x in others)]
        return [kept._replace(rows=tuple(sorted(rows, key=lambda each: each.sequence or 0)))]
    key = new_key()
    plan_id = row.payload().get("plannedSessionId")
    create = as_create(last._replace(sequence=None), f"local:local-workout:{key}", key, plan_id)
    origin = Origin(key, create.owner, create.source_ref, create.hash)
    return [discarded(record, row), Record(create.record, (create,), origin)]


def queued_last(kept: Record) -> Record:
    """Moves a kept save to the end of the queue, so that a choice about its record shows it."""
    saves = readable(kept.rows)
    rows = (row._replace(sequence=None) if row in saves else row for row in kept.rows)
    return kept._replace(rows=tuple(rows))


def newest(rows: tuple[Row, ...], chosen: Row) -> Row:
    return settled_with(rows, chosen)[-1]


def _spared(record: Record, chosen: Row) -> tuple[Row, ...]:
    """Returns the rows that the choice leaves queued, because the user has not seen them."""
    settled = {row.sequence for row in settled_with(record.rows, chosen)}
    rows = [row for row in record.rows if row.sequence not in settled]
    return tuple(row._replace(record=record.id) for row in rows)


def discarded(record: Record, row: Row) -> Record:
    rows = _spared(record, row)
    if row.parked == "unreadable":  # the readable saves around it were not what the user refused
        orphans = [other for other in record.rows if other.is_carrier and row.action == "create"]
        rows = tuple(other for other in record.rows if other not in (row, *orphans))
    origin = record.origin
    if origin and row.action == "create":
        origin = origin._replace(discarded=True)
    return record._replace(rows=rows, origin=origin)
