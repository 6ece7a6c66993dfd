"""Checks that owners are kept apart."""

from barbelic._porting.server_suite.user import KINDS, ApiUser, answer, expect, outcome


def acting_for_another(user: ApiUser, other: ApiUser) -> None:
    """A request whose userId is not the caller is 42501, even if it has a receipt."""
    request = other.create()
    expect(outcome(user.send(request)), "42501", "another user's new request")
    other.save(request)
    expect(outcome(user.send(request)), "42501", "another user's applied request")


def anothers_record(user: ApiUser, other: ApiUser) -> None:
    """Another user's record is LG404, like one that does not exist, and stays as it is."""
    for kind in KINDS:
        theirs = other.save(other.create(kind))
        before = answer(other.detail(theirs, kind))
        expect(outcome(user.detail(theirs, kind)), "LG404", "its detail")
        for base in (theirs | {"revision": 9}, theirs):
            for request in (user.edit(base, kind), user.delete(base, kind)):
                expect(outcome(user.send(request)), "LG404", request["kind"])
        expect(answer(other.detail(theirs, kind)), before, "the record afterwards")


def anothers_key(user: ApiUser, other: ApiUser) -> None:
    """A key or a sourceRef that another user has used is still free."""
    theirs = other.save(request := other.create())
    mine = user.save(request | {"userId": user.user_id})
    expect(mine["sessionId"] == theirs["sessionId"], False, "both users got one record")


def anothers_feed(user: ApiUser, other: ApiUser) -> None:
    """The feed holds the caller's records alone."""
    start = min(user.feed_end(), other.feed_end())
    theirs = other.save(other.create())["sessionId"]
    listed = [item["sessionId"] for item in user.listed_after(start)]
    expect(theirs in listed, False, "another user's record is listed")
