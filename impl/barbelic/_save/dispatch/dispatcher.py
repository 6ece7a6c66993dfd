"""Sends an owner's rows in order, until none is left or a failure stops the flush."""

import logging
from collections.abc import Callable, Iterator
from typing import final

from barbelic._save.codec.stored_rows import decode_stored_row
from barbelic._save.dispatch.backoff import backoff_seconds
from barbelic._save.dispatch.caller import DEADLINE_SECONDS, Caller, Detail, check_wiring
from barbelic._save.dispatch.new_plans import save_plan_as_new
from barbelic._save.dispatch.replies import Answer, Conflict, Park, Stop, receipt_for
from barbelic._save.outbox import sending
from barbelic._save.outbox.model import DELETES, PLANS, Row, row_of
from barbelic._save.outbox.outbox import Outbox
from barbelic._save.prepare.plans import prepare_legacy_plan_row
from barbelic_contracts import (
    Auth,
    Choice,
    Err,
    FlushReport,
    LegacyPlanBase,
    LegacyPlanRow,
    NeedsCanonicalBase,
    OutboxFailure,
    Parked,
    Receipt,
    RecordId,
    Result,
    RpcName,
    StorageFailure,
    Transport,
    Unavailable,
    UserId,
)

log = logging.getLogger("barbelic")
log.addHandler(logging.NullHandler())

WORTH_RETRYING = ("transient", "auth_unavailable", "storage")


@final
class Dispatcher:
    """Needs no lock: two that send the same row get the same receipt.

    `deadline` bounds each send, and each check of the sign-in, in seconds.
    """

    def __init__(
        self,
        outbox: Outbox,
        transport: Transport,
        auth: Auth,
        *,
        deadline: float = DEADLINE_SECONDS,
    ) -> None:
        check_wiring(transport, auth, deadline)
        self._outbox = outbox
        self._database = outbox._database
        self._caller = Caller(transport, auth, deadline)
        self._failures = 0

    def flush(
        self, user_id: UserId, *, on_row: Callable[[Receipt | Parked], object] | None = None
    ) -> FlushReport:
        """Sends now. `on_row` hears of each row that was delivered or parked."""
        delivered = parked = 0
        for event in self._events(user_id.lower()):
            if isinstance(event, Stop):
                retry_in = self._backoff(event) if event.stop in WORTH_RETRYING else None
                return FlushReport(
                    stop=event.stop,
                    delivered=delivered,
                    parked=parked,
                    message=event.message,
                    retry_in=retry_in,
                )
            delivered += isinstance(event, Receipt)
            parked += isinstance(event, Parked)
            if on_row:
                on_row(event)
        return FlushReport(stop="drained", delivered=delivered, parked=parked)

    def resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        """`Outbox.resolve`, plus the one choice that needs the server: saving a plan as new."""
        if choice == "save_as_new" and parked.request_kind in PLANS:
            return save_plan_as_new(self._database, self._caller, parked)
        return self._outbox.resolve(parked, choice)

    def _backoff(self, stop: Stop) -> float:
        self._failures += 1
        return backoff_seconds(self._failures, stop.retry_after)

    def _events(self, owner: str) -> Iterator[Receipt | Parked | Stop]:
        """Each is yielded once it is on disk. A `Stop` comes last, if at all."""
        credentials = self._caller.credentials(owner)
        if isinstance(credentials, Stop):
            yield credentials
            return
        try:
            for event in self._drain(owner):
                _log(event)
                yield event
        except OutboxFailure as failure:
            stop = Stop("storage", failure.error.message)
            _log(stop)
            yield stop

    def _drain(self, owner: str) -> Iterator[Receipt | Parked | Stop]:
        claim = sending.claim(self._database, owner)
        while True:
            yield from (row for row in claim.parked if isinstance(row, Parked))
            if (row := claim.row) is None:
                self._failures = 0
                return
            outcome = self._send(row)
            if isinstance(outcome, Stop):
                sending.amend(self._database, row, message=outcome.message)
                yield outcome
                return
            if isinstance(outcome, tuple):
                self._failures = 0
                taken, claim = sending.deliver(self._database, row, *outcome)
                if taken:
                    yield outcome[0]
                continue
            if outcome is not None:
                changes = {"message": outcome.message, "theirs": outcome.theirs}
                shown = sending.amend(self._database, row, parked=outcome.reason, **changes)
                if isinstance(shown, Parked):
                    yield shown
            claim = sending.claim(self._database, owner)

    def _send(self, row: Row) -> tuple[Receipt, bytes] | Park | Stop | None:
        """`None` if another process dealt with the row meanwhile."""
        if row.body is None:
            prepared = self._prepare_legacy(row)
            return self._send(prepared) if isinstance(prepared, Row) else prepared
        function: RpcName = "delete_session_v5" if row.kind in DELETES else "save_session_v5"
        verdict = self._caller.call(row.owner, function, row.arguments())
        if isinstance(verdict, Answer):
            receipt = receipt_for(row, verdict)
            return receipt if isinstance(receipt, Park) else (receipt, verdict.body)
        if isinstance(verdict, Conflict):
            theirs = self._caller.detail(row.owner, verdict.session_id, plan=row.kind in PLANS)
            if not isinstance(theirs, Detail):
                return theirs
            message = f"the server holds another version, revision {theirs.copy.revision}"
            return Park("conflict", message, theirs.body)
        return verdict

    def _prepare_legacy(self, row: Row) -> Row | Park | Stop | None:
        legacy = decode_stored_row((row.original or b"").decode(errors="surrogatepass"))
        if not isinstance(legacy, LegacyPlanRow):
            return Park("unreadable", "the stored row is damaged")
        result = prepare_legacy_plan_row(row=legacy)
        if isinstance(result, Err) and isinstance(result.error, NeedsCanonicalBase):
            detail = self._caller.detail(row.owner, row.target, plan=True)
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
        return sending.complete_legacy(self._database, row, prepared)


def _log(event: Receipt | Parked | Stop) -> None:
    """Ids and classes only: a message may quote a note."""
    if isinstance(event, Receipt):
        log.debug("delivered %s as revision %d", event.session_id, event.revision)
    elif isinstance(event, Parked):
        log.warning("parked row %d of %s: %s", event.sequence, event.record_id, event.reason)
    else:
        log.info("flush stopped: %s", event.stop)
