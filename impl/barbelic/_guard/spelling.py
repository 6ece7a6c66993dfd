"""Spells a run-time type as text that is the same on every Python and in any private module."""

import enum
import types
import typing
from collections.abc import Mapping
from typing import Any, NewType, TypeVar, get_args, get_origin

from barbelic._guard.checkout import PACKAGES

_UNQUALIFIED = ("builtins", "typing", "typing_extensions", "collections.abc")
_WRAPPERS = (typing.Annotated, typing.Final, typing.ClassVar, typing.Required)


def is_ours(thing: object) -> bool:
    return str(getattr(thing, "__module__", "")).partition(".")[0] in PACKAGES


def is_nominal(thing: object) -> bool:
    return isinstance(thing, type | NewType) and is_ours(thing)


def default_of(variable: Any) -> Any:
    """A type variable's default, or `...`."""
    has_default = getattr(variable, "has_default", bool)
    return variable.__default__ if has_default() else ...


def value_text(value: object) -> str:
    """A plain value as written, and `...` for any other."""
    is_plain = value is None or type(value) in (bool, int, float, str, bytes) or value == ()
    return ascii(value) if is_plain else "..."


class Speller:
    """Keeps the exported names of aliases, and notes each class of ours that it meets."""

    def __init__(self, names: dict[Any, str], aliases: Mapping[str, object]) -> None:
        self.names = names
        self._plain = Speller(names, {}) if aliases else self
        # Only unions and subscripts: `UserId = str` must not rename every `str`.
        members = {
            name: {self._plain._atom(part, {}) for part in _parts(alias)}
            for name, alias in aliases.items()
            if get_origin(alias) and not getattr(alias, "__parameters__", ())
        }
        self._aliases = sorted(members.items(), key=lambda alias: (-len(alias[1]), alias[0]))

    def spell(self, hint: object, scope: dict[Any, str], defining: bool = False) -> str:
        """`scope` names the type variables, and gains those that it lacks."""
        parts = {}
        for part in _parts(hint):
            text = self._atom(part, scope)
            parts[self._plain._atom(part, scope) if self._aliases else text] = text
        whole = set(parts)
        for name, members in self._aliases:
            if members <= parts.keys() and not (defining and members == whole):
                parts = {k: text for k, text in parts.items() if k not in members} | {name: name}
        return " | ".join(sorted(parts.values(), key=lambda text: (text == "None", text)))

    def _atom(self, hint: Any, scope: dict[Any, str]) -> str:
        origin, arguments = get_origin(hint), list(get_args(hint))
        if hint is None or hint is types.NoneType:
            return "None"
        if hint is ...:
            return "..."
        if hint is typing.NoReturn:
            return "Never"
        if isinstance(hint, list):
            return f"[{', '.join(self.spell(each, scope) for each in hint)}]"
        if isinstance(hint, TypeVar | typing.ParamSpec | typing.TypeVarTuple):
            return scope.setdefault(hint, f"U{sum(n[0] == 'U' for n in scope.values()) + 1}")
        if origin is typing.Literal:
            (value,) = arguments
            is_member = isinstance(value, enum.Enum)
            return f"{self._name(type(value))}.{value.name}" if is_member else ascii(value)
        if origin is None:
            return self._name(hint)
        defaults = [default_of(each) for each in getattr(origin, "__parameters__", ())]
        texts = [self.spell(each, scope) for each in arguments]
        while 0 < len(texts) <= len(defaults) and defaults[len(texts) - 1] is not ...:
            if texts[-1] != self.spell(defaults[len(texts) - 1], scope):
                break
            texts.pop()
        return f"{self._name(origin)}[{', '.join(texts)}]" if texts else self._name(origin)

    def _name(self, thing: Any) -> str:
        if is_nominal(thing):
            if thing not in self.names:
                name = thing.__name__
                while name in self.names.values():
                    name += "_"
                self.names[thing] = name
            return self.names[thing]
        name = getattr(thing, "__name__", None) or getattr(thing, "__forward_arg__", str(thing))
        module = getattr(thing, "__module__", "builtins")
        # The top package only: `Path` is in `pathlib` on 3.11 and in `pathlib._local` on 3.13.
        return str(name if module in _UNQUALIFIED else f"{module.partition('.')[0]}.{name}")


def _parts(hint: Any) -> list[Any]:
    """The members of a union, each value of a `Literal` apart."""
    origin = get_origin(hint)
    if origin in (typing.Union, types.UnionType):
        return [part for member in get_args(hint) for part in _parts(member)]
    if origin is typing.Literal:
        return [typing.Literal[value] for value in get_args(hint)]
    return _parts(get_args(hint)[0]) if origin in _WRAPPERS else [hint]
