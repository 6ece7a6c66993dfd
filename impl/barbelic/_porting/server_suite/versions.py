"""Checks on versions, and on putting one back."""

from barbelic._porting.server_suite.user import (
    KINDS,
    ApiUser,
    answer,
    expect,
    expect_conflict,
    new_id,
    outcome,
)
from barbelic._save.codec import Json
from barbelic._save.server import MAX_REPLACED

_LONG_AGO = "2020-01-01T00:00:00.000Z"
_NAMES = ("sessionId", "sourceRef", "revision", "updatedAt", "replaces")


def replaces(user: ApiUser, _: ApiUser) -> None:
    """Each write lists the ids of the 64 versions before it, newest first. A delete does too."""
    expect(user.save(user.create())["replaces"], [], "a create's replaces")
    earlier = [f"{98 - n}@{_LONG_AGO}" for n in range(MAX_REPLACED)]
    full = _lost(user) | {"revision": 99, "replaces": earlier}
    edited = user.save(user.edit(user.save(user.put_back(full))))
    wanted = [_id(full), *earlier[:-1]]
    expect([edited["replaces"], answer(user.detail(edited))["replaces"]], [wanted] * 2, "replaces")
    start, deleted = user.feed_end(), user.save(user.delete(edited))
    expect(deleted["replaces"][0], _id(edited), "the first that a delete replaces")
    expect(user.page(start)["deleted"], [_version(deleted) | {"kind": "session"}], "deleted")


def absent(user: ApiUser, _: ApiUser) -> None:
    """A record that the server lacks is put back with its own id, version and link to a plan."""
    for kind in KINDS:
        receipt = user.save(user.put_back(lost := _lost(user), kind))
        held = [_version(receipt), _version(answer(user.detail(lost, kind)))]
        expect(held, [lost, lost], "the receipt and the detail")
        user.save(user.edit(lost, kind) | {"baseUpdatedAt": _LONG_AGO})
    request, plan_id = user.put_back(lost := _lost(user)), new_id()
    request["putBack"]["plannedSessionId"] = plan_id
    user.save(request)
    expect(answer(user.detail(lost)).get("plannedSessionId"), plan_id, "its plannedSessionId")


def ahead(user: ApiUser, _: ApiUser) -> None:
    """A version is put back over one that it replaces, and is the next change in the feed."""
    created, start = user.save(user.create()), user.feed_end()
    user.save(user.put_back(later := _after(created)))
    expect(list(map(_version, user.listed_after(start))), [later], "the items")


def behind(user: ApiUser, _: ApiUser) -> None:
    """Putting back the server's version, or an earlier one, gets a receipt and changes nothing."""
    created = user.save(user.create())
    edited = user.save(user.edit(created))
    before, generation = answer(user.detail(edited)), edited["statsGeneration"]
    for version in (created, edited):
        receipt, generation = user.save(user.put_back(version)), generation + 1
        expect(_version(receipt), _version(version), "the receipt's version")
        expect([receipt["statsGeneration"], user.feed_end()], [generation] * 2, "its generation")
        expect(answer(user.detail(edited)), before, "the detail")


def diverged(user: ApiUser, _: ApiUser) -> None:
    """Putting back any other version is LG409, also where its sourceRef has another id now."""
    created = user.save(user.create())
    edited = user.save(user.edit(created))
    for version in (_after(created), _after(edited) | {"sessionId": new_id()}):
        for deleted in (False, True):
            expect_conflict(user.send(user.put_back(version, deleted=deleted)), edited)


def deleted(user: ApiUser, _: ApiUser) -> None:
    """A delete is put back though the record is absent, and then keeps that record deleted."""
    live = _lost(user)
    user.save(user.put_back(_after(live), deleted=True))
    user.save(user.put_back(live))
    other = live | {"updatedAt": "2021-01-01T00:00:00.000Z"}
    user.save(user.put_back(other, deleted=True))
    replies = [user.send(user.put_back(other)), user.detail(live)]
    expect(list(map(outcome, replies)), ["LG404"] * 2, "a diverged version, and the detail")


def anothers_id(user: ApiUser, other: ApiUser) -> None:
    """Putting back a version under the id of another user's record is LG404."""
    theirs = other.save(other.create())
    expect(outcome(user.send(user.put_back(_after(theirs)))), "LG404", "the write")
    expect(_version(answer(other.detail(theirs))), _version(theirs), "their record")


def delete_by_source_ref(user: ApiUser, _: ApiUser) -> None:
    """A delete by sourceRef removes an unedited workout, or keeps one from being created."""

    def delete(named: Json) -> Json:
        request = user.delete(_lost(user) | {"sourceRef": named["sourceRef"]})
        return request | {"payload": {"expectedRevision": 1}, "bySourceRef": True}

    created, edited = user.save(user.create()), user.save(user.edit(user.save(user.create())))
    expect(user.save(delete(created))["sessionId"], created["sessionId"], "the deleted record")
    expect_conflict(user.send(delete(edited)), edited)
    expect(user.save(delete(late := user.create()))["revision"], 2, "the delete's revision")
    expect(outcome(user.send(late)), "LG404", "a create that comes after its delete")


def equal_edits(user: ApiUser, _: ApiUser) -> None:
    """An edit under a used key and another saveId is LG409, once later writes have followed."""
    for kind in KINDS:
        edit = user.edit(user.save(user.create(kind)), kind)
        own, equal = (edit | {"saveId": new_id()} for _ in range(2))
        receipt = user.save(own)
        expect(user.save(equal), receipt, "an equal edit's receipt, while it is the newest")
        newest = user.save(user.edit(receipt, kind))
        expect_conflict(user.send(equal), newest)
        expect([user.save(own), user.save(edit)], [receipt] * 2, "its own saveId, and none")


def _lost(user: ApiUser) -> Json:
    names = {"sessionId": new_id(), "sourceRef": f"{user.mark}{new_id()}"}
    return names | {"revision": 2, "updatedAt": _LONG_AGO, "replaces": [f"1@{_LONG_AGO}"]}


def _after(version: Json) -> Json:
    later = {"revision": version["revision"] + 1, "updatedAt": _LONG_AGO}
    return _version(version) | later | {"replaces": [_id(version), *version["replaces"]]}


def _id(version: Json) -> str:
    return f"{version['revision']}@{version['updatedAt']}"


def _version(reply: Json) -> Json:
    return {name: reply[name] for name in _NAMES}
