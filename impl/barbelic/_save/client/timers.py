"""The default timers, and a slot that holds one pending call."""

import threading
from collections.abc import Callable

from barbelic_contracts import Timers


class ThreadTimers:
    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        timer = threading.Timer(seconds, callback)
        timer.daemon = True
        timer.start()
        return timer.cancel


class Alarm:
    """Setting it again replaces the call that was pending."""

    def __init__(self, timers: Timers, callback: Callable[[], None]) -> None:
        self._timers = timers
        self._callback = callback
        self._lock = threading.RLock()
        self._cancel: Callable[[], None] | None = None
        self._closed = False

    def set(self, seconds: float) -> None:
        with self._lock:
            self.cancel()
            if not self._closed:
                self._cancel = self._timers.call_later(seconds, self._callback)

    def set_if_idle(self, seconds: float) -> None:
        """Leaves a pending call as it is. The callback must `cancel`, to make the alarm idle."""
        with self._lock:
            if self._cancel is None:
                self.set(seconds)

    def cancel(self) -> None:
        with self._lock:
            if self._cancel:
                self._cancel()
            self._cancel = None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self.cancel()
