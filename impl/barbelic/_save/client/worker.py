"""One kind of background work: one run at a time, with a back-off of its own."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from barbelic._save.client.timers import Alarm
from barbelic._save.dispatch import Stop
from barbelic_contracts import Timers


class Worker:
    """Runs `work` on a timer. If it is woken during a run, it runs again afterwards."""

    def __init__(self, timers: Timers, work: Callable[[], None]) -> None:
        self.fault: Stop | None = None  # why the last run failed
        self.failures = 0  # in a row
        self._work = work
        self._alarm = Alarm(timers, self.run_if_free)
        self._running = threading.Lock()
        self._runner: int | None = None
        self.is_wanted = False

    def wake(self) -> None:
        self.is_wanted = True
        if not self._running.locked():
            self._alarm.set(0)

    def run_if_free(self) -> None:
        with self.turn(0) as mine:
            self._work() if mine else self.wake()

    @contextmanager
    def turn(self, timeout: float) -> Iterator[bool]:
        """Yields whether the caller may run. A listener that calls back never waits for itself."""
        me = threading.get_ident()
        if self._runner == me or not self._running.acquire(timeout=timeout):
            yield False
            return
        self._runner, self.is_wanted = me, False
        try:
            yield True
        finally:
            self._runner = None
            self._running.release()
            if self.is_wanted:
                self._alarm.set(0)

    def fail(self, fault: Stop, retry_in: float) -> None:
        self.fault, self.is_wanted = fault, False
        self.failures += 1
        self._alarm.set(retry_in)

    def recover(self) -> bool:
        """Ends the back-off, and returns whether there was one."""
        failed, self.fault, self.failures = self.fault is not None, None, 0
        return failed

    def close(self) -> None:
        self._alarm.close()
