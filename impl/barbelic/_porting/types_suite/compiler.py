"""Runs a port's compiler on one version of a case's file."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from barbelic._porting.conform import CannotStart, kill_tree

FILE = "{file}"
_OUTPUT_BYTES = 4_000


@dataclass(frozen=True)
class Compilation:
    status: int | None  # None if it ran out of time
    output: str


@dataclass(frozen=True)
class Compiler:
    command: Sequence[str]
    timeout: float
    cases: Collection[Path]
    _running: set[subprocess.Popen[bytes]] = field(default_factory=set)

    def compile(self, file: Path, source: str) -> Compilation:
        """Compiles the source in place of the file, which is left as it is.

        Each run gets a new copy of the file's folder, beside it. Relative imports then mean the
        same, and a compiler's cache cannot take one version for the other.
        """
        folder = file.parent
        beside = folder.parent if os.access(folder.parent, os.W_OK) else None
        with tempfile.TemporaryDirectory(prefix="barbelic_", dir=beside) as copy:
            others = shutil.ignore_patterns(*(each.name for each in self.cases))
            shutil.copytree(folder, copy, symlinks=True, ignore=others, dirs_exist_ok=True)
            Path(copy).chmod(0o700)
            Path(copy, file.name).write_text(source, "utf-8")
            status, output = self._run(os.path.join(copy, file.name))
        return Compilation(status, output.replace(Path(copy).name, folder.name))

    def stop(self) -> None:
        """Kills the compilers that are running."""
        for process in list(self._running):
            kill_tree(process)

    def _run(self, file: str) -> tuple[int | None, str]:
        program, *words = (word.replace(FILE, file) for word in self.command)
        with tempfile.TemporaryFile() as output:
            try:
                process = subprocess.Popen(
                    [shutil.which(program) or program, *words],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            except OSError as fault:
                raise CannotStart(f"cannot start {program}: {fault.strerror}") from fault
            self._running.add(process)
            try:
                status = process.wait(self.timeout)
            except subprocess.TimeoutExpired:
                status = None
                kill_tree(process)
            self._running.remove(process)
            output.seek(0)
            return status, output.read(_OUTPUT_BYTES).decode(errors="replace")
