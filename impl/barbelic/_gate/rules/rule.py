"""What a rule is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from barbelic._checker.code import Reach

if TYPE_CHECKING:
    from barbelic._checker.code import Module


@dataclass(frozen=True)
class Hit:
    line: int
    message: str
    fix: str


@dataclass(frozen=True)
class Question:
    """A place that is at fault or not, according to where its values came from.

    It is kept with its module, and answered once every module has been read.
    """

    line: int
    function: str
    steps: Mapping[str, int]
    facts: Mapping[str, str]


class Labels(Protocol):
    """The names in the labels of one sort behind a step: `a.B` for `id a.B`."""

    def __call__(self, step: int, reach: Reach, sort: str) -> set[str]: ...

    def from_any_caller(self, step: int, sort: str) -> set[str]:
        """With `UNKNOWN`, if a parameter on the way has no known caller."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    summary: str
    reason: str
    fix: str
    fails: str  # each line that ends in `# found` gets this finding, and no other line gets any
    passes: str
    language: str = "py"  # of the examples; Python ones use the contract in `example.py`
    older_kind: str | None = None  # the kind that these findings had before they had a rule
    find: "Callable[[Module], Iterable[Hit | Question]] | None" = None
    answer: Callable[[Question, Labels], Hit | None] | None = None

    @property
    def kind(self) -> str:
        return self.older_kind or self.name


def short(dotted_name: str) -> str:
    return dotted_name.rpartition(".")[2]


def either(names: Iterable[str]) -> str:
    return " or ".join(sorted(map(short, names)))
