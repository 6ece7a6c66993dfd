"""Two versions of an API: which definition became which, and how their types relate."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from barbelic._checker.api import ANY, OBJECT, Api, ShortSpeller, Symbol, Type, union

VALUES = ("function", "constant")


class VersionPair:
    """An old type is compared in the new version's names, where mypy can be asked about it."""

    def __init__(self, old: Api, new: Api) -> None:
        self.old, self.new = old, new
        self.successors = _successors(old, new)
        # Where two names became one definition, it goes back to the one whose name it has.
        self.predecessors: dict[str, str] = {}
        for was, now in self.successors.items():
            if now not in self.predecessors or _stem(old.symbols[was]) == _stem(new.symbols[now]):
                self.predecessors[now] = was
        self._speller = ShortSpeller(new)
        self._short_names = Counter(
            names[0].rpartition(".")[2] for names in old.public_names.values()
        )
        kept = {each.short_name for each in new.symbols.values()}
        self._new_names = {
            old.symbols[was].short_name: new.symbols[now].short_name
            for was, now in self.successors.items()
            if old.symbols[was].short_name not in kept
        }

    def short_name(self, old: str) -> str:
        """Returns the new name of a definition that a value mentions, without its module."""
        return self._new_names.get(old, old)

    def is_nameable(self, old: str) -> bool:
        """Tells whether a program may name an old class, to call it or to subclass it.

        A class from outside the contract's packages is as public as its dotted name.
        """
        now = self.successors.get(old, old)
        outer = self.predecessors.get(now.rpartition(".")[0])
        if outer:
            return not now.rpartition(".")[2].startswith("_") and self.is_nameable(outer)
        return old in self.old.public_names or not ("._" in now or "@" in now)

    def subject(self, public_name: str) -> str:
        short = public_name.rpartition(".")[2]
        return public_name if self._short_names[short] > 1 else short

    def show(self, of: Type) -> str:
        return self._speller.type(of)

    def before(self, old: Type) -> Type:
        return _plain(self.renamed(self.old.expand(old)))

    def after(self, new: Type) -> Type:
        return _plain(self.new.expand(new))

    def is_same(self, old: Type, new: Type) -> bool:
        """Compares two types. A change inside an alias counts at the alias, not at its uses."""
        return self.after(new) in (self.before(old), self.after(self.renamed(old)))

    def renamed(self, old: Type) -> Type:
        return old.map(self.rename)

    def rename(self, old: Type) -> Type:
        """Gives one part of a type its new name. `renamed` does that for all parts."""
        if old.name not in self.successors:
            is_gone = old.kind == "alias" and old.name in self.old.symbols
            if is_gone and not _is_recursive(self.old, old.name):
                return self.renamed(self.old.expand(old))
            gone = self.old.symbols.get(old.name)
            if gone and gone.kind == "protocol" and list(gone.members) == ["__call__"]:
                return self._as_callable(gone.members["__call__"])
            return old
        now = self.new.symbols[self.successors[old.name]]
        if old.kind == "literal":
            return replace(old, name=now.name)
        missing = now.variables[len(old.args) :]
        args = (*old.args, *(variable.default or ANY for variable in missing))
        if now.kind != "alias":
            return Type("class", now.name, args if now.variables else ())
        alias = Type("alias", now.name, args)
        return alias if old.kind == "alias" else self.new.expand(alias)

    def _as_callable(self, call: Symbol) -> Type:
        """Returns what a callback protocol that is gone stood for."""

        def plain(each: Type) -> Type:
            is_gone = each.name in self.old.symbols and each.name not in self.successors
            return ANY if each.kind == "variable" or is_gone else self.rename(each)

        return Type("callable", signature=call.signatures[0].map(plain)) if call.signatures else ANY

    def fits(self, small: Type, large: Type) -> bool:
        rest = set(small.members) - set(large.members)  # mypy would try each pair of members
        return not rest or self.new.checker.is_subtype(union(*rest), large)

    def beyond(self, one: Type, other: Type) -> Type:
        """Returns the members of one type that the other does not take."""
        rest = set(one.members) - set(other.members)
        return union(*(each for each in rest if not self.fits(each, other)))

    def is_guarding(self, before: Type) -> bool:
        """Tells whether a type keeps mistakes out, by a literal, an id or a contract's value."""
        for each in before.walk():
            name = self.predecessors.get(each.name, each.name)
            symbol = self.old.symbols.get(name)
            is_value = symbol and (symbol.kind not in ("alias", "class") or symbol.is_frozen)
            if each.kind == "literal" or name in self.old.ids or is_value:
                return True
        return False


def erases(before: Type, after: Type) -> bool:
    """Tells whether `Any` now stands where a checker used to see a type."""
    if any(each.kind == "any" for each in before.members) or before == OBJECT:
        return False
    lost, gained = (
        union(*set(one.members) - set(other.members)).members
        for one, other in ((before, after), (after, before))
    )
    was_seen = any(each.kind != "unknown" for each in lost)
    if any(each.kind == "any" or (was_seen and each.kind == "unknown") for each in gained):
        return True
    if before.kind == "variable" and after.signature and after.signature.takes_anything:
        return True  # a decorator that gave back the function that it was given
    for was in lost:
        alike = [each for each in gained if (each.kind, each.name) == (was.kind, was.name)]
        for now in alike or (gained if len(lost) == len(gained) == 1 else []):
            if was.signature and now.signature:
                if erases(was.signature.result, now.signature.result) or (
                    now.signature.takes_anything and not was.signature.takes_anything
                ):
                    return True
                was, now = (replace(t, args=t.signature.types) for t in (was, now) if t.signature)
            if len(was.args) == len(now.args) and any(map(erases, was.args, now.args)):
                return True
    return False


def _plain(of: Type) -> Type:
    return of.map(lambda each: ANY if each.kind == "any" else each)


def _is_recursive(api: Api, name: str) -> bool:
    return any(each.kind == "alias" for each in api.expand(Type("alias", name)).walk())


def _successors(old: Api, new: Api) -> dict[str, str]:
    found = {}
    for name, public_names in old.public_names.items():
        kept = [new.symbols[new.exports[each]] for each in public_names if each in new.exports]
        if kept:
            found[name] = min(kept, key=lambda each: each.kind != old.symbols[name].kind).name

    taken = set(found.values())

    def pair(was: str, now: str) -> bool:
        is_free = was not in found and now not in taken
        if is_free := is_free and was in old.symbols and now in new.symbols:
            found[was] = now
            taken.add(now)
        return is_free

    # The rest are known by their names, or else by where they are used.
    for name in old.symbols:
        pair(name, name)
    stems: dict[tuple[str, str], list[str]] = {}
    for each in new.symbols.values():
        stems.setdefault((_stem(each), each.kind), []).append(each.name)
    for each in old.symbols.values():
        if len(alike := stems.get((_stem(each), each.kind), [])) == 1:
            pair(each.name, alike[0])
    waiting = list(found) if old.symbols.keys() - found.keys() - old.public_names.keys() else []
    while waiting:
        name = waiting.pop()
        for was, now in _side_by_side(old.symbols[name], new.symbols[found[name]]):
            if (
                was.name not in old.public_names
                and was.kind == now.kind
                and pair(was.name, now.name)
            ):
                waiting.append(was.name)
    return {
        was: now
        for was, now in found.items()
        if (old.symbols[was].kind in VALUES) == (new.symbols[now].kind in VALUES)
    }


def _side_by_side(old: Symbol, new: Symbol) -> Iterator[tuple[Type, Type]]:
    """Yields the types that stand in the same place in two versions of a definition."""
    pairs = [(old.type, new.type), *zip(old.bases, new.bases, strict=False)]
    for was, now in zip(old.signatures, new.signatures, strict=False):
        taken = {each.name: each.type for each in now.parameters}
        pairs += [(was.result, now.result), *((p.type, taken.get(p.name)) for p in was.parameters)]
    for before, after in pairs:
        if before and after:
            yield from zip(before.walk(), after.walk(), strict=False)
    for name in sorted(old.members.keys() & new.members.keys()):
        yield from _side_by_side(old.members[name], new.members[name])


def _stem(symbol: Symbol) -> str:
    """Returns a short name without what mypy or the lock adds to tell two names apart."""
    return symbol.short_name.partition("@")[0].strip("_").partition("__")[0]
