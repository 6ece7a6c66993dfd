"""The reply table. It is judged by what it decides, so another order or spelling is no finding."""

import json
from collections.abc import Iterator, Sequence
from itertools import product

from barbelic._guard import Finding, Lock, breaking, compatible
from barbelic._porting.promises.wording import some
from barbelic._save.dispatch import REPLY_TABLE, ReplyRule, meaning_of


def read() -> Lock:
    rules = (json.dumps([each.meaning, each.codes, each.statuses]) for each in REPLY_TABLE)
    return {"replies": {str(number): rule for number, rule in enumerate(rules, 1)}}


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    if "replies" not in old:
        yield compatible("the reply table", "is now locked")
        return
    before, after = _table(old), _table(new)
    changed: dict[tuple[str, str], list[str]] = {}
    reported: set[tuple[str | None, int | None]] = set()
    for code, status in _samples([*before, *after]):
        was, now = _meaning(before, code, status), _meaning(after, code, status)
        is_implied = reported & {(code, None), (None, status)}
        if was != now and not is_implied:
            reported.add((code, status))
            name = " ".join(str(each) for each in (status, code) if each) or "of any other kind"
            changed.setdefault((was, now), []).append(name)
    hurts = "users, whose saves are now parked or sent again by another rule, and every port"
    for (was, now), names in changed.items():
        yield breaking(f"a reply {some(names)}", f"meant {was}, and now means {now}", hurts)


def _table(lock: Lock) -> list[ReplyRule]:
    rules = map(json.loads, lock["replies"].values())
    return [ReplyRule(meaning, codes, statuses, "") for meaning, codes, statuses in rules]


def _samples(rules: Sequence[ReplyRule]) -> Iterator[tuple[str | None, int | None]]:
    """Yields a reply for each way to match the rules. A pattern stands for a matching code."""
    codes = sorted({code for rule in rules for code in rule.codes})
    statuses = sorted({status for rule in rules for status in rule.statuses})
    return product([None, *codes], [None, *statuses])


def _meaning(table: Sequence[ReplyRule], code: str | None, status: int | None) -> str:
    try:
        return meaning_of(code, status, table)
    except StopIteration:
        return "nothing"
