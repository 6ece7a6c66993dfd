"""Connectivity, and when the queue is flushed.

A flush starts only while "online", and the one way there is a probe that reads the server's
changes into the snapshots. A failure leaves "online", and a back-off timer probes again.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from barbelic._save.client.sign_in import SignIn, owner_of
from barbelic._save.client.snapshots import Snapshots, Version, display_copy
from barbelic._save.client.timers import Alarm
from barbelic._save.dispatch.backoff import CAP_SECONDS, backoff_seconds
from barbelic._save.dispatch.caller import Caller
from barbelic._save.dispatch.dispatcher import Dispatcher
from barbelic._save.dispatch.replies import Answer, Stop
from barbelic_contracts import (
    Change,
    Connectivity,
    Parked,
    RecordId,
    SavePreparationFailure,
    Timers,
)
from barbelic_contracts._controller import ChangeKind

log = logging.getLogger("barbelic")


class Syncer:
    def __init__(
        self, directory: Path, dispatcher: Dispatcher, sign_in: SignIn, timers: Timers
    ) -> None:
        self.caller: Caller = dispatcher._caller
        self.snapshots = Snapshots(directory, on_reset=self.wake)
        self.connectivity: Connectivity = "starting"
        self._listeners: dict[object, Callable[[Change], object]] = {}
        self._dispatcher = dispatcher
        self._sign_in = sign_in
        self._alarm = Alarm(timers, self._on_alarm)
        self._syncing = threading.Lock()
        self._syncing_thread: int | None = None
        self._owner_lock = threading.RLock()
        self._owner: str | None = None
        self._failures = 0
        self._told_to_wait = False
        self._no_network = False
        self._closed = False

    def owner(self) -> str | None:
        """Who is signed in. Noticing someone new starts again from a probe."""
        try:
            owner = owner_of(self._sign_in.current())
        except Exception as fault:  # it cannot tell just now, so nothing has changed
            log.warning("reading the sign-in raised %s", type(fault).__name__)
            owner = None if self._owner in self._sign_in.logged_out else self._owner
            if owner is None:
                self._back_off(None)
        with self._owner_lock:
            previous, self._owner = self._owner, owner
        if owner != previous:
            self._failures, self._told_to_wait = 0, False
            self._become("offline" if self._no_network else "starting")
            self.wake() if owner else self.emit("signed_out")
        return owner

    def wake(self) -> None:
        """Probes and flushes in the background, unless the server asked us to wait."""
        if not (self._no_network or self._told_to_wait):
            self._alarm.set(0)

    def sync(self) -> None:
        """Probes, then flushes."""
        failures = self._failures
        with self._turn(-1) as mine:
            owner = None if self._closed or self._no_network else self.owner()
            # More failures than before: whoever had the turn ahead of us has set the back-off.
            backing_off = self._told_to_wait or self._failures > failures
            if mine and owner and not backing_off and self._probe(owner, lambda: False):
                self._flush(owner, lambda: False)

    def set_network(self, available: bool) -> None:
        self._no_network = not available
        self.wake() if available else self._become("offline")

    def is_live(self, owner: str) -> bool:
        """Whether to call the server now. It finishes a start that is under way first."""
        if self.connectivity == "starting":
            self.await_flush(owner, lambda: True)
        return self.connectivity == "online" and not self._closed

    def await_flush(self, owner: str, done: Callable[[], bool]) -> None:
        """Flushes in this thread until `done`. After a deadline the rest goes on behind."""
        if self.connectivity not in ("starting", "online"):
            return
        give_up = time.monotonic() + self.caller.deadline
        finished = False
        with self._turn(self.caller.deadline) as mine:
            if mine and self.connectivity == "starting":
                self._probe(owner, lambda: time.monotonic() > give_up)
            if mine and self.connectivity == "online" and not done():
                finished = self._flush(owner, lambda: time.monotonic() > give_up or done())
        if not finished and self.connectivity in ("starting", "online"):
            self.wake()

    def set_back(self, owner: str, stop: Stop) -> None:
        if stop.stop == "signed_out":
            self._sign_in.end_doubted()
        if self.owner() != owner:
            return
        if stop.stop == "upgrade_required":  # or the server is ahead of its migrations
            self._failures += 1
            self._alarm.set(CAP_SECONDS)
            self._become("upgrade_required")
            return
        self._back_off(stop.retry_after)
        self._become("degraded" if stop.reached_server and not self._no_network else "offline")

    @contextmanager
    def unless_logged_out(self, owner: str) -> Iterator[bool]:
        """Holds a logout off, so that a late reply cannot refill what the logout purged."""
        with self._owner_lock:
            yield owner not in self._sign_in.logged_out and not self._closed

    def log_out(self, owner: str) -> None:
        with self._owner_lock:
            self._sign_in.logged_out.add(owner)
            self.snapshots.purge(owner)
        self.owner()

    def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        ticket = object()
        self._listeners[ticket] = listener

        def unsubscribe() -> None:
            self._listeners.pop(ticket, None)

        return unsubscribe

    def emit(self, kind: ChangeKind, record_id: RecordId | None = None) -> None:
        change = Change(kind=kind, connectivity=self.connectivity, record_id=record_id)
        for listener in tuple(self._listeners.values()):
            try:
                listener(change)
            except Exception as fault:  # a screen's bug must not stop a save
                log.error("a listener raised %s on %s", type(fault).__name__, kind)

    def close(self) -> None:
        self._closed = True
        self._alarm.close()
        with self._turn(self.caller.deadline):
            self.snapshots.close()

    def _on_alarm(self) -> None:
        self._told_to_wait = False
        try:
            self.sync()
        except Exception as fault:  # whatever it was, the queue must not lose its timer
            log.error("a background sync raised %s", type(fault).__name__)
            self._back_off(None)

    def _back_off(self, retry_after: float | None) -> None:
        self._failures += 1
        self._told_to_wait = retry_after is not None
        self._alarm.set(backoff_seconds(self._failures, retry_after))

    @contextmanager
    def _turn(self, timeout: float) -> Iterator[bool]:
        """One sync at a time. A listener that calls back in does not wait for itself."""
        me = threading.get_ident()
        if self._syncing_thread == me or not self._syncing.acquire(timeout=timeout):
            yield False
            return
        self._syncing_thread = me
        try:
            yield True
        finally:
            self._syncing_thread = None
            self._syncing.release()

    def _probe(self, owner: str, enough: Callable[[], bool]) -> bool:
        while not (self._closed or self._no_network or enough()):
            more = self._read_changes(owner)
            if isinstance(more, Stop):
                self.set_back(owner, more)
                break
            if not more and self.owner() == owner and not self._no_network:
                self._become("online")
                return True
        return False

    def _read_changes(self, owner: str) -> bool | Stop:
        """Takes one page of the server's changes, and says whether there are more."""
        start = self.snapshots.position(owner, "server")
        answer = self.caller.read(owner, "list_sessions_v5", p_after=start)
        if not isinstance(answer, Answer):
            return answer if isinstance(answer, Stop) else Stop("transient", answer.message)
        try:
            page = answer.value
            versions = [version for item in page["items"] if (version := _listed(item))]
            versions += [
                Version(str(x["sessionId"]), int(x["revision"]), None) for x in page["deleted"]
            ]
            end, more = int(page["next"]), bool(page["more"])
        except (LookupError, TypeError, ValueError):
            return Stop("transient", "the server answered, but not with a list of records")
        with self.unless_logged_out(owner) as wanted:
            if wanted and end > start:
                self.snapshots.follow(owner, "server", start, end, versions)
        if versions:
            self.emit("journal")
        return more and end > start

    def _flush(self, owner: str, enough: Callable[[], bool]) -> bool:
        """False if it left rows that could have been sent."""
        for event in self._dispatcher._events(owner):
            if isinstance(event, Stop):
                self.set_back(owner, event)
                return True
            self._failures = 0
            if isinstance(event, Parked):
                self.emit("parked", event.record_id)
            else:
                self.emit("delivered", event.session_id)
            if self._closed or self._no_network or enough():
                return False
        self._failures = 0
        return True

    def _become(self, connectivity: Connectivity) -> None:
        if connectivity != self.connectivity:
            self.connectivity = connectivity
            log.info("connectivity: %s", connectivity)
            self.emit("connectivity")


def _listed(detail: object) -> Version | None:
    """A record that a newer app wrote may be unreadable here. It must not hold up our saves."""
    try:
        copy = display_copy(detail)
    except SavePreparationFailure:
        log.warning("a listed record cannot be read by this version, and is left out")
        return None
    return Version(copy.session_id, copy.revision, copy)
