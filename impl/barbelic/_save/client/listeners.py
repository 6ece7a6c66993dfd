"""Who hears of changes."""

import logging
from collections.abc import Callable

from barbelic_contracts import Change

log = logging.getLogger("barbelic")


class Listeners:
    def __init__(self) -> None:
        self._listeners: dict[object, Callable[[Change], object]] = {}

    def __bool__(self) -> bool:
        return bool(self._listeners)

    def add(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        ticket = object()
        self._listeners[ticket] = listener

        def remove() -> None:
            self._listeners.pop(ticket, None)

        return remove

    def tell(self, change: Change) -> None:
        for listener in tuple(self._listeners.values()):
            try:
                listener(change)
            except Exception as fault:  # a screen's bug must not stop a save
                log.error("a listener raised %s on %s", type(fault).__name__, change.kind)
