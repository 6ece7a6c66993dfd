"""Sends an owner's rows in turn, until none is left or a failure stops the flush."""

import logging
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterator
from dataclasses import replace
from typing import TypeAlias, final

from barbelic._save.dispatch.backoff import backoff_seconds
from barbelic._save.dispatch.caller import DEADLINE_SECONDS, Caller, check_wiring
from barbelic._save.dispatch.new_plans import save_plan_as_new, unavailable
from barbelic._save.dispatch.replies import RowFailure, ServerRestored, Stop
from barbelic._save.dispatch.sender import Sender
from barbelic._save.dispatch.server_check import adopt_server, check_while_idle
from barbelic._save.outbox import Outbox, Row, SendQueue, Wait, choices, damage, shown_to
from barbelic_contracts import (
    Auth,
    Choice,
    Err,
    FlushReport,
    Ok,
    OutboxFailure,
    Parked,
    Receipt,
    RecordId,
    Result,
    StorageFailure,
    Transport,
    Unavailable,
    UserId,
    Waiting,
)

log = logging.getLogger("barbelic")
log.addHandler(logging.NullHandler())

WORTH_RETRYING = ("transient", "auth_unavailable", "storage")
_ROWS_THAT_MEAN_DOWN = 3  # so many different rows fail, and none gets through: it is the server
_SUSPECT_FROM_SEND = 3

Event: TypeAlias = Receipt | Parked | RowFailure | Stop


@final
class Dispatcher:
    """Sends an outbox's rows. Several may share one, since a repeated row gets the same receipt.

    `deadline` bounds each check of the sign-in and each send, in seconds. A send gets that long
    again for each full 100 kB.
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
        self._failing: set[int | None] = set()  # the rows that failed since one last got through
        self._audited = 0
        self._failed_check: Stop | None = None

    def flush(
        self, user_id: UserId, *, on_row: Callable[[Receipt | Parked], object] | None = None
    ) -> FlushReport:
        """Tries each row once, now. It calls `on_row` for each row that is delivered or parked."""
        counts: Counter[type] = Counter()
        failures, stop = [], None
        for event in self._events(user_id.lower()):
            counts[type(event)] += 1
            if isinstance(event, RowFailure):
                failures.append(event)
            elif isinstance(event, Stop):
                stop = event
            elif on_row:
                on_row(event)
        report = FlushReport(
            stop="drained", delivered=counts[Receipt], parked=counts[Parked], failed=len(failures)
        )
        if stop:
            retry_in = self._backoff(stop) if stop.stop in WORTH_RETRYING else None
            message, code = choices.sentence(stop.message), stop.code or None
            return replace(report, stop=stop.stop, message=message, code=code, retry_in=retry_in)
        self._failures = 0
        if failures:
            first = min(failures, key=lambda failure: failure.retry_in)
            report = replace(report, message=first.row.message, code=first.row.code)
            return replace(report, stop="transient", retry_in=first.retry_in)
        if self._failed_check:
            message = f"Could not check for a restore: {self._failed_check.message}."
            return replace(report, message=message)
        return report

    def resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        """Does what `Outbox.resolve` does, and can also save a plan as new on the server."""
        if choices.needs_server(parked, choice):
            return save_plan_as_new(self._database, self._caller, parked, self._outbox._new_key)
        return self._outbox.resolve(parked, choice)

    def adopt_server(self, user_id: UserId) -> Result[None, Unavailable | StorageFailure]:
        """Moves the store to this server. The next flush puts back there all that it has saved."""
        try:
            stop = adopt_server(self._database, self._caller, user_id.lower())
        except OutboxFailure as failure:
            return Err(StorageFailure(message=failure.error.message))
        return Err(unavailable(stop)) if stop else Ok(None)

    def _backoff(self, stop: Stop) -> float:
        self._failures += 1
        return backoff_seconds(self._failures, stop.retry_after)

    def _events(
        self, owner: str, backing_off: Container[int] = (), check: bool = True
    ) -> Iterator[Event]:
        """Flushes, and yields each outcome once it is stored. A `Stop` comes last, if at all.

        It skips the sequences in `backing_off`. With `check`, it also looks for a restore.
        """
        credentials = self._caller.credentials(owner)
        if isinstance(credentials, Stop):
            yield credentials
            return
        try:
            for event in self._flush(owner, backing_off, check):
                _log(event)
                yield event
        except OutboxFailure as failure:
            stop = Stop("storage", failure.error.message)
            _log(stop)
            yield stop

    def _flush(self, owner: str, backing_off: Container[int], check: bool) -> Iterator[Event]:
        failed: set[int | None] = set()
        sender = Sender(self._database, self._caller)
        sending = SendQueue(self._database, owner, lambda row: row in failed or row in backing_off)
        try:
            stop = yield from self._drain(sending, sender, failed)
            if check and not stop:
                damaged, self._audited = damage.audit(self._database, self._audited)
                yield from (row for row in shown_to(owner, damaged) if isinstance(row, Parked))
                stop = self._check_while_idle(owner, sender)
                stop = stop or (yield from self._drain(sending, sender, failed))
        finally:
            sending.end()
        if stop:
            yield stop

    def _check_while_idle(self, owner: str, sender: Sender) -> Stop | None:
        """Looks for a restore. If that fails, the next flush tries again."""
        found = None if sender.checked else check_while_idle(self._database, self._caller, owner)
        self._failed_check = failure = found if isinstance(found, Stop) else None
        stops = failure and (failure.retry_after is not None or failure.is_about_the_server)
        return failure if stops else None

    def _drain(
        self, sending: SendQueue, sender: Sender, failed: set[int | None]
    ) -> Generator[Event, None, Stop | None]:
        turn, stop = sending.next(), None
        while True:
            for event in turn.events:
                if not isinstance(event, Waiting):
                    yield event
                elif event.sequence in failed:
                    yield RowFailure(event, backoff_seconds(event.failures, None))
            if (row := turn.row) is None:
                return stop
            sent = sender.send(row, turn.last_receipt)
            if isinstance(sent, ServerRestored):
                turn = sending.next()
            elif isinstance(sent, Stop):
                if sent.may_be_the_row:
                    failed.add(row.sequence)
                    self._failing.add(row.sequence)
                if not sent.may_be_the_row or len(self._failing) >= _ROWS_THAT_MEAN_DOWN:
                    stop = sent
                wait = Wait(sent.message, _counts_against(row, sent), sent.code)
                turn = sending.next((row, wait), more=stop is None)
            else:
                self._failures = 0
                self._failing.clear()
                turn = sending.next((row, sent))


def _counts_against(row: Row, stop: Stop) -> bool:
    """Whether to count a failure for the row, so that one which always fails loses its place."""
    suspect = stop.stop == "transient" and row.attempts >= _SUSPECT_FROM_SEND
    return stop.may_be_the_row or suspect


def _log(event: Event) -> None:
    """Logs ids and classes only, because a message may quote a note."""
    if isinstance(event, Receipt):
        log.debug("delivered %s as revision %d", event.session_id, event.revision)
    elif isinstance(event, Parked):
        log.warning("parked row %d of %s: %s", event.sequence, event.record_id, event.reason)
    elif isinstance(event, RowFailure):
        log.info("row %d failed, and waits", event.row.sequence)
    else:
        log.info("flush stopped: %s", event.stop)
