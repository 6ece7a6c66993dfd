"""When the queue is sent and the server's changes are read, and the connectivity that results.

Two workers send and read. Neither waits for the other, and each backs off by itself.
Only a missing network and a server's `Retry-After` stop both.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from barbelic._save.client.feed import Feed, Progress
from barbelic._save.client.journal import unlist_receipts
from barbelic._save.client.listeners import Listeners
from barbelic._save.client.retry_after import RetryAfter
from barbelic._save.client.row_backoffs import RowBackoffs
from barbelic._save.client.sign_in import SignIn, owner_of
from barbelic._save.client.snapshots import Snapshots
from barbelic._save.client.worker import Worker
from barbelic._save.dispatch import (
    CAP_SECONDS,
    LONGEST_RETRY_AFTER_SECONDS,
    Caller,
    Dispatcher,
    RowFailure,
    ServerRestored,
    Stop,
    backoff_seconds,
    check_while_idle,
)
from barbelic._save.outbox import PENDING, audit, newest_receipt, purge, tables
from barbelic_contracts import (
    Change,
    ChangeKind,
    Connectivity,
    OutboxFailure,
    Parked,
    PendingSessionId,
    Receipt,
    RecordId,
    Timers,
)

_SLOWER_WHILE_SENDS_FAIL = 4  # one worker is enough to notice that the server is back

log = logging.getLogger("barbelic")


class Syncer:
    def __init__(
        self, directory: Path, dispatcher: Dispatcher, sign_in: SignIn, timers: Timers
    ) -> None:
        self.caller: Caller = dispatcher._caller
        self.sending = Worker(timers, lambda: self._in_background(self.sending, self._flush))
        self.reading = Worker(timers, lambda: self._in_background(self.reading, self._read_one))
        self.snapshots = Snapshots(directory, on_loss=self.reading.wake)
        self.feed = Feed(self.caller, dispatcher._database, self.snapshots, self.may_keep)
        self.listeners: Listeners[Change] = Listeners()
        self.connectivity: Connectivity = "starting"
        self.readings = 0  # how often the changes have been read to their end
        self._dispatcher = dispatcher
        self._database = dispatcher._database
        self._sign_in = sign_in
        self._row_backoffs = RowBackoffs(timers, self.sending.wake)
        self._purged: set[str] = set()
        self._audited = 0
        self._retry_after = RetryAfter(timers)
        self.caller.server.asks_to_wait = self._retry_after.__bool__
        self.caller.server.on_retry_after = self._wait_as_asked
        self.caller.server.cached_ids = self.snapshots.sets
        self.caller.server.on_restore = self._on_restore
        self._owner_lock = threading.RLock()
        self._owner: str | None = None
        self._caught_up = False
        self._last_reply: Literal["answer", "failure", "none"] = "answer"
        self._no_network = False
        self._closed = False

    def owner(self) -> str | None:
        """Returns who is signed in, and restarts both workers if that has changed."""
        try:
            owner = owner_of(self._sign_in.current())
        except Exception as fault:  # it cannot tell just now, so nothing has changed
            log.warning("reading the sign-in raised %s", type(fault).__name__)
            owner = None if self._owner in self._sign_in.logged_out else self._owner
            if owner is None:
                self._back_off(self.sending, Stop("auth_unavailable", "the sign-in is unknown"))
        with self._owner_lock:
            previous, self._owner = self._owner, owner
        if owner != previous:
            self.caller.server.id = None  # it has passed a check for the previous owner only
            self._retry_after.clear()
            self.start_afresh(owner)
        return owner

    def wake(self) -> None:
        """Sends and reads in the background, whatever the back-off."""
        self._row_backoffs.clear()
        if not self._no_network:
            self.sending.wake()
            self.reading.wake()

    def sync(self) -> None:
        """Sends, reads every page, and sends what the reading has queued."""
        self._in_foreground(self.sending, self._flush_all)
        self._in_foreground(self.reading, self._read_all)
        if self.sending.is_wanted and not self.sending.fault:
            self._in_foreground(self.sending, self._flush)

    def take_over(self, parent: "Syncer") -> None:
        """Keeps what the app told the syncer that a fork has left behind. It starts no work."""
        self.listeners, self._no_network = parent.listeners, parent._no_network

    def set_network(self, available: bool) -> None:
        if available and self._no_network:
            self._last_reply = "none"  # still "offline", until a call shows otherwise
        self._no_network = not available
        self.wake() if available else self._assess()

    def may_send(self) -> bool:
        """Whether a screen should wait for a write now."""
        fault = self.sending.fault
        return not (self._stopped() or self._is_silent() or (fault and not fault.may_be_the_row))

    def may_read(self) -> bool:
        """Whether a screen should wait for a read now."""
        return not (self._stopped() or self._is_silent() or self.reading.fault)

    def _is_silent(self) -> bool:
        """Whether the last call got no reply. Only background work then calls the server."""
        faults = (self.sending.fault, self.reading.fault)
        return self._last_reply == "none" and any(x and not x.reached_server for x in faults)

    def await_flush(self, owner: str, done: Callable[[], bool]) -> None:
        """Sends in this thread until `done`. After a deadline, the background takes over."""
        give_up = time.monotonic() + self.caller.deadline
        if self.may_send():
            with self.sending.turn(self.caller.deadline) as mine:
                if mine and self.may_send() and not done():
                    return self._flush(owner, lambda: time.monotonic() > give_up or done())
        if not (self._no_network or self.sending.fault):
            self.sending.wake()

    def set_back(self, worker: Worker, owner: str, stop: Stop) -> None:
        if stop.stop == "signed_out":
            self._sign_in.end_if_denied()
        if self.owner() == owner:
            self._last_reply = "failure" if stop.reached_server else "none"
            if stop.is_about_the_server and stop.stop != self.connectivity:
                log.warning("%s", stop.message)
            self._back_off(worker, stop)
            self._assess()

    def log_out(self, owner: str, *, purging: bool) -> None:
        """Signs the owner out of this store. If it raises, the owner is still signed in."""
        with self._owner_lock:
            if purging:
                purge(self._database, owner)
                self._purged.add(owner)
            with suppress(OutboxFailure):
                unlist_receipts(self._database, owner)
            self._sign_in.logged_out.add(owner)
            self.snapshots.purge(owner)
        self.owner()

    def after_writing(self, owner: str) -> None:
        """Purges again, if the owner logged out while a write was under way."""
        with self._owner_lock, suppress(OutboxFailure):
            if owner in self._purged and owner in self._sign_in.logged_out:
                purge(self._database, owner)

    def emit(self, kind: ChangeKind, record_id: RecordId | None = None, source: str = "") -> None:
        """Tells the listeners. `source` is the record's sourceRef, which leads to a pending id."""
        if self.listeners:
            change = Change(kind=kind, connectivity=self.connectivity, record_id=record_id)
            self.listeners.tell(replace(change, pending_id=self._pending_id(record_id, source)))

    def _pending_id(self, record_id: RecordId | None, source: str) -> PendingSessionId | None:
        if record_id is None or record_id.startswith(PENDING):
            return PendingSessionId(record_id) if record_id else None
        with suppress(OutboxFailure), self._database.transaction(write=False) as db:
            owner = self._owner or ""
            receipt = newest_receipt(db, owner, record_id)
            saves = (*tables.rows_of(db, owner, record_id), *([receipt.sent()] if receipt else []))
            source = source or next((save.source_ref for save in saves), "")
            origin = tables.origin_by_source(db, owner, source)
            if origin and all(save.record_type.is_created_offline for save in saves):
                return PendingSessionId(PENDING + origin.key)
        return None

    def close(self) -> None:
        self._closed = True
        self._retry_after.clear()
        self._row_backoffs.clear()
        self.sending.close()
        self.reading.close()
        deadline = self.caller.deadline
        with self.sending.turn(deadline), self.reading.turn(deadline), self._owner_lock:
            self.snapshots.close()

    def start_afresh(self, owner: str | None) -> None:
        self._row_backoffs.clear()
        self.sending.recover()
        self.reading.recover()
        self._caught_up, self._last_reply = False, "answer"
        self._assess()
        if owner:
            self._purged.discard(owner)
            self.feed.show_hidden(owner)
            self.wake()
        else:
            self.emit("signed_out")

    @contextmanager
    def may_keep(self, owner: str) -> Iterator[bool]:
        """Yields whether the owner's data is wanted, and delays a logout until it is stored."""
        with self._owner_lock:
            yield owner not in self._sign_in.logged_out and not self._closed

    def _stopped(self) -> bool:
        return self._closed or self._no_network or bool(self._retry_after)

    def _in_background(self, worker: Worker, work: Callable[[str], object]) -> None:
        try:
            self._attempt(worker, work)
        except Exception as fault:  # whatever it was, the worker must not lose its timer
            log.error("a background sync raised %s", type(fault).__name__)
            self._back_off(worker, Stop("transient", "the last try raised"))

    def _in_foreground(self, worker: Worker, work: Callable[[str], object]) -> None:
        failures = worker.failures
        with worker.turn(-1) as mine:
            if mine and worker.failures <= failures:  # else whoever was ahead has just backed off
                self._attempt(worker, work)

    def _attempt(self, worker: Worker, work: Callable[[str], object]) -> None:
        owner = None if self._closed or self._no_network else self.owner()
        if owner and not self._retry_after.puts_off(worker.wake):
            work(owner)

    def _flush_all(self, owner: str) -> None:
        """Sends every row, also those that have a back-off of their own."""
        self._row_backoffs.clear()
        self._flush(owner)

    def _flush(self, owner: str, enough: Callable[[], bool] = lambda: False) -> None:
        try:
            for event in self._dispatcher._events(owner, self._row_backoffs, check=False):
                if isinstance(event, Stop):
                    return self.set_back(self.sending, owner, event)
                self._report(owner, event)
                if self._stopped() or enough():
                    return self.sending.wake()
            self._recover(self.sending, owner)
            self._audit()
        finally:
            self.after_writing(owner)

    def _audit(self) -> None:
        with suppress(OutboxFailure):  # the next flush looks again
            damaged, self._audited = audit(self._database, self._audited)
            if damaged:
                self.emit("parked")

    def _check_server(self, owner: str) -> Stop | None:
        """Looks for receipts that the server has lost. It runs after a read, so no send waits."""
        try:
            found = check_while_idle(self._database, self.caller, owner)
        except OutboxFailure as failure:
            return Stop("storage", failure.error.message)
        if isinstance(found, ServerRestored):
            self.emit("journal")
        return found if isinstance(found, Stop) else None

    def _on_restore(self) -> None:
        self.reading.wake()
        if not self.sending.fault:
            self.sending.wake()

    def _report(self, owner: str, event: Receipt | Parked | RowFailure) -> None:
        if isinstance(event, RowFailure):
            self._row_backoffs.add(event.row.sequence, event.retry_in)
            self._last_reply = "failure"
            self._assess()
            if not self.reading.fault:  # a read tells whether it is the row or the server
                self.reading.wake()
            return self.emit("journal", event.row.record_id)
        self._last_reply = "answer"
        self._recover(self.sending, owner)
        if isinstance(event, Parked):
            self.emit("parked", event.record_id)
        else:
            self.emit("delivered", event.session_id, event.source_ref)

    def _read_one(self, owner: str) -> None:
        """Reads one page, so that timers with a single thread can send between pages."""
        if self._read_page(owner, patient=True):
            self.reading.wake()

    def _read_all(self, owner: str) -> None:
        while self._read_page(owner, patient=False):
            if self._stopped():
                return self.reading.wake()

    def _read_page(self, owner: str, *, patient: bool) -> bool:
        """Reads one page, and returns whether there is more."""
        page = self.feed.advance(owner, patient=patient)
        if isinstance(page, Progress):
            if page.changed:
                self.emit("journal")
            if not page.more:
                self.readings += 1
                page = page.stop or self._check_server(owner) or page
                if not self.sending.fault:  # either may have queued what the server lacks
                    self.sending.wake()
        if isinstance(page, Stop):
            self.set_back(self.reading, owner, page)
            return False
        if self.owner() != owner:
            return False
        self._last_reply = "answer"
        self._caught_up |= not page.more
        self._recover(self.reading, owner)
        return page.more

    def _back_off(self, worker: Worker, stop: Stop) -> None:
        seconds = backoff_seconds(worker.failures + 1, None)
        if stop.is_about_the_server:  # someone may put that right on the server
            seconds = CAP_SECONDS
        if worker is self.reading and self.sending.fault:
            seconds *= _SLOWER_WHILE_SENDS_FAIL
        worker.fail(stop, max(seconds, min(stop.retry_after or 0, LONGEST_RETRY_AFTER_SECONDS)))

    def _wait_as_asked(self, owner: str, seconds: float) -> None:
        if owner == self._owner and not self._closed:
            self._retry_after.start(min(seconds, LONGEST_RETRY_AFTER_SECONDS))

    def _recover(self, worker: Worker, owner: str) -> None:
        """Ends the worker's back-off, and wakes the other, which often had the same fault."""
        if self._owner == owner and worker.recover():
            if worker is self.sending:
                self.reading.wake()
            elif self.sending.fault:
                self.sending.wake()
        self._assess()

    def _assess(self) -> None:
        stops = {worker.fault.stop for worker in (self.sending, self.reading) if worker.fault}
        now: Connectivity = "online" if self._caught_up else "starting"
        if self._no_network or self._last_reply == "none":
            now = "offline"
        elif "other_server" in stops:
            now = "other_server"
        elif "upgrade_required" in stops:
            now = "upgrade_required"
        elif stops or self._last_reply == "failure":
            now = "degraded"
        if now != self.connectivity:
            self.connectivity = now
            log.info("connectivity: %s", now)
            self.emit("connectivity")
