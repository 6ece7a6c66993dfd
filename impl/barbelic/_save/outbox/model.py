"""The outbox's rows and records, and the functions that build a row from a request."""

from typing import NamedTuple

import orjson

from barbelic._save.codec import (
    AnyRequest,
    Json,
    StandardIdentity,
    canonical_bytes,
    content_json,
    request_bytes,
)
from barbelic._save.kinds import WORKOUTS, Action, RecordType, RequestKind, kind_of
from barbelic._save.prepare import canonical_of
from barbelic._save.versions import Version
from barbelic_contracts import (
    MutationIdentity,
    ParkReason,
    PlanWithIds,
    RequestHash,
    SavePreparationFailure,
    SessionWithIds,
    without_child_ids,
)

PENDING = "pending:"
NO_RECORD = "unknown:"  # and its key: an unreadable row that names no record holds up none

NO_VERSION = "1970-01-01T00:00:00.000Z"  # as the time of its base, it makes a save a conflict

IDENTITY = StandardIdentity()


class UnreadableRow(Exception):
    """A row's request is damaged, or holds content that today's codec refuses."""


class Row(NamedTuple):
    """One queued save. Ids, keys and hashes are in lower case, whatever `body` spells."""

    owner: str  # "" if an unreadable row names none
    record: str
    target: str  # the id that the request names, which for a carrier is the pending id
    kind: RequestKind | None  # None if unreadable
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
    put_back: str | None = None  # the JSON of `putBack`, if its base is the version that it holds
    new_key: str | None = None  # of the plan that `save_as_new` creates, from its first try on
    code: str | None = None  # the server's, beside `message`
    parked_with: str | None = None  # `submitted` of the record's newest save when it was parked
    save_id: str | None = None  # tells an edit from an equal one; "" if others may have sent it
    is_rival: bool = False  # it was not made from the save ahead of it, so it needs its own choice
    sequence: int | None = None  # None until stored

    @property
    def record_type(self) -> RecordType:
        return kind_of(self.kind).record_type if self.kind else WORKOUTS

    @property
    def action(self) -> Action | None:
        return self.kind and kind_of(self.kind).action

    @property
    def is_carrier(self) -> bool:
        return self.kind is not None and kind_of(self.kind).is_carrier

    def version(self) -> Version:
        """Returns the version that a put-back holds."""
        replaces = orjson.loads(self.put_back or "")["replaces"]
        return Version(self.base or 0, self.base_updated_at or "", tuple(replaces))

    def is_made_from(self, put_back: "Row") -> bool:
        """Whether this is an ordinary save whose base is the version that `put_back` holds."""
        same_time = self.base_updated_at in (None, put_back.base_updated_at)
        is_same = (self.target, self.base) == (put_back.target, put_back.base) and same_time
        return is_same and not self.put_back

    def payload(self) -> Json:
        try:
            return dict(orjson.loads(self.body or b"")["payload"])
        except (ValueError, LookupError, TypeError) as fault:
            raise UnreadableRow("the stored request is damaged") from fault

    def content(self) -> SessionWithIds | PlanWithIds:
        legacy = self.body is None and self.kind == "save_plan"
        try:
            fields = orjson.loads(self.original or b"")["request"] if legacy else self.payload()
            return self.record_type.read_content(fields.get(self.record_type.name))
        except (ValueError, SavePreparationFailure) as fault:
            raise UnreadableRow(str(fault)) from fault

    def readable_content(self) -> SessionWithIds | PlanWithIds | None:
        try:
            return None if self.action == "delete" else self.content()
        except UnreadableRow:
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


class ConfirmedWrite(NamedTuple):
    """The revision and time of a write of this store that the server has confirmed."""

    kind: RequestKind
    key: str
    submitted: str
    base: int | None
    revision: int
    updated_at: str
    base_updated_at: str | None = None

    @property
    def action(self) -> Action:
        return kind_of(self.kind).action


class Record(NamedTuple):
    """One owner's workout or plan, whether named by its pending id or its server id."""

    id: str
    rows: tuple[Row, ...] = ()
    origin: Origin | None = None
    applied: tuple[ConfirmedWrite, ...] = ()  # oldest first, and from as far back as its saves need


def row_of(request: AnyRequest, identity: MutationIdentity = IDENTITY) -> Row:
    payload = vars(request.payload)
    content = payload.get(kind_of(request.kind).record_type.name)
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
    kind: RequestKind,
    owner: str,
    source_ref: str,
    payload: Json,
    key: str | None,
    digest: str | None,
) -> Row:
    """Builds a row from a payload. It derives the key and the hash only where they are `None`."""
    canonical = canonical_bytes(kind, owner, source_ref, payload)
    digest = digest or IDENTITY.request_hash_of(canonical)
    key = key or IDENTITY.client_mutation_id_from_hash(RequestHash(digest))
    day = (payload.get(kind_of(kind).record_type.name) or {}).get("date")
    target, base = payload.get("sessionId"), payload.get("expectedRevision")
    return _row(kind, owner, source_ref, key, digest, canonical, target, base, day)


def key_after(key: str) -> str:
    """Derives a key from another one, so that a retry arrives at the same key."""
    return IDENTITY.client_mutation_id_from_hash(IDENTITY.request_hash_of(key.encode()))


def unreadable_row(owner: str, sequence: int | None, text: bytes, message: str) -> Row:
    """Builds a parked row that reports a save lost to damage. It belongs to no record."""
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
    """Rebases the save onto that version, as a new request with no child ids.

    The catalog and the size are not checked again, since an accepted save is never refused later.
    """
    content = None if row.action == "delete" else _plain_content(row)
    kind, payload = _change(row.record_type, session_id, revision, updated_at, content)
    return _reissued(row, kind, row.source_ref, payload, None)._replace(base_updated_at=updated_at)


def as_create(row: Row, source_ref: str, key: str | None, plan_id: str | None) -> Row:
    """Turns the row's content into a create. Without `key`, the key comes from the hash."""
    record_type = row.record_type
    link = {"plannedSessionId": plan_id} if record_type.links_to_a_plan else {}
    payload: Json = {record_type.name: _plain_content(row), **link}
    return _reissued(row, record_type.create, source_ref, payload, key)


def delete_by_source(carrier: Row, record: Record) -> Row:
    """Builds the delete of a pending record whose create may have reached the server."""
    source_ref = record.origin.source_ref if record.origin else carrier.source_ref
    row = _reissued(carrier, carrier.record_type.delete, source_ref, {"expectedRevision": 1}, None)
    return row._replace(record=record.id, target=record.id)


def put_back_row(owner: str, record_type: RecordType, version: Json) -> Row:
    """Builds a put-back from a version in the server's JSON. Without content it is a delete."""
    try:
        named = version["sessionId"], version["revision"], version["updatedAt"]
        kind, payload = _change(record_type, *named, version.get(record_type.name))
        row = row_of_json(kind, owner, version["sourceRef"], payload, None, None)
    except (LookupError, TypeError, ValueError, AttributeError) as fault:
        raise UnreadableRow("it does not name its version") from fault
    link = {name: version[name] for name in ["plannedSessionId"] if version.get(name)}
    put_back = orjson.dumps({"replaces": version.get("replaces", []), **link}).decode()
    return row._replace(put_back=put_back, base_updated_at=named[2], submitted="", maybe_sent=True)


def _change(
    record_type: RecordType,
    session_id: str,
    revision: int,
    updated_at: str | None,
    content: Json | None,
) -> tuple[RequestKind, Json]:
    """Returns the kind and payload of an edit, or of a delete if there is no content."""
    payload: Json = {"sessionId": session_id, "expectedRevision": revision}
    if record_type.hashes_base_time:
        payload["expectedUpdatedAt"] = updated_at
    if content is None:
        return record_type.delete, payload
    return record_type.edit, payload | {record_type.name: content}


def _plain_content(row: Row) -> Json:
    return content_json(without_child_ids(row.content()))


def _reissued(row: Row, kind: RequestKind, source_ref: str, payload: Json, key: str | None) -> Row:
    new = row_of_json(kind, row.owner, source_ref, payload, key, None)
    return new._replace(submitted=row.submitted, sequence=row.sequence, save_id=row.save_id or None)


def _row(
    kind: RequestKind,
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
