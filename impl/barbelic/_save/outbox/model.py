"""What the outbox knows of a record, and how a request becomes a row."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from barbelic._save.codec import (
    AnyRequest,
    Json,
    StandardIdentity,
    canonical_bytes,
    content_json,
    read_plan,
    read_session,
    request_bytes,
)
from barbelic._save.prepare import canonical_of
from barbelic_contracts import (
    MutationIdentity,
    ParkReason,
    PlanWithIds,
    RequestHash,
    SavePreparationFailure,
    SessionWithIds,
    without_child_ids,
)

CREATE = "save_workout"
CARRIERS = ("pending_edit", "pending_delete")
DELETES = ("delete_completed_session", "delete_planned_session", "pending_delete")
PLANS = ("save_plan", "delete_planned_session", "create_plan")
PENDING = "pending:"
NO_RECORD = "unknown:"  # and its key: an unreadable row that names no record holds up none

NO_VERSION = "1970-01-01T00:00:00.000Z"  # as the time of its base, it makes a save a conflict

IDENTITY = StandardIdentity()


class Unreadable(Exception):
    """A row's request is damaged, or holds content that today's codec refuses."""


class Row(NamedTuple):
    """One queued save. Ids, keys and hashes are in lower case, whatever `body` spells."""

    owner: str  # "" if an unreadable row names none
    record: str
    target: str  # the id that the request names, which for a carrier is the pending id
    kind: Any  # a request's kind, or None if unreadable
    key: str
    submitted: str  # the hash as it was handed in, which survives merging and advancing
    hash: str = ""
    source_ref: str = ""
    base: int | None = None
    day: str | None = None
    body: bytes | None = None  # the `p_request`, byte for byte; None until a legacy row is prepared
    original: bytes | None = None
    maybe_sent: bool = False
    attempts: int = 0
    parked: ParkReason | None = None
    message: str = ""
    theirs: bytes | None = None
    failures: int = 0  # sends that failed for what may be this row's own reason
    base_updated_at: str | None = None  # with `base`, the version that the save was made from
    lost: str | None = None  # a `Loss`, where the row holds a version that the server has lost
    new_key: str | None = None  # of the plan that `save_as_new` creates, from its first try on
    code: str | None = None  # the server's, beside `message`
    parked_with: str | None = None  # `submitted` of the record's newest save when it was parked
    sequence: int | None = None  # None until stored

    def payload(self) -> Json:
        try:
            return dict(orjson.loads(self.body or b"")["payload"])
        except (ValueError, LookupError, TypeError) as fault:
            raise Unreadable("the stored request is damaged") from fault

    def content(self) -> SessionWithIds | PlanWithIds:
        legacy = self.body is None and self.kind == "save_plan"
        try:
            fields = orjson.loads(self.original or b"")["request"] if legacy else self.payload()
            if self.kind in PLANS:
                return read_plan(fields.get("plan"))
            return read_session(fields.get("session"))
        except (ValueError, SavePreparationFailure) as fault:
            raise Unreadable(str(fault)) from fault

    def readable_content(self) -> SessionWithIds | PlanWithIds | None:
        try:
            return None if self.kind in DELETES else self.content()
        except Unreadable:
            return None


class Origin(NamedTuple):
    """A create that this store accepted. It outlives the row, and ties pending id to server id."""

    key: str  # the first key
    owner: str
    source_ref: str
    hash: str
    discarded: bool = False
    session_id: str | None = None
    revision: int | None = None  # with `updated_at`, the version that a carrier is based on
    updated_at: str | None = None

    @property
    def record(self) -> str:
        return self.session_id or PENDING + self.key


class Applied(NamedTuple):
    """A receipt that this store took."""

    kind: str
    key: str
    submitted: str
    base: int | None
    revision: int
    updated_at: str
    base_updated_at: str | None = None


class Loss(NamedTuple):
    """What a row needs, besides its content, to put back a version that the server has lost."""

    earlier: tuple[tuple[int, str], ...]  # the versions that came before it, which it may replace
    plan_id: str | None  # the plan that a lost create was linked to

    def text(self) -> str:
        return orjson.dumps(tuple(self)).decode()

    @staticmethod
    def of(row: Row) -> "Loss":
        earlier, plan_id = orjson.loads(row.lost or "[[], null]")
        return Loss(tuple(map(tuple, earlier)), plan_id)


class LostVersion(NamedTuple):
    """A version that the server lost, and, once it is put back, the one that stands for it."""

    record: str
    revision: int
    updated_at: str
    new_record: str | None = None
    new_revision: int | None = None
    new_updated_at: str | None = None


class Record(NamedTuple):
    """One owner's workout or plan, whether named by its pending id or its server id."""

    id: str
    rows: tuple[Row, ...] = ()
    origin: Origin | None = None
    applied: tuple[Applied, ...] = ()  # oldest first, and from as far back as its saves need
    lost: tuple[LostVersion, ...] = ()


def versions_of(applied: Iterable[Applied]) -> tuple[tuple[int, str], ...]:
    """The revision and updatedAt of what these receipts made, and of what they replaced."""
    return tuple(
        (revision, time)
        for done in applied
        for revision, time in ((done.base, done.base_updated_at), (done.revision, done.updated_at))
        if revision and time
    )


def row_of(request: AnyRequest, identity: MutationIdentity = IDENTITY) -> Row:
    payload = vars(request.payload)
    content = payload.get("session") or payload.get("plan")
    return _row(
        request.kind,
        request.user_id,
        request.source_ref,
        request.client_mutation_id,
        request.request_hash,
        canonical_of(request, identity),
        payload.get("session_id") or payload.get("pending_session_id"),
        payload.get("expected_revision"),
        content and content.date.isoformat(),
    )


def row_of_json(
    kind: str, owner: str, source_ref: str, payload: Json, key: str | None, digest: str | None
) -> Row:
    """A stored key or hash is kept as it is. One that is `None` is derived."""
    canonical = canonical_bytes(kind, owner, source_ref, payload)
    digest = digest or IDENTITY.request_hash_of(canonical)
    key = key or IDENTITY.client_mutation_id_from_hash(RequestHash(digest))
    day = (payload.get("session") or payload.get("plan") or {}).get("date")
    target, base = payload.get("sessionId"), payload.get("expectedRevision")
    return _row(kind, owner, source_ref, key, digest, canonical, target, base, day)


def key_after(key: str) -> str:
    """The identity of what takes a save's place. It is derived, so a retry finds the same one."""
    return IDENTITY.client_mutation_id_from_hash(IDENTITY.request_hash_of(key.encode()))


def unreadable_row(owner: str, sequence: int | None, text: bytes, message: str) -> Row:
    """It tells the user of a save that damage has cost, and belongs to no record."""
    key = key_after(f"damaged:{sequence}")
    return Row(
        owner,
        NO_RECORD + key,
        NO_RECORD + key,
        None,
        key,
        key,
        original=text,
        maybe_sent=True,
        parked="unreadable",
        message=message,
        sequence=sequence,
    )


def on_revision(row: Row, session_id: str, revision: int, updated_at: str | None) -> Row:
    """The same save as a new request on that revision, with no child ids.

    Catalog and size are not checked again: an accepted save is never refused later.
    """
    payload: Json = {"sessionId": session_id, "expectedRevision": revision}
    if row.kind not in DELETES:
        payload["plan" if row.kind in PLANS else "session"] = _plain_content(row)
    if row.kind in PLANS:
        kind = "delete_planned_session" if row.kind in DELETES else "save_plan"
        payload["expectedUpdatedAt"] = updated_at
    else:
        kind = "delete_completed_session" if row.kind in DELETES else "update_completed_session"
    return _reissued(row, kind, row.source_ref, payload, None)._replace(base_updated_at=updated_at)


def as_create(row: Row, source_ref: str, key: str | None, plan_id: str | None) -> Row:
    """The row's content as a new record. Without `key`, the key comes from the hash."""
    if row.kind in PLANS:
        return _reissued(row, "create_plan", source_ref, {"plan": _plain_content(row)}, key)
    payload = {"session": _plain_content(row), "plannedSessionId": plan_id}
    return _reissued(row, CREATE, source_ref, payload, key)


def delete_of(owner: str, session_id: str, source_ref: str, revision: int) -> Row:
    payload = {"sessionId": session_id, "expectedRevision": revision}
    return row_of_json("delete_completed_session", owner, source_ref, payload, None, None)


def _plain_content(row: Row) -> Json:
    return content_json(without_child_ids(row.content()))


def _reissued(row: Row, kind: str, source_ref: str, payload: Json, key: str | None) -> Row:
    new = row_of_json(kind, row.owner, source_ref, payload, key, None)
    return new._replace(submitted=row.submitted, sequence=row.sequence)


def _row(
    kind: str,
    owner: str,
    source_ref: str,
    key: str,
    digest: str,
    canonical: bytes,
    target: str | None,
    base: float | None,
    day: object,
) -> Row:
    target = (target or PENDING + key).lower()
    return Row(
        owner=owner.lower(),
        record=target,
        target=target,
        kind=kind,
        key=key.lower(),
        submitted=digest.lower(),
        hash=digest.lower(),
        source_ref=source_ref,
        base=None if base is None else int(base),
        day=day if isinstance(day, str) else None,
        body=request_bytes(key, digest, canonical),
    )
