"""Writes a version of a contract as sections of the lock, and reads it back.

The sections describe the first target. Those that differ on another target follow them, under
titles such as `on win32/name/Pipe`.
"""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path

from barbelic._checker.api import Api, Symbol, read_api
from barbelic._checker.project import Environment
from barbelic._guard.comparison import ContractVersion, VersionPair, other_targets
from barbelic._guard.lockfile import FORMAT, Facts, Lock, section
from barbelic._guard.stubs import HIDDEN, add_to_module, name_stubs, write_stubs

_OPEN, _UNTYPED, _EMPTY = "with __getattr__", "without py.typed", "without names"
_EXPORTED, _FOR_CHECKERS = "re-exported", "names under TYPE_CHECKING"
_WORD = re.compile(r"\w+")
_ABSENT = {"absent": "yes"}


def contract_sections(version: ContractVersion, environment: Environment) -> Lock:
    first, others = other_targets(version.switches, environment)
    common = _sections(version.read(first))
    tests = {"targets": {"tested for": ", ".join(sorted(version.switches))}} if others else {}
    found = tests | common
    for name, target in others.items():
        there = _sections(version.read(target))
        for title in sorted(common.keys() | there.keys()):
            if there.get(title) != common.get(title):
                found[f"on {name}/{title.replace(' ', '/')}"] = there.get(title, _ABSENT)
    return found


def _sections(api: Api) -> Lock:
    imports, stubs = name_stubs(api)
    modules = {
        _OPEN: api.open_modules,
        _UNTYPED: api.untyped,
        _EMPTY: api.modules.keys() - {name.rpartition(".")[0] for name in api.exports},
        _EXPORTED: api.exported_modules,
        _FOR_CHECKERS: api.for_checkers,
    }
    sections = {
        "modules": {key: ", ".join(sorted(names)) for key, names in modules.items() if names},
        "ids": {name: base for name, base in api.ids.items() if name not in api.symbols},
        "imports": {"stub": imports} if imports else {},
    }
    for label, (name, stub) in sorted(stubs.items()):
        homes = [
            each.removesuffix(f".{label}")
            if each.endswith(f".{label}")
            else ":".join(each.rsplit(".", 1))
            for each in api.public_names.get(name, ())
        ]
        head = {"from": ", ".join(sorted(homes)) or HIDDEN, "stub": stub}
        sections[f"name {label}"] = head | _trait_facts(api.symbols[name])
    return {title: facts for title, facts in sections.items() if facts}


def _trait_facts(symbol: Symbol) -> Facts:
    own = (each for each in symbol.members.values() if "inherited" not in each.marks)
    of_members = {f"{k} of {each.name}": v for each in own for k, v in each.traits.items()}
    return {**dict(sorted(symbol.traits.items())), **dict(sorted(of_members.items()))}


class LockedContract:
    """Reads a lock's contract by writing its stubs below `folder`, for mypy.

    mypy may read a stub a little otherwise than its source. So what the `latest` lock, which is
    the one that would be written today, says in the same words is not compared.
    """

    def __init__(self, lock: Lock, folder: Path, latest: Lock | None = None) -> None:
        self._lock, self._folder, self._latest = lock, folder, latest

    def root(self, target: Environment) -> Path:
        root = self._folder / (_name_of(self._lock, target) or "first")
        if not root.exists():
            lock = _for_target(self._lock, target)
            modules = lock.get("modules", {})
            packages = _listed(lock["lock"], "packages")
            write_stubs(lock, packages, root)
            for module in _listed(modules, _EMPTY):
                add_to_module(root, module, "")
            for module in _listed(modules, _OPEN):
                add_to_module(root, module, "def __getattr__(name): ...")
            for top in {p.partition(".")[0] for p in packages} - {*_listed(modules, _UNTYPED)}:
                (root / top / "py.typed").touch()
        return root

    def version(self, packages: list[str], current: ContractVersion) -> ContractVersion:
        @cache
        def read(target: Environment) -> Api:
            root = self.root(target)
            lock = _for_target(self._lock, target)
            api = _with_facts(read_api(packages, [root], target, current.read(target)), lock)
            _add_private_names(api, current.read(target), root)
            if self._latest and api.is_complete:
                api = replace(api, unchanged=_same(api, lock, _for_target(self._latest, target)))
            return api

        return ContractVersion(read, _switches(self._lock))


def _switches(lock: Lock) -> list[str]:
    return _listed(lock.get("targets", {}), "tested for")


def _name_of(lock: Lock, target: Environment) -> str:
    """Returns the name under which the lock holds a target, which is empty for the first."""
    _, others = other_targets(_switches(lock), replace(target, oldest=(3, 0)))
    held = {title.partition("/")[0] for title in section(lock, "on")}
    older = (n for n in others if n[0].isdigit() and target.version[1] <= int(n[2:]))
    return target.platform if target.platform in held else next(older, "")


def _for_target(lock: Lock, target: Environment) -> Lock:
    there = f"on {_name_of(lock, target)}/"
    changed = {
        t.removeprefix(there).replace("/", " "): lock[t] for t in lock if t.startswith(there)
    }
    return {title: facts for title, facts in (lock | changed).items() if facts != _ABSENT}


def _same(api: Api, old: Lock, new: Lock) -> frozenset[str]:
    """Returns the definitions that both locks spell alike, with their bases, in the same names."""
    was, now = section(old, "name"), section(new, "name")
    edited = {label for label, facts in was.items() if facts != now.get(label)}
    renamed = {label for label, _ in _origins(old) - _origins(new)}
    edited |= {label for label, facts in was.items() if renamed & {*_WORD.findall(facts["stub"])}}
    return frozenset(
        name
        for name, each in api.symbols.items()
        if edited.isdisjoint(n.rpartition(".")[2] for n in (name, *each.ancestors))
    )


def _origins(lock: Lock) -> set[tuple[str, str]]:
    """Returns each name that the stubs use, and where it is from."""
    imports = re.findall(r"from (\S+) import (.*)", lock.get("imports", {}).get("stub", ""))
    return {(label, facts["from"]) for label, facts in section(lock, "name").items()} | {
        (each.split()[-1], f"{module}.{each}")
        for module, names in imports
        for each in names.split(", ")
    }


def _listed(facts: Facts, key: str) -> list[str]:
    return facts[key].split(", ") if key in facts else []


def _with_facts(api: Api, lock: Lock) -> Api:
    """Adds what the stubs cannot say. An earlier format does not hold that."""
    if lock["lock"]["format"] != FORMAT:
        return replace(api, is_complete=False)
    traits: dict[tuple[str, str], Facts] = {}
    for label, facts in section(lock, "name").items():
        for key in facts.keys() - {"from", "stub"}:
            trait, _, member = key.partition(" of ")
            traits.setdefault((label, member), {})[trait] = facts[key]

    def member_with_traits(symbol: Symbol, member: Symbol) -> Symbol:
        for owner in filter(None, map(api.symbols.get, (symbol.name, *symbol.ancestors))):
            if (there := owner.members.get(member.name)) and "inherited" not in there.marks:
                return replace(member, traits=traits.get((owner.short_name, member.name), {}))
        return member

    symbols = {
        name: replace(
            each,
            traits=traits.get((each.short_name, ""), {}),
            members={key: member_with_traits(each, m) for key, m in each.members.items()},
        )
        for name, each in api.symbols.items()
    }
    modules = lock.get("modules", {})
    return replace(
        api,
        symbols=symbols,
        ids={**api.ids, **lock.get("ids", {})},
        exported_modules=frozenset(_listed(modules, _EXPORTED)),
        for_checkers=frozenset(_listed(modules, _FOR_CHECKERS)),
    )


def _add_private_names(old: Api, new: Api, root: Path) -> None:
    """Lets a witness import a private class of the stubs from where the source has it now."""
    for was, now in VersionPair(old, new).successors.items():
        module, _, name = now.rpartition(".")
        is_importable = now.replace(".", "").isidentifier() and module not in new.symbols
        if was not in old.public_names and is_importable and was != now:
            add_to_module(root, module, f"import {was.rpartition('.')[0]}\n{name} = {was}")
