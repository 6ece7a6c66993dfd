"""Reads the comments that accept a finding: `barbelic: allow[RULE] reason`, after a `#`."""

import contextlib
import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

FORM = "# barbelic: allow[RULE] reason"
_MARK = re.compile(r"#\s*barbelic\s*:\s*(?=allow|ignore)(?:allow\s*\[([^]]*)\])?", re.IGNORECASE)
_NEXT_DIRECTIVE = re.compile(r"#\s*(?:noqa|nosec|[\w-]+\s*:)")
_LAYOUT = {tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER}


@dataclass(frozen=True)
class Allowance:
    line: int  # of the comment
    rules: tuple[str, ...]
    reason: str
    target: int  # the line of code that it ends, or the next one
    statement: range  # the lines of that code's statement; of a `def` or an `if`, its header

    @property
    def fault(self) -> str | None:
        """Why it accepts nothing."""
        if not self.rules:
            return "this allowance names no rule"
        return None if re.search(r"\w", self.reason) else "this allowance gives no reason"


def read_allowances(source: str) -> list[Allowance]:
    """Those in Python source, where a string that looks like one is none."""
    if not _MARK.search(source):
        return []
    found: list[Allowance] = []
    waiting: list[tuple[int, str]] = []
    code: set[int] = set()
    for token in _tokens(source):
        if token.type == tokenize.COMMENT:
            waiting.append((token.start[0], token.string))
        elif token.type == tokenize.NEWLINE and code:
            statement = range(min(code), max(code) + 1)
            for line, comment in waiting:
                target = min((each for each in code if each >= line), default=line)
                found += _in_comment(comment, line, target, statement)
            waiting, code = [], set()
        elif token.type not in _LAYOUT:
            code.update((token.start[0], token.end[0]))
    return found + [a for line, text in waiting for a in _in_comment(text, line, line, range(0))]


def read_setting_allowances(text: str) -> list[Allowance]:
    """Those in an INI or TOML file, each at the end of a setting or on the line above it."""
    found: list[Allowance] = []
    for number, line in enumerate(text.split("\n"), 1):
        target = number + line.lstrip().startswith("#")
        found += _in_comment(line, number, target, range(target, target + 1))
    return found


def _tokens(source: str) -> Iterator[tokenize.TokenInfo]:
    with contextlib.suppress(tokenize.TokenError, SyntaxError):  # mypy reports a syntax error
        yield from tokenize.generate_tokens(io.StringIO(source, newline=None).readline)


def _in_comment(comment: str, line: int, target: int, statement: range) -> Iterator[Allowance]:
    for mark in _MARK.finditer(comment):
        rules = tuple(filter(None, map(str.strip, (mark[1] or "").split(","))))
        reason = _NEXT_DIRECTIVE.split(comment[mark.end() :])[0].strip()
        yield Allowance(line, rules, reason, target, statement)
