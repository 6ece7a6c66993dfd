"""Reads a file of cases, and refuses any fixture that could pass for the wrong reason."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from barbelic._checker import CannotCheck
from barbelic._gate.cases import OTHER_CASES, OTHER_CHECKERS, Expectation, FixtureCase
from barbelic._gate.ordinary import read_ordinary
from barbelic._gate.twins import points_of_difference, statement_at

_REQUIRED_KEYS = ("case", "guarantee", "main")
_KEYS = (*_REQUIRED_KEYS, "needs", "runtime")
_EXPECTATION = re.compile(r"ER: \.\*((?:\w+\.\*)+)\\\[([a-z-]+)\\\]")
_EXAMPLE = r"# ER: .*customer.*OrderId.*\[arg-type\]"


def read_file(file: Path, folder: Path) -> Iterator[FixtureCase | None]:
    """Yields the file's cases, and None for an ordinary case that is skipped."""
    if not file.name.startswith(("test_", "test-")):
        raise CannotCheck(f"{file}: pytest would skip this file; name it test_{file.name}")
    try:
        root = yaml.compose(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as fault:
        said = " ".join(str(fault).replace('in "<byte string>",', "at").split())
        raise CannotCheck(f"{file}: not YAML: {said}") from None
    except OSError as fault:
        raise CannotCheck(f"{file} cannot be read: {fault.strerror}") from None
    if not isinstance(root, yaml.SequenceNode) or not root.value:
        raise CannotCheck(f"{file}: expected a list of cases")
    for node in root.value:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        if not pairs or any(key.value == "guarantee" for key, _ in pairs):
            yield _read_case(file, node)
        else:
            cases = list(_read_ordinary(file, node, folder))
            yield from cases if cases else (None,)


def _read_ordinary(file: Path, node: yaml.MappingNode, folder: Path) -> Iterator[FixtureCase]:
    place = f"{file}:{node.start_mark.line + 1}"
    try:
        fields = yaml.constructor.SafeConstructor().construct_document(node)
    except yaml.YAMLError as fault:
        raise CannotCheck(f"{place}: not YAML: {fault}") from None
    starts = (value.start_mark.line for key, value in node.value if key.value == "main")
    offset = next(starts, node.start_mark.line) + 1
    for name, case in read_ordinary(fields, folder, place):
        yield FixtureCase(name, OTHER_CASES, case.files[0][1], file, offset, ordinary=case)


def _read_case(file: Path, node: yaml.Node) -> FixtureCase:
    place = f"{file}:{node.start_mark.line + 1}"
    fields: dict[str, str] = {}
    offset = 0
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if key.value not in _KEYS or key.value in fields:
            raise CannotCheck(
                f"{place}: unexpected key {key.value!r}; use {', '.join(_KEYS)}, once"
            )
        if not isinstance(value, yaml.ScalarNode):
            raise CannotCheck(f"{place}: {key.value} must be text")
        fields[key.value] = value.value
        if key.value == "main":
            offset = value.start_mark.line + 1
    if missing := [key for key in _REQUIRED_KEYS if not fields.get(key)]:
        raise CannotCheck(f"{place}: a case needs {' and '.join(missing)}")
    if not re.fullmatch(r"\w+", fields["case"], re.ASCII):
        raise CannotCheck(f"{place}: a case's name holds only letters, digits and _")
    expectations, gaps = _read_marks(fields["main"], file, offset)
    if not expectations:
        raise CannotCheck(f"{place}: no line is rejected, so the case would pass unchecked")
    if gaps and "runtime" not in fields:
        raise CannotCheck(f"{place}: a case with a gap names its run-time test under runtime")
    return FixtureCase(
        name=fields["case"],
        guarantee=fields["guarantee"],
        source=fields["main"],
        file=file,
        offset=offset,
        expectations=expectations,
        gaps=gaps,
        needs=fields.get("needs"),
        runtime=fields.get("runtime"),
    )


def _read_marks(
    source: str, file: Path, offset: int
) -> tuple[tuple[Expectation, ...], dict[int, tuple[str, ...]]]:
    def refusal(line: int, problem: str) -> CannotCheck:
        return CannotCheck(f"{file}:{offset + line}: {problem}")

    try:
        tree = ast.parse(source)
    except SyntaxError as fault:
        raise refusal(fault.lineno or 1, f"not Python: {fault.msg}") from None
    expectations, gaps, twin = [], {}, None
    for line, text in enumerate(source.split("\n"), 1):
        if "#" not in text:
            continue
        if re.search(r"#\s*(type|mypy|pyright|ty|pyrefly|zuban|[ENW]R?)\s*:", _unmarked(text)):
            raise refusal(line, f"only marks may speak to a checker, as in {_EXAMPLE}")
        code, *marks = (part.strip() for part in text.split(" # "))
        if not code or code.startswith("#"):
            if any(mark.startswith(("ER:", "gap:")) or mark == "ok" for mark in marks):
                raise refusal(line, "a mark goes at the end of a line of code")
            continue
        statement = statement_at(tree, line)
        if statement is None or "#" in code:
            raise refusal(line, f"expected a statement and then a mark, as in {_EXAMPLE}")
        for mark in marks:
            if mark == "ok":
                twin = line
            elif mark.startswith("gap: ") and set(mark.split()[1:]) <= set(OTHER_CHECKERS):
                gaps[line] = tuple(mark.split()[1:])
            elif found := _EXPECTATION.fullmatch(mark):
                if twin is None or twin == line:
                    raise refusal(line, "no accepted twin: mark one above this line with # ok")
                if points_of_difference(tree, twin, line) != 1:
                    problem = f"must differ in one point from its twin on line {offset + twin}"
                    raise refusal(line, problem)
                span = range(statement.lineno, (statement.end_lineno or line) + 1)
                names = tuple(found[1].split(".*")[:-1])
                expectations.append(Expectation(line, found[2], names, span))
            else:
                wanted = f"# ok, # gap: CHECKER, or the names at fault and a code, as in {_EXAMPLE}"
                raise refusal(line, f"malformed mark {mark!r}; expected {wanted}")
    return tuple(expectations), gaps


def _unmarked(text: str) -> str:
    return text.replace(" # ER: ", " ")
