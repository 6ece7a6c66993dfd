"""Writes types and signatures as source text, and gathers the imports that the text needs."""

import builtins
from collections.abc import Iterable, Mapping
from itertools import count

from barbelic._checker.api.model import ANY, UNANNOTATED, Api, Parameter, Signature, Type

MISSING = "_not_installed"
_MOST_BARS = 50
_NAMED_ARGUMENT = {
    "position": "Arg",
    "either": "Arg",
    "keyword": "NamedArg",
    "*": "VarArg",
    "**": "KwArg",
}


class Speller:
    """Writes the types of one program. `taken` are the names that the program binds itself.

    `variables` gives the text of type variables, by their names (T1, U1, Self).
    """

    def __init__(self, api: Api, taken: Iterable[str] = ()) -> None:
        self.api = api
        self.variables: Mapping[str, str] = {}
        self._taken = set(taken)
        self._local: dict[str, str] = {}

    def imports(self) -> list[str]:
        """Returns the lines that all text so far needs."""
        by_module: dict[str, list[str]] = {}
        for dotted, local in sorted(self._local.items()):
            module, _, name = dotted.rpartition(".")
            if (module, name) != ("builtins", local):
                by_module.setdefault(module, []).append(
                    name if name == local else f"{name} as {local}"
                )
        return [
            f"from {module} import {', '.join(names)}"
            for module, names in sorted(by_module.items())
        ]

    def name(self, dotted: str) -> str:
        """Imports a definition by its public name, where it has one."""
        outer, _, last = dotted.rpartition(".")
        if dotted not in self.api.public_names and self._is_class(outer):
            return f"{self.name(outer)}.{last}"
        return self.imported(self.api.public_names.get(dotted, (dotted,))[0])

    def _is_class(self, dotted: str) -> bool:
        """A module may be named as a class is, such as `PIL.Image`."""
        if dotted in self.api.symbols or not dotted.rpartition(".")[2][:1].isupper():
            return dotted in self.api.symbols
        found = self.api.checker.find(dotted)
        return found.name != found.module if found else "." in dotted

    def imported(self, dotted: str) -> str:
        """Imports exactly this name."""
        if dotted not in self._local:
            module, _, name = dotted.rpartition(".")
            choices = (name + "_" * number for number in count())
            local = next(
                n
                for n in choices
                if n not in self._taken and (module == "builtins" or not hasattr(builtins, n))
            )
            self._local[dotted] = local
            self._taken.add(local)
        return self._local[dotted]

    def type(self, of: Type) -> str:
        inside = ", ".join(map(self.type, of.args)) if of.kind != "union" else ""
        match of.kind:
            case "none":
                return "None"
            case "any" | "never":
                return self.name("typing.Any" if of.kind == "any" else "typing.NoReturn")
            case "unknown":
                return self.name(f"{MISSING}.{of.written}")
            case "variable":
                text = self.variables.get(of.name) or (
                    self.name("typing_extensions.Self") if of.name == "Self" else of.written
                )
                return f"{text}.{of.value}" if of.value else text
            case "literal" | "union":
                literals = [each for each in of.members if each.kind == "literal"]
                others = [self.type(each) for each in of.members if each.kind != "literal"]
                values = [
                    t.value if t.name.startswith("builtins.") else f"{self.name(t.name)}.{t.value}"
                    for t in literals
                ]
                return self.union([*self._literals(values), *others])
            case "tuple" | "type":
                return f"{self.name(f'builtins.{of.kind}')}[{inside or '()'}]"
            case "unpack":
                return f"{self.name('typing_extensions.Unpack')}[{inside}]"
            case "callable" | "parameters":
                assert of.signature is not None
                taken = self._callable_parameters(of.signature.parameters)
                if of.kind == "parameters":
                    return taken
                return f"{self.name('typing.Callable')}[{taken}, {self.type(of.signature.result)}]"
            case _:
                inside += ", ..." if inside and of.name == "builtins.tuple" else ""
                return f"{self.name(of.name)}[{inside}]" if inside else self.name(of.name)

    def union(self, members: list[str]) -> str:
        """Writes a union. A long one uses `Union`, since Python's parser recurses for each `|`."""
        if len(members) <= _MOST_BARS:
            return " | ".join(members)
        return f"{self.name('typing.Union')}[{', '.join(members)}]"

    def signature(self, of: Signature, first: str = "") -> str:
        """Writes a signature such as `(self, a: int = 0) -> str`, where `first` is "self"."""
        parts = [first] if first else []
        previous = ""
        for each in of.parameters:
            if previous == "position" and each.passing != "position":
                parts.append("/")
            if each.passing == "keyword" and previous not in ("keyword", "*"):
                parts.append("*")
            text = (each.passing if each.passing in ("*", "**") else "") + each.name
            text += "" if each.type == UNANNOTATED else f": {self.type(each.type)}"
            parts.append(f"{text} = {each.default}" if each.default else text)
            previous = each.passing
        parts += ["/"] if previous == "position" else []
        return f"({', '.join(parts)})" + (
            "" if of.result == UNANNOTATED else f" -> {self.type(of.result)}"
        )

    def _literals(self, values: list[str]) -> list[str]:
        return [f"{self.name('typing.Literal')}[{', '.join(values)}]"] if values else []

    def _callable_parameters(self, parameters: tuple[Parameter, ...]) -> str:
        rest = [each.type for each in parameters[-2:] if each.passing in ("*", "**")]
        if len(rest) == 2 and (rest[0].value == "args" or rest == [ANY, ANY]):
            tail = (
                "..."
                if rest[0] == ANY
                else self.type(Type("variable", rest[0].name, written=rest[0].written))
            )
            head = [self.type(each.type) for each in parameters[:-2]]
            return (
                f"{self.name('typing_extensions.Concatenate')}[{', '.join([*head, tail])}]"
                if head
                else tail
            )
        return f"[{', '.join(map(self._callable_parameter, parameters))}]"

    def _callable_parameter(self, of: Parameter) -> str:
        if (of.passing, of.default) == ("position", None) or of.type.kind == "unpack":
            return self.type(of.type)
        maker = self.name(
            f"mypy_extensions.{'Default' * bool(of.default)}{_NAMED_ARGUMENT[of.passing]}"
        )
        return f"{maker}({self.type(of.type)}{f', {of.name!r}' if of.name else ''})"


class ShortSpeller(Speller):
    """Writes types for people: with short names, and with 'a' for Literal['a']."""

    def imported(self, dotted: str) -> str:
        return dotted.rpartition(".")[2]

    def _literals(self, values: list[str]) -> list[str]:
        return values
