"""Caches each program's output on disk, until a file that its check read changes."""

import hashlib

from barbelic._checker.batch.programs import Files, Output, Settings
from barbelic._checker.project import Inputs, load_result, store_result

_MAX_RESULTS = 20_000


class ResultCache:
    """The results under one set of settings. They share their inputs, and are dropped together."""

    def __init__(self, settings: Settings) -> None:
        self._key, self._is_dirty = ("batch", settings), False
        self._inputs: Inputs
        self._outputs: dict[str, tuple[int, str, str]]
        self._inputs, self._outputs = load_result(self._key) or ({}, {})

    def get(self, files: Files) -> Output | None:
        found = self._outputs.get(_key(files))
        return Output(*found) if found else None

    def add(self, outputs: dict[Files, Output], inputs: Inputs) -> None:
        if any(self._inputs.get(key, seen) != seen for key, seen in inputs.items()):
            self._inputs, self._outputs = {}, {}  # a file was edited during the run
        self._inputs |= inputs
        for files, output in outputs.items():
            if not output.doubt:
                self._outputs[_key(files)] = (output.status, output.stdout, output.stderr)
                self._is_dirty = True

    def save(self) -> None:
        if self._is_dirty:
            store_result(self._key, self._inputs, dict(list(self._outputs.items())[-_MAX_RESULTS:]))


def _key(files: Files) -> str:
    return hashlib.sha256(ascii(files).encode()).hexdigest()[:32]
