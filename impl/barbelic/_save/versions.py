"""How two versions of a record relate. Devices and the reference server share this one rule.

Each write makes a *version*, whose id is its revision and its time. A revision alone would not do,
because a server that was restored from a backup uses it again. A version lists the ids of those
that it replaces, as a CouchDB revision does, and keeps both id and list wherever it is copied.

So whoever holds two versions can compare them without knowing what happened in between:

    the other version is      ours is    so
    missing                   absent     ours is put back
    in our list               ahead      ours is put back
    ours                      same       nothing is lost
    one that lists ours       behind     nothing is lost
    any other                 diverged   the user is asked

A device gives up a version only for one that replaces it, or by the user's choice, and a server
takes one only over a version that it replaces. That is why no restore loses or overwrites a save.

A list is cut at `MAX_REPLACED`. If it ends before it reaches the other version's revision, the
relation is `unknown`, which is treated as `diverged`.
"""

from typing import Final, Literal, NamedTuple, TypeAlias

MAX_REPLACED: Final = 64

Relation: TypeAlias = Literal["absent", "ahead", "same", "behind", "diverged", "unknown"]


class Version(NamedTuple):
    revision: int
    updated_at: str
    replaces: tuple[str, ...] = ()  # ids, newest first

    @property
    def id(self) -> str:
        return f"{self.revision}@{self.updated_at}"

    def successor(self, updated_at: str) -> "Version":
        """Returns the version that a write on this one makes."""
        return Version(self.revision + 1, updated_at, (self.id, *self.replaces)[:MAX_REPLACED])


def compare(ours: Version, theirs: Version | None) -> Relation:
    """Says where `ours` stands, by the table above."""
    if theirs is None:
        return "absent"
    if theirs.id in ours.replaces:
        return "ahead"
    if theirs.id == ours.id:
        return "same"
    if ours.id in theirs.replaces:
        return "behind"
    older, newer = sorted((ours, theirs))
    return "unknown" if newer.revision - older.revision > len(newer.replaces) else "diverged"
