"""Values, calls and flows, as a rule sees them. `node` is for this package alone."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from mypy import nodes as n

from barbelic._checker.code.tree import Tree, below
from barbelic._checker.code.types import Type

Stars: TypeAlias = Literal["", "*", "**"]
Route: TypeAlias = Literal[
    "plain",  # mypy compares the two types
    "parameter",  # it is assigned to an annotated parameter, which mypy here lets widen
    "equality",  # two ids are compared, which mypy lets pass if their class has an `__eq__`
    "wrapper",  # a decorator or a thread stands between the call and the function
    "field",  # a model takes any keyword, and its class annotates this one
    "query",  # a model's column is compared with the value
]


class Value(NamedTuple):
    """An expression."""

    node: n.Expression
    tree: Tree

    @property
    def line(self) -> int:
        return self.node.line

    @property
    def type(self) -> Type:
        return self.tree.type_of(self.node)

    @property
    def is_any_to_mypy(self) -> bool:
        """Its `type` may still be known, as that of a function behind an untyped decorator."""
        return self.tree.is_any_to_mypy(self.node)

    @property
    def is_call(self) -> bool:
        return isinstance(self.node, n.CallExpr | n.AwaitExpr)

    @property
    def function(self) -> str:
        """The full name of the function that it stands in."""
        return self.tree.scope_of(self.node)

    @property
    def variable(self) -> str:
        """Its name, if it is a variable."""
        return self.node.name if isinstance(self.node, n.NameExpr) else ""

    @property
    def is_from_a_mock(self) -> bool:
        parts = (each for each in below(self.node) if isinstance(each, n.Expression))
        return any(
            self.tree.type_of(each).is_a({"unittest.mock.NonCallableMock"}) for each in parts
        )

    @property
    def before_cast(self) -> Type | None:
        cast = self.node.analyzed if isinstance(self.node, n.CallExpr) else None
        return self.tree.type_of(cast.expr) if isinstance(cast, n.CastExpr) else None

    @property
    def expects_failure(self) -> bool:
        return self.tree.expects_failure(self.node)


class Argument(NamedTuple):
    value: Value
    keyword: str | None = None
    stars: Stars = ""
    is_mapped: bool = False  # each of its items is given in turn, as by `map`

    @property
    def type(self) -> Type:
        return self.value.tree.item_type(self.value.node) if self.is_mapped else self.value.type


class Call(NamedTuple):
    """A call, or one that is set up for later, as by `functools.partial` or `Thread`."""

    value: Value
    name: str  # the full name of the function or class, where it is known
    receiver: Value | None
    arguments: list[Argument]
    result: Type
    constructs: Type | None  # the class, if that is what is called
    is_deferred: bool = False

    @property
    def line(self) -> int:
        return self.value.line

    @property
    def lost_method(self) -> str:
        """The method's name, if it is called on a value of type `Any`."""
        callee = self.value.node.callee if isinstance(self.value.node, n.CallExpr) else None
        is_lost = self.receiver and self.receiver.type.is_any and not self.is_deferred
        return callee.name if is_lost and isinstance(callee, n.MemberExpr) else ""


class Flow(NamedTuple):
    """A value, and the declared type of the parameter, variable or return that it goes to."""

    value: Value
    actual: Type
    wanted: Type
    owner: n.Node  # the call, statement or literal that it is part of
    stored: bool = True  # false for a key that is only looked up, and for a field's declaration
    route: Route = "plain"
    target: str = ""  # the function or field, where mypy does not see it

    @property
    def is_laundered(self) -> bool:
        """Whether a contract's value is cast to `Any` on its way to another of its types."""
        before = self.value.before_cast
        return bool(
            before and before.contract_names and self.actual.is_any and self.wanted.contract_names
        )


@dataclass(frozen=True)
class Cast:
    value: Value
    source: Type
    target: Type


@dataclass(frozen=True)
class Condition:
    """A value that is taken as true or false, or whose items are."""

    value: Value
    type: Type
    is_against_none: bool = False


@dataclass(frozen=True)
class Outcome:
    """A value that is one of several of a contract's classes, or a list of such values."""

    value: Value
    kinds: list[Type]
    looked_at: frozenset[str]  # the names of the kinds that its function does anything with


@dataclass(frozen=True)
class Replacement:
    """`replace(subject, field=value)`, in any of its spellings."""

    value: Value
    subject: Value
    changes: list[Argument]


@dataclass(frozen=True)
class Guard:
    """A function that returns `TypeGuard[target]` or `TypeIs[target]`."""

    line: int
    name: str
    given: Type
    target: Type
    looks: bool  # whether its body reads the parameter


@dataclass(frozen=True)
class Diagnostic:
    """An error of mypy's that a contract causes."""

    line: int
    code: str
    message: str
    wanted: Type  # what the value at fault should have been, where that is known
    ignorable_on: range  # the lines where `# type: ignore` would silence it
    decorator_lines: frozenset[int]  # those of the functions around it
    expects_failure: bool
    hidden_by: str | None = None

    def __str__(self) -> str:
        return f"{self.message} [{self.code}]"
