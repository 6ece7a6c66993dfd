"""Results kept on disk, for as long as everything that their check looked at is unchanged."""

import hashlib

from barbelic._checker.batch.programs import Files, Output, Settings
from barbelic._checker.project import Inputs, keep, lookup

_MOST_RESULTS = 20_000


class Memory:
    """The results under one set of settings. They share their inputs, and are dropped together."""

    def __init__(self, settings: Settings) -> None:
        self._key, self._has_news = ("batch", settings), False
        self._inputs: Inputs
        self._outputs: dict[str, tuple[int, str, str]]
        self._inputs, self._outputs = lookup(self._key) or ({}, {})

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
            keep(self._key, self._inputs, dict(list(self._outputs.items())[-_MOST_RESULTS:]))


def _key(files: Files) -> str:
    return hashlib.sha256(ascii(files).encode()).hexdigest()[:32]
