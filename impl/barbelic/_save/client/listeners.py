"""The functions that an app has subscribed to changes."""

import inspect
import logging
from collections.abc import Callable
from typing import Generic, TypeVar

_Event = TypeVar("_Event")

log = logging.getLogger("barbelic")


class Listeners(Generic[_Event]):
    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[_Event], object]] = {}

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def add(self, listener: Callable[[_Event], object]) -> Callable[[], None]:
        """Subscribes the listener, and returns a function that unsubscribes it."""
        require_plain_function(listener)
        key = object()
        self._listeners[key] = listener

        def remove() -> None:
            self._listeners.pop(key, None)

        return remove

    def tell(self, event: _Event) -> None:
        for listener in tuple(self._listeners.values()):
            try:
                if inspect.iscoroutine(result := listener(event)):
                    result.close()
                    log.error("a listener returned a coroutine, which nothing will await")
            except Exception as fault:  # a screen's bug must not stop a save
                log.error("a listener raised %s", type(fault).__name__)


def require_plain_function(listener: Callable[[_Event], object]) -> None:
    """Raises `TypeError` for an `async def` listener, which would never run."""
    if any(map(inspect.iscoroutinefunction, (listener, type(listener).__call__))):
        raise TypeError("listener: expected a plain function; to await, use AsyncClient.changes()")
