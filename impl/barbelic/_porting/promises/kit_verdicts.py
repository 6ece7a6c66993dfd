"""Verdicts on the schemas and vectors, which ports are built against."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from barbelic._guard import Facts, Finding, Lock, breaking, compatible, section, weakened
from barbelic._porting.kit import PRINTED
from barbelic._porting.promises.identity import identity_changed, rules_moved
from barbelic._porting.promises.kit_facts import NAMED_SCHEMAS, SAME_AS
from barbelic._porting.promises.wording import some

_PORTS = "ports, and programs that read or write this JSON"
_LOOSER = "JSON that was refused now validates"


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    before, after = section(old, "schema"), section(new, "schema")
    outputs = section(new, "output")
    of_the_code = schema_findings(before, outputs, only=outputs) if outputs else ()
    yield from dict.fromkeys([*schema_findings(before, after), *of_the_code])
    vectors = section(old, "vectors"), section(new, "vectors")
    yield from vector_findings(*vectors, rules_moved(old, new))


def schema_findings(old: Lock, new: Lock, only: Iterable[str] = ()) -> Iterator[Finding]:
    """Compares the schemas. A change to a definition in several files is one finding."""
    files_of: dict[Finding, list[str]] = {}
    for file in sorted(only or old.keys() | new.keys()):
        if file not in old:
            yield compatible(file, "is a new schema")
        elif file not in new:
            yield breaking(file, "was removed", _PORTS)
        else:
            before, after = _trees(old, file), _trees(new, file)
            for finding in _named("", _inlined(before, after), _inlined(after, before)):
                if file.removesuffix(".json") in PRINTED:
                    finding = _for_readers(finding)
                files_of.setdefault(finding, []).append(file)
    for finding, files in files_of.items():
        yield replace(finding, subject=f"{finding.subject} in {some(sorted(set(files)))}")


def _for_readers(finding: Finding) -> Finding:
    """Reverses the verdict on `required` for an output, which other programs only read."""
    if finding.change == "is now required":
        return compatible(finding.subject, "is now always printed")
    if finding.change == "is no longer required":
        return breaking(finding.subject, "is no longer always printed", _PORTS)
    return finding


def _trees(schemas: Lock, file: str, only: str = "") -> dict[str, Any]:
    """Rebuilds the root schema, `$`, and each definition from the lock's lines."""
    trees: dict[str, Any] = {}
    for path, text in schemas[file].items():
        if only and path.split(".")[0] != only:
            continue
        if text.startswith(SAME_AS):
            trees[path] = _trees(schemas, text.removeprefix(SAME_AS), path)[path]
            continue
        *parents, name = path.split(".")
        level = trees
        for parent in parents:
            level = level[parent].setdefault("properties", {})
        level[name] = json.loads(text)
    return trees


def _inlined(trees: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
    """Inlines each definition that the other side lacks, since a `$ref` is only a spelling."""
    used = set()

    def inline(schema: Any, within: tuple[str, ...]) -> Any:
        if isinstance(schema, list):
            return [inline(each, within) for each in schema]
        if not isinstance(schema, dict):
            return schema
        rest = {word: inline(value, within) for word, value in schema.items()}
        name = str(schema.get("$ref")).removeprefix("#/$defs/")
        if name in other or name in within or not isinstance(trees.get(name), dict):
            return rest
        used.add(name)
        del rest["$ref"]
        return inline(trees[name], (*within, name)) | rest

    inlined = {name: inline(tree, (name,)) for name, tree in trees.items()}
    return {name: tree for name, tree in inlined.items() if name not in used}


def _named(prefix: str, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Finding]:
    for name in sorted(old.keys() | new.keys()):
        if name not in old:
            yield compatible(prefix + name, "is new")
        elif name not in new:
            yield breaking(prefix + name, "was removed", _PORTS)
        else:
            yield from _schema(prefix + name, old[name], new[name])


def _schema(place: str, old: Any, new: Any) -> Iterator[Finding]:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        if old != new:
            yield _replaced(place, "", old, new, looser=new is True or old is False)
        return
    for word in sorted(old.keys() | new.keys()):
        before, after = old.get(word), new.get(word)
        if word in old and word in new and json.dumps(before) == json.dumps(after):
            continue
        if word in NAMED_SCHEMAS:
            yield from _named(f"{place}.", before or {}, after or {})
        elif word == "required":
            for name in sorted(set(after or ()) - set(before or ())):
                yield breaking(f"{place}.{name}", "is now required", _PORTS)
            for name in sorted(set(before or ()) - set(after or ())):
                yield weakened(f"{place}.{name}", "is no longer required", _LOOSER)
        elif word not in new:
            yield weakened(place, f"lost {word}: {json.dumps(before)}", _LOOSER)
        elif word not in old:
            yield breaking(place, f"gained {word}: {json.dumps(after)}", _PORTS)
        else:
            yield from _keyword(place, word, before, after)


def _keyword(place: str, word: str, old: Any, new: Any) -> Iterator[Finding]:
    if word in ("anyOf", "oneOf", "allOf"):
        lost, gained = [x for x in old if x not in new], [x for x in new if x not in old]
        while lost and gained:
            was = lost.pop()
            now = min(gained, key=lambda other: len(list(_schema(place, was, other))))
            gained.remove(now)
            yield from _schema(place, was, now)
        for verb, branches, looser in (("lost", lost, False), ("gained", gained, True)):
            for branch in branches:
                change = f"{word} {verb} {json.dumps(branch)}"
                if looser == (word == "allOf"):
                    yield breaking(place, change, _PORTS)
                else:
                    yield weakened(place, change, _LOOSER)
    elif word in ("items", "additionalProperties", "unevaluatedProperties", "then", "else"):
        yield from _schema(f"{place}/{word}", old, new)
    elif word in ("enum", "type"):
        before, after = (each if isinstance(each, list) else [each] for each in (old, new))
        if before != after:
            yield _replaced(place, f"{word} ", old, new, all(each in after for each in before))
    elif (bound := word.lower().removeprefix("exclusive")[:3]) in ("max", "min"):
        change = f"{word} was {old}, is now {new}"
        if old != new:
            eased = (new > old) == (bound == "max")
            yield compatible(place, change) if eased else breaking(place, change, _PORTS)
    else:
        yield _replaced(place, f"{word} ", old, new, looser=False)


def _replaced(place: str, word: str, old: object, new: object, looser: bool) -> Finding:
    change = f"{word}was {json.dumps(old)}, is now {json.dumps(new)}"
    return weakened(place, change, _LOOSER) if looser else breaking(place, change, _PORTS)


def vector_findings(old: Lock, new: Lock, moved: bool) -> Iterator[Finding]:
    """Compares the vectors. Those that changed in the same way make one finding.

    `moved`: a limit eased or the identity versions rose, so cases at an edge move too.
    """
    before: Facts = {name: text for facts in old.values() for name, text in facts.items()}
    after: Facts = {name: text for facts in new.values() for name, text in facts.items()}
    groups: dict[Finding, list[str]] = {}
    for name in sorted(before.keys() | after.keys()):
        if before.get(name) != after.get(name):
            finding = _vector(before.get(name), after.get(name), moved)
            groups.setdefault(finding, []).append(name)
    for finding, names in groups.items():
        yield replace(finding, subject=f"vector {some(names)}")


def _vector(old: str | None, new: str | None, moved: bool) -> Finding:
    untested = "a port that gets the old case wrong now passes"
    if old is None:
        return compatible("", "is new")
    if new is None:
        return weakened("", "was removed", untested)
    (old_input, was, old_result, *_), (new_input, now, new_result, *_) = old.split(), new.split()
    if old_input != new_input:
        if moved and was == now:
            return compatible("", "has another input, as the new limit or identity needs")
        return weakened("", "has another input", untested)
    if was == now == "ok" and old_result != new_result:
        return identity_changed("", "expects other bytes, another hash or another key")
    if was != now == "ok":
        return weakened("", f"expected {was}, now expects success", "bad input is now accepted")
    change = "expects another result" if was == now else f"expected {was}, now expects {now}"
    return breaking("", change, "ports that pass today")
