"""Plays a script to a port, and stops at the first step that does not do what the script says."""

from collections.abc import Sequence

from barbelic._porting.conform import MAX_FAULTS, MAX_TIMEOUTS, Fault, PortFailed
from barbelic._porting.delivery_suite.findings import Breakdown, Difference, Finding
from barbelic._porting.delivery_suite.player import Player
from barbelic._porting.delivery_suite.protocol import Device, Malformed
from barbelic._porting.delivery_suite.scenarios import EXPECTATIONS
from barbelic._save.codec import Json


class Referee:
    """Keeps one port for all scripts, until it has broken down too often."""

    def __init__(self, port: Device) -> None:
        self._port = port
        self._faults = self._timeouts = 0
        self.gave_up = False

    def play(self, steps: Sequence[Json], *, crash_expected: bool = False) -> Finding | None:
        found = first_difference(self._port, steps)
        if isinstance(found, Breakdown):
            self._port.abandon()  # it may be in the middle of a command
            self._faults += not crash_expected
            self._timeouts += found.fault.verdict == "timed_out"
            too_many = self._faults >= MAX_FAULTS or self._timeouts >= MAX_TIMEOUTS
            self.gave_up = too_many or not found.steps  # with no step, even `reset` failed
        return found


def first_difference(device: Device, steps: Sequence[Json]) -> Finding | None:
    played = 0
    try:
        player = Player(device)
        for played, step in enumerate(steps, 1):
            seen = player.play(step)
            if "server" in step:
                seen["server"] = player.held()
            for subject in EXPECTATIONS:
                if subject in step and not _meets(subject, step[subject], seen.get(subject)):
                    return Difference(steps[:played], subject, step[subject], seen.get(subject))
    except PortFailed as failure:
        return Breakdown(steps[:played], failure.fault)
    except Malformed as fault:
        return Breakdown(steps[:played], Fault("wrong", f"broke the protocol: {fault}"))
    return None


def _meets(subject: str, wanted: object, got: object) -> bool:
    if subject == "retryIn" and isinstance(wanted, list):
        return isinstance(got, int | float) and bool(wanted[0] <= got <= wanted[1])
    return wanted == got
