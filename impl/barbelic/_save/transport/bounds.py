"""What bounds a call: its deadline, and the size of its reply."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Final, Generic, Protocol, TypeVar

from barbelic_contracts import NoReply

MAX_REPLY_BYTES: Final = 16 * 1024 * 1024  # four times the largest page
TOO_LARGE: Final = NoReply(message=f"the reply was larger than {MAX_REPLY_BYTES:,} bytes")
_LONGEST_WAIT = 86_400.0  # sockets and locks refuse an infinite one


class _Closable(Protocol):
    def close(self) -> None: ...


_T = TypeVar("_T")
_Connection = TypeVar("_Connection", bound=_Closable)


class Deadline:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._end = time.monotonic() + min(timeout, _LONGEST_WAIT)

    def left(self) -> float:
        """The seconds that remain. With none, it raises `TimeoutError`."""
        seconds = self._end - time.monotonic()
        if not seconds > 0:
            raise TimeoutError
        return seconds

    def missed(self) -> NoReply:
        return NoReply(message=f"no reply within {self._timeout:g} s")

    def wait_for(self, work: Callable[[], _T]) -> _T:
        """Runs the work on a thread that can be left behind: nothing interrupts a name lookup."""
        outcome: queue.SimpleQueue[tuple[_T] | Exception] = queue.SimpleQueue()

        def run() -> None:
            try:
                outcome.put((work(),))
            except Exception as fault:
                outcome.put(fault)

        self.left()
        threading.Thread(target=run, name="barbelic-transport", daemon=True).start()
        try:
            result = outcome.get(timeout=self.left())
        except queue.Empty:
            raise TimeoutError from None
        if isinstance(result, Exception):
            raise result
        return result[0]


class Idle(Generic[_Connection]):
    """Connections between calls. A call takes one for itself, so none waits behind another."""

    def __init__(self) -> None:
        self._connections: deque[_Connection] = deque()

    def take(self) -> _Connection | None:
        try:
            return self._connections.pop()
        except IndexError:
            return None

    def keep(self, connection: _Connection) -> None:
        self._connections.append(connection)

    def close(self) -> None:
        while (connection := self.take()) is not None:
            connection.close()
