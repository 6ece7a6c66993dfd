"""Takes one row to the server, with the further calls that its reply may lead to."""

from dataclasses import replace
from typing import TypeAlias

import orjson

from barbelic._save.codec import Json, decode_stored_row, instant_text
from barbelic._save.database import Database
from barbelic._save.dispatch import decisions
from barbelic._save.dispatch.caller import Caller, Detail
from barbelic._save.dispatch.replies import Answer, Conflict, Restored, Stop, receipt_for
from barbelic._save.dispatch.restores import find_lost_saves, question
from barbelic._save.outbox import (
    CREATE,
    DELETES,
    PLANS,
    Confirmed,
    Delivered,
    Loss,
    Park,
    Row,
    as_create,
    recovery,
    row_of,
    sending,
    tables,
)
from barbelic._save.prepare import prepare_legacy_plan_row
from barbelic_contracts import Err, LegacyPlanBase, LegacyPlanRow, NeedsCanonicalBase

# `Restored` also stands for a row that changed meanwhile: either way, the queue is read again.
Sent: TypeAlias = Delivered | Park | Stop | Restored


class Courier:
    """For one flush, or one new plan."""

    def __init__(self, database: Database, caller: Caller) -> None:
        self._database = database
        self._caller = caller
        self.checked = False  # whether the server has shown that it has our last receipt

    def send(self, row: Row, last: Confirmed | None) -> Sent:
        if row.body is None:
            prepared = self._prepare_legacy(row)
            return self.send(prepared, last) if isinstance(prepared, Row) else prepared
        if row.lost:
            return self._put_back(row, last)
        verdict = self.write(row, last)
        if isinstance(verdict, Park) and (again := decisions.under_another_key(row, verdict)):
            verdict = self.write(again, last)
        return self._in_conflict(row, verdict, last) if isinstance(verdict, Conflict) else verdict

    def write(self, row: Row, last: Confirmed | None) -> Sent | Conflict:
        """One request, with what keeps it safe on a server that may have been restored."""
        ours = orjson.loads(last.receipt) if last else None
        guarded = ours.get("guarded") if ours else self._caller.server.guards
        if not guarded and (held_up := self._check(row.owner) or self._compare_base(row)):
            return held_up
        verdict = self._caller.write(row.owner, row.kind, _with_guards(row, ours))
        if isinstance(verdict, Restored):
            if last is None:
                return Stop("transient", "the server misses a receipt that was not named")
            recovery.forget(self._database, last)
            self.checked = False
            return self._check(row.owner) or verdict
        if not isinstance(verdict, Answer):
            return verdict
        if isinstance(receipt := receipt_for(row, verdict), Park | Stop):
            return receipt
        if verdict.value.get("guarded"):
            self.checked = True
        elif ours and (held_up := self._check(row.owner)):  # it has gone back to before migration 4
            return held_up
        return Delivered(row, receipt, verdict.body)

    def _check(self, owner: str) -> Stop | Restored | None:
        if self.checked:
            return None
        lost = find_lost_saves(self._database, self._caller, owner)
        if isinstance(lost, Stop):
            return lost
        self.checked = True
        return Restored() if lost else None

    def _compare_base(self, row: Row) -> Conflict | Stop | None:
        """For a server that does not. If the detail cannot be read, the row is sent anyway."""
        detail = self._detail(row, row.target) if row.base_updated_at else None
        if isinstance(detail, Stop) and detail.retry_after is not None:
            return detail
        if not isinstance(detail, Detail) or detail.copy.revision != row.base:
            return None
        reused = instant_text(detail.copy.updated_at) != row.base_updated_at
        return Conflict(row.target) if reused else None

    def _put_back(self, row: Row, last: Confirmed | None) -> Sent:
        theirs = self._detail(row, row.target)
        if isinstance(theirs, Detail):
            return self._carry_out(row, theirs, decisions.for_lost(row, theirs), last)
        if not (isinstance(theirs, Park) and theirs.reason == "gone"):
            return theirs
        if row.kind in DELETES:
            return decisions.already_deleted(row)
        verdict = self.write(as_create(row, row.source_ref, None, Loss.of(row).plan_id), last)
        return self._in_conflict(row, verdict, last) if isinstance(verdict, Conflict) else verdict

    def _in_conflict(self, row: Row, conflict: Conflict, last: Confirmed | None) -> Sent:
        theirs = self._detail(row, conflict.session_id)
        if not isinstance(theirs, Detail):
            return theirs
        origin = None
        if row.kind == CREATE:
            with self._database.transaction(write=False) as db:
                origin = tables.origin_by_source(db, row.owner, row.source_ref)
        return self._carry_out(row, theirs, decisions.in_conflict(row, theirs, origin), last)

    def _carry_out(
        self, row: Row, theirs: Detail, decision: Row | Delivered | Park, last: Confirmed | None
    ) -> Sent:
        if isinstance(decision, Delivered):  # only the server's own receipt shows every later loss
            for request in decisions.earlier_tries(row, theirs):
                asked = question(row.owner, orjson.loads(request.body or b""))
                reply = self.write(request._replace(body=asked, base_updated_at=None), last)
                if not isinstance(reply, Conflict | Park):
                    return replace(reply, sent=request) if isinstance(reply, Delivered) else reply
        verdict = self.write(decision, last) if isinstance(decision, Row) else decision
        if isinstance(verdict, Conflict):
            return Stop("transient", "the record has just changed again", may_be_the_row=True)
        return verdict

    def _detail(self, row: Row, session_id: str) -> Detail | Park | Stop:
        """A server that fails to read may still take the other rows."""
        size = len(row.body or b"")
        detail = self._caller.detail(row.owner, session_id, plan=row.kind in PLANS, size=size)
        if isinstance(detail, Stop) and detail.is_refusal:
            return replace(detail, may_be_the_row=True)
        return detail

    def _prepare_legacy(self, row: Row) -> Row | Park | Stop | Restored:
        legacy = decode_stored_row((row.original or b"").decode(errors="surrogatepass"))
        if not isinstance(legacy, LegacyPlanRow):
            return Park("unreadable", "the stored row is damaged")
        result = prepare_legacy_plan_row(row=legacy)
        if isinstance(result, Err) and isinstance(result.error, NeedsCanonicalBase):
            detail = self._detail(row, row.target)
            if not isinstance(detail, Detail):
                return detail
            base = LegacyPlanBase(
                source_ref=detail.copy.source_ref,
                expected_revision=detail.copy.revision,
                expected_updated_at=detail.copy.updated_at,
            )
            result = prepare_legacy_plan_row(row=legacy, base=base)
        if isinstance(result, Err):
            return Park("rejected", result.error.message)
        prepared = row_of(result.value.request)
        return sending.complete_legacy(self._database, row, prepared) or Restored()


def _with_guards(row: Row, last: Json | None) -> bytes:
    """The stored request, byte for byte, with the guards as further fields beside its payload."""
    guards: Json = {}
    if row.base_updated_at:
        guards["baseUpdatedAt"] = row.base_updated_at
    if last:
        guards["lastReceipt"] = {name: last[name] for name in ("clientMutationId", "updatedAt")}
    body = row.body or b""
    return body[:-1] + b"," + orjson.dumps(guards)[1:] if guards else body
