"""`barbelic demo`: the subway story, told by the real client and server."""

import argparse
import tempfile
import uuid
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Any, Literal

from barbelic._cli.stores import open_transport
from barbelic._cli.terminal import CannotRun, say, say_json
from barbelic._porting.kit import outputs
from barbelic._save import WORKOUTS
from barbelic._save.client import Client
from barbelic._save.codec import ANY_EXERCISE, content_json
from barbelic._save.dispatch import Answer, Caller, Detail, FixedAuth
from barbelic_contracts import (
    Credentials,
    Exercise,
    ExerciseId,
    NoReply,
    Parked,
    Refused,
    Reply,
    RpcName,
    Saved,
    SaveOutcome,
    Session,
    SessionCopy,
    SessionWithIds,
    Transport,
    UserId,
    WorkoutEntry,
    WorkoutSet,
    without_child_ids,
)

_YESTERDAY = date.today() - timedelta(days=1)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        default="embedded",
        metavar="DSN",
        help="a PostgreSQL after 'barbelic server install'; it gains one made-up user's workout",
    )
    parser.add_argument("--json", action="store_true", help="write JSON Lines")


def run(arguments: argparse.Namespace) -> int:
    def tell(step: str, seen: str) -> None:
        if arguments.json:
            say_json(outputs.as_json(outputs.DemoLine(step, seen)))
        else:
            say(step)
            say(f"    {seen}", "note")

    with (
        tempfile.TemporaryDirectory() as folder,
        closing(open_transport(Path(folder), arguments.server)) as server,
    ):
        return 0 if _Story(Path(folder), server, tell).play() else 1


class _Signal:
    """The phone's link to the server."""

    def __init__(self, server: Transport) -> None:
        self._server = server
        self.state: Literal["up", "down", "loses_replies"] = "up"

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        if self.state == "down":
            return NoReply(message="no signal")
        reply = self._server.call(function, arguments, credentials, timeout=timeout)
        lost = self.state == "loses_replies" and function == "save_session_v5"
        return NoReply(message="the reply was lost") if lost else reply

    def close(self) -> None:
        """Leaves the server open for the next client."""


class _Steps:
    """Timers that fire when the story says so, which keeps it in order."""

    def __init__(self) -> None:
        self._due: dict[object, tuple[float, Callable[[], None]]] = {}

    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        ticket = object()
        self._due[ticket] = seconds, callback

        def cancel() -> None:
            self._due.pop(ticket, None)

        return cancel

    def fire(self) -> None:
        """Fires all timers that are set, and then those that they set with no delay."""
        tickets = list(self._due)
        while tickets:
            for ticket in tickets:
                if due := self._due.pop(ticket, None):
                    due[1]()
            tickets = [ticket for ticket, (seconds, _) in self._due.items() if seconds <= 0]


class _Story:
    def __init__(self, folder: Path, server: Transport, tell: Callable[[str, str], None]) -> None:
        self._folder, self._server, self._tell = folder, server, tell
        self._auth = FixedAuth(UserId(str(uuid.uuid4())))
        self._signal, self._steps = _Signal(server), _Steps()

    def play(self) -> bool:
        tell, signal = self._tell, self._signal
        self._on_server()
        signal.state = "down"
        with self._device("phone", signal) as phone:
            draft = phone.new_workout(_workout(reps=5, note="Heavy day")).unwrap()
            tell("Underground, the lifter saves yesterday's workout.", _outcome(phone.save(draft)))
            tell("It was 6 reps, not 5.", _edit(phone, _workout(reps=6, note="Heavy day")))
            signal.state = "loses_replies"
            self._steps.fire()
            tell("At a station the save gets out, but its reply is lost.", self._both(phone))
        signal.state = "up"
        with self._device("phone", signal) as phone, self._device("tablet", self._server) as tablet:
            self._steps.fire()
            tell("The app restarts and sends the same request again.", self._both(phone))
            signal.state = "down"
            meant = _workout(reps=6, note="Heavy day, new belt")
            tell("In the next tunnel, the lifter edits the note.", _edit(phone, meant))
            tell(
                "A tablet at home edits it too.", _edit(tablet, _workout(reps=6, note="Knee hurt"))
            )
            signal.state = "up"
            self._steps.fire()
            for parked in phone.parked():
                tell("Above ground, nothing is overwritten unasked.", _outcome(parked))
                phone.resolve(parked, "keep_mine").unwrap()
            self._steps.fire()
            tell("The lifter chooses: keep mine.", self._both(phone))
        held = [content_json(without_child_ids(copy.session)) for copy in self._on_server()]
        same = held == [content_json(meant)]
        verdict = "is exactly" if same else "IS NOT"
        tell("The end.", f"the server holds {len(held)} workout, and it {verdict} what was meant")
        return same

    def _device(self, name: str, transport: Transport) -> Client:
        return Client(
            self._folder / name,
            auth=self._auth,
            catalog=ANY_EXERCISE,
            transport=transport,
            timers=self._steps,
        )

    def _on_server(self) -> list[SessionCopy[Any]]:
        caller, user = Caller(self._server, self._auth), self._auth.user_id
        listed = caller.read(user, "list_sessions_v5")
        if not isinstance(listed, Answer):
            raise CannotRun(f"the demo needs a running server that is installed: {listed.message}")
        details = [caller.detail(user, x["sessionId"], WORKOUTS) for x in listed.value["items"]]
        return [
            d.copy for d in details if isinstance(d, Detail) and isinstance(d.copy, SessionCopy)
        ]

    def _both(self, phone: Client) -> str:
        here = [entry.sync for entry in phone.journal()]
        there = [f"revision {c.revision}, {_summary(c.session)}" for c in self._on_server()]
        return f"phone ({phone.connectivity}): {', '.join(here)}; server: {'; '.join(there)}"


def _workout(*, reps: int, note: str) -> Session:
    squat = Exercise(exercise_id=ExerciseId("squat"), sets=[WorkoutSet(weight=100, reps=reps)])
    return Session(date=_YESTERDAY, note=note, exercises=[squat])


def _edit(client: Client, wanted: Session) -> str:
    for entry in client.journal():
        if isinstance(entry, WorkoutEntry):
            draft = client.open_workout(entry.record_id).unwrap()
            return _outcome(client.save(draft.with_session(wanted)))
    raise CannotRun("the workout is missing from the journal; the server may have stopped")


def _outcome(outcome: SaveOutcome[SessionCopy[Literal["receipt"]]]) -> str:
    if isinstance(outcome, Saved):
        return f"saved: revision {outcome.copy.revision}, {_summary(outcome.copy.session)}"
    if isinstance(outcome, Refused):
        return f"refused: {outcome.error.message}"
    if isinstance(outcome, Parked):
        theirs = outcome.theirs.session if isinstance(outcome.theirs, SessionCopy) else None
        notes = [repr(content.note) if content else None for content in (outcome.mine, theirs)]
        return f"parked ({outcome.reason}): mine {notes[0]}, theirs {notes[1]}"
    return f"queued: {outcome.record_id}"


def _summary(session: SessionWithIds) -> str:
    return f"{session.exercises[0].sets[0].reps} reps, {session.note!r}"
