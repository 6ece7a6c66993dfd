"""What stands in for the mark on a server before migration 4. Pure.

A version that is listed again with the same `updatedAt` proves that the server's history is the
same up to that write. A later revision or a delete proves nothing, as a restored server may have
come by it another way. So a cursor keeps the versions that were listed since the last proof. If its
own last write gives none, the feed is read again from before those.
"""

from typing import Any, NamedTuple

import orjson

Versions = dict[str, list[Any]]  # by id: the revision, and the updatedAt unless it is deleted


class Trail(NamedTuple):
    since: int
    seen: Versions  # what was listed after the position `since`
    awaited: Versions  # each must be listed again, or a later revision must
    back_from: int = 0  # while the feed is read again: the position that it had reached
    proven: bool = True

    @staticmethod
    def of(mark: str, position: int) -> "Trail":
        return Trail(*orjson.loads(mark)) if mark[:1] == "[" else Trail(position, {}, {})

    def mark(self) -> str:
        return orjson.dumps(tuple(self)).decode()

    def is_proven_by(self, listed: Versions) -> bool:
        known = self.awaited if self.back_from else self.seen
        return any(version[1] and known.get(id) == version for id, version in listed.items())

    def turned_back(self, position: int) -> "Trail":
        return Trail(self.since, {}, self.awaited | self.seen, position, proven=self.since == 0)

    def after(self, listed: Versions, start: int, end: int) -> "Trail":
        """With the page that lists the writes after `start`, up to `end`."""
        awaited = {id: old for id, old in self.awaited.items() if not _follows(listed.get(id), old)}
        if self.back_from:
            proven = self.proven or self.is_proven_by(listed)
            back_from = self.back_from if end <= self.back_from else 0
            return Trail(self.since, self.seen | listed, awaited, back_from, proven)
        if end <= start + 1 and self.seen:  # nothing new, so the longer trail stays
            return self._replace(awaited=awaited)
        return Trail(start, listed, awaited)


def _follows(version: list[Any] | None, old: list[Any]) -> bool:
    """Nothing follows a delete."""
    return version == old or bool(version and old[1] and version[0] > old[0])
