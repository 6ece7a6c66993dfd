"""One run of a port's process. Whatever the port does, the run ends and its memory is bounded."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Literal

from barbelic._save.codec import Json
from barbelic_contracts import describe

MAX_ANSWER_BYTES = 16 * 2**20
_STDERR_LINES, _STDERR_LINE_BYTES = 30, 300


class CannotStart(Exception):
    pass


@dataclass(frozen=True)
class Fault:
    """Why a run went wrong. With `shifted`, its answers may belong to other commands."""

    verdict: Literal["wrong", "crashed", "timed_out"]
    reason: str
    stderr: tuple[str, ...] = ()
    shifted: bool = False

    def lines(self) -> list[str]:
        return [f"the port {self.reason}", *(f"stderr: {line}" for line in self.stderr)]


@dataclass(frozen=True)
class Port:
    command: Sequence[str]
    timeout: float

    def run(self, lines: Sequence[str], take: Callable[[Json], None]) -> Fault | None:
        """Sends all the lines at once, so a port may buffer, and hands each answer to `take`."""
        stderr: deque[bytes] = deque(maxlen=_STDERR_LINES)
        with _started(self.command, lines, stderr) as (process, output):
            fault = self._listen(process, output, len(lines), take)
        if fault is None:
            return None
        said = (line.decode(errors="replace").rstrip() for line in list(stderr))
        return Fault(fault.verdict, fault.reason, tuple(filter(None, said)), fault.shifted)

    def _listen(
        self,
        process: subprocess.Popen[bytes],
        output: queue.Queue[bytes],
        asked: int,
        take: Callable[[Json], None],
    ) -> Fault | None:
        answered = 0
        try:
            while line := output.get(timeout=self.timeout):
                if len(line) > MAX_ANSWER_BYTES:
                    return Fault("wrong", f"printed a line of over {MAX_ANSWER_BYTES >> 20} MiB")
                if (answer := _answer(line)) is None:
                    shown = describe(line.decode(errors="backslashreplace").rstrip("\r\n"))
                    wanted = 'one UTF-8 line of JSON with "ok": true or false'
                    return Fault("wrong", f"printed {shown}, where an answer is {wanted}")
                if answered == asked:
                    return Fault("wrong", "gave more answers than it got commands", shifted=True)
                take(answer)
                answered += 1
            status = process.wait(self.timeout)
        except (queue.Empty, subprocess.TimeoutExpired):
            waited_for = "answer" if answered < asked else "exit after its last answer"
            return Fault("timed_out", f"did not {waited_for} within {self.timeout:g} s")
        if answered == asked and status in (0, 1):
            return None
        ending = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        reason = f"{ending} after {answered:,} of {asked:,} answers"
        return Fault("crashed", reason, shifted=status == 0)


def _answer(line: bytes) -> Json | None:
    try:
        answer = json.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) and isinstance(answer.get("ok"), bool) else None


@contextmanager
def _started(
    command: Sequence[str], lines: Sequence[str], stderr: deque[bytes]
) -> Iterator[tuple[subprocess.Popen[bytes], queue.Queue[bytes]]]:
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as fault:
        raise CannotStart(f"cannot start {command[0]}: {fault.strerror}") from fault
    output: queue.Queue[bytes] = queue.Queue(maxsize=8)
    over = threading.Event()
    # A thread for each pipe, so that a full one blocks neither side. Each closes its own.
    last_words = threading.Thread(target=_keep_tail, args=(process.stderr, stderr), daemon=True)
    try:
        last_words.start()
        threading.Thread(target=_write, args=(process.stdin, lines), daemon=True).start()
        threading.Thread(target=_read, args=(process.stdout, output, over), daemon=True).start()
        yield process, output
    finally:
        _kill_group(process)
        over.set()
        while not output.empty():
            output.get_nowait()
        last_words.join(1)


def _write(stream: IO[bytes], lines: Sequence[str]) -> None:
    with suppress(OSError), stream:  # the port may stop reading; its output will show that
        stream.writelines(f"{line}\n".encode() for line in lines)


def _read(stream: IO[bytes], output: queue.Queue[bytes], over: threading.Event) -> None:
    with stream:
        while not over.is_set():
            output.put(line := stream.readline(MAX_ANSWER_BYTES + 1))
            if not line:
                return


def _keep_tail(stream: IO[bytes], tail: deque[bytes]) -> None:
    with stream:
        while line := stream.readline(_STDERR_LINE_BYTES):
            tail.append(line)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    """A port is often a script that starts the real program."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
