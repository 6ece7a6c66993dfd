"""Runs a port's process. Whatever the port does, the run ends and its memory is bounded."""

import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import IO, Literal

from barbelic._save.codec import Json
from barbelic_contracts import describe

MAX_ANSWER_BYTES = 16 * 2**20
_STDERR_LINES, _STDERR_LINE_BYTES = 30, 300


class CannotStart(Exception):
    """The suite cannot start the port, or reach the server."""


@dataclass(frozen=True)
class PortFault:
    """Why a run of the port failed. If `shifted`, its answers may belong to other commands."""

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

    def run(self, lines: Sequence[str], take: Callable[[Json], None]) -> PortFault | None:
        """Sends all the lines at once, so a port may buffer, and hands each answer to `take`."""
        stderr: deque[bytes] = deque(maxlen=_STDERR_LINES)
        with _started(self.command, lines, stderr) as (process, output):
            fault = self._read_answers(process, output, len(lines), take)
        return fault and _with_stderr(fault, stderr)

    def _read_answers(
        self,
        process: subprocess.Popen[bytes],
        output: queue.Queue[bytes],
        asked: int,
        take: Callable[[Json], None],
    ) -> PortFault | None:
        answered = 0
        try:
            while line := output.get(timeout=self.timeout):
                if len(line) > MAX_ANSWER_BYTES:
                    return PortFault(
                        "wrong", f"printed a line of over {MAX_ANSWER_BYTES >> 20} MiB"
                    )
                if (answer := _answer(line)) is None:
                    shown = describe(line.decode(errors="backslashreplace").rstrip("\r\n"))
                    wanted = 'one UTF-8 line of JSON with "ok": true or false'
                    return PortFault("wrong", f"printed {shown}, where an answer is {wanted}")
                if answered == asked:
                    return PortFault(
                        "wrong", "gave more answers than it got commands", shifted=True
                    )
                take(answer)
                answered += 1
            status = process.wait(self.timeout)
        except (queue.Empty, subprocess.TimeoutExpired):
            waited_for = "answer" if answered < asked else "exit after its last answer"
            return PortFault("timed_out", f"did not {waited_for} within {self.timeout:g} s")
        if answered == asked and status in (0, 1):
            return None
        reason = f"{_ending(status)} after {answered:,} of {asked:,} answers"
        return PortFault("crashed", reason, shifted=status == 0)


class PortFailed(Exception):
    def __init__(self, fault: PortFault) -> None:
        super().__init__(fault.reason)
        self.fault = fault


class InteractivePort:
    """A port that answers each line before it gets the next. The first line starts its process."""

    def __init__(self, port: Port) -> None:
        self._port = port
        self._running = ExitStack()
        self._pipes: tuple[subprocess.Popen[bytes], queue.Queue[bytes]] | None = None
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._stderr: deque[bytes] = deque()

    def exchange(self, message: Json) -> Json:
        """Sends a line and reads one. After `PortFailed`, the next line starts a new process."""
        if self._pipes is None:
            self._lines, self._stderr = queue.SimpleQueue(), deque(maxlen=_STDERR_LINES)
            started = _started(self._port.command, iter(self._lines.get, ""), self._stderr)
            self._pipes = self._running.enter_context(started)
        self._lines.put(json.dumps(message))
        answer = self._read_line(*self._pipes)
        if isinstance(answer, PortFault):
            self.kill()
            raise PortFailed(_with_stderr(answer, self._stderr))
        return answer

    def kill(self) -> None:
        """Kills the port's processes. Only then is its input ended, so it cannot tidy up."""
        self._running.close()
        self._pipes = None
        self._lines.put("")

    def _read_line(
        self, process: subprocess.Popen[bytes], output: queue.Queue[bytes]
    ) -> Json | PortFault:
        timeout = self._port.timeout
        try:
            if not (line := output.get(timeout=timeout)):
                return PortFault("crashed", f"{_ending(process.wait(timeout))} before it answered")
        except (queue.Empty, subprocess.TimeoutExpired):
            return PortFault("timed_out", f"did not answer within {timeout:g} s; does it flush?")
        if (answer := _object(line)) is None:
            shown = describe(line.decode(errors="backslashreplace").rstrip("\r\n"))
            return PortFault(
                "wrong", f"printed {shown}, where one UTF-8 line of a JSON object was due"
            )
        return answer


def _ending(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


def _with_stderr(fault: PortFault, stderr: deque[bytes]) -> PortFault:
    said = (line.decode(errors="replace").rstrip() for line in list(stderr))
    return replace(fault, stderr=tuple(filter(None, said)))


def _object(line: bytes) -> Json | None:
    try:
        value = json.loads(line.decode())
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _answer(line: bytes) -> Json | None:
    answer = _object(line)
    return answer if answer and isinstance(answer.get("ok"), bool) else None


@contextmanager
def _started(
    command: Sequence[str], lines: Iterable[str], stderr: deque[bytes]
) -> Iterator[tuple[subprocess.Popen[bytes], queue.Queue[bytes]]]:
    pipe = subprocess.PIPE
    program = shutil.which(command[0]) or command[0]  # on Windows, this finds a .cmd too
    try:
        process = subprocess.Popen(
            [program, *command[1:]], stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as fault:
        raise CannotStart(f"cannot start {command[0]}: {fault.strerror}") from fault
    output: queue.Queue[bytes] = queue.Queue(maxsize=8)
    stopped = threading.Event()
    # A thread for each pipe, so that a full one blocks neither side. Each closes its own.
    stderr_reader = threading.Thread(target=_keep_tail, args=(process.stderr, stderr), daemon=True)
    try:
        stderr_reader.start()
        threading.Thread(target=_write, args=(process.stdin, lines), daemon=True).start()
        threading.Thread(target=_read, args=(process.stdout, output, stopped), daemon=True).start()
        yield process, output
    finally:
        kill_tree(process)
        stopped.set()
        while not output.empty():
            output.get_nowait()
        stderr_reader.join(1)


def _write(stream: IO[bytes], lines: Iterable[str]) -> None:
    with suppress(OSError), stream:  # the port may stop reading; its output will show that
        for line in lines:
            stream.write(f"{line}\n".encode())
            stream.flush()


def _read(stream: IO[bytes], output: queue.Queue[bytes], stopped: threading.Event) -> None:
    with stream:
        while not stopped.is_set():
            output.put(line := stream.readline(MAX_ANSWER_BYTES + 1))
            if not line:
                return


def _keep_tail(stream: IO[bytes], tail: deque[bytes]) -> None:
    with stream:
        while line := stream.readline(_STDERR_LINE_BYTES):
            tail.append(line)


def kill_tree(process: subprocess.Popen[bytes]) -> None:
    """Kills the process and its children: a port is often a script that starts the real program."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
