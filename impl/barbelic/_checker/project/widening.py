"""Tells whether mypy may let a file's variables take another type after their first."""

import re

_ITEMS = rb"(?:[^][]++|\[(?:[^][]++|\[[^][]*+\])*+\])*+"
# Every run searches every file, so this starts with a sign, which is quick to find.
_ASSIGNED_LIST = re.compile(rb"= *\[(%b)" % _ITEMS)
_LOOP = re.compile(rb"(for|while|async for)\b")


def may_widen_variables(code: bytes) -> bool:
    """Readers miss what a closure sets, and `x = [a, x]` in a loop can take mypy minutes."""
    nested = filter(_nests_itself, _ASSIGNED_LIST.finditer(code))
    return not (b"nonlocal" in code or any(_ends_in_a_loop(code[: x.start()]) for x in nested))


def _nests_itself(assigned: re.Match[bytes]) -> bool:
    before = assigned.string[max(0, assigned.start() - 80) : assigned.start()].split()[-1:]
    if not (before and before[0] in assigned[1] and b"," in assigned[1].strip().rstrip(b",")):
        return False
    as_an_item = rb"(?:,|(?<![\w\])])\[)\s*%b\s*[],]" % re.escape(before[0])
    return bool(re.search(as_an_item, b"[%b]" % assigned[1]))


def _ends_in_a_loop(code: bytes) -> bool:
    least = len(code)
    for line in reversed(code.splitlines()):
        text = line.lstrip()
        if text[:1] not in b")]}#" and (indent := len(line) - len(text)) < least:
            if _LOOP.match(text):
                return True
            if not (least := indent):
                break
    return False
