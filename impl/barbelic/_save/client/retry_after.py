"""A server's `Retry-After`. It holds for every call, whichever call it answered."""

import threading
from collections.abc import Callable

from barbelic_contracts import Timers


class RetryAfter:
    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._lock = threading.Lock()
        self._waits: dict[object, Callable[[], None]] = {}  # each with what cancels its timer
        self._put_off: dict[Callable[[], None], None] = {}

    def __bool__(self) -> bool:
        return bool(self._waits)

    def start(self, seconds: float) -> None:
        ticket = object()
        with self._lock:
            self._waits[ticket] = self._timers.call_later(seconds, lambda: self._end(ticket))

    def puts_off(self, work: Callable[[], None]) -> bool:
        """Returns whether to wait. If so, it runs `work` once the last wait is over."""
        with self._lock:
            if self._waits:
                self._put_off[work] = None
            return bool(self._waits)

    def clear(self) -> None:
        with self._lock:
            for cancel in self._waits.values():
                cancel()
            self._waits, self._put_off = {}, {}

    def _end(self, ticket: object) -> None:
        with self._lock:
            self._waits.pop(ticket, None)
            if self._waits:
                return
            due, self._put_off = self._put_off, {}
        for work in due:
            work()
