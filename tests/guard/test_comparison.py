"""The verdict on each kind of change. Each is one module of a package that is read once."""

import venv
from dataclasses import replace

import pytest

from barbelic._checker.project import Environment
from barbelic._guard.comparison import ContractVersion, compare
from barbelic._guard.locked import LockedContract, contract_sections
from barbelic._guard.lockfile import FORMAT, lock_text, parse_lock

HERE = Environment()
IDS = "from typing import NewType\nId = NewType('Id', str)\nOther = NewType('Other', str)\n"
IDS += "class Third: ...\n"
PRELUDE = """
import abc, enum, functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Generic, List, Literal, NamedTuple, Never, NewType
from typing import NoReturn, NotRequired, Optional, ParamSpec, Protocol, Self, TypedDict, TypeGuard
from typing import ClassVar, Union, final, overload, runtime_checkable
from typing_extensions import Annotated, ReadOnly, TypeAliasType, TypeIs, TypeVar, deprecated
from shop.ids import Id, Other
"""
OTHER = "import typing\nPositive = typing.Annotated[int, range(1, 9)]\ndef namesake(): ..."
KEYS = "class X(TypedDict):\n    {}"
ENUM = "class X(enum.Enum):\n    {}"
TUPLE = "class X(NamedTuple):\n    {}"
DECORATED = """
P = ParamSpec('P')
R = TypeVar('R')
def _keeps(f: Callable[P, R]) -> Callable[P, R]: ...
def _erases(f: Callable[..., R]) -> Callable[..., R]: ...
def _untyped(f): ...
{}
def X(a: Id, *, b: int = 1) -> int: ...
"""
SPLIT = "@overload\ndef X(a: Id) -> int: ...\n@overload\ndef X(a: int) -> int: ...\ndef X(a): ..."
ABSTRACT = "class X(abc.ABC):\n    {}\n    def a(self) -> None: ..."
GETTER = "class X:\n    @{}\n    def a(self) -> int: ..."
DESCRIBED = """
T = TypeVar('T')
class _Lazy(Generic[T]):
    def __get__(self, instance: object, owner: type) -> T: ...
class X:
    a: _Lazy[{}] = _Lazy()
"""
GAINS_A_PARAMETER = "T = TypeVar('T', default=int)\nclass X(Generic[T]):\n    a: T"
ABSTRACT_SETTER = """
class X(abc.ABC):
    @property
    @abc.abstractmethod
    def a(self) -> {0}: ...
    @a.setter
    def a(self, value: {0}) -> None: ..."""
SETTABLE = "@property\n    def a(self) -> int: ...\n    @a.setter\n    def a(self, b: int): ..."
TREE = "X = Union[int, list['X'], {}]\ndef Y(a: X) -> X: ..."
FUNCTION = "def X{}: ..."
FIELD = "@dataclass(frozen=True)\nclass X:\n    {}"
PORT = "class X(Protocol):\n    def a(self) -> None: ...\n    {}"
CLASS = "class X:\n    {}"
GENERIC = "T = TypeVar('T', {})\nclass X(Generic[T]): ..."
OVERLOAD = "@overload\ndef X(a: Id) -> Id: ...\n{}\ndef X(a): ..."
SECOND = "@overload\ndef X(a: Other) -> {}: ..."
FOR_CHECKERS = "if TYPE_CHECKING:\n    from pathlib import Path as P"
HIDDEN = "@dataclass\nclass {0}:\n    hidden: {1}\ndef X() -> list[{0}]: ..."
DECORATOR = "F = TypeVar('F', bound=Callable[..., Any])\ndef X(f: F) -> {}: ..."
WRAPPER = "P = ParamSpec('P')\ndef X(f: Callable[P, int]) -> Callable[{}, int]: ..."
BOUNDED = "T = TypeVar('T', bound=Path)\ndef X(a: T) -> {}: ..."
SETTER = GETTER.format("property") + "\n    @a.setter\n    def a(self, value: {}) -> None: ..."
ORDERED = "@overload\ndef X(a: {}: ...\ndef X(a): ..."
SHADOWING = "int) -> int: ...\n@overload\ndef X(a: bool) -> str"
APART = "str) -> str: ...\n@overload\ndef X(a: int) -> int"
SERVED = "def __getattr__(name: str) -> Any:\n    if name in ('A', 'B'):\n        return 1"
MISSING = "from no_such_library import Money\n"
ABSTRACT_METHOD = "class X(abc.ABC):\n    @abc.abstractmethod\n    def a(self{}) -> None: ..."
FACTORY = "F = TypeVar('F', bound=Callable[..., Any])\n_Wrap = Callable[[F], F]\ndef X() -> {}: ..."
BOX = "T = TypeVar('T')\nclass X(Generic[T]):\n    def a(self: 'X[{}]') -> None: ..."
ANNOTATED = "from no_such_library import Field\n" + FIELD.format("a: Annotated[int, {}]")
FALLBACK = ORDERED.format("int) -> int | None").replace("@", "@overload\ndef X({}) -> int: ...\n@")
MIXED = "class Y:\n    def a(self): ...\nclass _M:\n    def a(self, {}): ...\nclass X(_M, Y): ..."
DELETER, ABSTRACTLY = "\n    @a.deleter\n    def a(self): ...", "@abc.abstractmethod"
METHODS = """
class X:
    @overload
    def a(self) -> int: ...
    @overload
    def a(self, b: int) -> str: ...
    {}
    def a(self, b=0): ..."""
MODEL = "from pydantic import BaseModel, Field, field_validator\nclass X(BaseModel):\n    {}"
CHECKED = "a: int\n    b: int\n    @field_validator({!r})\n    def _check(cls, value): ..."
AT_RUN_TIME = "if TYPE_CHECKING:\n    {0}\nelse:\n    {{}}"
ONE_OF = "T = TypeVar('T', {{}})\ndef X({}) -> None: ..."
MANAGED = "from contextlib import *\nfrom typing import *\n@contextmanager\ndef X() -> {}: ..."
LEFT_OPEN = "class X:\n    def a(self, b: int{{}}) -> int:\n        'Docs'\n        {}"
IMPLEMENTED = SPLIT.replace("a: Id", "a: Id = ...").replace("X(a)", "X(a={})")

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
    ("weakened", "{}", HIDDEN.format("_A", "Id"), HIDDEN.format("_A", "str")),
    (None, "{}", HIDDEN.format("_A", "Id"), HIDDEN.format("_B", "Id")),
    (None, "{}\ndef X(a: 'P'): ...", "from pathlib import Path as P", FOR_CHECKERS),
    ("compatible", FUNCTION, "(a)", "(a: int) -> str"),
    ("compatible", FUNCTION, "() -> None", "() -> int"),
    ("breaking", FUNCTION, "(a: int)", "(b: int)"),
    ("breaking", FUNCTION, "(a: Any)", "(a: int)"),
    ("breaking", FUNCTION, "(a: object) -> TypeGuard[int]", "(a: object) -> TypeGuard[str]"),
    ("breaking", FUNCTION, "(a: object) -> TypeGuard[int]", "(a: object) -> bool"),
    ("breaking", "import fractions\ndef X(a: {}): ...", "fractions.Fraction", "Decimal"),
    ("weakened", FUNCTION, "(a: int)", "(*args, **kwargs)"),
    ("weakened", FUNCTION, "() -> Id", "() -> str"),
    ("weakened", FUNCTION, "(a: Literal['a'])", "(a: Literal['a', 'b'])"),
    ("weakened", FUNCTION, "(f: Callable[[int], str])", "(f: Callable[..., str])"),
    (None, FUNCTION, "(a: float = 1)", "(a: int | float = 1.0)"),
    (None, FUNCTION, "(a: object)", "(a: Any)"),
    (None, "_N = 5\ndef X(a: int = {}): ...", "5", "_N"),
    (None, "{}", "def X(a: Id | Other): ...", "_Y = Other | Id\ndef X(a: _Y): ..."),
    (None, "{0} = TypeVar('{0}')\ndef X(a: {0}) -> {0}: ...", "T", "S"),
    (None, "{}", "def X(a: Id | int) -> int: ...", SPLIT),
    (None, DECORATED, "", "@_keeps"),
    ("weakened", DECORATED, "", "@functools.lru_cache(maxsize=8)"),
    ("weakened", DECORATED, "", "@functools.cache"),
    ("weakened", DECORATED, "", "@_erases"),
    ("weakened", DECORATED, "", "@_untyped"),
    ("breaking", DECORATED, "@functools.cache", ""),
    ("weakened", "class X:\n    {}\n    def a(self, b: Id) -> int: ...", "", "@functools.cache"),
    ("compatible", GETTER, "property", "functools.cached_property"),
    ("breaking", CLASS, "a: int", "@property\n    def a(self) -> int: ..."),
    ("breaking", CLASS, "def a(self) -> Self: ...", "def a(self) -> 'X': ..."),
    (None, "class X:\n    def __new__(cls, *{}): ...\n    def __init__(self): ...", "a", "b"),
    ("breaking", ABSTRACT, "", "@abc.abstractmethod"),
    ("breaking", ABSTRACT.replace("def a", "def __init__"), "", "@abc.abstractmethod"),
    ("breaking", "{}\nclass X(Protocol):\n    def a(self): ...", "@runtime_checkable", ""),
    ("weakened", "@dataclass({}eq=False)\nclass X:\n    a: int", "frozen=True, ", ""),
    ("breaking", "@dataclass({})\nclass X:\n    a: int", "", "frozen=True"),
    (None, FIELD, "__hash__ = None", "__hash__ = None"),
    (None, FIELD, "a = 1", "a = 0 + 1"),
    (None, FIELD, SETTABLE, SETTABLE),
    (None, FIELD, *["def __post_init__(self) -> None: self.a = 1"] * 2),
    (None, FIELD, *["@functools.cached_property\n    def a(self) -> int: ..."] * 2),
    (None, FIELD, *["a: int = field(init=False)"] * 2),
    ("breaking", "@dataclass({})\nclass X:\n    a: int", "", "kw_only=True"),
    ("compatible", FIELD, "a: int", "a: int; b: list[int] = field(default_factory=list)"),
    ("compatible", KEYS, "a: int", "a: int; b: NotRequired[int]"),
    ("breaking", KEYS, "a: int", "a: int; b: int"),
    ("breaking", KEYS, "a: int; b: int", "a: int"),
    ("breaking", KEYS, "a: NotRequired[int]", "a: int"),
    ("breaking", KEYS, "a: int", "a: ReadOnly[int]"),
    ("weakened", KEYS, "a: int", "a: NotRequired[int]"),
    ("weakened", KEYS, "a: Id", "a: str"),
    (None, "{}", KEYS.format("a: int"), "X = TypedDict('X', {'a': int})"),
    ("breaking", ENUM, "A = 1; B = 2", "A = 1"),
    ("breaking", ENUM, "A = 1; B = 2", "A = 1; B = 2; C = 3"),
    (None, ENUM, "A = 1; B = 2", "B = 2; A = 1"),
    ("compatible", "class X(enum.Flag):\n    {}", "A = 1", "A = 1; B = 2"),
    ("breaking", TUPLE, "a: int", "a: int; b: int = 0"),
    ("weakened", "X = {}\ndef Y(a: X) -> X: ...", "NewType('X', str)", "str"),
    ("weakened", "X = NewType('X', str)\nY = {}", "NewType('Y', str)", "X"),
    ("weakened", "X = NewType('X', {})", "str", "Id"),
    ("breaking", "X = {}", "str", "NewType('X', str)"),
    ("breaking", TREE, "str", "bytes"),
    (None, TREE, "str, bytes", "bytes, str"),
    ("breaking", "def X(): ...\ndef Y(): ...\n__all__ = {}", "['X', 'Y']", "['X']"),
    ("breaking", "{}", "from fractions import Fraction as Fraction", ""),
    ("compatible", "{}", "class X: ...", "class Y: ...\nX = Y"),
    ("breaking", DESCRIBED, "int", "int | None"),
    ("weakened", DECORATED, "", "@functools.singledispatch"),
    ("breaking", FUNCTION, "(*a: int)", "(a: int = 0, /)"),
    ("breaking", "{}", "__version__ = '1'", ""),
    ("weakened", "{}", "__version__ = '1'", "def __getattr__(name: str) -> Any: ..."),
    (None, "if TYPE_CHECKING:\n    {}", "class X: ...", "pass"),
    (None, "{}", "def X(a: int) -> None: ...", "from shop._moved import X"),
    ("compatible", "{}", "class X:\n    a: int", GAINS_A_PARAMETER),
    ("compatible", "@dataclass\nclass Y: ...\ndef X(a: {}): ...", "Y", "Y | None"),
    ("breaking", ABSTRACT_SETTER, "int", "str"),
    ("breaking", "async def X(a: {}) -> None: ...", "int", "str"),
    (None, "VERSION: Final = {}", "'1.0'", "'1.1'"),
    ("weakened", CLASS, "pass", "def __getattr__(self, name: str) -> Any: ..."),
    ("weakened", "_B: Any = object\nclass X({}): ...", "", "_B"),
    ("weakened", "{}", KEYS.format("a: int"), "X = dict[str, Any]"),
    ("weakened", "X{} = 1", ": Final", ""),
    ("weakened", "class X:\n    {}\n    def a(self) -> None: ...", "@final", ""),
    ("weakened", DECORATOR, "F", "Callable[..., Any]"),
    ("weakened", WRAPPER, "P", "..."),
    ("breaking", BOUNDED, "T", "Path"),
    ("breaking", SETTER, "int | str", "int"),
    ("compatible", SETTER, "int", "int | str"),
    ("breaking", "@dataclass({})\nclass X:\n    a: int", "order=True", ""),
    ("compatible", "@dataclass({})\nclass X:\n    a: int", "", "order=True"),
    ("breaking", "{}\nclass X: ...", "@dataclass", ""),
    ("breaking", "{}", TUPLE.format("a: int"), FIELD.format("a: int")),
    ("breaking", "{}", KEYS.format("a: int"), FIELD.format("a: int")),
    ("breaking", "class X({}):\n    def a(self) -> int: ...", "Protocol", "abc.ABC"),
    ("breaking", CLASS, "a: int = 1", "a: ClassVar[int] = 1"),
    ("breaking", CLASS, "pass", "__hash__: ClassVar[None] = None"),
    ("breaking", "class X:\n    class Inner:\n        def __init__(self, {}): ...", "a", "a, b"),
    ("breaking", FUNCTION, "(a: object) -> TypeIs[int]", "(a: object) -> TypeGuard[int]"),
    ("breaking", ORDERED, "bool) -> str: ...\n@overload\ndef X(a: int) -> int", SHADOWING),
    (None, ORDERED, "int) -> int: ...\n@overload\ndef X(a: str) -> str", APART),
    ("compatible", "{}", "def X(a) -> Any: ...", CLASS.format("def __init__(self, a): ...")),
    (None, "class Y: ...\nclass _Z(Y): ...\n{}", "X: type[Y] = Y", "X = Y"),
    (None, FUNCTION, "(a: int, __b: int)", "(c: int, b: int, /)"),
    (None, "{}", "for each in range(3): ...", ""),
    (None, "{}", "if __name__ == '__main__':\n    demo = 1", ""),
    (None, "{}", "TYPE_CHECKING = False\nspare = 1\ndel spare", ""),
    ("breaking", "{}", SERVED, ""),
    (None, ENUM, "A = 1; B = 2", "A = enum.auto(); B = enum.auto()"),
    (None, "def X(a: object = timedelta({})): ...", "minutes=1", "seconds=60"),
    ("breaking", FUNCTION, "(a: list[Any])", "(a: list[int])"),
    ("breaking", FUNCTION, "(*rest: int)", "(a: str = '', *rest: int)"),
    ("breaking", FUNCTION, "() -> Id", "() -> Id | None"),
    ("breaking", "X = Callable[[], {}]", "Id", "Id | None"),
    ("breaking", "{} X() -> Any: ...", "def", "async def"),
    ("breaking", "{} X() -> Any | None: ...", "def", "async def"),
    ("breaking", ABSTRACT_METHOD, "", ", b: int = 0"),
    ("breaking", PORT, "def b(self, c: int): ...", "def b(self, c: int = 0): ..."),
    ("breaking", "T = TypeVar('T')\nclass X({}): ...", "", "Generic[T]"),
    ("breaking", "class X(list[{}]): ...", "int", "str"),
    ("breaking", CLASS, "def a(self): ...", "@staticmethod\n    def a(): ..."),
    ("compatible", CLASS, "@classmethod\n    def a(cls): ...", "@staticmethod\n    def a(): ..."),
    ("breaking", "{}", "X = int", "X = TypeAliasType('X', list[int])"),
    ("breaking", "{}", "X = list[int]", "X = TypeAliasType('X', list[int])"),
    ("breaking", FACTORY, "Callable[[F], F]", "_Wrap[F]"),
    ("compatible", DECORATED, "@_erases", ""),
    ("compatible", DECORATED, "@_untyped", ""),
    ("compatible", DECORATED, "", "@deprecated('old')"),
    ("weakened", "class Y(str): ...\ndef X(a: {}): ...", "Y", "str"),
    (None, "def _a(): ...\ndef X(a: object = {}): ...", "_a", "(_a)"),
    (None, "import logging\ndef X(a: int = {}): ...", "logging.INFO", "20"),
    (None, FIELD, "a: Annotated[int, 1]", "a: 'Annotated[int, 1]'"),
    ("breaking", FALLBACK, "a: bool", ""),
    ("breaking", MIXED, "a=0", ""),
    ("breaking", FUNCTION, "() -> int | None", "() -> None"),
    ("breaking", FUNCTION, "() -> Any", "() -> None"),
    ("breaking", "T = TypeVar('T')\n{} X(a: T) -> T: ...", "def", "async def"),
    ("breaking", ORDERED.format("str{}) -> str: ...\n@overload\ndef X() -> int"), "", " = ''"),
    (None, "def X(a: object = lambda {0}: {0} + 1): ...", "x", "y"),
    (None, "def X(é: object = (1 if str() else 2)): ...  # {}", "é", "éé"),
    (None, "{0} = 'v1'\nX: Final = f'/{{{0}}}'", "_A", "_B"),
    (None, "class {0}(type): ...\nclass X(metaclass={0}): ...", "_A", "_B"),
    (None, FIELD, "a: int = 1", "a: int = field(default=1, compare=True)"),
    ("compatible", CLASS, SETTABLE, SETTABLE + DELETER),
    ("breaking", "async def X() -> {}: ...", "Id", "Id | None"),
    ("compatible", "async def X() -> {}: ...", "None", "int"),
    (None, ANNOTATED, "Field(gt=0, description='a')", "Field(gt=0, description='b')"),
    ("breaking", "class X(dict[str, int]):\n    {}", "pass", "def get(self, a: int) -> int: ..."),
    ("compatible", "class X(dict[str, int]):\n    {}", "pass", "def clear(self) -> None: ..."),
    ("compatible", CLASS, "pass", "def __str__(self) -> str: ..."),
    ("compatible", CLASS, "pass", "def __iter__(self): ..."),
    ("compatible", "class X:\n    def __getnewargs__(self) -> tuple[{}]: ...", "Any", "Any, ..."),
    ("compatible", "{}\nclass X:\n    def __lt__(self, a): ...", "", "@functools.total_ordering"),
    ("compatible", PORT, "def b(self) -> int: ...", "def b(self) -> int: return 1"),
    ("weakened", "class X(str): ...\n{}", "class Y(str): ...", "Y = X"),
    (None, "X = {}", "{'a': 1}", "dict(a=1)"),
    (None, "X = {}", "frozenset({1, 2})", "frozenset([2, 1])"),
    (None, "X = {}", "(1, b'ab')", "(1,) + (b'a' + b'b',)"),
    (None, "_A = 1\nX = {}", "'/v1/'", "f'/v{_A}/'"),
    (None, "import re\nX = re.compile('a', {})", "re.I | re.M", "re.MULTILINE | re.IGNORECASE"),
    (None, FIELD, "a: Callable[[], int]", "a: Union[Callable[[], int], Callable[[], int]]"),
    (None, "{}\nclass X(enum.Enum):\n    A = 1", "", "@enum.unique"),
    ("compatible", MISSING + FUNCTION, "(a: int)", "(a: int | Money)"),
    ("compatible", MISSING + "class X({}):\n    a: int", "", "Money"),
    ("compatible", CLASS, "pass", "def __setstate__(self, state): ..."),
    ("breaking", ABSTRACT_METHOD.format("") + "\n    {}\n    def _b(self): ...", "", ABSTRACTLY),
    ("compatible", ABSTRACT_METHOD.format("") + "\n    {}\n    def _b(self): ...", ABSTRACTLY, ""),
    ("breaking", ABSTRACT_METHOD.replace("def a", "def _a"), "", ", b: int"),
    ("breaking", PORT, "_b: int", "_b: str"),
    ("compatible", FUNCTION, "() -> int | None", "() -> int"),
    ("compatible", FUNCTION, "() -> int | str", "() -> int | Id"),
    ("breaking", FUNCTION, "() -> int | str", "() -> int"),
    ("breaking", "async def X() -> Sequence[Literal[{}]]: ...", "1, 2", "1"),
    (None, FIELD, "a: Annotated[int, 1]", "a: Annotated[Union[Annotated[int, 1], int], 'b']"),
    ("compatible", FUNCTION, "(a: str | Sequence[str])", "(a: Sequence[str])"),
    ("compatible", "class X({}): ...", "", "abc.ABC"),
    (None, "class X({}): ...", "abc.ABC", "metaclass=abc.ABCMeta"),
    (None, "class X(Sequence[int]{}): ...", ", abc.ABC", ""),
    ("compatible", "{}\nclass X(float): ...", "", "@dataclass(eq=False, init=False)"),
    ("compatible", "T = TypeVar('T')\n" + FUNCTION, "(a: T) -> None", "(a: Any) -> None"),
    ("breaking", LEFT_OPEN.format("raise NotImplementedError('a')"), "", " = 0"),
    ("compatible", LEFT_OPEN.format("raise ValueError"), "", " = 0"),
    ("compatible", "class X:\n    def a(self): {}", "raise NotImplementedError", "return 1"),
    (None, "T = TypeVar('T')\nclass X:\n    def a(self: {}) -> T: ...", "T", "Union[T, T]"),
    ("compatible", "class Y(TypedDict): ...\ndef X() -> {}: ...", "Y | int", "int"),
    ("breaking", PORT, "def b(self) -> Id: ...", "def b(self) -> Id | int: ..."),
    ("compatible", FUNCTION, "() -> tuple[Any, ...]", "() -> tuple[Id, ...]"),
    ("breaking", "async def X() -> {}: ...", "Any", "int"),
    ("compatible", MANAGED, "Iterator[int]", "Generator[int, None, None]"),
    ("breaking", FUNCTION, "() -> Any", "() -> int"),
    ("breaking", FUNCTION, "() -> Any | None", "() -> int"),
    ("breaking", FUNCTION, "() -> Callable[..., int]", "() -> Callable[[int], int]"),
    ("compatible", "async def X(a: int){}: ...", "", " -> int"),
    ("compatible", "class X(dict{}): ...", "", "[str, int]"),
    ("compatible", FUNCTION, "(a: Id = None)", "(a: Id | None = None)"),
    ("weakened", FUNCTION, "(a: Id = None)", "(a: str | None = None)"),
    (None, FUNCTION, "(a: type[Any])", "(a: type)"),
    (None, ONE_OF.format("a: T"), "int, str", "bound=int | str"),
    ("compatible", "X = {!r}", "a\n" * 5, "b\n" * 5),
    (None, MODEL, "a: Annotated[int, Field(ge=0, le=9)]", "a: int = Field(le=9, ge=0)"),
    (None, MODEL, "a: int = Field(1)", "a: int = 1"),
    ("breaking", MODEL, "a: int = 1", "a: int = Field(1)"),
    (None, MODEL, "a: int; _b: int = 0", "a: int"),
    (None, MODEL, "class Config: extra = 'forbid'", "model_config = dict(extra='forbid')"),
    (None, MODEL, "pass", "model_config = dict(extra='ignore', arbitrary_types_allowed=True)"),
    ("breaking", FIELD, "model_config: int", "pass"),
    ("breaking", "match str():\n    case _:\n        def X({}): ...", "a", "b"),
]  # fmt: skip
# No checker can see these: a value changes, or the types are from a library that is not installed.
UNPROVABLE = [
    ("breaking", FUNCTION, "(a: int = 1)", "(a: int = 2)"),
    ("breaking", FUNCTION, "(a: object = (1, 2))", "(a: object = (1, 3))"),
    ("breaking", "def X(a: object = timedelta(seconds={})): ...", "1", "60"),
    ("breaking", "Tone = enum.Enum('Tone', 'A B')\ndef X(a: Tone = Tone.{}): ...", "A", "B"),
    ("breaking", ENUM, "A = 1", "A = 2"),
    ("breaking", ENUM, "A = enum.auto(); B = enum.auto()", "B = enum.auto(); A = enum.auto()"),
    ("breaking", "X: Final = {}", "1", "2"),
    ("breaking", "X = {}", "[1]", "[2]"),
    ("breaking", "PROTOCOL_VERSION: Final = {}", "1", "2"),
    ("breaking", FUNCTION, "(a: object = 0)", "(a: object = False)"),
    ("breaking", FUNCTION, "(a: object = min)", "(a: object = max)"),
    ("breaking", FUNCTION, "(a: object = Path())", "(a: object = None)"),
    ("breaking", FUNCTION, "(*, a: int = 0, **rest: int)", "(**rest: int)"),
    ("breaking", CLASS, "def __init__(self) -> None: ...", "async def __init__(self) -> None: ..."),
    ("breaking", CLASS, "pass", "def __bool__(self) -> bool: ..."),
    ("breaking", CLASS, "def __str__(self) -> str: ...", "pass"),
    ("breaking", "{}", DESCRIBED.format("int"), DESCRIBED.format("int").replace(" = _Lazy()", "")),
    ("breaking", "_A = {}\nX: Final = f'/{{_A}}'", "1", "2"),
    ("breaking", "_A = {}\ndef X(é: int = _A if str() else 0): ...", "1", "2"),
    ("breaking", "def X(a: object = lambda s: s.strip({})): ...", "' '", "''"),
    ("breaking", "def _f(a={}): ...\nX = _f", "1", "2"),
    ("breaking", "X, _Y = {}, 0", "1", "2"),
    ("breaking", "X = [0]\nX += [{}]", "1", "2"),
    ("breaking", "X = ({}).to_bytes(2, 'big')", "1", "2"),
    ("breaking", "X = enum.Enum('X', {{'A': {}}})", "1", "2"),
    ("breaking", "from shop import _moved, _other\ndef X(a={}.namesake): ...", "_moved", "_other"),
    ("breaking", "{}def X(): ...", "", "if str():\n    "),
    ("breaking", "class X:\n    {}def a(self): ...", "", "if TYPE_CHECKING:\n        "),
    ("breaking", "class _M(type):\n    def {}(cls): ...\nclass X(metaclass=_M): ...", "a", "b"),
    ("breaking", "class X:\n    def __init__(self): ...\n    {}", "", "def __new__(cls, a): ..."),
    ("breaking", CLASS, "__slots__ = ('__weakref__',)", "__slots__ = ()"),
    ("breaking", CLASS, SETTABLE + DELETER, SETTABLE),
    ("breaking", CLASS, "pass", "def __len__(self) -> int: ..."),
    ("breaking", "class X:\n    def __exit__(self, *a) -> {}: ...", "None", "bool"),
    ("breaking", "{}\nclass X: ...", "", "@dataclass(unsafe_hash=True)"),
    ("breaking", BOX, "int", "str"),
    ("breaking", "Json = Union[int, list['Json']]\n" + BOX, "Json", "str"),
    ("breaking", "def X(a): ...\n{}", "", "def X(b): ..."),
    ("breaking", FIELD, "a: int", "a: Final[int]"),
    ("breaking", FIELD, "a: Any", "a: Any | None"),
    ("breaking", SPLIT.replace("def X(a)", "def {}(a)"), "X", "_X"),
    ("breaking", "{} X(a: object) -> TypeGuard[int]: ...", "def", "async def"),
    ("breaking", CLASS, SETTABLE, SETTABLE.replace("setter", f"setter\n    {ABSTRACTLY}")),
    ("breaking", "class Y: ...\nclass X(Y{}): ...", "", ", Exception"),
    ("breaking", "class X(dict[str, int]):\n    {}", "def clear(self) -> None: ...", "pass"),
    ("breaking", "from shop.ids import Third{}", " as Third", ""),
    ("breaking", FIELD, "def __repr__(self) -> str: ...", "pass"),
    ("breaking", "class X:\n    {}\n    def __init__(self): ...", "", "@classmethod"),
    ("breaking", METHODS, "", "@staticmethod"),
    ("breaking", "class X:\n    def __new__(c, {}a): ...\n    def __init__(s): ...", "", "*, "),
    ("breaking", GETTER, "property", "property\n    @classmethod"),
    ("breaking", "X = {}", "int | float", "float"),
    (
        "breaking",
        "class X:\n    def __new__(c, {}*b, **d): ...\n    def __init__(s): ...",
        "a, ",
        "",
    ),
    ("breaking", METHODS, "", "@functools.cache"),
    ("breaking", IMPLEMENTED, "1", "2"),
    ("breaking", "@functools.cache\n" + FUNCTION, "(a: int) -> int", "(a: str) -> int"),
    ("breaking", "class X:\n    @functools.cache\n    def a(self, b={}): ...", "1", "2"),
    ("breaking", CLASS, "pass", "def __eq__(self, other: object) -> bool: ..."),
    ("breaking", CLASS, "def __eq__(self, other: object) -> bool: ...", "pass"),
    ("breaking", CLASS, "pass", "__slots__ = ()"),
    ("breaking", "class _M(type): ...\nclass X({}): ...", "", "metaclass=_M"),
    ("breaking", "class X({}): ...", "KeyError, TypeError", "TypeError, KeyError"),
    ("breaking", "class Y: ...\nclass X({}): ...", "Y, KeyError", "KeyError, Y"),
    ("breaking", "class X(dict[str, int]):\n    {}", "pass", "__slots__ = ()"),
    ("breaking", CLASS, "pass", "def __itruediv__(self, other): ..."),
    (
        "breaking",
        "class X:\n    def __getitem__(self, a): ...\n    {}",
        "",
        "def __iter__(self): ...",
    ),
    ("breaking", ENUM, "A = 1", "A = 1\n    def __str__(self) -> str: ..."),
    ("breaking", ENUM, "A = 1", "A = 1\n    @classmethod\n    def _missing_(cls, value): ..."),
    ("breaking", ENUM, "A = 1; B = 2", "A = 1\n    if TYPE_CHECKING: B = 2"),
    ("breaking", FIELD, "a: int", "if TYPE_CHECKING: a: int"),
    ("breaking", "{}X = 1", "", "if str(): "),
    ("breaking", "def X(a): ...\n{}", "", "X = functools.partial(X, 1)"),
    ("breaking", "def _d(cls): ...\n{}\nclass X: ...", "", "@_d"),
    ("breaking", "{}\nclass X:\n    def __lt__(self, a): ...", "@functools.total_ordering", ""),
    ("breaking", PORT, "def b(self) -> int: return 1", "def b(self) -> int: ..."),
    ("breaking", "from shop import _other\n" + FIELD, "a: int", "a: _other.Positive"),
    ("breaking", SPLIT.replace("def X(a)", "{} X(a)"), "def", "async def"),
    ("breaking", FUNCTION, "(a: object = (1, True))", "(a: object = (1, 1))"),
    ("breaking", ANNOTATED, "Field(gt=0)", "Field(gt=1)"),
    ("breaking", FIELD, "a: int = field(compare=True)", "a: int = field(compare=False)"),
    ("breaking", "__all__ = ['X']\n{}", "class X: ...", "if TYPE_CHECKING:\n    class X: ..."),
    ("breaking", "from no_such_library import A, B\ndef X(a: {}): ...", "A", "B"),
    ("breaking", MISSING + FUNCTION, "(a: Money | None)", "(a: Money)"),
    ("breaking", MISSING + "class X(Money):\n    {}", "a: int; b: int", "a: int"),
    ("breaking", MISSING + "@Money\n" + FUNCTION, "(a: int)", "(a: int, b: int)"),
    ("breaking", MODEL, "a: int; b: int", CHECKED.format("a")),
    ("breaking", MODEL, CHECKED.format("a"), CHECKED.format("b")),
    ("breaking", MODEL, "a: int = Field(1)", "a: int = 2"),
    ("breaking", MODEL.format("a: Annotated[int, Field(default={})]"), "1", "2"),
    ("breaking", "_N = {}\n" + MODEL.format("a: Annotated[int, Field(ge=_N)]"), "1", "2"),
    ("breaking", MODEL, "a: list[Annotated[str, Field(gt=1)]]", "a: list[str] = Field(gt=1)"),
    ("breaking", KEYS.format("a: Annotated[int, {}]"), "1", "2"),
    ("breaking", FIELD.format("_a: int = {}"), "1", "2"),
    ("breaking", "@dataclass(slots=True{})\nclass X: ...", ", weakref_slot=True", ""),
    ("breaking", "class Y:\n    def __eq__(a, b): ...\n{}\nclass X(Y): ...", "", "@dataclass"),
    ("breaking", "class X({}):\n    def __init__(self): ...", "", "Path"),
    ("breaking", CLASS, "__tablename__ = 'a'", "__tablename__ = 'b'"),
    ("breaking", "class X(list[int]):\n    {}", "pass", "__iter__ = None"),
    ("breaking", "class _M(type):\n    def a(c, {}): ...\nclass X(metaclass=_M): ...", "a", "b"),
    ("breaking", "class X:\n    def a(self{}) -> None: ...", "", ": Path"),
    ("breaking", "class X: a = 1\n{}", "", "del X.a"),
    ("breaking", "class X: a = 1\n{}", "X.a = 2", "X.a = 3"),
    ("breaking", "class X: a = 1\n{}", "", "setattr(X, 'a', 2)"),
    ("breaking", "X = [1]\n{}", "X.append(2)", ""),
    ("breaking", "X = dict(a=1)\nX[{!r}] = 2", "b", "c"),
    ("breaking", AT_RUN_TIME.format("def X(a): ..."), "def X(a): ...", "def X(b): ..."),
    ("breaking", AT_RUN_TIME.format("X = int"), "X = int", "X = str"),
    ("breaking", "from typing import TypeAlias\nX: TypeAlias = {}", "int | str", "'int | str'"),
    ("breaking", "__all__ = ['X']\nX = TypeVar('X', bound={})", "object", "int"),
    ("breaking", "{}\n" + TUPLE.format("a: int"), "", "@dataclass(frozen=True)"),
    ("breaking", "Y = Annotated[Any, 1]\n" + FIELD, "a: list[Y]", "a: Annotated[list, 1]"),
    ("breaking", "{}\nclass X(float): ...", "", "@dataclass(eq=False)"),
    ("breaking", "class X(str{}): ...", ", abc.ABC", ""),
    ("breaking", "T = TypeVar('T')\n" + FUNCTION, "(a: T) -> T", "(a: object) -> T"),
    ("breaking", "@dataclass(eq=False)\n{}\nclass X:\n    a: int", "", "@dataclass"),
    ("breaking", "class X:\n    @staticmethod\n    {}\n    def a(b): ...", "", "@classmethod"),
    ("breaking", CLASS, SETTABLE, SETTABLE.replace("setter", "setter\n    @staticmethod")),
    ("breaking", PORT, "", "def __init__(self, a): ..."),
    ("breaking", "class X:\n    def __new__(cls) -> {}: ...", "Self", "int"),
    ("breaking", "{}\ndef X(*a, **b): ...", "", "@functools.cache"),
    ("breaking", "handler: {} = 1", "int | None", "int"),
    ("breaking", "class X:\n    @property\n    def a(self) -> {}: ...", "int", "NoReturn"),
    ("breaking", "async def X() -> {}: ...", "int", "NoReturn"),
    ("breaking", "from typing import Hashable\n" + FUNCTION, "(a: object)", "(a: Hashable)"),
    ("breaking", ONE_OF.format("a: T, b: T"), "int, str", "bound=int | str"),
]
RULES += UNPROVABLE


@pytest.fixture(scope="module")
def sides(tmp_path_factory):
    roots = [tmp_path_factory.mktemp(side) for side in ("old", "new")]
    for side, root in enumerate(roots):
        (root / "shop").mkdir()
        (root / "shop/__init__.py").touch()
        (root / "shop/ids.py").write_text(IDS)
        (root / "shop/_moved.py").write_text("def X(a: int) -> None: ...\ndef namesake(): ...")
        (root / "shop/_other.py").write_text(OTHER)
        for number, (_, template, *texts) in enumerate(RULES):
            (root / f"shop/case{number}.py").write_bytes(
                (PRELUDE + template.format(texts[side])).encode()
            )
    new = ContractVersion.of_source(["shop"], roots[1:], HERE)
    return ContractVersion.of_source(["shop"], roots[:1], HERE, new), new


def lock_of(version):
    head = {"lock": {"format": FORMAT, "series": "1", "packages": "shop"}}
    return parse_lock(lock_text(head | contract_sections(version, HERE)).encode(), "lock")


def locked(version, current, folder):
    """Where the two are one, each stub is compared, although it is unchanged."""
    latest = None if version is current else lock_of(current)
    return LockedContract(lock_of(version), folder, latest).version(["shop"], current)


@pytest.fixture(scope="module", params=["source", pytest.param("lock", marks=pytest.mark.slow)])
def findings(request, sides, tmp_path_factory):
    old, new = sides
    if request.param == "lock":
        old = locked(old, new, tmp_path_factory.mktemp("stubs"))
    return compare(old, new, HERE)


@pytest.mark.parametrize("number", range(len(RULES)))
def test_a_change_gets_its_verdict_and_a_witness(findings, number):
    verdict = RULES[number][0]
    found = [each for each in findings if each.places[0].file.stem == f"case{number}"]
    verdicts = {each.verdict for each in found}
    assert (verdicts - {"compatible"} or verdicts) == ({verdict} - {None}), (RULES[number], found)
    if verdict in ("breaking", "weakened"):
        sides = {each.witness.accepted for each in found if each.witness}
        wanted = {"before" if verdict == "breaking" else "after"}
        is_provable = RULES[number] not in UNPROVABLE
        assert sides == (wanted if is_provable else set()), (RULES[number], found)


def test_a_lock_loses_nothing(sides, tmp_path):
    found = compare(locked(sides[1], sides[1], tmp_path), sides[1], HERE)
    assert [(each.subject, each.change) for each in found] == []


AWKWARD = """
from dataclasses import dataclass, field as own_field
from pydantic import BaseModel, Field
from xml.etree.ElementTree import Element

Tree = TypeAliasType("Tree", "list[Tree] | int")
class Frozen(BaseModel, frozen=True):
    size: int
class Aliased(BaseModel):
    place: str = Field(alias="in")
class Sized(BaseModel):
    @property
    def size(self) -> int: ...
    @size.setter
    def size(self, value: int) -> None: ...
class Named(str, enum.Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values): ...
    A = enum.auto()
class _Bound:
    def __get__(self, instance: object, owner: type) -> Callable[..., int]: ...
@dataclass
class Plain:
    items: list[int] = own_field(default_factory=list)
    call = _Bound()
def take(a: Element): ...
"""


def test_a_lock_reads_back_models_and_what_no_def_can_spell(tmp_path):
    (tmp_path / "shop.py").write_text(PRELUDE.replace("from shop.", "# ") + AWKWARD)
    version = ContractVersion.of_source(["shop"], [tmp_path], HERE)
    assert "from xml.etree.ElementTree import Element" in lock_of(version)["imports"]["stub"]
    found = compare(locked(version, version, tmp_path / "stubs"), version, HERE)
    assert [(each.subject, each.change) for each in found] == []


ON_TARGETS = """
import sys
if sys.platform == "win32":
    def pipe({0}): ...
    def same(): ...
if sys.version_info < (3, 12):
    def backport({0}): ...
def everywhere({0}): ...
"""


@pytest.mark.parametrize("by_lock", [False, True])
def test_each_platform_and_version_that_the_source_tests_for_is_compared(tmp_path, by_lock):
    versions = []
    for side, parameters in (("old", "a"), ("new", "")):
        (tmp_path / side).mkdir()
        (tmp_path / side / "shop.py").write_text(ON_TARGETS.format(parameters))
        versions.append(ContractVersion.of_source(["shop"], [tmp_path / side], HERE))
    old, new = versions
    found = compare(locked(old, new, tmp_path / "lock") if by_lock else old, new, HERE)
    assert [(each.subject, each.change, bool(each.witness)) for each in found] == [
        ("everywhere(a)", "was removed", True),
        ("pipe(a)", "was removed (on win32)", True),
        ("backport(a)", "was removed (on Python 3.11)", True),
    ]


REPEATED = """
from typing import Literal
from pydantic import BaseModel
Speed = Literal["post", {0!r}]
class Base(BaseModel, extra={1!r}): ...
class Order(Base):
    speed: Speed | None
class Parcel(BaseModel):
    _note: str = ""
    {2}: int = 0
"""


def test_a_change_is_reported_once(tmp_path):
    versions = []
    for side, texts in enumerate([("air", "allow", "size"), ("sea", "forbid", "weight")]):
        (tmp_path / str(side)).mkdir()
        (tmp_path / f"{side}/shop.py").write_text(REPEATED.format(*texts))
        versions.append(ContractVersion.of_source(["shop"], [tmp_path / str(side)], HERE))
    found = [each.subject for each in compare(*versions, HERE) if each.verdict != "compatible"]
    assert found == ["Base", "Parcel.size", "Speed"]


def test_a_change_is_seen_through_tables_that_name_each_other_in_every_row(tmp_path):
    tables = "".join(f"_T{n + 1}: list[object] = [{f'_T{n}, ' * 30}]\n" for n in range(7))
    versions = []
    for first in "12":
        (tmp_path / first).mkdir()
        (tmp_path / first / "shop.py").write_text(f"_T0 = {first}\n{tables}def X(a=_T7): ...")
        versions.append(ContractVersion.of_source(["shop"], [tmp_path / first], HERE))
    assert [each.subject for each in compare(*versions, HERE)] == ["X(a)"]


def test_a_library_that_imports_the_contract_is_read_for_each_version(tmp_path):
    venv.create(tmp_path / "env")
    python = min((tmp_path / "env").glob("*/python*"))
    (library := next(tmp_path.rglob("site-packages")) / "till").mkdir()
    (library / "__init__.py").write_text("from shop import Amount\ntotal: Amount")
    (library / "py.typed").touch()
    there, new = replace(HERE, python=str(python)), None
    for amount in ("int", "str"):
        (tmp_path / amount).mkdir()
        (tmp_path / amount / "shop.py").write_text(
            f"import till\nAmount = {amount}\nLAST = till.total"
        )
        new = ContractVersion.of_source(["shop"], [tmp_path / amount], there, new)
        assert new.read(there).symbols["shop.LAST"].type.name == f"builtins.{amount}"


def test_an_aspect_that_no_rule_knows_is_refused(tmp_path):
    (tmp_path / "shop.py").write_text("def ship() -> None: ...")
    old = ContractVersion.of_source(["shop"], [tmp_path], HERE)
    api = old.read(HERE)
    changed = {"shop.ship": replace(api.symbols["shop.ship"], traits={"colour": "red"})}
    [found] = compare(old, ContractVersion(lambda _: replace(api, symbols=changed), ()), HERE)
    assert (found.verdict, found.change) == ("breaking", "colour was not set, is now red")
    assert "could not be shown to be safe" in found.hurts
