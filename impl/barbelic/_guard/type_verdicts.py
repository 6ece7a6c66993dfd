"""Verdicts on a type or a signature that changed."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from barbelic._guard.findings import Finding, breaking, compatible, weakened
from barbelic._guard.lockfile import Lock
from barbelic._guard.subtypes import Atom, Type, Types, atoms, shown

# Whether users' code gives values of the type, gets them, or does both.
Flow: TypeAlias = Literal["given", "got", "both"]


@dataclass(frozen=True)
class _Parameter:
    type: str
    default: str | None
    position: int | None
    by_name: bool


class TypeJudge:
    def __init__(self, old: Lock, new: Lock) -> None:
        self.old, self.new = Types(old), Types(new)

    def changed(self, old: str, new: str) -> tuple[Type, Type] | None:
        """A change inside an alias is reported at the alias, not at each of its uses."""
        before, after = self.old.read(old), self.new.read(new)
        return None if after in (before, self.new.read(old)) else (before, after)

    def type(self, subject: str, old: str, new: str, flow: Flow) -> Iterator[Finding]:
        if (both := self.changed(old, new)) is None:
            return
        before, after = both
        relation = self.new.relation(before, after)
        change = f"was {old}, is now {new}"
        if before < after or after < before:
            change = f"{'gained' if before < after else 'lost'} {shown(before ^ after)}"
        erased = Atom("Any") in set(atoms(after)) - set(atoms(before))
        if erased or (relation == "wider" and self.old.is_guarding(before)):
            yield weakened(subject, change, "a wrong value that was refused here now type-checks")
        elif (relation, flow) in (("wider", "given"), ("narrower", "got")):
            yield compatible(subject, change)
        elif relation == "wider":
            yield breaking(subject, change, "code that handles only the old type")
        else:
            yield breaking(subject, change, "code that passes or expects the old type")

    def default(
        self, subject: str, type_text: str, old: str | None, new: str | None
    ) -> Iterator[Finding]:
        if old == new:
            return
        if new is None:
            yield breaking(subject, "is now required", "code that leaves it out")
        elif old is not None:
            change = f"default was {old}, is now {new}"
            yield breaking(subject, change, "code that leaves it out: it now does something else")
        elif self.old.is_guarding(self.old.read(type_text)):
            yield weakened(subject, "is no longer required", "forgetting it now type-checks")
        else:
            yield compatible(subject, "is no longer required")

    def function(self, subject: str, old: str, new: str, port: bool) -> Iterator[Finding]:
        """Each old overload is judged against the new one that is closest to it."""
        unmatched = set(new.split("\n"))
        for before in old.split("\n"):
            judged = {
                after: list(self._signature(subject, before, after, port))
                for after in new.split("\n")
            }
            closest = min(judged, key=lambda after: len(judged[after]))
            unmatched.discard(closest)
            yield from judged[closest]
        inputs = [each.type for line in old.split("\n") for each in _parse(line)[0].values()]
        for added in sorted(unmatched):
            change = f"gained the overload {added}"
            if any(self.old.is_guarding(self.old.read(each)) for each in inputs):
                yield weakened(subject, change, "a call that was refused now type-checks")
            else:
                yield _addition(subject, change, port)

    def _signature(self, subject: str, old: str, new: str, port: bool) -> Iterator[Finding]:
        """Users both call and implement a port, so no change to one of its methods is free."""
        (before, old_result), (after, new_result) = _parse(old), _parse(new)
        by_position = {each.position: name for name, each in after.items()}
        for name, was in before.items():
            place = f"{subject}({name})"
            now = after.pop(name if was.by_name else by_position.get(was.position, name), None)
            if now is None:
                yield breaking(place, "was removed", "code that passes it")
                continue
            if was.position not in (None, now.position) or (was.by_name and not now.by_name):
                yield breaking(place, "moved", "code that passes it in the old place or by name")
            elif (was.position, was.by_name) != (now.position, now.by_name):
                yield _addition(place, "can be passed in a new way", port)
            yield from self.type(place, was.type, now.type, "both" if port else "given")
            yield from self.default(place, was.type, was.default, now.default)
        for name, now in after.items():
            if now.default is None:
                yield breaking(f"{subject}({name})", "is new and required", "every caller")
            else:
                yield _addition(f"{subject}({name})", "is new and optional", port)
        yield from self.type(
            f"{subject}() result", old_result, new_result, "both" if port else "got"
        )


def _addition(subject: str, change: str, port: bool) -> Finding:
    if port:
        return breaking(subject, change, "classes that implement this port")
    return compatible(subject, change)


def _parse(signature: str) -> tuple[dict[str, _Parameter], str]:
    function = ast.parse(f"def f{signature}: ...").body[0]
    assert isinstance(function, ast.FunctionDef)
    spec = function.args

    def text(node: ast.expr | None) -> str | None:
        return ast.unparse(node) if node else None

    found = {}
    ordered = spec.posonlyargs + spec.args
    defaults = [None] * (len(ordered) - len(spec.defaults)) + spec.defaults
    for position, (each, default) in enumerate(zip(ordered, defaults, strict=True)):
        by_name = each in spec.args
        found[each.arg] = _Parameter(str(text(each.annotation)), text(default), position, by_name)
    for each, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True):
        found[each.arg] = _Parameter(str(text(each.annotation)), text(default), None, True)
    for stars, rest in (("*", spec.vararg), ("**", spec.kwarg)):
        if rest:
            found[stars] = _Parameter(str(text(rest.annotation)), "...", None, True)
    return found, str(text(function.returns))
