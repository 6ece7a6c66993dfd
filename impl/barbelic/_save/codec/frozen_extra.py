"""The read-only copy of an `extra` that checked content holds."""

from collections.abc import Iterator, Mapping


class FrozenExtra(Mapping[str, str | float | bool]):
    """A read-only mapping. Unlike `MappingProxyType`, it can be hashed and pickled.

    It is equal to a mapping with the same JSON, so `True` differs from 1.
    """

    def __init__(self, entries: Mapping[str, str | float | bool]) -> None:
        self._entries = dict(entries)

    def __getitem__(self, name: str) -> str | float | bool:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self._entries == dict(other) and all(
            isinstance(value, bool) == isinstance(other[name], bool) for name, value in self.items()
        )

    def __hash__(self) -> int:
        return hash(frozenset(self._entries.items()))

    def __repr__(self) -> str:
        return repr(self._entries)
