"""`functools.cached_property` without the lock that makes it slow before Python 3.12."""

from collections.abc import Callable
from typing import Generic, TypeVar

_Holder = TypeVar("_Holder")
_Value = TypeVar("_Value")


class lazy(Generic[_Holder, _Value]):
    def __init__(self, work_out: Callable[[_Holder], _Value]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, holder: _Holder, owner: type | None = None) -> _Value:
        value = holder.__dict__[self._name] = self._work_out(holder)
        return value
