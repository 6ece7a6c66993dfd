"""The text of `contract.lock`: titled sections of `key: value` facts."""

import re
from typing import TypeAlias

from barbelic._checker import CannotCheck

Facts: TypeAlias = dict[str, str]
Lock: TypeAlias = dict[str, Facts]

FORMAT = "3"
_READABLE = ("1", "2", FORMAT)
_HEADER = """\
# The contract as it was last accepted. `barbelic guard --accept` writes this file.
# Each name is a stub for mypy, where X_T1 is the first type parameter of X.
"""
_FACT = re.compile(r"    (\S.*?):(?: |$)(.*)")
_MORE = " " * 8


def lock_text(lock: Lock) -> str:
    lines = [_HEADER]
    for title, facts in lock.items():
        lines.append(title)
        lines += (f"    {key}: {value}".replace("\n", f"\n{_MORE}") for key, value in facts.items())
        lines.append("")
    return "\n".join(lines)


def parse_lock(data: bytes, origin: str) -> Lock:
    lock: Lock = {}
    facts: Facts | None = None
    key = None
    for number, line in enumerate(re.split("\r?\n", data.decode("utf-8-sig", "replace")), 1):
        line = line.rstrip()
        fact = _FACT.fullmatch(line)
        if not line or line.startswith("#"):
            continue
        if facts is not None and key and line.startswith(_MORE):
            facts[key] += "\n" + line.removeprefix(_MORE)
        elif facts is not None and fact and fact[1] not in facts:
            key = fact[1]
            facts[key] = fact[2]
        elif re.fullmatch(r"[a-z]+( \S+)?", line) and line not in lock:
            facts, key = lock.setdefault(line, {}), None
        else:
            cause = "a merge conflict" if line.startswith("<<<<<<<") else "not a line of a lock"
            raise damaged(f"{origin}:{number}", f"{cause} (a lock is UTF-8 text)")
    found = lock.get("lock", {}).get("format")
    if found is not None and found not in _READABLE:
        raise CannotCheck(f"{origin} has format {found}; this barbelic reads format {FORMAT}")
    if found is None or "series" not in lock["lock"]:
        raise damaged(origin, "it is empty or cut short")
    if not re.fullmatch(r"unknown|(\d+!)?\d+(\.\d+)?", lock["lock"]["series"]):
        raise damaged(origin, "its series is no version")
    return lock


def damaged(place: str, cause: str) -> CannotCheck:
    return CannotCheck(
        f"{place}: {cause}\nRestore the lock from git, then run `barbelic guard --accept`."
    )


def section(lock: Lock, word: str) -> Lock:
    """Returns the sections titled `word NAME`, by name."""
    prefix = f"{word} "
    return {t.removeprefix(prefix): facts for t, facts in lock.items() if t.startswith(prefix)}
