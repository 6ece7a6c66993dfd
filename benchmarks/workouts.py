"""Made-up workouts of the size that lifters really log: about 6 exercises and 20 sets."""

import random
import uuid
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

USER = "11111111-1111-4111-8111-111111111111"
_NAMES = ["Back Squat", "Bench Press", "Deadlift", "Pull Up", "Seated Cable Row", "Leg Press"]


def real_sized_commands(count: int, seed: int = 0) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    for _ in range(count):
        day = date(2020, 1, 1) + timedelta(days=rng.randrange(2000))
        exercises = [
            {
                "exerciseId": rng.choice(_NAMES),
                "sets": [_set(rng) for _ in range(rng.randint(2, 5))],
            }
            for _ in range(rng.randint(3, 8))
        ]
        yield {
            "command": "create",
            "userId": USER,
            "operationId": f"local-workout:{uuid.UUID(int=rng.getrandbits(128), version=4)}",
            "session": {
                "date": day.isoformat(),
                "title": "Evening workout",
                "startedAt": f"{day}T18:05:00+09:00",
                "endedAt": f"{day}T19:20:00+09:00",
                "exercises": exercises,
            },
        }


def _set(rng: random.Random) -> dict[str, Any]:
    return {"weight": rng.randrange(4, 60) * 2.5, "weightUnit": "kg", "reps": rng.randint(3, 15)}
