"""What both transports share: a call's deadline, the largest reply, and the connection pool."""

import os
import queue
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import Final, Generic, Protocol, TypeVar

from barbelic_contracts import NoReply

MAX_REPLY_BYTES: Final = 16 * 1024 * 1024  # four times the largest page
TOO_LARGE: Final = NoReply(message=f"the reply was larger than {MAX_REPLY_BYTES:,} bytes")
_LONGEST_HEAD_START = 2.0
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
        """Returns the seconds that remain, or raises `TimeoutError` if none do."""
        seconds = self._end - time.monotonic()
        if not seconds > 0:
            raise TimeoutError
        return seconds

    def missed(self) -> NoReply:
        return NoReply(message=f"no reply within {self._timeout:g} s")

    def first_of(self, *attempts: Callable[[], _T]) -> _T:
        """Returns the first result, or raises the last failure. A slow attempt starts the next.

        Each runs on a thread that can be left behind, because nothing interrupts a name lookup.
        """
        outcomes: queue.SimpleQueue[tuple[_T] | Exception] = queue.SimpleQueue()

        def run(attempt: Callable[[], _T]) -> None:
            try:
                outcomes.put((attempt(),))
            except Exception as fault:
                outcomes.put(fault)

        head_start = min(_LONGEST_HEAD_START, self.left() / (len(attempts) + 1))
        waiting, failures = deque(attempts), 0
        while True:
            if waiting:
                name, next_one = "barbelic-transport", [waiting.popleft()]
                threading.Thread(target=run, args=next_one, name=name, daemon=True).start()
            try:
                outcome = outcomes.get(timeout=head_start if waiting else self.left())
            except queue.Empty:
                continue
            if not isinstance(outcome, Exception):
                return outcome[0]
            if (failures := failures + 1) == len(attempts):
                raise outcome


def closer(owner: object, close: Callable[[], object]) -> Callable[[], object]:
    """Runs `close` once, when called or when `owner` is collected, but never in a forked child.

    A child would hang up on the connection that its parent still uses.
    """
    pid = os.getpid()
    return weakref.finalize(owner, lambda: pid == os.getpid() and close())


class ConnectionPool(Generic[_Connection]):
    """A pool of idle connections. A call takes one for itself, so none waits behind another.

    Each process has its own, because two that share a socket would read each other's replies.
    """

    def __init__(self) -> None:
        self._idle: tuple[int, deque[_Connection]] = os.getpid(), deque()

    @property
    def _connections(self) -> deque[_Connection]:
        if self._idle[0] != os.getpid():
            self._idle = os.getpid(), deque()
        return self._idle[1]

    def take(self) -> _Connection | None:
        try:
            return self._connections.pop()
        except IndexError:
            return None

    def give_back(self, connection: _Connection, *, is_sound: bool) -> None:
        """Returns a connection. A failed one closes the others too, as they share its network."""
        if is_sound:
            self._connections.append(connection)
        else:
            connection.close()
            self.close()

    def close(self) -> None:
        while (connection := self.take()) is not None:
            connection.close()
