"""Reads users' JSON: streamed JSON Lines, or a `.json` file of one value or an array of them."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from barbelic._cli.terminal import CannotRun, progress
from barbelic_contracts import describe

MAX_LINE_BYTES = 8 * 2**20
MAX_JSON_FILE_BYTES = 64 * 2**20
_LONG_INPUT_BYTES = 2**20


@dataclass(frozen=True)
class Item:
    """A value, or the `problem` that kept it from being read."""

    place: str
    value: Any = None
    problem: str | None = None
    text: str | None = None  # as it came, unless it was an item of an array

    def json(self) -> str:
        return self.text or json.dumps(self.value)


def read_items(names: Sequence[str], label: str) -> Iterator[Item]:
    """Reads the files, or standard input for none or `-`. Raises at once for a missing file."""
    names = names or ["-"]
    if "-" in names and sys.stdin is None:
        raise CannotRun("standard input is closed; name a file")
    return _read(names, label, sum(map(_size, names)))


def _read(names: Sequence[str], label: str, size: int) -> Iterator[Item]:
    with ExitStack() as stack:
        advance: Callable[[int], None] = lambda amount: None  # noqa: E731
        if size > _LONG_INPUT_BYTES:
            advance = stack.enter_context(progress(label, size))
        elif "-" in names and not sys.stdin.isatty():
            advance = stack.enter_context(progress(label, None))
        for name in names:
            if name == "-":
                yield from _lines(sys.stdin.buffer, "", advance)
                continue
            with open(name, "rb") as stream:
                read = _document if name.lower().endswith(".json") else _lines
                yield from read(stream, f"{name}, ", advance)


def _size(name: str) -> int:
    if name == "-":
        return 0
    path = Path(name)
    try:
        size = path.stat().st_size
    except OSError as fault:
        raise CannotRun(f"cannot read {name}: {fault.strerror}") from fault
    if path.is_dir():
        raise CannotRun(f"cannot read {name}: it is a folder")
    return size


def _lines(stream: BinaryIO, prefix: str, advance: Callable[[int], None]) -> Iterator[Item]:
    """Reads JSON Lines. No variable holds an item, so each is freed once the caller is done."""

    def item(number: int, line: bytes) -> Item | None:
        advance(len(line))
        place = f"{prefix}line {number}"
        if len(line) <= MAX_LINE_BYTES or len(line.rstrip(b"\r\n")) <= MAX_LINE_BYTES:
            return _parse(line, place, whole_file=False)
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)
            advance(len(line))
        return Item(place, problem=f"the line is longer than {MAX_LINE_BYTES // 2**20} MiB")

    lines = iter(lambda: stream.readline(MAX_LINE_BYTES + 2), b"")
    return filter(None, map(item, count(1), lines))


def _document(stream: BinaryIO, prefix: str, advance: Callable[[int], None]) -> Iterator[Item]:
    data, place = stream.read(MAX_JSON_FILE_BYTES + 1), prefix.removesuffix(", ")
    if len(data) > MAX_JSON_FILE_BYTES:
        limit = MAX_JSON_FILE_BYTES // 2**20
        yield Item(place, problem=f"a .json file may hold {limit} MiB; use JSON Lines for more")
    elif (item := _parse(data, place, whole_file=True)) is None:
        return
    elif isinstance(item.value, list):
        for number, value in enumerate(item.value, 1):
            advance(len(data) // len(item.value))
            yield Item(f"{prefix}item {number}", value)
    else:
        yield item


def _parse(data: bytes, place: str, *, whole_file: bool) -> Item | None:
    try:
        text = data.decode("utf-8-sig")
        return Item(place, _DECODER.decode(text), text=text.strip()) if text.strip() else None
    except UnicodeDecodeError as fault:
        problem = f"not UTF-8 at byte {fault.start + 1}; save the file as UTF-8"
    except RecursionError:
        problem = "nested too deeply"
    except json.JSONDecodeError as fault:
        if whole_file:
            place = f"{place}, line {fault.lineno}"
            form = "a .json file holds one object or an array, and a .jsonl file one on each line"
        else:
            form = "each line holds one whole object and ends in LF; a .json file may spread it out"
        column = fault.colno if whole_file else fault.pos + 1
        problem = f"not JSON at column {column}: {fault.msg.removesuffix(' at')} ({form})"
    except ValueError as fault:
        problem = str(fault)
    return Item(place, problem=problem)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):  # keeping either one would lose the other silently
        seen = set()
        for name, _ in pairs:
            if name in seen:
                raise ValueError(f"the field {describe(name)} is given twice")
            seen.add(name)
    return value


def _integer(text: str) -> float:
    """Reads a very long integer as a double, as JSON does, since Python would refuse it."""
    return int(text) if len(text) < 20 else float(text)


def _constant(name: str) -> NoReturn:
    raise ValueError(f"not JSON: {name} is not a number")


# Not orjson: it rejects a whole line for a lone surrogate or 1e999, where we can name the field.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_int=_integer, parse_constant=_constant)
