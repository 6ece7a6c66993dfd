"""The rows that have a back-off of their own, while the other records are sent."""

from collections.abc import Callable

from barbelic._save.client.timers import Alarm
from barbelic_contracts import Timers


class RowBackoffs:
    """A set of sequence numbers, each with a timer. After a restart each row is tried again."""

    def __init__(self, timers: Timers, on_due: Callable[[], None]) -> None:
        self._timers, self._on_due = timers, on_due
        self._alarms: dict[object, Alarm] = {}

    def __contains__(self, sequence: object) -> bool:
        return sequence in self._alarms

    def add(self, sequence: int, seconds: float) -> None:
        def due() -> None:
            self._alarms.pop(sequence, None)
            self._on_due()

        alarm = self._alarms[sequence] = Alarm(self._timers, due)
        alarm.set(seconds)

    def clear(self) -> None:
        alarms, self._alarms = self._alarms, {}
        for alarm in list(alarms.values()):
            alarm.close()
