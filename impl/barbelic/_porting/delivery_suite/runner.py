"""Plays scripts to a port, each in its own folder, and finds the first step that goes wrong."""

from collections.abc import Generator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from barbelic._porting.conform import MAX_FAULTS, MAX_TIMEOUTS, PortFailed, PortFault
from barbelic._porting.delivery_suite.failures import Mismatch, PortError, ScriptFailure
from barbelic._porting.delivery_suite.player import Player
from barbelic._porting.delivery_suite.protocol import Device, ProtocolError
from barbelic._porting.delivery_suite.scenarios import EXPECTATIONS
from barbelic._save.codec import Json

STORES_PER_PROCESS = 50  # a port need not close a store, so this bounds its open files
_WITHOUT_THE_PORT = ("elsewhere", "sign_in", "look")


class ScriptRunner:
    """Runs all scripts on one port, and gives up if the port fails too often."""

    def __init__(self, port: Device) -> None:
        self._port = port
        self._root: TemporaryDirectory[str] | None = None
        self._stores = self._faults = self._timeouts = 0
        self.gave_up = False

    def player(self) -> Player:
        """Returns a player with an empty store and an empty server."""
        self._make_room(1)
        return Player(self._port, self._new_folder())

    def play(self, steps: Sequence[Json], *, crash_expected: bool = False) -> ScriptFailure | None:
        self._make_room(1)
        run = self._run(steps, restarting=False, crash_expected=crash_expected)
        return self._finish({"": run})[""]

    def play_with_restarts(
        self, scripts: Mapping[str, Sequence[Json]]
    ) -> dict[str, ScriptFailure | None]:
        """Kills the port between every two steps of each script.

        The scripts take their steps in turn, so that one start of the port serves them all.
        """
        self._make_room(len(scripts))
        return self._finish({name: self._run(scripts[name], restarting=True) for name in scripts})

    def close(self) -> None:
        """Kills the port, and removes its stores."""
        self._port.kill()
        if self._root:
            self._root.cleanup()
        self._root, self._stores = None, 0

    def _make_room(self, stores: int) -> None:
        if self._stores + stores > STORES_PER_PROCESS:
            self.close()

    def _new_folder(self) -> Path:
        self._root = self._root or TemporaryDirectory("", "barbelic-", ignore_cleanup_errors=True)
        self._stores += 1
        return Path(mkdtemp(dir=self._root.name))

    def _finish(
        self, runs: dict[str, Generator[None, None, ScriptFailure | None]]
    ) -> dict[str, ScriptFailure | None]:
        """Resumes each run until it ends. A run pauses to wait for a kill."""
        found: dict[str, ScriptFailure | None] = {}
        while True:
            for name, run in list(runs.items()):
                try:
                    next(run)
                except StopIteration as end:
                    found[name] = end.value
                    del runs[name]
                if self.gave_up:
                    return found
            if not runs:
                return found
            self._port.kill()

    def _run(
        self, steps: Sequence[Json], *, restarting: bool, crash_expected: bool = False
    ) -> Generator[None, None, ScriptFailure | None]:
        played: list[Json] = []
        try:
            player = Player(self._port, self._new_folder())
            for step in steps:
                played.append(step)
                if mismatch := _mismatch(player, played, player.play(step)):
                    return mismatch
                if restarting and step["do"] not in _WITHOUT_THE_PORT:
                    played.append({"do": "restart", "queue": player.queue()})
                    yield
                    player.open_store()
                    if mismatch := _mismatch(player, played, {}):
                        return mismatch
        except PortFailed as failure:
            fault = failure.fault
        except ProtocolError as malformed:
            fault = PortFault("wrong", f"broke the protocol: {malformed}")
        else:
            return None
        self._port.kill()  # it may be in the middle of a command
        self._faults += not crash_expected
        self._timeouts += fault.verdict == "timed_out"
        too_many = self._faults >= MAX_FAULTS or self._timeouts >= MAX_TIMEOUTS
        self.gave_up = too_many or not played  # with no step, even `open` failed
        return PortError(played, fault)


def _mismatch(player: Player, played: Sequence[Json], seen: Json) -> Mismatch | None:
    step, looks = played[-1], {"queue": player.queue, "server": player.held}
    for subject in EXPECTATIONS:
        if subject in step:
            got = looks[subject]() if subject in looks else seen.get(subject)
            wanted = sorted(step[subject]) if subject == "server" else step[subject]
            if not _meets(subject, wanted, got):
                return Mismatch(played, subject, wanted, got, player.calls)
    return None


def _meets(subject: str, wanted: object, got: object) -> bool:
    if subject == "retryIn" and isinstance(wanted, list):
        return isinstance(got, int | float) and bool(wanted[0] <= got <= wanted[1])
    return wanted == got
