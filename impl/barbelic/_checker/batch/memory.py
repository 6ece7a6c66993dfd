"""Results kept on disk, for as long as everything that their check looked at is unchanged."""

import hashlib
import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from barbelic._checker.batch.inputs import Inputs, unchanged
from barbelic._checker.batch.programs import Files, Output, Settings
from barbelic._checker.workspace import name_for

_MOST_RESULTS = 20_000


class Memory:
    """The results under one set of settings. They share their inputs, and are dropped together."""

    def __init__(self, settings: Settings, cache_home: Path) -> None:
        self._file = cache_home / f"{name_for(repr((settings, sys.version)))}.json"
        self._inputs: Inputs = {}
        self._outputs: dict[str, tuple[int, str, str]] = {}
        self._has_news = False
        with suppress(OSError, ValueError, TypeError, AttributeError):
            inputs, outputs = json.loads(self._file.read_bytes())
            if unchanged(inputs):
                self._inputs, self._outputs = inputs, dict(outputs)

    def recall(self, files: Files) -> Output | None:
        found = self._outputs.get(_key(files))
        return Output(*found) if found else None

    def learn(self, outputs: dict[Files, Output], inputs: Inputs) -> None:
        if any(self._inputs.get(key, seen) != seen for key, seen in inputs.items()):
            self._inputs, self._outputs = {}, {}  # a file was edited during the run
        self._inputs |= inputs
        for files, output in outputs.items():
            if not output.doubt:
                self._outputs[_key(files)] = (output.status, output.stdout, output.stderr)
                self._has_news = True

    def save(self) -> None:
        if self._has_news:
            newest = list(self._outputs.items())[-_MOST_RESULTS:]
            with suppress(OSError):  # then the next run is slower, and no less right
                with tempfile.NamedTemporaryFile("w", dir=self._file.parent, delete=False) as draft:
                    draft.write(json.dumps([self._inputs, newest]))
                os.replace(draft.name, self._file)


def _key(files: Files) -> str:
    return hashlib.sha256(ascii(files).encode()).hexdigest()[:32]
