"""Turns a lock of format 1 or 2, which releases 0.1.0 and 0.1.1 wrote, into today's stubs."""

import ast
import re
from collections.abc import Iterator

from barbelic._guard.lockfile import Facts, Lock, section
from barbelic._guard.stubs import HIDDEN

_IMPORTS = """\
import datetime, os, pathlib, uuid
from dataclasses import KW_ONLY, dataclass, field
from typing import *
from typing_extensions import TypeAliasType, TypeVar"""
_SETTABLE = r"""    @property
    def \1(self) -> \2: ...
    @\1.setter
    def \1(self, value: \2) -> None: ..."""


def upgraded(lock: Lock) -> Lock:
    if lock["lock"]["format"] == "2":
        return lock | {
            t: f | {"stub": _for_models(f["stub"])} for t, f in lock.items() if "stub" in f
        }
    names = section(lock, "name")
    homes = {home for facts in names.values() for home in facts["from"].split(", ")} - {HIDDEN}
    stubs = {
        f"name {label}": {"from": facts["from"], "stub": "\n".join(_stub(label, facts))}
        for label, facts in names.items()
    }
    head = lock["lock"] | {"packages": ", ".join(sorted(homes))}
    return lock | stubs | {"lock": head, "imports": {"stub": _IMPORTS}}


def _for_models(stub: str) -> str:
    """Respells what only `@dataclass` said, since a model's metaclass overrules that."""
    if "@dataclass(frozen=True" in stub:
        return re.sub(r"(?m)^(class \w+\(.+)\):", r"\1, frozen=True):", stub)
    return re.sub(r"(?m)^    (\w+): (?!Final)(.+) = field\(init=False\)$", _SETTABLE, stub)


def _stub(label: str, facts: Facts) -> Iterator[str]:
    *marks, kind = facts["is"].split()
    for key in (key.removeprefix("bound ") for key in facts if key.startswith("bound ")):
        name = f"{label}_{key.split()[0]}"
        words = [
            f"{word}={_type(facts[f'{word} {key}'], label)}"
            for word in ("bound", "default")
            if f"{word} {key}" in facts
        ]
        variance = facts.get(f"variance {key}", "invariant")
        words += [f"{variance}=True"] if variance != "invariant" else []
        yield f"{name} = TypeVar({name!r}, {', '.join(words)})"
    own = ", ".join(f"{label}_{key.split()[1]}" for key in facts if key.startswith("variance "))
    if kind == "NewType":
        yield f"{label} = NewType({label!r}, {_type(facts['of'], label)})"
    elif kind == "alias" and own:
        target = _type(facts["of"], label)
        yield f"{label} = TypeAliasType({label!r}, {target}, type_params=({own},))"
    elif kind == "alias":
        yield f"{label}: TypeAlias = {_type(facts['of'], label)}"
    elif kind == "constant":
        yield _code(f"{label}: Final[{facts['attribute value'].partition(' = ')[0]}]", label)
    elif kind == "function":
        yield from _function(label, facts["def"], "", label)
    else:
        yield from (f"@{mark}" for mark in marks if mark in ("final", "runtime_checkable"))
        if kind == "dataclass":
            yield f"@dataclass(frozen={'frozen' in marks}, eq={'eq=False' not in marks})"
        bases = [
            each for each in facts.get("bases", "").split(", ") if each not in ("", "BaseException")
        ]
        bases += ["Protocol"] if "protocol" in marks else []
        bases += [f"Generic[{own}]"] if own else []
        yield f"class {label}({', '.join(bases)}):"
        yield from (f"    {line}" for line in [*_members(label, facts, kind), "pass"])


def _members(label: str, facts: Facts, kind: str) -> Iterator[str]:
    positional = [name for name in facts.get("positional", "").split(", ") if name]
    yield from (_code(f"{name}: {facts[f'field {name}']}", label) for name in positional)
    yield from ["_: KW_ONLY"] if kind == "dataclass" else []
    for key, text in facts.items():
        word, _, name = key.partition(" ")
        if word in ("field", "attribute") and name not in positional:
            yield _code(f"{name}: {text}", label)
        elif word == "property":
            yield from ("@property", *_function(name, f"() -> {text}", "self, ", label))
        elif word == "def":
            yield from _function(name, text, "self, ", label)


def _function(name: str, text: str, first: str, label: str) -> Iterator[str]:
    for line in text.split("\n"):
        yield from ["@overload"] if "\n" in text else []
        yield _code(f"def {name}({first}{line[1:]}: ...", label).replace("\n   ", "")


def _type(text: str, label: str) -> str:
    return _code(f"_: ({text})", label).removeprefix("_: ")


def _code(statement: str, label: str) -> str:
    """Rewrites format 1's code, where 'a' is Literal['a'] and T1 is the first type parameter."""
    tree = ast.parse(statement)
    for node in list(ast.walk(tree)):
        for slot in ("annotation", "returns"):
            if written := getattr(node, slot, None):
                setattr(node, slot, _Literals().visit(written))
    return re.sub(r"\b(?=[TU]\d\b)", f"{label}_", ast.unparse(tree))


class _Literals(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node if node.value in (None, ...) else ast.Subscript(ast.Name("Literal"), node)
