"""All output goes through here: readable in a terminal, plain in a pipe, and inert in a CI log.

Users' text stays text. What could steer a terminal, or read as a command to GitHub Actions, Azure
Pipelines or TeamCity, is written as an escape. JSON and XML still parse to the same value.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

_SECRET_VARIABLES = ("TOKEN", "OTHER_TOKEN", "API_KEY")
_hide: Callable[[str], str] = str
_COLOURS = {"good": "32", "bad": "31", "note": "33", "dim": "2"}
# The second mark of `##[`, `##vso[` or `::error::`. A test's id, `file::name`, is left alone.
_CI_COMMAND = re.compile(
    r"(?<=#)#(?=[A-Za-z]*\[)"
    r"|(?<=(?<!\w):):(?=[A-Za-z])"
    r"|(?<=:):(?=(?i:error|warning|notice)\b|[A-Za-z-]+::)"
)


class CannotRun(Exception):
    """A wrong call or an unusable input: the message is printed, and the exit status is 2."""


def hide_secrets_of(arguments: Sequence[str]) -> None:
    """Keeps the passwords and tokens in the arguments and the environment out of all text."""
    from barbelic._secrets import hide, secrets_in  # a broken installation may lack it

    global _hide
    given = (os.environ.get(f"BARBELIC_{name}", "").strip() for name in _SECRET_VARIABLES)
    secrets = [each for each in (*secrets_in(arguments), *given) if each]
    _hide = (lambda text: hide(text, *secrets)) if secrets else str


def defused(text: str) -> str:
    """Hides secrets, and escapes the text into one line that cannot steer a terminal or CI."""
    text = _hide(text)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    return re.sub("^( *):(?=:)", r"\1\\u003a", _without_commands(text, "\\u{:04x}"))


def say(line: str = "", tone: Literal["good", "bad", "note", "dim"] | None = None) -> None:
    text = defused(line)
    if tone and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m"
    print(text, flush=True)


def warn(line: str) -> None:
    print(defused(line), file=sys.stderr, flush=True)


def say_ci_command(name: str, rest: str) -> None:
    """Prints our own command, `::name rest`. The caller escapes `rest` as that requires."""
    print(f"::{name} {_without_commands(rest, '%{:02X}', only='#')}", flush=True)


def say_json(value: object) -> None:
    """Prints one line of UTF-8 JSON, and flushes it for a program that is waiting to reply."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    _write(_without_commands(text, "\\u{:04x}"))


def say_xml(document: str) -> None:
    _write(_without_commands(document, "&#{};"))


def _without_commands(text: str, escape: str, only: str = "#:") -> str:
    if "::" not in text and "##" not in text:
        return text
    return _CI_COMMAND.sub(lambda m: escape.format(ord(m[0])) if m[0] in only else m[0], text)


def _write(text: str) -> None:
    """Writes a line of UTF-8, in which a lone surrogate is escaped."""
    sys.stdout.buffer.write(f"{text}\n".encode(errors="backslashreplace"))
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
