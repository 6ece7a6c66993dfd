"""The baseline: findings that a project had when it took up the gate, and that do not fail it.

An entry holds no line number. It names a finding by its file, its rule, the function around it and
its statement as Python would print it, so it outlasts moved lines and a formatter.
"""

import ast
import copy
import json
import os
import tokenize
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from barbelic._checker import CannotCheck
from barbelic._checker.project import cached_result
from barbelic._gate.findings import Finding

_VERSION = 1
_NOT_ABOUT_CODE = ("switched-off", "allowance")
# For a rule of 0.1.1, the rule that now reports some of its findings.
_SUCCESSORS = {
    "violation": "mixed-ids",
    "any": "cast",
    "dropped-result": "unawaited",
    "truth-value": "unseen-failure",
}
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, order=True)
class Entry:
    path: str  # from the baseline's folder
    scope: str
    rule: str
    code: str  # the message, for a finding that is not about a statement


class Baseline:
    """`checked` are the paths of this run, and `unchecked` the rules that it did not apply.

    Entries for other code, or for those rules, are left as they are.
    """

    def __init__(self, file: Path, checked: Sequence[Path], unchecked: Sequence[str] = ()) -> None:
        self.file = file
        self._unchecked = sorted({_stored(rule) for rule in unchecked})
        self._checked = checked
        self._statements = cache(_statements)

    def write(self, findings: Sequence[Finding]) -> None:
        kept = [entry for entry in self.read() if not self._covers(entry)]
        kept += [entry for entry in self._match(findings)[1] if entry.rule in self._unchecked]
        entries = sorted([*kept, *map(self._entry, findings)])
        document = {"version": _VERSION, "findings": [asdict(entry) for entry in entries]}
        self.file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.file.with_name(f".{self.file.name}.{os.getpid()}")
        draft.write_bytes(f"{json.dumps(document, indent=2)}\n".encode())
        draft.replace(self.file)

    def apply(self, findings: Sequence[Finding]) -> tuple[list[Finding], list[Entry]]:
        """The findings that are new, and the entries that are no longer needed."""

        def match(looked_at: set[str]) -> tuple[list[Finding], list[Entry]]:
            places = [*map(self._place, self.read()), *(each.path for each in findings)]
            looked_at.update(map(str, [self.file, *places]))
            return self._match(findings)

        new, unused = cached_result(("baseline", self.file, self._checked, findings), match)
        return new, [entry for entry in unused if entry.rule not in self._unchecked]

    def _match(self, findings: Sequence[Finding]) -> tuple[list[Finding], list[Entry]]:
        unused = dict(enumerate(filter(self._covers, self.read())))
        new = list(findings)
        for loosen in (
            _as_it_is,
            _under_newer_rule,
            self._without_lost_scope,
            self._without_lost_file,
        ):
            numbers: dict[Entry, list[int]] = {}
            for number, entry in unused.items() if new else ():
                for part in _parts(loosen(entry)):
                    numbers.setdefault(part, []).append(number)
            new = [each for each in new if not self._take(each, numbers, unused)]
        return new, list(unused.values())

    def _take(
        self, finding: Finding, numbers: dict[Entry, list[int]], unused: dict[int, Entry]
    ) -> bool:
        for part in _parts(self._entry(finding)) if unused else ():
            for key in (part, replace(part, scope="*"), replace(part, path="*")):
                if any(unused.pop(number, None) for number in numbers.get(key, ())):
                    return True
        return False

    def _without_lost_scope(self, entry: Entry) -> Entry:
        """A function that is gone may have been renamed."""
        scopes = {each.scope for each in self._statements(self._place(entry))}
        return entry if entry.scope in scopes else replace(entry, scope="*")

    def _without_lost_file(self, entry: Entry) -> Entry:
        return entry if self._place(entry).exists() else replace(entry, path="*")

    def _place(self, entry: Entry) -> Path:
        return Path(os.path.abspath(self.file.parent / entry.path))

    def _covers(self, entry: Entry) -> bool:
        place = self._place(entry)
        is_elsewhere = not any(map(place.is_relative_to, self._checked))
        return not (is_elsewhere and place.suffix in (".py", ".pyi") and place.exists())

    def _entry(self, finding: Finding) -> Entry:
        path, rule = finding.path.as_posix(), _stored(finding.rule)
        with suppress(ValueError):  # on Windows, no path leads to another drive
            path = Path(os.path.relpath(finding.path, self.file.parent)).as_posix()
        statements = () if rule in _NOT_ABOUT_CODE else self._statements(finding.path)
        around = [each for each in statements if finding.line in each.lines]
        if not around:
            return Entry(path, "", rule, finding.message)
        # Of several statements on one line, any may be at fault, and a formatter parts them.
        own = [each for each in around if each.lines[0] == finding.line or each is around[-1]]
        return Entry(path, own[-1].scope, rule, "\n".join(_header(each.node) for each in own))

    def read(self) -> list[Entry]:
        if not self.file.exists():
            return []
        try:
            document = json.loads(self.file.read_bytes())
            if type(document["version"]) is not int:
                raise ValueError("its version is not a whole number")
            if document["version"] != _VERSION:
                raise CannotCheck(f"{self.file}: a later release of Barbelic wrote this baseline")
            keys = [each.name for each in fields(Entry)]
            for number, each in enumerate(document["findings"], 1):
                if sorted(each) != sorted(keys) or any(type(each[key]) is not str for key in keys):
                    raise ValueError(
                        f"entry {number} must have just {', '.join(keys)}, each as text"
                    )
        except (ValueError, TypeError, KeyError, RecursionError) as fault:
            advice = "mend it, or delete it and run barbelic check --write-baseline"
            cause = f"it lacks {fault}" if isinstance(fault, KeyError) else fault
            raise CannotCheck(f"{self.file}: not a baseline ({cause}); {advice}") from None
        return [Entry(**each) for each in document["findings"]]


class _Statement(NamedTuple):
    lines: range
    scope: str
    node: ast.stmt


def _stored(rule: str) -> str:
    """A formatter can move an ignore comment to where it no longer hides the error."""
    return "violation" if rule == "hidden" else rule


def _as_it_is(entry: Entry) -> Entry:
    return entry


def _under_newer_rule(entry: Entry) -> Entry:
    return replace(entry, rule=_SUCCESSORS.get(entry.rule, entry.rule))


def _statements(path: Path) -> list[_Statement]:
    """None, if the file is newer Python than the gate runs on. Its messages then stand in."""
    try:
        with tokenize.open(path) as file:
            return list(_within(_parsed(file.read()), ""))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []


def _within(parent: ast.AST, scope: str) -> Iterator[_Statement]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.expr):
            continue
        inner = f"{scope}.{node.name}".lstrip(".") if isinstance(node, _SCOPES) else scope
        if isinstance(node, ast.stmt):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            yield _Statement(range(first, (node.end_lineno or first) + 1), inner, node)
        yield from _within(node, inner)


def _header(statement: ast.stmt) -> str:
    """The statement without the statements inside it."""
    header = copy.deepcopy(statement)
    for node in ast.walk(header):
        for name, value in ast.iter_fields(node):
            if value and isinstance(value, list) and isinstance(value[0], ast.stmt):
                setattr(node, name, [] if name == "orelse" else [ast.Pass()])
    return ast.unparse(header)


def _parts(entry: Entry) -> list[Entry]:
    """One for each statement, printed anew, since releases of Python print in different ways."""
    try:
        codes = [ast.unparse(each) for each in _parsed(entry.code).body]
    except (SyntaxError, ValueError, RecursionError):
        codes = []
    return [replace(entry, code=code) for code in codes] or [entry]


def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # such as an invalid escape in the app's code
        return ast.parse(text)
