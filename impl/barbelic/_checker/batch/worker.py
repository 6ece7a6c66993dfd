"""A process that has imported mypy and never runs it: each job is done in a fork.

It reads a pickled `Job` from stdin, and answers on stdout with any number of `Reply`s and then
None. A reply holds outputs, and tasks that must be tried again in another group.
"""

import gc
import io
import os
import pickle
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from mypy import main
from mypy.defaults import RECURSION_LIMIT

from barbelic._checker.batch.inputs import EVERY_NAME
from barbelic._checker.batch.invocation import Invocation, write_files
from barbelic._checker.batch.library import Library
from barbelic._checker.batch.plugin_state import PluginState
from barbelic._checker.batch.programs import (
    CAN_FORK,
    MAIN,
    Files,
    Job,
    Output,
    Reply,
    Task,
    top_name,
)

_T = TypeVar("_T")
_MAX_PER_FORK = 250  # programs in one fork, which bounds its memory
_MODULES_FOR_A_FORK = 8  # comparing this many modules of the library costs as much as one fork
_RUN_AGAIN = "run again on the warm cache"


def serve() -> None:
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.setrecursionlimit(RECURSION_LIMIT)
    for stream in (sys.stdout, sys.stderr):
        assert isinstance(stream, io.TextIOWrapper)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    gc.freeze()
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            job: Job = pickle.load(jobs)
            if len(job.tasks) == 1:
                _send(replies, _check_alone(job))
            elif _forked(partial(_check_group, job, replies)) == _RUN_AGAIN:
                _forked(partial(_check_group, _second_run(job), replies))
            _send(replies, None)
    os._exit(0)


def _check_alone(job: Job) -> Reply:
    """Checks one program with an ordinary run of mypy, which saves only its start-up."""
    found = _forked(partial(_run_mypy, job))
    if found == _RUN_AGAIN:
        found = _forked(partial(_run_mypy, _second_run(job)))
    if not isinstance(found, Reply) or found.outputs[job.tasks[0].index].doubt:
        found = _forked(partial(_run_mypy, _second_run(job), distrust_cache=True))
    died = Reply({job.tasks[0].index: Output(2, doubt="mypy crashed")})
    return found if isinstance(found, Reply) else died


def _run_mypy(job: Job, *, distrust_cache: bool = False) -> Reply | str:
    (task,) = job.tasks
    _empty_folder()
    write_files(task.files)
    mypy = Invocation(job)
    try:
        mypy.read_options()
    except SystemExit as stop:
        return Reply({task.index: Output(int(stop.code or 0), *mypy.take_text())})
    if setting := mypy.unusual_setting():
        return Reply({task.index: Output(2, doubt=f"mypy's {setting} is set")})
    with mypy.cache(wait=False):
        try:
            if distrust_cache and not mypy.is_from_source:
                shutil.rmtree(mypy.options.cache_dir, ignore_errors=True)
            built, messages, blocked = main.run_build(
                mypy.sources, mypy.options, mypy.files, time.time(), sys.stdout, sys.stderr
            )
        except (SystemExit, Exception):
            traceback.print_exc()
            return Reply({task.index: Output(2, *mypy.take_text(), doubt="mypy crashed")})
    if (
        blocked
        and not mypy.is_from_source
        and Path(mypy.options.cache_dir).parent.name in str(messages)
    ):
        return Reply({task.index: Output(2, *mypy.take_text(), doubt="mypy's cache is damaged")})
    if built and built._result and mypy.needs_warm_run(built._result):
        return _RUN_AGAIN
    return Reply({task.index: mypy.output(messages, blocked=blocked)}, inputs=mypy.watcher.report())


def _check_group(job: Job, replies: BinaryIO) -> str | None:
    _empty_folder()
    write_files(((MAIN, ""), *job.tasks[0].shared_files))
    mypy, library = Invocation(job), None
    with suppress(SystemExit, Exception):  # each program then meets the fault for itself
        mypy.read_options()
        if not mypy.unusual_setting():
            library = Library(mypy, job.tasks)
    if library and library.needs_warm_run:
        return _RUN_AGAIN
    sought = mypy.watcher.sought | (library.names_sought() if library else set())
    tasks, regrouped = [], []
    for task in job.tasks:
        own = set(map(top_name, task.own_files))
        if needed := own if EVERY_NAME in sought else own & sought:
            regrouped.append(replace(task, shared=task.shared | needed))
        else:
            tasks.append(task)
    _send(replies, Reply(again=regrouped))
    if library:
        gc.freeze()
        for reply in (_check_in_forks if CAN_FORK else _check_in_place)(library, mypy, tasks):
            _send(replies, reply)
            if os.path.exists(f"{mypy.folder}.stop"):
                break
    return None


def _check_in_place(library: Library, mypy: Invocation, tasks: list[Task]) -> Iterator[Reply]:
    """Lets the plain programs take turns in this process. Each of the others gets its own."""
    plain, plugins = list(filter(_is_plain, tasks)), library.plugin_state()
    turns = plugins.is_visible and _check_in_turn(library, mypy, plain, library.digest(), plugins)
    reply = turns or Reply()
    done = {*reply.outputs, *(task.index for task in reply.again)}
    reply.again.extend(replace(task, alone=True) for task in tasks if task.index not in done)
    yield reply


def _check_in_forks(library: Library, mypy: Invocation, tasks: list[Task]) -> Iterator[Reply]:
    """Checks each program against the library, apart from the others.

    A fork for each program is safe, whatever it does, but costs more than most checks.
    So plain programs take turns in one fork. Their outputs count only if the library and the
    plugins are afterwards as they were before. Once that fails, each program gets its own fork.
    """
    plain = [task for task in tasks if _is_plain(task)]
    done: set[int] = set()
    if len(plain) > len(library) / _MODULES_FOR_A_FORK:
        digest, plugins = library.digest(), library.plugin_state()
        gc.freeze()
        while plain and plugins.is_visible:
            turns = partial(_check_in_turn, library, mypy, plain[:_MAX_PER_FORK], digest, plugins)
            if not (reply := _forked(turns)):
                break
            done.update(reply.outputs, (task.index for task in reply.again))
            plain = [task for task in plain if task.index not in done]
            yield reply
    for task in tasks:
        if task.index not in done:
            reply = _forked(partial(_check_one, library, mypy, task))
            if task.own_files.keys() != {MAIN}:
                _empty_folder(keep=task.shared_files)
            yield reply or Reply(again=[replace(task, alone=True)])


def _is_plain(task: Task) -> bool:
    """Says whether the program is one file, which sets no options for itself."""
    files = task.own_files
    return files.keys() == {MAIN} and "mypy:" not in files[MAIN]


def _check_in_turn(
    library: Library, mypy: Invocation, tasks: Sequence[Task], digest: bytes, plugins: PluginState
) -> Reply | None:
    reply = Reply()
    for task in tasks:
        try:
            reply.add(task.index, library.check(task))
        except (SystemExit, Exception):
            reply.again.append(replace(task, alone=True))
            break  # mypy was stopped midway, so this fork is of no more use
        if not plugins.is_unchanged():
            return None
    return replace(reply, inputs=mypy.watcher.report()) if library.digest() == digest else None


def _check_one(library: Library, mypy: Invocation, task: Task) -> Reply:
    reply = Reply()
    reply.add(task.index, library.check(task))
    return replace(reply, inputs=mypy.watcher.report())


def _forked(work: Callable[[], _T]) -> _T | None:
    """Runs the work in a copy of this process. Returns None if it raises or dies."""
    if not CAN_FORK:
        return work()  # the pool then starts a worker for each job
    reading, writing = os.pipe()
    assert sys.platform != "win32"
    if not (child := os.fork()):
        try:
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        data = pipe.read()
    is_sound = os.waitpid(child, 0)[1] == 0 and data
    return pickle.loads(data) if is_sound else None


def _second_run(job: Job) -> Job:
    return replace(job, settings=replace(job.settings, warm_run=False))


def _send(replies: BinaryIO, reply: Reply | None) -> None:
    replies.write(pickle.dumps(reply))
    replies.flush()


def _empty_folder(keep: Files = ()) -> None:
    for entry in os.listdir():
        if os.path.isdir(entry):
            shutil.rmtree(entry)
        else:
            os.unlink(entry)
    write_files(keep)
