"""Checks with callers at the same moment."""

from barbelic._porting.server_suite.user import (
    ApiUser,
    answer,
    content,
    expect,
    expect_conflict,
    outcome,
)
from barbelic_contracts import Answered

_CALLERS, _ROUNDS = 8, 4


def one_key(user: ApiUser, _: ApiUser) -> None:
    """Callers who send one request at once all get the same receipt, and it is applied once."""
    for _round in range(_ROUNDS):
        start = user.feed_end()
        created, *rest = map(answer, user.send_at_once([user.create()] * _CALLERS))
        expect(rest, [created] * len(rest), "the other receipts of the create")
        edited, *rest = map(answer, user.send_at_once([user.edit(created)] * _CALLERS))
        expect(rest, [edited] * len(rest), "the other receipts of the edit")
        expect([item["revision"] for item in user.listed_after(start)], [2], "the revisions listed")


def one_revision(user: ApiUser, _: ApiUser) -> None:
    """Of edits on one revision, one wins and the others are LG409."""
    current = user.save(user.create())
    for _round in range(_ROUNDS):
        edits = [user.edit(current, value=content(note=str(n))) for n in range(_CALLERS)]
        replies = user.send_at_once(edits)
        winners = [n for n, reply in enumerate(replies) if isinstance(reply, Answered)]
        expect(len(winners), 1, "the count of edits that won")
        current = answer(replies.pop(winners[0]))
        for reply in replies:
            expect_conflict(reply, current)
        expect(answer(user.detail(current))["session"]["note"], str(winners[0]), "the stored note")


def one_source_ref(user: ApiUser, _: ApiUser) -> None:
    """Of creates with one sourceRef, one wins and the others are LG409."""
    same = {"sourceRef": user.create()["sourceRef"]}
    replies = user.send_at_once([user.create() | same for _ in range(_CALLERS)])
    wanted = ["LG409"] * (_CALLERS - 1) + ["a success"]
    expect(sorted(map(outcome, replies)), wanted, "the outcomes")


def many_records(user: ApiUser, _: ApiUser) -> None:
    """Records that are written at once get a generation each, so the feed misses none."""
    start = user.feed_end()
    replies = user.send_at_once([user.create() for _ in range(_CALLERS)])
    got = sorted(answer(reply)["statsGeneration"] - start for reply in replies)
    expect(got, list(range(1, _CALLERS + 1)), "the generations, from the feed's end")
