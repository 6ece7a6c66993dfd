"""An assembler against pydantic + rfc8785 + SHA-256, and the memory of `barbelic prepare`.

python benchmarks/prepare.py [COMMANDS.jsonl]

Without a file it takes real-workouts.jsonl from BARBELIC_TEST_DATA, or else makes some up.
"""

import datetime as dt
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import rfc8785
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, PlainSerializer
from workouts import real_sized_commands

from barbelic import prepare_command, prepare_completed_session_create

ROUNDS = 15

Number = Annotated[float, Field(ge=0, le=9_999_999)] | None
Whole = Annotated[int, Field(ge=0, le=9_999_999)] | None
Note = Annotated[str, Field(max_length=10_000)] | None
Instant = Annotated[
    AwareDatetime,
    PlainSerializer(lambda t: t.astimezone(dt.UTC).isoformat(timespec="milliseconds")[:-6] + "Z"),
]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PeerSet(Strict):
    type: Literal["normal", "warmup", "dropset", "failure"] = "normal"
    weight: Number = None
    weightUnit: Literal["kg", "lb"] | None = None
    reps: Whole = None
    rpe: Number = None
    durationSeconds: Whole = None
    distanceMeters: Number = None
    note: Note = None


class PeerExercise(Strict):
    exerciseId: Annotated[str, Field(min_length=1, max_length=200)]
    note: Note = None
    supersetGroup: Whole = None
    sets: Annotated[list[PeerSet], Field(min_length=1)]


class PeerSession(Strict):
    date: dt.date
    title: Annotated[str, Field(max_length=200)] | None = None
    note: Note = None
    startedAt: Instant | None = None
    endedAt: Instant | None = None
    exercises: Annotated[list[PeerExercise], Field(min_length=1, max_length=100)]


def peer(command: dict[str, Any]) -> str:
    session = PeerSession.model_validate(command["session"]).model_dump(
        mode="json", exclude_none=True
    )
    envelope = {
        "contractVersion": 1,
        "kind": "save_workout",
        "userId": command["userId"],
        "sourceRef": f"local:{command['operationId']}",
        "payload": {"session": session, "plannedSessionId": None},
    }
    return hashlib.sha256(rfc8785.dumps(envelope)).hexdigest()


def seconds_each(work: Callable[[Any], object], inputs: Sequence[object]) -> float:
    start = time.process_time()
    for each in inputs:
        work(each)
    return (time.process_time() - start) / len(inputs)


def as_an_app_builds_it(session: Any) -> Any:
    """Through the constructors, in lists, and with every weight a float."""
    exercises = [
        replace(e, sets=[replace(s, weight=s.weight and float(s.weight)) for s in e.sets])
        for e in session.exercises
    ]
    return replace(session, exercises=exercises)


def speed(commands: list[dict[str, Any]]) -> None:
    requests: list[Any] = [prepare_command(command).unwrap() for command in commands]
    same = sum(peer(c) == r.request.request_hash for c, r in zip(commands, requests, strict=True))
    print(f"{len(commands)} workouts; the peer gives the same hash for {same}")
    typed = [
        {
            "user_id": c["userId"],
            "operation_id": c["operationId"],
            "session": as_an_app_builds_it(r.request.payload.session),
        }
        for c, r in zip(commands, requests, strict=True)
    ]
    contenders: dict[str, tuple[Callable[[Any], object], Sequence[object], int]] = {
        "assembler, typed content": (lambda a: prepare_completed_session_create(**a), typed, 5),
        "prepare_command, JSON": (prepare_command, commands, 4),
    }
    for name, (work, inputs, target) in contenders.items():
        rounds = [(seconds_each(peer, commands), seconds_each(work, inputs)) for _ in range(ROUNDS)]
        ratio = statistics.median(theirs / ours for theirs, ours in rounds)
        micros = statistics.median(ours for _, ours in rounds) * 1e6
        print(f"{name}: {ratio:.1f}x the peer's speed (target {target}x), {micros:.0f} us each")


def peak_mib(count: int) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(json.dumps(command) + "\n" for command in real_sized_commands(count))
        file.flush()
        words = [sys.executable, "-m", "barbelic", "prepare", file.name]
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


if __name__ == "__main__":
    small, large = peak_mib(10_000), peak_mib(100_000)
    print(f"barbelic prepare: {small:.1f} MiB for 10,000 commands, {large:.1f} MiB for 100,000")
    data = os.environ.get("BARBELIC_TEST_DATA")
    if name := sys.argv[1] if len(sys.argv) > 1 else data and f"{data}/real-workouts.jsonl":
        speed([json.loads(line) for line in Path(name).read_bytes().splitlines()])
    else:
        speed(list(real_sized_commands(500)))
