"""Checks on what lets a client notice a restore. A docstring is the rule that its check holds."""

from barbelic._porting.server_suite.owner import (
    KINDS,
    NotOffered,
    Owner,
    expect,
    expect_conflict,
    new_id,
    outcome,
)
from barbelic._save.codec import Json

_ANOTHER_TIME = "2020-01-01T00:00:00.000Z"


def last_receipt(user: Owner, _: Owner) -> None:
    """A write that names a lastReceipt which the server does not have is LG410, even a replay."""
    receipt = _guarded(user.save(first := user.create()))
    held = {name: receipt[name] for name in ("clientMutationId", "updatedAt")}
    user.save(user.create() | {"lastReceipt": held})
    for lost in (held | {"clientMutationId": new_id()}, held | {"updatedAt": _ANOTHER_TIME}):
        for request in (user.create(), first):
            expect(outcome(user.send(request | {"lastReceipt": lost})), "LG410", "the write")


def base_time(user: Owner, _: Owner) -> None:
    """A write on the current revision is still LG409 if its baseUpdatedAt is another time."""
    for kind in KINDS:
        current = _guarded(user.save(user.create(kind)))
        for request in (user.edit(current, kind), user.delete(current, kind)):
            expect_conflict(user.send(request | {"baseUpdatedAt": _ANOTHER_TIME}), current)
        user.save(user.edit(current, kind) | {"baseUpdatedAt": current["updatedAt"]})


def marks(user: Owner, _: Owner) -> None:
    """A cursor's mark names the write that made it, and stays when the record changes again."""
    start = user.feed_end()
    created = _guarded(user.save(user.create()))
    first = user.page(start)
    user.save(user.edit(created))
    second = user.page(first["next"])
    expect(second["mark"], first["nextMark"], "the mark of the last page's next")
    expect(len({None, second["mark"], second["nextMark"]}), 3, "distinct marks, with null")
    expect(user.page(second["next"] + 1)["mark"], None, "the mark of a cursor past the end")


def _guarded(receipt: Json) -> Json:
    if not receipt.get("guarded"):
        raise NotOffered('its receipts lack "guarded": true, as before migration 4')
    return receipt


CHECKS = (last_receipt, base_time, marks)
