"""Verdicts on the public names."""

import ast
import re
from collections.abc import Iterator

from barbelic._guard.findings import ERROR_UNIONS, Finding, breaking, compatible, weakened
from barbelic._guard.lockfile import Facts, Lock
from barbelic._guard.subtypes import Type, shown
from barbelic._guard.type_verdicts import TypeJudge

_HIDDEN = "not exported"
_NO_INIT = "() -> None"
_BY_SHAPE = "classes that match it by shape alone"
_MARKS_DROPPED = {
    "frozen": "a value can be changed after it was checked or hashed",
    "final": "a subclass can stand in for it, and a match on it is no longer exhaustive",
}
_MARKS_ADDED = {
    "frozen": "code that assigns to its fields",
    "final": "code that subclasses it",
    "eq=False": "code that compares two of them: equal values now differ",
}


def name_findings(old: Lock, new: Lock) -> Iterator[Finding]:
    old = _with_hidden_renames(old, new)
    judge = TypeJudge(old, new)
    for name in sorted(old.keys() | new.keys()):
        before, after = _homes(old.get(name)), _homes(new.get(name))
        for home in sorted(before - after):
            yield breaking(name, f"was removed from {home}", "code that imports it")
        for home in sorted(after - before):
            yield compatible(name, f"is new in {home}")
        if name in old and name in new and old[name] != new[name]:
            yield from _changed(judge, name, old[name], new[name])


def _homes(facts: Facts | None) -> set[str]:
    return set(facts["from"].split(", ")) - {_HIDDEN} if facts else set()


def _with_hidden_renames(old: Lock, new: Lock) -> Lock:
    """Nobody can import a class that is not exported, so its name is no promise."""
    for name in [name for name in old if name not in new and old[name]["from"] == _HIDDEN]:
        twin = next((other for other in new if other not in old and new[other] == old[name]), None)
        if twin:
            word = re.compile(rf"\b{re.escape(name)}\b")
            renamed = {
                twin if title == name else title: {k: word.sub(twin, v) for k, v in facts.items()}
                for title, facts in old.items()
            }
            return _with_hidden_renames(renamed, new)
    return old


def _changed(judge: TypeJudge, name: str, old: Facts, new: Facts) -> Iterator[Finding]:
    (*old_marks, was), (*new_marks, now) = old["is"].split(), new["is"].split()
    if was != now and {was, now} != {"class", "dataclass"}:
        change = f"was {_described(old)}, is now {_described(new)}"
        if was == "NewType" or new.get("of") in ("Any", "object"):
            yield weakened(name, change, "another id or a bare value can stand in for it")
        else:
            yield breaking(name, change, "code that uses it as what it was")
        return
    for mark in sorted(set(old_marks) - set(new_marks)):
        if mark in _MARKS_DROPPED:
            yield weakened(name, f"is no longer {mark}", _MARKS_DROPPED[mark])
        else:
            hurts = "code that compares by identity" if mark == "eq=False" else _BY_SHAPE
            yield breaking(name, f"is no longer {mark}", hurts)
    for mark in sorted(set(new_marks) - set(old_marks)):
        if mark == "runtime_checkable":
            yield compatible(name, f"is now {mark}")
        else:
            yield breaking(name, f"is now {mark}", _MARKS_ADDED.get(mark, "code that makes one"))
    port = "protocol" in old_marks
    for key in sorted((old.keys() | new.keys()) - {"is", "from"}):
        if old.get(key) == new.get(key):
            continue
        word = key.split()[0]
        if key == "of" and was == "alias":
            yield from _alias(judge, name, old[key], new[key])
        elif key == "of" and judge.new.names.get(new[key], {}).get("is") == "NewType":
            change = f"is now a kind of {new[key]}"
            yield weakened(name, change, f"it can stand in for a {new[key]}")
        elif key == "of":
            yield from judge.type(name, old[key], new[key], "both")
        elif word in ("bound", "default", "variance"):
            yield from _type_parameter(judge, name, key, old, new)
        elif word in ("bases", "positional"):
            yield from _listed(name, key, old.get(key, ""), new.get(key, ""))
        else:
            yield from _member(judge, name, key, old, new, port)


def _described(facts: Facts) -> str:
    kind = facts["is"].split()[-1]
    return f"{'an' if kind == 'alias' else 'a'} {kind}" + (
        f" of {facts['of']}" if "of" in facts else ""
    )


def _alias(judge: TypeJudge, name: str, old: str, new: str) -> Iterator[Finding]:
    if (both := judge.changed(old, new)) is None:
        return
    before, after = both
    added, change = after - before, f"gained {shown(after - before)}"
    other = next((each for each in ERROR_UNIONS if each != name), "")
    shared: Type = added & judge.new.read(other) if name in ERROR_UNIONS else frozenset()
    is_new_case = all(
        each.name in judge.new.names and each.name not in judge.old.names for each in added
    )
    is_open = any(each.name in ("Any", "object", "str") for each in added)
    if shared:
        change = f"now overlaps {other} in {shown(shared)}"
        yield weakened(name, change, "one side's error can be passed off as the other's")
    elif before < after and not is_open and (name.endswith(("Error", "ErrorCode")) or is_new_case):
        yield breaking(name, change, "code that handles every case: it now misses one")
    else:
        yield from judge.type(name, " ".join(old.split()), " ".join(new.split()), "both")


def _type_parameter(
    judge: TypeJudge, name: str, key: str, old: Facts, new: Facts
) -> Iterator[Finding]:
    word, _, variable = key.partition(" ")
    subject, bound = f"{name}[{variable}]", f"bound {variable}"
    before, after = old.get(key), new.get(key)
    if bound not in old or bound not in new:
        # A function's own variable comes and goes with a signature, which is judged instead.
        if word != "bound" or variable.startswith("U"):
            return
        if f"default {variable}" in new:
            yield compatible(subject, "is a new type parameter with a default")
        else:
            change = "was added" if after else "was removed"
            yield breaking(subject, change, "annotations that give the old type arguments")
    elif word == "bound" and after == "object":
        yield weakened(subject, f"lost its bound, {before}", "any type is now accepted")
    elif before is None:
        yield compatible(subject, f"now defaults to {after}")
    elif after is None:
        yield weakened(subject, f"lost its default, {before}", "the bare name accepts anything")
    elif word != "variance":
        yield from judge.type(f"{subject} {word}", before, after, "both")
    elif before == "invariant":
        yield weakened(subject, f"is now {after}", "one type argument can stand in for another")
    else:
        yield breaking(subject, f"was {before}, is now {after}", "code that relies on subtyping")


def _listed(name: str, key: str, old: str, new: str) -> Iterator[Finding]:
    before, after = (text.split(", ") if text else [] for text in (old, new))
    what = "bases" if key == "bases" else "positional fields"
    change = f"{what} were ({old}), are now ({new})"
    if set(before) <= set(after) if key == "bases" else after[: len(before)] == before:
        yield compatible(name, change)
    else:
        yield breaking(name, change, f"code that relies on the old {what}")


def _member(
    judge: TypeJudge, name: str, key: str, old: Facts, new: Facts, port: bool
) -> Iterator[Finding]:
    word, member = key.split()[0], key.split()[-1]
    subject = name if old["is"] in ("function", "constant") else f"{name}.{member}"
    if key == "def __init__":
        yield from judge.function(name, old.get(key, _NO_INIT), new.get(key, _NO_INIT), port)
    elif key not in new:
        other = next((each for each in new if each.endswith(f" {member}") and each not in old), "")
        change = f"was `{key}`, is now `{other}`" if other else "was removed"
        yield breaking(subject, change, "code that uses it")
    elif key not in old:
        if any(each.endswith(f" {member}") and each not in new for each in old):
            return
        if port:
            yield breaking(subject, "is new", "classes that implement this port")
        elif word == "field" and _typed_value(new[key])[1] is None:
            yield breaking(subject, "is a new required field", f"code that makes a {name}")
        else:
            yield compatible(subject, "is a new optional field" if word == "field" else "is new")
    elif word in ("field", "attribute", "property"):
        (was, old_value), (now, new_value) = _typed_value(old[key]), _typed_value(new[key])
        is_read_only = (word == "property" and not port) or old["is"] == "constant"
        yield from judge.type(subject, was, now, "got" if is_read_only else "both")
        if word == "field":
            yield from judge.default(subject, was, old_value, new_value)
        elif old_value and old_value != new_value:
            change = f"was {old_value}, is now {new_value or 'unset'}"
            yield breaking(subject, change, "code and data that hold the old value")
    else:
        yield from judge.function(subject, old[key], new[key], port)


def _typed_value(text: str) -> tuple[str, str | None]:
    """The two sides of `int = 0`."""
    line = ast.parse(f"_: {text}").body[0]
    assert isinstance(line, ast.AnnAssign)
    return ast.unparse(line.annotation), ast.unparse(line.value) if line.value else None
