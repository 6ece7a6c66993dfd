"""The default timers, and a slot that holds one pending call."""

import threading
import time
from collections.abc import Callable

from barbelic_contracts import Timers


class ThreadTimers:
    """Runs each call on a thread of its own. A process waits at exit for one that is no daemon."""

    def __init__(self, *, daemon: bool) -> None:
        self._daemon = daemon
        self._lock = threading.Lock()
        self._threads: list[threading.Timer] = []
        self._is_closed = False

    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        timer = threading.Timer(seconds, callback)
        timer.name, timer.daemon = "barbelic-timer", self._daemon
        with self._lock:
            if not self._is_closed:
                timer.start()
                self._threads = [each for each in self._threads if each.is_alive()] + [timer]
        return timer.cancel

    def close(self, timeout: float) -> None:
        """Cancels the calls that are pending, and waits for those that are running."""
        give_up = time.monotonic() + timeout
        with self._lock:
            self._is_closed = True
        for timer in self._threads:
            timer.cancel()
        for timer in self._threads:
            if timer is not threading.current_thread():
                timer.join(give_up - time.monotonic())


class Alarm:
    """Holds one pending call. Setting it again replaces that call."""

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
        """Sets it unless a call is pending. The callback must `cancel`, to make it idle again."""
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
