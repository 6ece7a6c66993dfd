"""Every interleaving of a small world: two devices, one record, and restores of both kinds.

A version here also knows all that it truly follows, which the rule never sees.
"""

from typing import NamedTuple

import pytest

from barbelic._save import versions
from barbelic._save.versions import Version, compare

WRITES, RESTORES = 4, 2
FIRST = Version(1, "t0")


class Copy(NamedTuple):
    version: Version
    follows: frozenset = frozenset()
    deleted: bool = False

    def covers(self, other):
        return other.version.id in (self.version.id, *self.follows)


class World(NamedTuple):
    places: tuple = (Copy(FIRST), Copy(FIRST), None)  # the server, then the two devices
    backup: tuple = (0, None)  # a place, and what it held
    writes: int = 1
    restores: int = 0

    def holding(self, copy, *places):
        held = tuple(copy if n in places else old for n, old in enumerate(self.places))
        return self._replace(places=held)

    def written(self, device, *covered, deleted):
        """The device writes on the server's version. Its user has seen the `covered` ones."""
        follows = frozenset(each for copy in covered for each in (copy.version.id, *copy.follows))
        copy = Copy(self.places[0].version.successor(f"t{self.writes}"), follows, deleted)
        return self.holding(copy, 0, device)._replace(writes=self.writes + 1)


def synced(world, device, rule):
    """Gives each way in which a device's comparison with the server can end."""
    server, mine = world.places[0], world.places[device]
    relation = rule(mine.version, server and server.version) if mine else "behind"
    if relation in ("absent", "ahead"):
        assert server is None or mine.covers(server), "overwritten unasked"
        yield world.holding(mine, 0)
    elif relation in ("same", "behind"):
        assert mine is None or server.covers(mine), "lost"
        yield world.holding(server, device)
    else:
        related = mine.covers(server) or server.covers(mine)
        # A list names what a write replaced on the server, and not what a choice gave up.
        chosen = any(len(each.follows) >= each.version.revision for each in (mine, server))
        assert relation == "unknown" or chosen or not related, "asked for nothing"
        yield world.holding(server, device)  # the user discards
        if not server.deleted and world.writes < WRITES:
            yield world.written(device, mine, server, deleted=mine.deleted)


def next_worlds(world, rule):
    server = world.places[0]
    for device in (1, 2):
        yield from synced(world, device, rule)
        mine = world.places[device]
        if mine and mine == server and not mine.deleted and world.writes < WRITES:
            yield from (world.written(device, mine, deleted=each) for each in (False, True))
    if world.restores < RESTORES:
        yield from (world._replace(backup=each) for each in enumerate(world.places))
        place, copy = world.backup
        yield world.holding(copy, place)._replace(restores=world.restores + 1)


def explore(rule):
    """Gives the relations that were met in all the worlds that can be reached."""
    met, seen, todo = set(), {World()}, [World()]

    def noting(ours, theirs):
        met.add(relation := rule(ours, theirs))
        return relation

    while todo:
        new = set(next_worlds(todo.pop(), noting)) - seen
        seen |= new
        todo += new
    return met


def test_no_version_is_lost_or_overwritten_and_no_question_is_needless():
    assert explore(compare) == {"absent", "ahead", "same", "behind", "diverged"}


def test_a_list_that_was_cut_only_makes_for_more_questions(monkeypatch):
    monkeypatch.setattr(versions, "MAX_REPLACED", 1)
    assert "unknown" in explore(compare)


@pytest.mark.parametrize(
    ("right", "wrong", "harm"),
    [
        ("diverged", "ahead", "overwritten unasked"),
        ("diverged", "behind", "lost"),
        ("ahead", "behind", "lost"),
        ("behind", "ahead", "overwritten unasked"),
        ("ahead", "diverged", "asked for nothing"),
        ("behind", "diverged", "asked for nothing"),
    ],
)
def test_any_other_table_does_harm(right, wrong, harm):
    with pytest.raises(AssertionError, match=harm):
        explore(lambda *pair: wrong if compare(*pair) == right else compare(*pair))
