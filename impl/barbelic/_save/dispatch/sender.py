"""Sends one row to the server, with the further calls that its reply may lead to."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import orjson

from barbelic._save.codec import Json, decode_stored_row, instant_text
from barbelic._save.database import Database
from barbelic._save.dispatch.caller import Caller, Detail
from barbelic._save.dispatch.replies import Answer, Conflict, ServerRestored, Stop, receipt_for
from barbelic._save.dispatch.server_check import check_once, guards, recover
from barbelic._save.kinds import content_of_copy, kind_of
from barbelic._save.outbox import (
    IDENTITY,
    PENDING,
    Delivery,
    Park,
    Row,
    StoredReceipt,
    UnreadableRow,
    as_create,
    on_revision,
    row_of,
    sending,
)
from barbelic._save.prepare import prepare_legacy_plan_row
from barbelic_contracts import (
    Err,
    LegacyPlanBase,
    LegacyPlanRow,
    NeedsCanonicalBase,
    Revision,
    without_child_ids,
)

# `ServerRestored` is also returned for a row that has changed: the queue is then read again.
SendResult: TypeAlias = Delivery | Park | Stop | ServerRestored


class Sender:
    """Sends the rows of one flush, or one new plan."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self._database = database
        self._caller = caller
        self.checked = False  # whether the server has shown that it has our last receipt

    def send(self, row: Row, last: StoredReceipt | None) -> SendResult:
        if row.body is None:
            prepared = self._check_once(row.owner) or self._prepare_legacy(row)
            return self.send(prepared, last) if isinstance(prepared, Row) else prepared
        verdict = self.write(_under_new_key(row) if row.put_back else row, last)
        if isinstance(verdict, Park) and (again := _under_key_from_hash(row, verdict)):
            verdict = self.write(again, last)
        return self._in_conflict(row, verdict, last) if isinstance(verdict, Conflict) else verdict

    def write(self, row: Row, last: StoredReceipt | None) -> SendResult | Conflict:
        """Sends one request, with the fields that keep it safe on a restored server."""
        server_id = self._caller.server.id
        if server_id is None:
            return self._check_once(row.owner) or self.write(row, last)
        assert row.kind
        request = _with_fields(row, guards(server_id, last))
        verdict = self._caller.call(row.owner, kind_of(row.kind).function, request)
        if isinstance(verdict, ServerRestored):
            if last is None:
                return Stop("transient", "the server misses a receipt that was not named")
            self.checked = True
            return recover(self._database, self._caller, last) or verdict
        if not isinstance(verdict, Answer):
            return verdict
        if isinstance(receipt := receipt_for(row, verdict), Park | Stop):
            return receipt
        self.checked = True
        return Delivery(row, receipt, verdict.body)

    def _check_once(self, owner: str) -> ServerRestored | Stop | None:
        self.checked |= self._caller.server.id is None
        return check_once(self._database, self._caller, owner)

    def _in_conflict(self, row: Row, conflict: Conflict, last: StoredReceipt | None) -> SendResult:
        """Parks the row, unless it is a whole version and the server has the same content."""
        detail = self._detail(row, conflict.session_id)
        if not isinstance(detail, Detail):
            return detail
        theirs = detail.copy
        mine = row.readable_content() if row.action == "create" or row.put_back else None
        if not mine or without_child_ids(mine) != without_child_ids(content_of_copy(theirs)):
            lost = "has lost this version, and " if row.put_back else ""
            message = f"the server {lost}holds another version, revision {theirs.revision}"
            return Park("conflict", message, detail.body, "LG409")
        # Writing it again gets a receipt, without which the next restore would go unnoticed.
        edit = on_revision(row, theirs.session_id, theirs.revision, instant_text(theirs.updated_at))
        verdict = self.write(edit, last)
        if isinstance(verdict, Conflict):
            return Stop("transient", "the record has just changed again", may_be_the_row=True)
        return verdict

    def _detail(self, row: Row, session_id: str) -> Detail | Park | Stop:
        """Reads the record. If the server refuses the read, only this row waits."""
        size = len(row.body or b"")
        detail = self._caller.detail(row.owner, session_id, row.record_type, size=size)
        if isinstance(detail, Stop) and detail.is_refusal:
            return replace(detail, may_be_the_row=True)
        return detail

    def _prepare_legacy(self, row: Row) -> Row | Park | Stop | ServerRestored:
        legacy = decode_stored_row((row.original or b"").decode(errors="surrogatepass"))
        if not isinstance(legacy, LegacyPlanRow):
            return Park("unreadable", "the stored row is damaged")
        result = prepare_legacy_plan_row(row=legacy)
        if isinstance(result, Err) and isinstance(result.error, NeedsCanonicalBase):
            detail = self._detail(row, row.target)
            if not isinstance(detail, Detail):
                return detail
            # A row that names no version may be older than any edit, so it replaces none.
            names_time = json.loads(legacy.original)["request"].get("expectedUpdatedAt")
            base = LegacyPlanBase(
                source_ref=detail.copy.source_ref,
                expected_revision=detail.copy.revision if names_time else Revision(1),
                expected_updated_at=detail.copy.updated_at,
            )
            result = prepare_legacy_plan_row(row=legacy, base=base)
        if isinstance(result, Err):
            return Park("rejected", result.error.message)
        prepared = row_of(result.value.request)
        return sending.complete_legacy(self._database, row, prepared) or ServerRestored()


def _under_new_key(row: Row) -> Row:
    """Gives a put-back a random key. It keeps its time, so only the key makes a new mark."""
    key = IDENTITY.random_client_mutation_id()
    return row._replace(key=key, body=(row.body or b"").replace(row.key.encode(), key.encode(), 1))


def _under_key_from_hash(row: Row, refusal: Park) -> Row | None:
    """Gives a create a new key if its draft was saved before, so that the server names it."""
    if refusal.code == "LG001" and row.action == "create" and row.source_ref.endswith(row.key):
        with suppress(UnreadableRow):
            return as_create(row, row.source_ref, None, row.payload().get("plannedSessionId"))
    return None


def _with_fields(row: Row, fields: Json) -> bytes:
    """Builds the arguments: the stored request, byte for byte, and fields beside its payload."""
    own = {
        "baseUpdatedAt": row.base_updated_at,
        "saveId": row.save_id,
        "putBack": row.put_back and orjson.Fragment(row.put_back),
        "bySourceRef": row.action == "delete" and row.target.startswith(PENDING),
    }
    beside = orjson.dumps(fields | {name: value for name, value in own.items() if value})
    return b'{"p_request":%b,%b}' % ((row.body or b"")[:-1], beside[1:])
