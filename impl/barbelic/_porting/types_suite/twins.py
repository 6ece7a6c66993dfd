"""The two marked lines of a case, in any language: they are compared as tokens."""

import difflib
import re
from dataclasses import dataclass
from itertools import accumulate, takewhile

_MARK = r"(?://+|#+|--+|/\*+|\(\*|\{-|;;+|%+)\s*barbelic:\s*"
_END = r"\s*(?:\*+/|\*\)|-\})?\s*$"
_WAIVER = re.compile(rf"{_MARK}waived\b[:\s]*(.*?){_END}")
_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|\S""")
_DEPTH = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_PUNCTUATION = set("()[]{},;.\"'")


class BadCase(Exception):
    """The file cannot prove anything as it is written."""


@dataclass(frozen=True)
class Twins:
    accepted: str  # the file without the forbidden line
    forbidden: str  # the file without the ok line
    new_names: tuple[str, ...]  # unqualified names that only the forbidden line has


def waiver_in(source: str) -> str | None:
    """Returns the reason that the file gives for waiving its case, if it does."""
    for line in source.split("\n"):
        if found := _WAIVER.search(line):
            if not found[1]:
                raise BadCase("a waiver needs a reason, after `barbelic: waived`")
            return found[1]
    return None


def read_twins(source: str) -> Twins:
    lines = source.split("\n")
    (ok_at, ok), (bad_at, bad) = _marked(lines, "ok"), _marked(lines, "forbidden")
    if not _differ_in_one_point(ok, bad):
        raise BadCase(
            f"lines {ok_at + 1} and {bad_at + 1} must differ in exactly one point,"
            " such as one name or one argument"
        )
    # A line is emptied, not removed, so that the compiler's line numbers stay right.
    accepted, forbidden = ("\n".join([*lines[:n], "", *lines[n + 1 :]]) for n in (bad_at, ok_at))
    known = set(re.findall(r"\w+", accepted))
    new_names = tuple(
        token
        for before, token in zip(["", *bad], bad, strict=False)
        if token.isidentifier() and token not in known and before not in (".", ":", ">")
    )
    for name in new_names:
        for meant in difflib.get_close_matches(name, known, 1, cutoff=0.85):
            raise BadCase(f"only line {bad_at + 1} has the name {name}; did you mean {meant}?")
    return Twins(accepted, forbidden, new_names)


def _marked(lines: list[str], word: str) -> tuple[int, list[str]]:
    """Returns the index and the tokens of the one line that ends in this mark."""
    mark = re.compile(f"{_MARK}{word}{_END}")
    found = [(n, line[: x.start()]) for n, line in enumerate(lines) if (x := mark.search(line))]
    if len(found) != 1:
        raise BadCase(f"one line must end in the comment `barbelic: {word}`, and {len(found)} do")
    ((index, code),) = found
    if not code.strip():
        raise BadCase(f"line {index + 1} has the comment `barbelic: {word}`, and no code")
    return index, _TOKEN.findall(code)


def _differ_in_one_point(one: list[str], other: list[str]) -> bool:
    """One point is an expression that is replaced, wrapped, added or dropped."""
    start = _common_length(one, other)
    end = _common_length(one[start:][::-1], other[start:][::-1])
    short, long = sorted((each[start : len(each) - end] for each in (one, other)), key=len)
    if not start + end or _PUNCTUATION.issuperset(short + long):
        return False
    if not short:
        return _depths(long)[-1] == 0 and _separators(long) in ([], [","])
    if _separators(short) or _separators(long) or not (_is_balanced(short) and _is_balanced(long)):
        return False
    is_wrapped = any(long[at : at + len(short)] == short for at in range(len(long)))
    # Such as `Base.of` and `new Base`.
    is_respelt = len(long) <= 3 and any(x.isidentifier() and x in long for x in short)
    return len(short) == 1 or is_wrapped or is_respelt


def _common_length(one: list[str], other: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def _depths(tokens: list[str]) -> list[int]:
    return list(accumulate(_DEPTH.get(token, 0) for token in tokens))


def _is_balanced(tokens: list[str]) -> bool:
    depths = _depths(tokens)
    return min(depths) >= 0 and depths[-1] == 0


def _separators(tokens: list[str]) -> list[str]:
    """Returns the tokens outside any bracket that end an argument or a statement."""
    pairs = zip(tokens, _depths(tokens), strict=True)
    return [token for token, depth in pairs if token in (",", ";") and depth <= 0]
