"""The migrations' bytes, and the functions and grants that they leave in a database.

A migration may build its statements as it runs, so only PostgreSQL can say what it leaves. It is
asked when the migrations are not those of the lock.
"""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._guard import (
    Facts,
    Finding,
    Lock,
    breaking,
    compatible,
    parse_lock,
    section,
    weakened,
)
from barbelic._save.server import migrations

_CALLERS = "apps and ports that call it"
_UNREAD = "unread"


def read(root: Path) -> Lock:
    digests = {
        each.name: hashlib.sha256(each.sql.replace(b"\r\n", b"\n")).hexdigest()
        for each in migrations()
    }
    lock: Lock = {}
    with suppress(OSError, CannotCheck):
        lock = parse_lock((root / "contracts/contract.lock").read_bytes(), "")
    known = {title: facts for title, facts in lock.items() if title.startswith("sql ")}
    is_known = known and lock.get("migrations") == digests
    return {"migrations": digests} | (known if is_known else _from_postgres())


def _from_postgres() -> Lock:
    try:
        from barbelic._porting.promises.catalog import installed_sections

        return installed_sections()
    except (ImportError, OSError, CannotCheck) as fault:
        return {_UNREAD: {"sql": " ".join(str(fault).split())}}


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    if "migrations" not in old:
        yield compatible("the migrations and SQL functions", "are now locked")
    else:
        yield from _migrations(old["migrations"], new["migrations"])
    if _UNREAD in new:
        change = f"could not be read from the new migrations: {new[_UNREAD]['sql']}"
        remedy = "mend that; reading them needs PostgreSQL's initdb and barbelic[postgres]"
        yield replace(breaking("the SQL functions", change, "nobody can tell"), remedy=remedy)
    elif "migrations" in old:
        yield from _functions(section(old, "sql"), section(new, "sql"))


def _migrations(old: Facts, new: Facts) -> Iterator[Finding]:
    """Refuses any change to a locked migration, since a database may have applied it."""
    hurts = "databases that are past it, and never get the change"
    remedy = "undo it, and add the next migration instead"
    for name in sorted(old.keys() | new.keys()):
        subject = f"migration {name}"
        if name not in old and name.split("_")[0] > max(old).split("_")[0]:
            yield compatible(subject, "is new")
        elif old.get(name) != new.get(name):
            change = "was changed" if name in new else "was removed"
            change = change if name in old else "is new, but not the last"
            yield replace(breaking(subject, change, hurts), remedy=remedy)


def _functions(old: Lock, new: Lock) -> Iterator[Finding]:
    for name in sorted(old.keys() | new.keys()):
        subject = f"SQL {name}"
        if name not in new:
            yield breaking(subject, "was removed", _CALLERS)
            continue
        if name not in old:
            yield compatible(subject, "is new")
        before, after = old.get(name, new[name] | {"open to": "authenticated"}), new[name]
        yield from _grants(subject, before["open to"], after["open to"])
        for word in sorted(before.keys() - {"open to"}):
            was, now = before[word], after[word]
            change = f"has {word} `{now}`, and had `{was}`"
            if word == "arguments" and was != now and _only_adds_optional(was, now):
                yield compatible(subject, change)
            elif was != now:
                yield breaking(subject, change, _CALLERS)


def _only_adds_optional(old: str, new: str) -> bool:
    added = new.removeprefix(f"{old}, ")
    return added != new and " DEFAULT " in added.split(", ")[0]  # the later ones must have one too


def _grants(subject: str, old: str, new: str) -> Iterator[Finding]:
    before, after = (set(each.split(", ")) - {"nobody"} for each in (old, new))
    if lost := sorted(before - after):
        yield breaking(subject, f"is not open to {', '.join(lost)}", _CALLERS)
    if gained := sorted(after - before):
        mistake = "a caller that the database refused now gets in"
        yield weakened(subject, f"is now open to {', '.join(gained)}", mistake)
