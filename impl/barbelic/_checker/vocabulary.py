"""What the rules need to know of some contracts, as sets of mypy's names for definitions.

It is a summary of each contract's `Api` and description, small enough to keep between runs.
"""

import ast
import difflib
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from barbelic._checker.api import (
    Api,
    Definition,
    Signature,
    Symbol,
    Type,
    public_modules,
    read_api,
    root_of,
)
from barbelic._checker.code import identifies
from barbelic._checker.contract import CannotCheck, Contract
from barbelic._checker.project import (
    SAVE_CONTRACT,
    Environment,
    cached_result,
    depends_on,
)
from barbelic._checker.reach import skipping_all_but

_PARSES = re.compile(r"(parse|to|as|make|validate)_")
_MANY = ("builtins.list", "builtins.set", "builtins.dict", "typing.Sequence", "typing.Iterator")
_AMOUNTS = {
    "builtins.int",
    "builtins.float",
    "decimal.Decimal",
    "datetime.datetime",
    "datetime.timedelta",
}
_WORD_KEYS = ("display_literals", "overwrite_literals")  # they list words, which nothing defines


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    # For each package, and each name from elsewhere that is a contract's too, its contract.
    homes: Mapping[str, int]
    modules: Mapping[str, str]  # the module that defines each type and each listed name
    public: frozenset[str]
    ids: Mapping[str, str]  # each id, and its direct base
    closed: frozenset[str]  # enums, and aliases of literals or of the contract's classes
    frozen: frozenset[str]
    words: frozenset[str | int | bytes]  # the values of its literals
    parsers: Mapping[str, str]  # for an id, the function that makes it from plain text
    makers: Mapping[str, tuple[str, ...]]  # for a type, the short names of what returns it
    must_raise: frozenset[str]  # the exceptions under `must-use`
    delegates: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # see `find_delegates`
    # The rest are the description's keys. An alias brings its members with it.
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
    version_fields: frozenset[str]
    discards: frozenset[str]
    unsent_checks: frozenset[str]
    fresh_starts: frozenset[str]
    overwrite_literals: frozenset[str]

    @cached_property
    def owns(self) -> Callable[[str | None], bool]:
        return cache(lambda dotted_name: self.contract_of(dotted_name or "") is not None)

    def contract_of(self, dotted_name: str) -> int | None:
        while dotted_name and dotted_name not in self.homes:
            dotted_name = dotted_name.rpartition(".")[0]
        return self.homes.get(dotted_name)

    def module_of(self, dotted_name: str) -> str | None:
        """The module that defines a type or a function of a contract, or a member of one."""
        while dotted_name and dotted_name not in self.modules:
            dotted_name = dotted_name.rpartition(".")[0]
        return self.modules.get(dotted_name)

    def is_defined_in(self, module: str) -> bool:
        """Whether the module defines any name of a contract."""
        return module in self._lenders or self.owns(module)

    @cached_property
    def stores(self) -> frozenset[str]:
        """The classes that have one of the `unsent-checks`."""
        return frozenset(each.rpartition(".")[0] for each in self.unsent_checks)

    @cached_property
    def digest(self) -> str:
        text = json.dumps(asdict(self), default=lambda of: sorted(map(repr, of)), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def _lenders(self) -> set[str]:
        return {module for name, module in self.modules.items() if name in self.homes}


_KEYS = [each.name for each in fields(Vocabulary) if each.name in Contract.__dataclass_fields__]


def read_vocabulary(
    contracts: Sequence[Contract],
    search_path: Sequence[Path] = (),
    environment: Environment | None = None,
) -> Vocabulary:
    """Raises `CannotCheck` for a name that does not exist.

    A package is looked for beside its description, in `search_path`, and then in the environment.
    """
    merged: dict[str, Any] = {}
    for number, contract in enumerate(contracts):
        summary = _summary(contract, search_path, environment or Environment())
        summary["homes"] = dict.fromkeys(summary["homes"], number)
        merged = {key: merged[key] | each if merged else each for key, each in summary.items()}
    return Vocabulary(**merged)


def listed_names(api: Api, contract: Contract) -> dict[str, list[Definition]]:
    """The definitions under each key of the description. Raises for one that does not exist."""
    listed = _listed(contract)
    api.checker.load([name for names in listed.values() for name in names])
    return {
        key: [_required(api, name, f"{_where(contract)} {key.replace('_', '-')}") for name in names]
        for key, names in listed.items()
    }


def _listed(contract: Contract) -> dict[str, Sequence[str]]:
    listed = {key: getattr(contract, key) for key in _KEYS if key not in _WORD_KEYS}
    return listed | {"disjoint": [name for group in contract.disjoint for name in group]}


def closed_members(api: Api, symbol: Symbol) -> tuple[Type, ...]:
    """What a value of an enum, or of an alias of literals or of the contract's classes, may be."""
    if symbol.kind == "enum" and "enum.Flag" not in symbol.ancestors:  # flags combine into others
        cases = (name for name, each in symbol.members.items() if each.kind == "member")
        return tuple(Type("literal", symbol.name, value=name) for name in cases)
    members = api.expand(symbol.type).members if symbol.kind == "alias" and symbol.type else ()
    is_literal = any(each.kind == "literal" for each in members)
    is_literal = is_literal and all(each.kind in ("literal", "none") for each in members)
    is_choice = len(members) > 1 and all(
        each.kind == "class" and each.name in api.symbols and each.name not in api.ids
        for each in members
    )
    return members if is_literal or is_choice else ()


def _summary(
    contract: Contract, search_path: Sequence[Path], environment: Environment
) -> dict[str, Any]:
    roots = [each.absolute() for each in (*contract.source_roots, *search_path)]
    theirs, ours = (list(map(Path, each.search_path)) for each in (environment, Environment()))
    is_builtin = contract.file.name == SAVE_CONTRACT.name
    try:
        folders = [*roots, *theirs, *ours * is_builtin]
        found = {n: f for p in contract.packages for n, f in public_modules(p, folders).items()}
    except CannotCheck as fault:
        raise CannotCheck(f"{_where(contract)} packages: {fault}") from None
    if is_builtin:  # it needs nothing of the app's, so all apps share one reading
        roots = list(dict.fromkeys(root_of(name, file) for name, file in found.items()))
        if all(root in ours or root not in theirs for root in roots):
            environment = Environment()

    def read(looked_at: set[str]) -> dict[str, Any]:
        names = [*found, *(name for each in _listed(contract).values() for name in each)]
        sections = skipping_all_but(names, roots, environment)
        api = read_api(contract.packages, roots, environment, sections=sections)
        return _summarize(api, contract)

    depends_on(*{file.parent for file in found.values()})  # where a module may be added
    return cached_result((contract, roots, found, environment), read)


def _summarize(api: Api, contract: Contract) -> dict[str, Any]:
    find = api.checker.find
    listed = {
        key: [part for each in found for part in (each, *filter(None, map(find, each.stands_for)))]
        for key, found in listed_names(api, contract).items()
    }
    # A module may pass an id on without exporting it, and an app then imports it from there.
    held = (f"{module}.{name}" for module in api.modules for name in api.checker.names_in(module))
    ids = [each for each in map(find, (*api.ids, *held)) if each and each.id_base]
    ids = [each for each in ids if each.id_base != "builtins.object"]  # it stands for anything
    ids = [x for x in ids if contract.owns(x.name) or not x.module.endswith("_pb2")]  # generated
    symbols = [each for each in map(find, api.symbols) if each and each.name in api.symbols]
    lent = [*ids, *(each for found in listed.values() for each in found)]
    lent += (each for each in symbols if each.name in api.public_names)
    names = {each.name for each in lent if not contract.owns(each.name) and not _is_builtin(each)}
    types = (each for symbol in api.symbols.values() for each in symbol.types)
    literals = {t for each in types for t in each.walk() if t.kind == "literal"}
    plain = ("builtins.str", "builtins.int", "builtins.bytes")
    closed = (name for name, each in api.symbols.items() if closed_members(api, each))
    raised = {n for n, each in api.symbols.items() if "builtins.Exception" in each.ancestors}
    return {
        "homes": [*contract.packages, *sorted(names)],
        "modules": {each.name: each.module for each in (*symbols, *lent)},
        "public": frozenset(api.public_names),
        "ids": {each.name: each.id_base for each in ids},
        "closed": frozenset(x for x in closed if contract.owns(x) or x in names),
        "frozen": frozenset(name for name, each in api.symbols.items() if each.is_frozen),
        "words": frozenset(ast.literal_eval(each.value) for each in literals if each.name in plain),
        "must_raise": frozenset(each.name for each in listed["must_use"] if each.name in raised),
        **_makers(api, {each.name for each in ids}),
        **{key: frozenset(each.name for each in found) for key, found in listed.items()},
        **{key: frozenset(getattr(contract, key)) for key in _WORD_KEYS},
    }


def _is_builtin(found: Definition) -> bool:
    """A listed alias may have `str` or `LookupError` as a member, which stays Python's."""
    return found.module in ("builtins", "typing")


def _required(api: Api, name: str, where: str) -> Definition:
    found = api.checker.find(name)
    if found is None:
        raise CannotCheck(f"{where}: {name} does not exist{_nearest(api, name)}")
    if found.name == found.module:
        raise CannotCheck(f"{where}: {name} is a module")
    return found


def _nearest(api: Api, name: str) -> str:
    """It mends the first part that is wrong, or else looks for the last part anywhere."""
    parts = name.split(".")
    known = next((at for at in range(len(parts), 0, -1) if api.defines(".".join(parts[:at]))), 0)
    tops = sorted({module.partition(".")[0] for module in api.modules})
    words = api.checker.names_in(".".join(parts[:known])) if known else tops
    mended = [
        ".".join([*parts[:known], word, *parts[known + 1 :]])
        for word in difflib.get_close_matches(parts[known], words)
    ]
    found = [each for each in mended if (it := api.checker.find(each)) and it.name != it.module]
    public = {names[0].rpartition(".")[2]: names[0] for names in api.public_names.values()}
    found += [public[word] for word in difflib.get_close_matches(parts[-1], public)]
    return "".join(f"; did you mean {each}?" for each in (found + mended)[:1])


def _where(contract: Contract) -> str:
    return f"{contract.file}: [tool.barbelic.contract]"


def _makers(api: Api, ids: set[str]) -> dict[str, Any]:
    parsers: dict[str, str] = {}
    makers: dict[str, dict[str, None]] = {}
    for symbol in api.public:
        for shown, function in _functions(symbol):
            results = dict.fromkeys(_named(api, (each.result for each in function.signatures)))
            made = [name for name in results if name in ids]
            if len(made) == 1 and function is symbol and _is_parser(api, symbol, made[0]):
                parsers.setdefault(made[0], symbol.name)
            for name in results:
                if name != symbol.name and (name in api.symbols or name in ids):
                    makers.setdefault(name, {})[shown] = None
    return {"parsers": parsers, "makers": {name: tuple(each) for name, each in makers.items()}}


def _functions(symbol: Symbol) -> Iterator[tuple[str, Symbol]]:
    """The function or each public method, with the name to show."""
    yield symbol.short_name, symbol
    for name, member in symbol.members.items():
        if not name.startswith("_"):
            getter = (
                (Signature((), member.type),) if member.kind == "property" and member.type else ()
            )
            yield (
                f"{symbol.short_name}.{name}",
                replace(member, signatures=getter or member.signatures),
            )


def _named(api: Api, types: Iterable[Type]) -> Iterator[str]:
    """The classes and aliases in them, through aliases."""
    parts = (part for each in types for of in (each, api.expand(each)) for part in of.walk())
    return (part.name for part in parts if part.kind in ("class", "alias"))


def _is_parser(api: Api, function: Symbol, id_name: str) -> bool:
    """It is named as one, and takes a plain value. `owner_of(order)` is a lookup."""
    name = function.short_name
    as_named = name.replace("_", "") == id_name.rpartition(".")[2].lower()
    taken, result = function.signatures[0].parameters, function.signatures[0].result
    required = [p.type for p in taken if p.default is None and p.passing in ("position", "either")]
    given = {*_named(api, required)}
    is_encoder = given == {"builtins.bytes"} and api.ids.get(id_name) == "builtins.str"
    is_converter = is_encoder or (given <= _AMOUNTS and bool(given) and not identifies(id_name))
    return (
        len(required) == 1
        and not (result.kind == "tuple" or result.name in _MANY)  # it takes something else apart
        and (as_named or bool(_PARSES.match(name)))
        and not any(each in api.symbols or each in api.ids for each in given)
        and not any(each.startswith("pathlib.") for each in given)  # it reads a file
        and not (is_converter and name.startswith(("to_", "as_")) and result.name == id_name)
    )
