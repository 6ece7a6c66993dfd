"""What the tables of some contracts say, with each name resolved to where it is defined."""

import ast
import difflib
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path

from barbelic._checker.contract import CannotCheck, Contract
from barbelic._checker.definitions import Definition, Definitions

_PARSES = re.compile(r"(parse|to|as|make|validate)_")


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    """The sets are the table's keys. An alias of a union brings its members with it."""

    homes: Mapping[str, int]  # for each package, and each name that it re-exports, its contract
    public: frozenset[str]
    parsers: Mapping[str, str]  # for an id, the function that makes it from plain text
    makers: Mapping[str, tuple[str, ...]]  # for a type, the short names of what returns it
    disjoint: frozenset[str]
    factory_only: frozenset[str]
    must_use: frozenset[str]
    successes: frozenset[str]
    no_truth_value: frozenset[str]
    replaceable: frozenset[str]
    validated: frozenset[str]
    conversions: frozenset[str]
    display_fields: frozenset[str]
    display_literals: frozenset[str]
    edits: frozenset[str]
    fresh_starts: frozenset[str]

    def owns(self, dotted_name: str | None) -> bool:
        return f"{dotted_name}.".startswith(self._prefixes)

    def contract_of(self, dotted_name: str) -> int | None:
        owners = (home for home in self.homes if f"{dotted_name}.".startswith(f"{home}."))
        return next((self.homes[home] for home in owners), None)

    def is_defined_in(self, module: str) -> bool:
        """Whether the module defines any name of a contract."""
        return self.owns(module) or module in self._lenders

    @cached_property
    def digest(self) -> str:
        text = json.dumps(asdict(self), default=sorted, sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def _prefixes(self) -> tuple[str, ...]:
        return tuple(f"{home}." for home in self.homes)

    @cached_property
    def _lenders(self) -> set[str]:
        return {home.rpartition(".")[0] for home in self.homes}


def read_vocabulary(
    contracts: Sequence[Contract],
    search_path: Sequence[Path] = (),
    looked_at: set[str] | None = None,
) -> Vocabulary:
    """Raises `CannotCheck` for a name that does not exist.

    The paths that the result depends on, present or not, are added to `looked_at`.
    """
    keys = {each.name for each in fields(Vocabulary)} & {each.name for each in fields(Contract)}
    listed: dict[str, set[str]] = {key: set() for key in keys}
    homes: dict[str, int] = {}
    public: set[str] = set()
    parsers: dict[str, str] = {}
    makers: dict[str, list[str]] = defaultdict(list)
    for number, contract in enumerate(contracts):
        ours = (Path(each) for each in sys.path if each)
        folders = [*contract.source_roots, *search_path, *ours]
        index = Definitions(folders, contract.packages, set() if looked_at is None else looked_at)
        for package in contract.packages:
            if _require(index, package, contract, "packages").node:
                raise CannotCheck(f"{_where(contract)} packages: {package} is not a module")
        exports = _exports(index, contract)
        lent = [each.name for each in exports if not contract.owns(each.name)]
        homes |= dict.fromkeys([*contract.packages, *lent], number)
        public.update(each.name for each in exports)
        for key in sorted(keys):
            listed[key].update(_listed(index, contract, key))
        for shown, function, results in _functions(index, exports):
            ids = {each.name for each in results if each.is_new_type}
            if len(ids) == 1 and _is_parser(index, function, min(ids)):
                parsers.setdefault(min(ids), function.name)
            for each in dict.fromkeys(results):
                if not function.name.startswith(f"{each.name}."):
                    makers[each.name].append(shown)
    return Vocabulary(
        homes=homes,
        public=frozenset(public),
        parsers=parsers,
        makers={name: tuple(dict.fromkeys(found)) for name, found in makers.items()},
        **{key: frozenset(names) for key, names in listed.items()},
    )


def _listed(index: Definitions, contract: Contract, key: str) -> Iterable[str]:
    if key == "display_literals":  # words, which nothing defines
        return contract.display_literals
    groups = contract.disjoint if key == "disjoint" else [getattr(contract, key)]
    found = [_require(index, name, contract, key) for group in groups for name in group]
    for each in found:
        if not each.node:
            raise CannotCheck(f"{_where(contract)} {_spelt(key)}: {each.name} is a module")
    return (part.name for each in found for part in index.expanded(each))


def _require(index: Definitions, name: str, contract: Contract, key: str) -> Definition:
    if found := index.find(name):
        return found
    hint = _nearest(index, name, [] if key == "packages" else _exports(index, contract))
    raise CannotCheck(f"{_where(contract)} {_spelt(key)}: {name} does not exist{hint}")


def _nearest(index: Definitions, name: str, exports: list[Definition]) -> str:
    """It mends the first part that is wrong, or else looks for the last part anywhere."""
    parts = name.split(".")
    known = next((at for at in range(len(parts), 0, -1) if index.find(".".join(parts[:at]))), 0)
    holder = index.find(".".join(parts[:known])) if known else None
    words = index.names_in(holder) if holder else index.top_names()
    mended = [
        ".".join([*parts[:known], word, *parts[known + 1 :]])
        for word in difflib.get_close_matches(parts[known], words)
    ]
    found = [each for each in mended if (it := index.find(each)) and bool(it.node) == bool(exports)]
    public = {each.short_name: each.name for each in exports}
    found += [public[word] for word in difflib.get_close_matches(parts[-1], public)]
    return "".join(f"; did you mean {each}?" for each in (found + mended)[:1])


def _where(contract: Contract) -> str:
    return f"{contract.file}: [tool.barbelic.contract]"


def _spelt(key: str) -> str:
    return key.replace("_", "-")


def _exports(index: Definitions, contract: Contract) -> list[Definition]:
    found = (
        index.find(f"{module}.{name}")
        for package in contract.packages
        for module in index.public_modules(package)
        for name in index.public_names(module)
    )
    return sorted({each for each in found if each and each.node}, key=lambda each: each.name)


def _functions(
    index: Definitions, exports: list[Definition]
) -> Iterator[tuple[str, Definition, list[Definition]]]:
    """Each public function and method: the name to show, and the types that it returns."""
    named = [(each.short_name, each) for each in exports]
    for holder in exports:
        members = index.members(holder).items()
        named += [(f"{holder.short_name}.{name}", each) for name, each in members if name[0] != "_"]
    for shown, each in named:
        if isinstance(each.node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield shown, each, list(index.alternatives(each.module, each.node.returns, deep=True))


def _is_parser(index: Definitions, function: Definition, id_name: str) -> bool:
    """It is named as one, and takes a plain value. `owner_of(order)` is a lookup."""
    if not isinstance(node := function.node, ast.FunctionDef):
        return False
    as_named = node.name.replace("_", "") == id_name.rpartition(".")[2].lower()
    given = [*node.args.posonlyargs, *node.args.args]
    takes_one = bool(given) and len(given) - len(node.args.defaults) == 1
    return (
        takes_one
        and (as_named or bool(_PARSES.match(node.name)))
        and function.name == f"{function.module}.{node.name}"
        and not any(index.alternatives(function.module, given[0].annotation))
    )
