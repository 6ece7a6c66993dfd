"""The form that an app's own fields take once they are checked."""

from collections.abc import Mapping
from typing import NoReturn


class FrozenExtra(dict[str, str | float | bool]):
    """A read-only mapping that can be hashed and pickled. JSON libraries take only a `dict`.

    It is equal to a mapping with the same JSON, so `True` differs from 1.
    """

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("`extra` is read-only: change a copy, such as `dict(extra)`")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return dict(self) == dict(other) and all(
            isinstance(value, bool) == isinstance(other[name], bool) for name, value in self.items()
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return FrozenExtra, (dict(self),)
