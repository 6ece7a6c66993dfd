"""Locks the JSON keys that the store's commands print. No type lists them, so it runs them."""

import io
import json
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from barbelic._cli.main import main
from barbelic._guard import Finding, Lock, breaking, compatible

_USER = "11111111-1111-4111-8111-111111111111"
_SESSION = {"date": "2026-03-01", "exercises": [{"exerciseId": "squat", "sets": [{"reps": 5}]}]}
_UNKNOWN = {"sessionId": _USER, "sourceRef": "local:a", "expectedRevision": 1}
# One is delivered, one is parked as gone, and one is refused.
_COMMANDS = [
    {"command": "create", "userId": _USER, "session": _SESSION},
    {"command": "update_resend", "userId": _USER, "session": _SESSION, **_UNKNOWN},
    {"command": "create"},
]


def read() -> Lock:
    keys: dict[str, set[str]] = {}
    with TemporaryDirectory() as folder:
        commands = Path(folder, "commands.jsonl")
        commands.write_text("\n".join(map(json.dumps, _COMMANDS)))
        for name, words in (
            ("save", [str(commands)]),
            ("outbox", []),
            ("sync", ["--server", "embedded", "--user", _USER]),
            ("outbox", []),
            ("outbox --retry", ["2"]),
            ("outbox --save-as-new", ["2"]),
        ):
            lines = _lines([*name.split(), *words, "--store", folder, "--json"])
            keys.setdefault(name, set()).update(key for line in lines for key in _keys(line))
    return {"printed": {name: " ".join(sorted(found)) for name, found in keys.items()}}


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    if "printed" not in old:
        yield compatible("the printed JSON", "is now locked")
        return
    for name, keys in old["printed"].items():
        before, after = set(keys.split()), set(new["printed"].get(name, "").split())
        subject = f"barbelic {name} --json"
        if gone := before - after:
            yield breaking(subject, f"no longer prints {', '.join(sorted(gone))}", "its readers")
        if added := after - before:
            yield compatible(subject, f"now prints {', '.join(sorted(added))}")


def _lines(words: list[str]) -> list[object]:
    printed = io.BytesIO()
    with redirect_stdout(text := io.TextIOWrapper(printed)), redirect_stderr(io.StringIO()):
        try:
            main(words)
        except SystemExit:  # a flag is gone, which is a finding of its own
            return []
    text.flush()
    return list(map(json.loads, printed.getvalue().splitlines()))


def _keys(line: object) -> Iterator[str]:
    for key, value in line.items() if isinstance(line, dict) else ():
        yield key
        if key in ("value", "error") and isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in value)
