"""Checks on receipts, revisions and deletes."""

import re

from barbelic._porting.server_suite.user import (
    KINDS,
    ApiUser,
    answer,
    content,
    expect,
    expect_conflict,
    new_id,
    outcome,
)

_ECHOED = ("kind", "clientMutationId", "requestHash", "sourceRef")


def receipt(user: ApiUser, _: ApiUser) -> None:
    """A receipt repeats the request's identity, and gives an id for each exercise and set."""
    for kind in KINDS:
        got = user.save(request := user.create(kind))
        expect([got[n] for n in _ECHOED], [request[n] for n in _ECHOED], ", ".join(_ECHOED))
        is_instant = re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", got["updatedAt"])
        expect(bool(is_instant), True, f"{got['updatedAt']} is in UTC, to the millisecond")
        expect([len(set(each["setIds"])) for each in got["exercises"]], [2], "the count of set ids")


def replay(user: ApiUser, _: ApiUser) -> None:
    """A key that has a receipt gets that receipt again, whatever has happened since."""
    for kind in KINDS:
        created = user.save(create := user.create(kind))
        expect(user.save(create), created, "a repeated create")
        edited = user.save(edit := user.edit(created, kind))
        deleted = user.save(delete := user.delete(edited, kind))
        end = user.feed_end()
        for request, first in ((create, created), (edit, edited), (delete, deleted)):
            expect(user.save(request), first, f"a repeated {request['kind']}")
        expect(user.feed_end(), end, "the feed's end after the repeats")


def key_with_another_hash(user: ApiUser, _: ApiUser) -> None:
    """A key that was used with another hash is LG001."""
    user.save(request := user.create())
    expect(outcome(user.send(request | {"requestHash": "0" * 64})), "LG001", "the second request")


def letter_case(user: ApiUser, _: ApiUser) -> None:
    """Ids, keys and hashes are compared in either letter case."""
    request = user.create()
    upper = {name: request[name].upper() for name in ("userId", "clientMutationId", "requestHash")}
    first = user.save(request | upper)
    expect(user.save(request), first, "the same request in lower case")
    user.save(user.edit(first, sessionId=first["sessionId"].upper()))


def refusal_keeps_the_key(user: ApiUser, _: ApiUser) -> None:
    """A refused request changes nothing, and does not use up its key."""
    request, end = user.create(), user.feed_end()
    expect(outcome(user.send(request | {"payload": {}})), "LG422", "an empty payload")
    expect(user.feed_end(), end, "the feed's end")
    user.save(request | {"requestHash": "0" * 64})


def revisions(user: ApiUser, _: ApiUser) -> None:
    """A new record has revision 1. Each write adds 1 to it, and to the owner's generation."""
    for kind in KINDS:
        created = user.save(user.create(kind))
        edited = user.save(user.edit(created, kind))
        receipts = created, edited, user.save(user.delete(edited, kind))
        expect([each["revision"] for each in receipts], [1, 2, 3], "the revisions")
        steps = [each["statsGeneration"] - created["statsGeneration"] for each in receipts]
        expect(steps, [0, 1, 2], "the generations, from the first")


def stale_revision(user: ApiUser, _: ApiUser) -> None:
    """A write on another revision is LG409 with the current one, and changes nothing."""
    for kind in KINDS:
        current = user.save(user.edit(user.save(user.create(kind)), kind))
        before = answer(user.detail(current, kind))
        for revision in (1, 3):
            expect_conflict(user.send(user.edit(current, kind, expectedRevision=revision)), current)
            expect_conflict(
                user.send(user.delete(current, kind, expectedRevision=revision)), current
            )
        expect(answer(user.detail(current, kind)), before, "the record afterwards")


def stale_plan_time(user: ApiUser, _: ApiUser) -> None:
    """A plan's expectedUpdatedAt is checked where it is given."""
    plan, stale = user.save(user.create("plan")), "2020-01-01T00:00:00.000Z"
    expect_conflict(user.send(user.edit(plan, "plan", expectedUpdatedAt=stale)), plan)
    expect_conflict(user.send(user.delete(plan, "plan", expectedUpdatedAt=stale)), plan)
    plan = user.save(user.edit(plan, "plan", expectedUpdatedAt=plan["updatedAt"]))
    user.save(user.edit(plan, "plan", expectedUpdatedAt=None))


def second_create(user: ApiUser, _: ApiUser) -> None:
    """Another create for a record's sourceRef is LG409, and LG404 once the record is deleted."""
    for kind in KINDS:
        first = user.save(user.create(kind))
        again = user.create(kind) | {"sourceRef": first["sourceRef"]}
        expect_conflict(user.send(again), first)
        user.save(user.delete(first, kind))
        expect(outcome(user.send(again)), "LG404", "the create after the delete")


def delete(user: ApiUser, _: ApiUser) -> None:
    """A deleted record can be neither read nor edited. Deleting it again changes nothing."""
    for kind in KINDS:
        created = user.save(user.create(kind))
        deleted = user.save(user.delete(created, kind))
        expect(outcome(user.detail(deleted, kind)), "LG404", "its detail")
        expect(outcome(user.send(user.edit(deleted, kind))), "LG404", "an edit of it")
        expect(user.save(user.delete(created, kind))["revision"], 2, "a second delete's revision")


def unknown_record(user: ApiUser, _: ApiUser) -> None:
    """An unknown id is LG404, and so is a plan's id where a workout's is wanted, or the reverse."""
    for kind, other_kind in (KINDS, KINDS[::-1]):
        other = user.save(user.create(other_kind))
        for target in (other, other | {"sessionId": new_id()}):
            for request in (user.edit(target, kind), user.delete(target, kind)):
                expect(outcome(user.send(request)), "LG404", request["kind"])
            expect(outcome(user.detail(target, kind)), "LG404", "the detail")


def child_ids(user: ApiUser, _: ApiUser) -> None:
    """An edit keeps the child ids that it sends, and gets new ones for the rest."""
    created = user.save(user.create())
    session = answer(user.detail(created))["session"]
    session["exercises"][0]["sets"].insert(0, {"reps": 1})
    (old,), (new,) = created["exercises"], user.save(user.edit(created, value=session))["exercises"]
    expect([new["id"], new["setIds"][1:]], [old["id"], old["setIds"]], "the ids that were sent")
    expect(len(set(new["setIds"])), 3, "the count of set ids")
    with_id = content({"existingSetId": new_id()})
    expect(outcome(user.send(user.create(value=with_id))), "LG422", "a create with a child id")


def missing_plan(user: ApiUser, _: ApiUser) -> None:
    """A workout whose plan is gone is still saved."""
    user.save(user.create(plannedSessionId=new_id()))


def fields_beside_the_payload(user: ApiUser, _: ApiUser) -> None:
    """An unknown field beside the payload is ignored, so that later clients can add one."""
    user.save(user.create() | {"attempt": {"count": 0}})
