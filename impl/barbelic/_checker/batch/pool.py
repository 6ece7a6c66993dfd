"""Groups the programs, and hands each group to a worker process."""

import atexit
import math
import os
import pickle
import queue
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from barbelic._checker.batch.programs import (
    CAN_FORK,
    FOLDER,
    Job,
    Output,
    Reply,
    Settings,
    Task,
)

_MAX_WORKERS = 8
_LOADING = 200  # loading a group's imports takes about as long as checking this many programs
_MAX_PART = 2000
# A worker imports Barbelic and mypy from where this process does. Its sys.path is then set to
# what the `mypy` command would have.
_START = (
    "import sys; own = [sys.argv[1], *sys.path[1:]]; sys.path[:] = sys.argv[2:];"
    "from barbelic._checker.batch.worker import serve; sys.path[:] = own; serve()"
)
# Python's other variables change how it behaves, and are for the program's settings to give.
_LOCATES_PYTHON = ("PYTHONHOME", "PYTHONPLATLIBDIR", "PYTHONUSERBASE", "PYTHONNOUSERSITE")


class Pool:
    """Runs jobs on one thread for each processor. Each thread waits on a worker process."""

    def __init__(self, home: Path) -> None:
        self._home = str(home)
        processors = getattr(os, "sched_getaffinity", lambda _: range(os.cpu_count() or 1))(0)
        self._size = min(len(processors), _MAX_WORKERS)
        self._lock = threading.Lock()
        self._jobs: deque[Job] = deque()
        self._busy: set[_Worker] = set()
        self._threads = 0
        self._is_stopping = False
        self._results: queue.SimpleQueue[tuple[Settings, Reply] | Exception | None]
        self._results = queue.SimpleQueue()
        self._running = 0  # threads whose final None has not been read

    def add(self, waiting: dict[Settings, list[Task]]) -> None:
        groups = [(settings, g) for settings, tasks in waiting.items() for g in _groups(tasks)]
        work = sum(len(group) for _, group in groups) + _LOADING * (len(groups) - 1)
        share = min(max(work / self._size, _LOADING), _MAX_PART)
        parts = [
            (number, part[0].index, Job(settings, part, self._home))
            for settings, group in groups
            for number, part in enumerate(_parts(group, share))
        ]
        with self._lock:
            if not self._is_stopping:
                self._jobs.extend(job for *_, job in sorted(parts, key=lambda part: part[:2]))
            for _ in range(min(self._size - self._threads, len(self._jobs))):
                self._threads += 1
                self._running += 1
                threading.Thread(target=self._work, daemon=True).start()

    def replies(self) -> Iterator[tuple[Settings, Reply]]:
        while self._running:
            result = self._results.get()
            if isinstance(result, Exception):
                raise result
            if result:
                yield result
            else:
                with self._lock:
                    self._running -= 1

    def stop(self) -> None:
        with self._lock:
            self._is_stopping = True
            self._jobs.clear()
            for worker in self._busy:
                worker.ask_to_stop()
        if not isinstance(sys.exception(), KeyboardInterrupt):
            deque(self.replies(), maxlen=0)  # the caller may now edit what the workers were reading

    def _work(self) -> None:
        while job := self._next_job():
            try:
                self._do(job)
            except Exception as fault:
                self._results.put(fault)
        self._results.put(None)

    def _next_job(self) -> Job | None:
        with self._lock:
            if self._jobs:
                return self._jobs.popleft()
            self._threads -= 1
            return None

    def _do(self, job: Job) -> None:
        worker = _Worker.acquire(job.settings)
        with self._lock:
            self._busy.add(worker)
        unanswered, again = {task.index: task for task in job.tasks}, []
        for reply in worker.do(job):
            again += reply.again
            for index in (*reply.outputs, *(task.index for task in reply.again)):
                del unanswered[index]
            self._results.put((job.settings, reply))
        with self._lock:
            self._busy.remove(worker)
        worker.release()
        if worker.crash_output is not None:
            lost = Output(2, stderr=worker.crash_output, doubt="the batch's process stopped")
            self._results.put((job.settings, Reply(dict.fromkeys(unanswered, lost))))
        else:  # their imports could not be loaded together: narrow down whose fault that is
            for place, task in enumerate(unanswered.values()):
                again.append(replace(task, half=task.half + "ab"[2 * place // len(unanswered)]))
        self.add({job.settings: again})


def _groups(tasks: Iterable[Task]) -> Iterable[list[Task]]:
    groups: dict[object, list[Task]] = defaultdict(list)
    for task in tasks:
        groups[task.index if task.alone else (task.shared_files, task.half)].append(task)
    return groups.values()


def _parts(group: list[Task], share: float) -> list[tuple[Task, ...]]:
    """Splits a group among the processors.

    Each part loads the imports again, so only a group beyond one processor's share is split.
    """
    size = math.ceil(len(group) / max(round(len(group) / share), 1))
    return [tuple(group[start : start + size]) for start in range(0, len(group), size)]


class _Worker:
    """A process with a folder of its own. It is kept for the next job, even of another run."""

    _idle: ClassVar[list["_Worker"]] = []
    _lock = threading.Lock()

    def __init__(self, settings: Settings) -> None:
        self.crash_output: str | None = None
        self._kind = _kind_of(settings)
        self._folder = os.path.realpath(tempfile.mkdtemp(prefix="pytest-mypy-", dir=settings.base))
        self._stop_file = Path(f"{self._folder}.stop")
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        variables = {
            key: value
            for key, value in os.environ.items()
            if key in _LOCATES_PYTHON or not key.startswith(("PYTHON", "MYPY"))
        }
        variables |= {key: value.replace(FOLDER, self._folder) for key, value in self._kind[1]}
        places = [sysconfig.get_path("scripts"), str(Path(__file__).parents[3])]
        places += (os.path.abspath(entry) for entry in sys.path[not sys.flags.safe_path :])
        self._process = subprocess.Popen(
            [sys.executable, "-c", _START, *places],
            cwd=self._folder,
            env=variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
        )

    @classmethod
    def acquire(cls, settings: Settings) -> "_Worker":
        with cls._lock:
            for worker in reversed(cls._idle):
                if worker._kind == _kind_of(settings) and os.path.isdir(worker._folder):
                    cls._idle.remove(worker)
                    return worker
        return cls(settings)

    def do(self, job: Job) -> Iterator[Reply]:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(job))
            self._process.stdin.flush()
            while reply := pickle.load(self._process.stdout):
                yield reply
        except (OSError, EOFError, pickle.UnpicklingError):
            self._errors.seek(0)
            self.crash_output = self._errors.read().decode(errors="replace")

    def ask_to_stop(self) -> None:
        self._stop_file.touch()

    def release(self) -> None:
        self._stop_file.unlink(missing_ok=True)
        if self.crash_output is not None or not CAN_FORK:
            return self.close()
        with self._lock:
            self._idle.append(self)
            if len(self._idle) > _MAX_WORKERS:
                self._idle.pop(0).close()

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process, self._errors:
            pass  # closes the pipes, and waits
        shutil.rmtree(self._folder, ignore_errors=True)


def _kind_of(settings: Settings) -> tuple[str | None, list[tuple[str, str]]]:
    """Returns the settings that a running worker cannot change. mypy reads MYPYPATH later."""
    return settings.base, [each for each in settings.environment if each[0] != "MYPYPATH"]


@atexit.register
def _close_idle_workers() -> None:
    while _Worker._idle:
        _Worker._idle.pop().close()


if CAN_FORK:
    os.register_at_fork(after_in_child=_Worker._idle.clear)
