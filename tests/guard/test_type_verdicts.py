"""The rules for types and signatures, on small packages made for each case."""

import sys
import types

import pytest

from barbelic._guard.lockfile import lock_text, parse_lock, section
from barbelic._guard.name_verdicts import name_findings
from barbelic._guard.surface import name_sections

PRELUDE = """
import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import *
from typing_extensions import TypeVar
Id = NewType("Id", str)
Other = NewType("Other", str)
"""
HEAD = {"lock": {"format": "1", "series": "1"}, "versions": {}}


@pytest.fixture
def names(tmp_path, monkeypatch):
    def read(source):
        """Exports `Id`, `Other`, and whichever of `X` and `Y` the source defines."""
        file = tmp_path / f"module{len(list(tmp_path.iterdir()))}.py"
        file.write_text(PRELUDE + source)
        module = types.ModuleType(f"barbelic.{tmp_path.name}_{file.stem}")
        module.__file__ = str(file)
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(compile(file.read_text(), file, "exec"), vars(module))
        package = types.ModuleType("barbelic_contracts")
        package.__all__ = [name for name in ("Id", "Other", "X", "Y") if hasattr(module, name)]
        vars(package).update({name: getattr(module, name) for name in package.__all__})
        text = lock_text(HEAD | name_sections([package], ()))
        return section(parse_lock(text.encode(), "test"), "name")

    return read


FUNCTION = "def X{}: ..."
FIELD = "@dataclass(frozen=True)\nclass X:\n    {}"
PORT = "class X(Protocol):\n    def a(self) -> None: ...\n    {}"
CLASS = "class X:\n    {}"
GENERIC = "T = TypeVar('T', {})\nclass X(Generic[T]): ..."
OVERLOAD = "@overload\ndef X(a: Id) -> Id: ...\n{}\ndef X(a): ..."
SECOND = "@overload\ndef X(a: Other) -> {}: ..."
FOR_CHECKERS = "if TYPE_CHECKING:\n    from pathlib import Path as P"
HIDDEN = "@dataclass\nclass {0}:\n    a: {1}\ndef X() -> list[{0}]: ..."

RULES = [
    ("compatible", FUNCTION, "(a: int)", "(a: int, b: int = 0)"),
    ("compatible", FUNCTION, "(a: str)", "(a: str | Path)"),
    ("compatible", FUNCTION, "(a: list[int])", "(a: Sequence[float])"),
    ("compatible", FUNCTION, "(a: int)", "(a: int = 1)"),
    ("compatible", FUNCTION, "(*, a: int)", "(a: int)"),
    ("compatible", FUNCTION, "() -> str", "() -> Id"),
    ("compatible", FUNCTION, "() -> Sequence[Id]", "() -> tuple[Id, ...]"),
    ("compatible", FUNCTION, "(f: Callable[[str], None])", "(f: Callable[[Id], None])"),
    ("breaking", FUNCTION, "(f: Callable[[Id], None])", "(f: Callable[[str], None])"),
    ("breaking", FUNCTION, "(a: int)", "(a: int, b: int)"),
    ("breaking", FUNCTION, "(a: int, b: int)", "(b: int, a: int)"),
    ("breaking", FUNCTION, "(a: int)", "(*, a: int)"),
    ("breaking", FUNCTION, "(a: int)", "(a: int, /)"),
    ("breaking", FUNCTION, "(a: int, *rest: int)", "(a: int)"),
    ("breaking", FUNCTION, "(a: int = 1)", "(a: int = 2)"),
    ("breaking", FUNCTION, "(a: int = 1)", "(a: int)"),
    ("breaking", FUNCTION, "(a: Id)", "(a: Other)"),
    ("breaking", FUNCTION, "(a: Literal[1, -2])", "(a: Literal[1])"),
    ("breaking", FUNCTION, "() -> int", "() -> int | None"),
    ("breaking", "{} X(): ...", "def", "async def"),
    ("weakened", FUNCTION, "(a: Id)", "(a: str)"),
    ("weakened", FUNCTION, "(a: Id)", "(a: Id | Other)"),
    ("weakened", FUNCTION, "(a: Id)", "(a)"),
    ("weakened", FUNCTION, "() -> list[Id]", "() -> list[Any]"),
    (None, FUNCTION, "(a: int, /)", "(b: int, /)"),
    (None, FUNCTION, "(*, a: int, b: Optional[Id])", "(*, b: 'None | Id', a: int)"),
    (None, FUNCTION, "(a: List[int]) -> NoReturn", "(a: list[int]) -> Never"),
    ("breaking", FIELD, "a: int", "a: int; b: int"),
    ("breaking", FIELD, "a: int; b: int", "b: int; a: int"),
    ("breaking", FIELD, "a: int", "a: int | None"),
    ("breaking", FIELD, "a: str", "a: Id"),
    ("breaking", FIELD, "a: Literal['a = b'] = 'a = b'", "a: Literal['a = b']"),
    ("weakened", FIELD, "a: Literal['x']", "a: Literal['x'] = 'x'"),
    ("weakened", FIELD, "a: Literal['x']", "a: str"),
    ("weakened", "{}\nclass X: ...", "@final", ""),
    ("breaking", "{}\nclass X: ...", "", "@final"),
    ("breaking", "class X({}): ...", "ValueError", "Exception"),
    ("compatible", "class X({}): ...", "Exception", "ValueError"),
    ("breaking", PORT, "", "def b(self) -> None: ..."),
    ("breaking", PORT, "def b(self): ...", "def b(self, c: int = 0): ..."),
    ("breaking", PORT, "def b(self) -> str: ...", "def b(self) -> Id: ..."),
    ("compatible", CLASS, "pass", "def b(self) -> None: ..."),
    ("breaking", CLASS, "def __enter__(self) -> Self: ...", "pass"),
    ("breaking", CLASS, "pass", "def __init__(self, a: int) -> None: ..."),
    ("compatible", CLASS, "pass", "def __init__(self, a: int = 0) -> None: ..."),
    ("breaking", CLASS, "@classmethod\n    def a(cls): ...", "def a(self): ..."),
    ("weakened", "class X:\n    @staticmethod\n    def a(b: {}): ...", "Id", "str"),
    ("weakened", "class X:\n    @property\n    def a(self) -> {}: ...", "Id", "str"),
    ("breaking", "class X:\n    def __init__(self, a: Id):\n        self.{} = a", "a", "_a"),
    (None, CLASS, "pass", "def _a(self): ..."),
    ("breaking", "class X(enum.Enum):\n    A = {}", "1", "2"),
    ("weakened", GENERIC, "bound=Id", "bound=str"),
    ("breaking", GENERIC, "bound=str", "bound=Id"),
    ("weakened", GENERIC, "default=None", ""),
    ("breaking", GENERIC, "default=None", "default=Id"),
    ("compatible", GENERIC, "", "default=None"),
    ("breaking", GENERIC, "covariant=True", ""),
    ("weakened", GENERIC, "", "covariant=True"),
    ("weakened", "T = TypeVar('T', {})\ndef X(a: T) -> T: ...", "bound=Id", ""),
    ("breaking", OVERLOAD, SECOND.format("Other"), ""),
    ("weakened", OVERLOAD, "", SECOND.format("Other")),
    ("weakened", OVERLOAD, SECOND.format("Other"), SECOND.format("str")),
    ("weakened", "X = {}", "Id | None", "Id | Other | None"),
    ("breaking", "X = {}", "Literal['a', 'b']", "Literal['a']"),
    ("breaking", "X: Final = {}", "1", "2"),
    ("weakened", "{}", HIDDEN.format("A", "Id"), HIDDEN.format("A", "str")),
    (None, "{}", HIDDEN.format("A", "Id"), HIDDEN.format("B", "Id")),
    (None, "{}\ndef X(a: 'P'): ...", "P = Path", FOR_CHECKERS),
]  # fmt: skip


@pytest.mark.parametrize(("verdict", "template", "old", "new"), RULES)
def test_a_change_gets_its_verdict(names, verdict, template, old, new):
    findings = list(name_findings(names(template.format(old)), names(template.format(new))))
    verdicts = {finding.verdict for finding in findings}
    assert (verdicts - {"compatible"} or verdicts) == ({verdict} if verdict else set()), findings


def test_giving_a_union_a_name_changes_none_of_its_uses(names):
    use = "def X(a: Id | Other | None): ...\n"
    old, new = names(use), names(use + "Y = Id | Other")
    assert new["X"]["def"] == "(a: Y | None) -> Any"
    assert [(each.verdict, each.subject) for each in name_findings(old, new)] == [
        ("compatible", "Y")
    ]


def test_an_inherited_field_has_the_type_that_the_subclass_gave_it(names):
    base = "T = TypeVar('T')\n@dataclass\nclass _Base(Generic[T]):\n    a: list[T]\n"
    assert names(base + "@dataclass\nclass X(_Base[Id]): ...")["X"]["field a"] == "list[Id]"
