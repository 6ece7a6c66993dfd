"""Output that is readable in a terminal and plain in a pipe. Users' text stays text."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import orjson

from barbelic_contracts._describe import printable

_COLOURS = {"good": "32", "bad": "31", "note": "33", "dim": "2"}


class CannotRun(Exception):
    """A wrong call or an unusable input: the message is printed, and the exit status is 2."""


def say(line: str = "", tone: Literal["good", "bad", "note", "dim"] | None = None) -> None:
    """Prints one line, with its control characters escaped."""
    text = printable(line)
    if tone and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m"
    print(text, flush=True)


def warn(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    """One line of UTF-8 JSON, flushed so that a program can converse with the command."""
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE))
    sys.stdout.buffer.flush()


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields `advance(amount)`. The bar shows on standard error, and only in a terminal."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label, total=total)
        yield lambda amount: bar.advance(task, amount)
