"""Writes a contract's types as a case must: by imported names, with a variable for each value."""

import ast
import builtins
import keyword
import re
import sys
from collections.abc import Mapping
from itertools import count
from typing import TypeAlias

from barbelic._guard.promises import CONSTANT, LIST, LITERAL, UNION, Definition, Surface, Type

# Text to write in place of one part of a type, or of a type variable wherever it stands.
Swap: TypeAlias = Mapping[Type | Definition, str]
_RESERVED = {"Expect", "Heir", "T", *dir(builtins), *keyword.kwlist}
_MOST_WORDS = 5
_MAY_BE_GENERIC = {
    *(f"builtins.{name}" for name in ("dict", "frozenset", "list", "set", "tuple", "type")),
    *("asyncio", "collections", "concurrent", "contextlib", "functools", "os", "queue", "re"),
    *("subprocess", "typing", "weakref"),
}


class Spelling:
    """Each name means one thing in all cases, so a line's text tells what it needs."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        self.imports: dict[str, tuple[str, str]] = {}  # local name: module and name
        self.variables: dict[str, str] = {}  # name: type
        self._local: dict[object, str] = {}
        self._defined = {name for _, name in surface.homes.values()}

    def imported(self, dotted: str) -> str:
        module, _, name = dotted.rpartition(".")
        if module == "builtins":
            return name
        if dotted not in self._local:
            self._local[dotted] = self._unused(name)
            self.imports[self._local[dotted]] = (module, name)
        return self._local[dotted]

    def name(self, definition: Definition) -> str:
        if definition.owner:
            return f"{self.name(definition.owner)}.{definition.name}"
        home = self.surface.homes.get(definition, (definition.module.name, definition.name))
        return self.imported(".".join(home))

    def value(self, type_: str, name: str = "") -> str:
        """A variable of that type, named after it."""
        key = ("variable", type_)
        if key not in self._local:
            words = snake_case(type_.replace("|", " or ")).split("_")[:_MOST_WORDS]
            name = name or "_".join(words).removesuffix("_or")
            self._local[key] = self._unused(f"some_{name}" if self._is_taken(name) else name)
            self.variables[self._local[key]] = type_
        return self._local[key]

    def anything(self) -> str:
        return self.value(self.imported("typing.Any"), "anything")

    def applied(self, generic: Definition, swap: Swap) -> str:
        """A class or an alias, with the widest arguments that it takes."""
        arguments = [self._variable(each, swap) for each in self.surface.parameters(generic)]
        return self.name(generic) + (f"[{', '.join(arguments)}]" if arguments else "")

    def type(self, type_: Type, swap: Swap) -> str:
        if type_ in swap:
            return swap[type_]
        head = type_.head
        spell = self.literal_value if head == LITERAL else lambda each: self.type(each, swap)
        arguments = list(map(spell, type_.arguments))
        if head == UNION:
            return " | ".join(arguments)
        if head == LIST:
            return f"[{', '.join(arguments)}]" if arguments else _constant(type_)
        if head == CONSTANT:
            return _constant(type_)
        if isinstance(head, Definition):
            if self.surface.variable_kind(head):
                return self._variable(head, swap)
            name = self.name(head) if arguments else self.applied(head, swap)
        elif _is_nameable(type_):
            name = self.imported(head)
        else:
            return self.imported("typing.Any")
        return f"{name}[{', '.join(arguments)}]" if arguments else name

    def literal_value(self, value: Type) -> str:
        """A member of another library's enum is reached through its class."""
        holder, _, member = str(value.head).rpartition(".")
        if isinstance(value.head, str) and holder.rpartition(".")[2].lstrip("_")[:1].isupper():
            return f"{self.imported(holder)}.{member}"
        return self.type(value, {})

    def _variable(self, variable: Definition, swap: Swap) -> str:
        if variable in swap:
            return swap[variable]
        kind, anything = self.surface.variable_kind(variable), self.imported("typing.Any")
        if kind != "TypeVar":
            return "..." if kind == "ParamSpec" else f"*tuple[{anything}, ...]"
        limits = [self.surface.bound(variable), *self.surface.constraints(variable)]
        widest = next(filter(None, limits), None)
        return self.type(widest, {**swap, variable: anything}) if widest else anything

    def _is_taken(self, name: str) -> bool:
        return name in _RESERVED or name in self._defined or not name.isidentifier()

    def _unused(self, name: str) -> str:
        names = (name if number == 1 else f"{name}{number}" for number in count(1))
        taken = (_RESERVED, self.imports, self.variables)
        return next(each for each in names if not any(each in table for table in taken))


def snake_case(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)
    return "_".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def quoted(value: object) -> str:
    """`#` would start a mark, and pytest-mypy-plugins takes `{{` for a template."""
    if not isinstance(value, str):
        return repr(value).replace("#", r"\x23")
    text = value.encode("unicode_escape").decode()
    return '"' + text.replace('"', r"\"").replace("#", r"\x23").replace("{{", r"{\x7b") + '"'


def _constant(type_: Type) -> str:
    value = getattr(type_.node, "value", None)
    return "..." if value is Ellipsis else quoted(value) if value else ast.unparse(type_.node)


def _is_nameable(type_: Type) -> bool:
    """Without arguments, a generic fails strict mypy, and another library may not be installed."""
    head = str(type_.head)
    library = head.partition(".")[0]
    if type_.arguments:
        return "." in head
    return library in sys.stdlib_module_names and not _MAY_BE_GENERIC & {head, library}
