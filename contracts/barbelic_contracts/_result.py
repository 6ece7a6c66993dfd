"""`Result`: a value or an error, which must be told apart before either is read.

Match `case Err(error)` and then match `error`; no checker sees `case Err(InvalidInput())`
as exhaustive.
"""

from dataclasses import dataclass
from typing import Generic, NoReturn, TypeAlias, TypeVar, final

from ._errors import OutboxEnqueueError, OutboxFailure, SavePreparationError, SavePreparationFailure

T_co = TypeVar("T_co", covariant=True)
E_co = TypeVar("E_co", covariant=True)


class _NoTruthValue:
    # Not `NoReturn`: mypy would then leave both branches of `if result:` unchecked.
    def __bool__(self) -> bool:
        raise TypeError("a Result is neither true nor false; use isinstance(result, Ok) or match")


@final
@dataclass(frozen=True)
class Ok(_NoTruthValue, Generic[T_co]):
    """A success, with its `value`."""

    value: T_co

    def unwrap(self) -> T_co:
        """Returns the value."""
        return self.value


@final
@dataclass(frozen=True)
class Err(_NoTruthValue, Generic[E_co]):
    """A failure, with its `error`."""

    error: E_co

    def unwrap(self) -> NoReturn:
        """Raises `SavePreparationFailure` or `OutboxFailure`, or for another error `ValueError`."""
        if isinstance(self.error, SavePreparationError):
            raise SavePreparationFailure(self.error)
        if isinstance(self.error, OutboxEnqueueError):
            raise OutboxFailure(self.error)
        raise ValueError(self.error)


Result: TypeAlias = Ok[T_co] | Err[E_co]
"""An `Ok` or an `Err`. Tell them apart with `match` or `isinstance`; `if result:` raises."""
