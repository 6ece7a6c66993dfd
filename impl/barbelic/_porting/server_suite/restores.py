"""Checks on what lets a client notice a restore."""

from barbelic._porting.server_suite.user import (
    KINDS,
    ApiUser,
    answer,
    expect,
    expect_conflict,
    new_id,
    outcome,
)

_ANOTHER_TIME = "2020-01-01T00:00:00.000Z"


def last_receipt(user: ApiUser, _: ApiUser) -> None:
    """A write that names a lastReceipt which the server does not have is LG410, even a replay."""
    receipt = user.save(first := user.create())
    held = {name: receipt[name] for name in ("clientMutationId", "updatedAt")}
    user.save(user.create() | {"lastReceipt": held})
    for lost in (held | {"clientMutationId": new_id()}, held | {"updatedAt": _ANOTHER_TIME}):
        for request in (user.create(), first):
            expect(outcome(user.send(request | {"lastReceipt": lost})), "LG410", "the write")
        expect(outcome(user.check_server(lastReceipt=lost)), "LG410", "check_server")
    answer(user.check_server(lastReceipt=held))


def base_time(user: ApiUser, _: ApiUser) -> None:
    """A write on the current revision is still LG409 if its baseUpdatedAt is another time."""
    for kind in KINDS:
        current = user.save(user.create(kind))
        for request in (user.edit(current, kind), user.delete(current, kind)):
            expect_conflict(user.send(request | {"baseUpdatedAt": _ANOTHER_TIME}), current)
        user.save(user.edit(current, kind) | {"baseUpdatedAt": current["updatedAt"]})


def marks(user: ApiUser, _: ApiUser) -> None:
    """A cursor's mark names the write that made it, and stays when the record changes again."""
    start = user.feed_end()
    created = user.save(user.create())
    first = user.page(start)
    user.save(user.edit(created))
    second = user.page(first["next"])
    expect(second["mark"], first["nextMark"], "the mark of the last page's next")
    expect(len({None, second["mark"], second["nextMark"]}), 3, "distinct marks, with null")
    expect(user.page(second["next"] + 1)["mark"], None, "the mark of a cursor past the end")


def head(user: ApiUser, _: ApiUser) -> None:
    """Every page names the owner's newest write, however far it is from that."""
    start = user.feed_end()
    newest = [user.save(user.create()) for _ in range(2)][-1]["statsGeneration"]
    page = user.page(start, limit=1)
    wanted = [newest, user.page(newest)["mark"]]
    expect([page["head"], page["headMark"]], wanted, "the first page's head and headMark")


def identity(user: ApiUser, other: ApiUser) -> None:
    """A server has one serverId for all users, and a request that names another is LG412."""
    start, server_id = user.feed_end(), answer(user.check_server())["serverId"]
    named = [answer(other.check_server(serverId=server_id)), user.page(start)]
    expect([each["serverId"] for each in named], [server_id] * 2, "the serverId")
    expect(outcome(user.check_server(serverId=new_id())), "LG412", "check_server")
    expect(outcome(user.send(user.create() | {"serverId": new_id()})), "LG412", "the write")
    expect(user.feed_end(), start, "the feed's end after checks and a refusal")
    user.save(user.create() | {"serverId": server_id})
