"""Writes an API as the lock's stubs, and those as a package that mypy can read again.

All definitions share one module, so the lock does not change when one moves between private ones.
"""

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from barbelic._checker.api import (
    ANY,
    OBJECT,
    STUB_IMPLEMENTATION,
    STUB_MODULE,
    UNANNOTATED,
    Api,
    Signature,
    Speller,
    Symbol,
    TypeVariable,
)
from barbelic._guard.lockfile import Lock, section

HIDDEN = "not exported"
_WIDTH = 88


def name_stubs(api: Api) -> tuple[str, dict[str, tuple[str, str]]]:
    """Returns the imports that the stubs need, and by its label each definition's name and stub."""
    speller = _StubSpeller(api)
    stubs = {
        label: (name, "\n".join(_definition(speller, label, api.symbols[name])))
        for name, label in sorted(speller.labels.items(), key=lambda each: each[1])
    }
    return "\n".join(speller.imports()), stubs


def write_stubs(lock: Lock, packages: Sequence[str], folder: Path) -> None:
    home = f"{packages[0].partition('.')[0]}{STUB_MODULE}"
    names = section(lock, "name")
    exports: dict[str, dict[str, str]] = {package: {} for package in packages}
    for label, facts in names.items():
        for each in facts["from"].split(", ") if facts["from"] != HIDDEN else ():
            module, _, name = each.partition(":")
            exports.setdefault(module, {})[name or label] = label
    stubs = [lock.get("imports", {}).get("stub", ""), *(each["stub"] for each in names.values())]
    texts = {home: "\n".join(stubs)}
    for module, labels in exports.items():
        lines = [f"from {home} import {label} as {name}" for name, label in labels.items()]
        texts[module] = "\n".join([*lines, f"__all__ = {list(labels)}"])
    for module, text in texts.items():
        add_to_module(folder, module, text)


def add_to_module(folder: Path, module: str, text: str) -> None:
    for part in module.split("."):
        if not part.isidentifier():
            raise ValueError(f"{module} is no module")
        folder /= part
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "__init__.pyi").touch()
    with (folder / "__init__.pyi").open("a", encoding="utf-8") as file:
        file.write(f"{text}\n")


class _StubSpeller(Speller):
    """Gives each definition a label that no other has, and that no member of a class hides."""

    def __init__(self, api: Api) -> None:
        members = {name for each in api.symbols.values() for name in each.members}
        wanted = {n: api.public_names.get(n, (n,))[0] for n in api.symbols}
        self.labels: dict[str, str] = {}
        used: set[str] = set()
        for name in sorted(wanted, key=lambda n: (n not in api.public_names, wanted[n])):
            is_type = api.symbols[name].kind not in ("function", "constant")
            *_, module, short = wanted[name].partition("@")[0].replace("-", "_").split(".")
            longer = (f"{short}__{module.strip('_')}{number or ''}" for number in count())
            choices = chain([short], longer)
            self.labels[name] = next(
                c for c in choices if c not in used and not (is_type and c in members)
            )
            used.add(self.labels[name])
        super().__init__(api, used | members)

    def name(self, dotted: str) -> str:
        return self.labels.get(dotted) or super().name(dotted)


def _definition(speller: Speller, label: str, symbol: Symbol) -> Iterator[str]:
    speller.variables = {}
    yield from _declare(speller, label, symbol.variables)
    own = ", ".join(speller.variables.values())
    of = speller.type(symbol.type or ANY) if symbol.kind in ("NewType", "alias") else ""
    if symbol.kind == "NewType":
        yield f"{label} = {speller.name('typing.NewType')}({label!r}, {of})"
    elif symbol.kind == "alias" and (own or "type statement" in symbol.traits):
        maker = speller.name("typing_extensions.TypeAliasType")
        of = repr(of) if "recursive" in symbol.marks else of
        yield f"{label} = {maker}({label!r}, {_wrapped(of)}{f', type_params=({own},)' * bool(own)})"
    elif symbol.kind == "alias":
        yield f"{label}: {speller.name('typing.TypeAlias')} = {_wrapped(of)}"
    elif symbol.kind in ("function", "constant"):
        declared, lines = _with_variables(speller, label, replace(symbol, name=label))
        yield from (*declared, *lines)
    else:
        yield from _class(speller, label, symbol)
    own_members = (each for each in symbol.members.values() if "inherited" not in each.marks)
    for each in (symbol, *sorted(own_members, key=_order)):
        if each.implementation:
            name = STUB_IMPLEMENTATION + label + (f"_{each.name}" if each is not symbol else "")
            yield f"def {name}{speller.signature(each.implementation)}: ..."


def _wrapped(text: str) -> str:
    """Gives each member of a long union a line, which keeps a diff of the lock small."""
    if len(text) <= _WIDTH:
        return text
    if found := re.fullmatch(r"(\w+)\[('\w*'(?:, '\w*')*)]", text):
        return "\n    ".join([f"{found[1]}[", *(f"{v}," for v in found[2].split(", "))]) + "\n]"
    return text if "[" in text else "(\n    " + text.replace(" | ", "\n    | ") + "\n)"


def _declare(speller: Speller, prefix: str, variables: Sequence[TypeVariable]) -> list[str]:
    speller.variables = {**speller.variables, **{v.name: f"{prefix}_{v.name}" for v in variables}}
    lines = []
    for each in variables:
        name = speller.variables[each.name]
        words = [repr(name), *map(speller.type, each.choices)]
        words += [f"bound={speller.type(each.bound)}"] if each.bound != OBJECT else []
        words += [f"{each.variance}=True"] if each.variance != "invariant" else []
        words += [f"default={speller.type(each.default)}"] if each.default else []
        lines.append(
            f"{name} = {speller.name(f'typing_extensions.{each.kind}')}({', '.join(words)})"
        )
    return lines


def _with_variables(speller: Speller, prefix: str, symbol: Symbol) -> tuple[list[str], list[str]]:
    """Returns the declarations of a function's type variables, and then its own lines."""
    if not symbol.signatures or symbol.type:
        return [], member_lines(speller, symbol)
    declared, lines = [], []
    for number, signature in enumerate(symbol.signatures, 1):
        is_overloaded = len(symbol.signatures) > 1
        declared += _declare(speller, prefix + f"_{number}" * is_overloaded, signature.variables)
        lines += [f"@{speller.name('typing.overload')}"] if is_overloaded else []
        lines += member_lines(speller, replace(symbol, signatures=(signature,)))
    return declared, lines


def _class(speller: Speller, label: str, symbol: Symbol) -> Iterator[str]:
    marks, name = symbol.marks, speller.name
    own = {n: each for n, each in symbol.members.items() if "inherited" not in each.marks}
    is_generated = "__init__" in own and "generated" in own["__init__"].marks
    fields = [each for each in own.values() if each.kind == "field"]
    by_keyword = bool(fields) and all("keyword_only" in each.marks for each in fields)
    variables = ", ".join(
        f"{name('typing_extensions.Unpack')}[{speller.variables[v.name]}]"
        if v.kind == "TypeVarTuple"
        else speller.variables[v.name]
        for v in symbol.variables
    )
    bases = [speller.type(each) for each in symbol.bases]
    if symbol.kind == "TypedDict" and not all(
        k.isidentifier() and not keyword.iskeyword(k) for k in own
    ):
        keys = ", ".join(f"{key!r}: {_annotation(speller, each)}" for key, each in own.items())
        yield f"{label} = {name('typing_extensions.TypedDict')}({label!r}, {{{keys}}})"
        return
    bases += [name("typing_extensions.TypedDict")] if symbol.kind == "TypedDict" else []
    bases += [name("typing.NamedTuple")] if "NamedTuple" in marks else []
    if variables or symbol.kind == "protocol":
        base = name("typing.Protocol" if symbol.kind == "protocol" else "typing.Generic")
        bases.append(f"{base}[{variables}]" if variables else base)
    if {"dataclass", "frozen"} <= marks and "metaclass" in symbol.traits:
        bases.append("frozen=True")  # a model's metaclass overrules the decorator
    body = []
    shown = [each for each in own.values() if "generated" not in each.marks]
    for member in sorted(shown, key=_order):
        if "dataclass" in marks and _is_settable(member):
            member = replace(member, setter=member.setter or member.type)  # or it would be a field
        declared, lines = _with_variables(speller, f"{label}_{member.name}", member)
        yield from declared
        if "dataclass" in marks and (options := _field_options(member, by_keyword)):
            made = f"{name('dataclasses.field')}({options})"
            lines = [f"{member.name}: {_annotation(speller, member)} = {made}"]
        body += lines
    yield from (
        f"@{name(f'typing.{each}')}" for each in ("final", "runtime_checkable") if each in marks
    )
    if "dataclass" in marks:
        flags = {
            "frozen=True": "frozen" in marks,
            "eq=False": "eq=False" in marks,
            "kw_only=True": by_keyword,
            "init=False": not is_generated,
        }
        yield f"@{name('dataclasses.dataclass')}({', '.join(k for k, on in flags.items() if on)})"
    yield f"class {label}({', '.join(bases)}):" if bases else f"class {label}:"
    yield from (f"    {line}" for line in body or ["pass"])


def _is_settable(member: Symbol) -> bool:
    return member.kind == "attribute" and not member.marks & {"read_only", "ClassVar"}


def _field_options(member: Symbol, by_keyword: bool) -> str:
    if member.kind == "attribute" and not (
        member.setter or member.marks & {"ClassVar", "abstract"}
    ):
        return "init=False"
    if "keyword_only" in member.marks and not by_keyword:
        return "kw_only=True" + (f", default={member.value}" if member.value else "")
    return ""


def _order(member: Symbol) -> tuple[bool, str]:
    """Sorts members by name, but for positional fields, whose order is a promise."""
    is_positional = member.kind == "field" and "keyword_only" not in member.marks
    return member.type is None, "" if is_positional else member.name


def member_lines(speller: Speller, member: Symbol, body: str = "...") -> list[str]:
    """Writes a function, a constant or a member of a class as a stub."""
    if member.kind == "member":
        return [f"{member.name} = {member.value}"]
    is_abstract = "abstract" in member.marks and not member.signatures
    if member.kind == "attribute" and (member.setter or is_abstract):
        takes = speller.type(member.setter or member.type or ANY)
        setter = f"def {member.name}(self, value: {takes}) -> None: {body}"
        getter = member_lines(speller, replace(member, kind="property"), body)
        return [*getter, f"@{member.name}.setter", setter]
    if member.type and member.kind != "property":
        has_value = member.value and (member.kind == "field" or "final" in member.marks)
        value = f" = {member.value}" if has_value else ""
        return [f"{member.name}: {_annotation(speller, member)}{value}"]
    wanted = {
        "typing.overload": len(member.signatures) > 1 and not member.type,
        f"builtins.{member.kind}": member.kind in ("property", "classmethod", "staticmethod"),
        "typing.final": "final" in member.marks,
        "abc.abstractmethod": "abstract" in member.marks,
    }
    decorators = [f"@{speller.name(name)}" for name, is_wanted in wanted.items() if is_wanted]
    if member.type:
        return [*decorators, f"def {member.name}(self) -> {speller.type(member.type)}: {body}"]
    lines = []
    for signature in member.signatures:
        first = {"method": "self", "classmethod": "cls"}.get(member.kind, "")
        first += "_" if first and any(first == each.name for each in signature.parameters) else ""
        is_bare = (
            signature.result.name == "typing.Coroutine" and UNANNOTATED in signature.result.args
        )
        signature = _sorted(replace(signature, result=UNANNOTATED) if is_bare else signature)
        head = f"{'async ' * is_bare}def {member.name}{speller.signature(signature, first)}"
        lines += [*decorators, f"{head}: {body}"]
    return lines


def _sorted(of: Signature) -> Signature:
    """Sorts the keyword-only parameters, whose order is no promise."""
    order = {"keyword": 1, "**": 2}
    parameters = sorted(
        of.parameters, key=lambda p: (order.get(p.passing, 0), p.name * (p.passing == "keyword"))
    )
    return replace(of, parameters=tuple(parameters))


def _annotation(speller: Speller, member: Symbol) -> str:
    text = speller.type(member.type or ANY)
    is_key = member.kind == "key"
    wrappers = {
        "ReadOnly": is_key and "read_only" in member.marks,
        "NotRequired": is_key and "optional" in member.marks,
        "Final": "final" in member.marks,
        "ClassVar": "ClassVar" in member.marks and "final" not in member.marks,
    }
    for wrapper in filter(wrappers.get, wrappers):
        text = f"{speller.name(f'typing_extensions.{wrapper}')}[{text}]"
    return text
