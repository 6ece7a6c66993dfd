"""The lock's section for each exported name, and for each class that those lead to."""

import ast
import dataclasses
import enum
import functools
import inspect
import sys
import textwrap
import typing
from collections.abc import Callable, Container, Iterator, Sequence
from types import ModuleType
from typing import Any, NewType, get_args, get_origin

from barbelic._guard.lockfile import Facts, Lock
from barbelic._guard.spelling import Speller, default_of, is_nominal, is_ours, value_text

_WIDTH = 80
_NOT_PROMISED = ("__repr__", "__str__", "__post_init__", "__del__", "__annotate_func__")


def name_sections(packages: Sequence[ModuleType], valued_elsewhere: Container[str]) -> Lock:
    exports: dict[str, Any] = {}
    homes: dict[str, list[str]] = {}
    for package in packages:
        for name in sorted(package.__all__):
            thing = getattr(package, name)
            label = name if exports.get(name, thing) is thing else f"{package.__name__}.{name}"
            exports[label] = thing
            homes.setdefault(label, []).append(package.__name__)
    names: dict[Any, str] = {}
    for label, thing in exports.items():
        if is_nominal(thing) and (thing not in names or thing.__name__ == label):
            names[thing] = label
    aliases = {
        label: thing
        for label, thing in exports.items()
        if label not in names.values() and (get_origin(thing) or isinstance(thing, type | NewType))
    }
    reader = _Reader(Speller(names, aliases), set(names))
    found: Lock = {}
    for label, thing in exports.items():
        if label in aliases:
            found[label] = reader.alias(thing)
        elif inspect.isfunction(thing):
            found[label] = {"is": "function", **reader.function("", thing, {}, bound=False)}
        elif not is_nominal(thing):
            found[label] = reader.constant(label, thing, label not in valued_elsewhere)
    while waiting := [thing for thing, label in names.items() if label not in found]:
        found |= {names[thing]: reader.nominal(thing) for thing in waiting}
    return {
        f"name {label}": {"from": ", ".join(homes.get(label, ["not exported"])), **found[label]}
        for label in sorted(found)
    }


class _Reader:
    def __init__(self, speller: Speller, exported: set[Any]) -> None:
        self.spell = speller.spell
        self.exported = exported

    def alias(self, hint: Any) -> Facts:
        scope = _numbered(getattr(hint, "__parameters__", ()) if get_origin(hint) else ())
        text = self.spell(hint, scope, defining=True)
        if len(text) > _WIDTH and "[" not in text:
            text = text.replace(" | ", "\n| ")
        return {"is": "alias", **self._variables(scope), "of": text}

    def constant(self, name: str, value: object, with_value: bool) -> Facts:
        hint: object = type(value)
        for module in [each for title, each in sys.modules.items() if title.startswith("barbelic")]:
            written = inspect.get_annotations(module).get(name, typing.Final)
            if vars(module).get(name) is value and written is not typing.Final:
                hint = _resolve(written, module.__name__)
        shown = f" = {value_text(value)}" if with_value else ""
        return {"is": "constant", "attribute value": self.spell(hint, {}) + shown}

    def nominal(self, cls: Any) -> Facts:
        if isinstance(cls, NewType):
            return {"is": "NewType", "of": self.spell(cls.__supertype__, {})}
        options = getattr(cls, "__dataclass_params__", None)
        marks = {
            "final": vars(cls).get("__final__"),
            "frozen": options and options.frozen,
            "eq=False": options and not options.eq,
            "protocol": vars(cls).get("_is_protocol"),
            "runtime_checkable": vars(cls).get("_is_runtime_protocol"),
            "dataclass": options,
            "class": not options,
        }
        scope = _numbered(getattr(cls, "__parameters__", ()))
        facts = {"is": " ".join(word for word, on in marks.items() if on), **self._variables(scope)}
        bases = [
            self.spell(base, {})
            for base in cls.__mro__[1:]
            if base.__module__ != "typing" and base is not object
            if base in self.exported or not (is_ours(base) or base.__name__.startswith("_"))
        ]
        if bases:
            facts["bases"] = ", ".join(sorted(bases))
        if options:
            ordered = [f.name for f in dataclasses.fields(cls) if f.init and not f.kw_only]
            facts |= {"positional": ", ".join(ordered)} if ordered else {}
        members: dict[str, Facts] = {}
        for owner, inherited in reversed(list(self._lineage(cls, scope))):
            members |= self._members(cls, owner, inherited)
        return facts | dict(sorted(fact for each in members.values() for fact in each.items()))

    def function(
        self, key: str, function: Callable[..., Any], scope: dict[Any, str], bound: bool = True
    ) -> Facts:
        """One line for each overload, then the limits of its own type variables."""
        own = dict(scope)
        forms = typing.get_overloads(function) or [function]
        lines = [self._signature(getattr(form, "__func__", form), own, bound) for form in forms]
        key = key or "def"
        key = f"async {key}" if inspect.iscoroutinefunction(function) else key
        added = {variable: name for variable, name in own.items() if variable not in scope}
        return {key: "\n".join(lines), **self._variables(added, f" of {key.split()[-1]}")}

    def _signature(self, function: Any, scope: dict[Any, str], bound: bool) -> str:
        signature = inspect.signature(function)
        module = inspect.unwrap(function).__module__

        def spelt(hint: object) -> _Text:
            is_absent = hint is signature.empty
            return _Text(self.spell(Any if is_absent else _resolve(hint, module), scope))

        parameters = [
            each.replace(
                annotation=spelt(each.annotation),
                default=each.empty
                if each.default is each.empty
                else _Text(value_text(each.default)),
            )
            for each in list(signature.parameters.values())[bound:]
        ]
        parameters.sort(key=lambda p: (p.kind, p.name if p.kind is p.KEYWORD_ONLY else ""))
        returned = spelt(signature.return_annotation)
        return str(inspect.Signature(parameters, return_annotation=returned))

    def _variables(self, scope: dict[Any, str], suffix: str = "") -> Facts:
        facts = {}
        for variable, name in list(scope.items()):
            limits = getattr(variable, "__constraints__", ()) or [variable.__bound__ or object]
            bound = " | ".join(self.spell(_resolve(t, variable.__module__), scope) for t in limits)
            facts[f"bound {name}{suffix}"] = bound
            if (default := default_of(variable)) is not ...:
                facts[f"default {name}{suffix}"] = self.spell(default, scope)
            if not suffix:
                variance = "co" if variable.__covariant__ else "in"
                variance = "contra" if variable.__contravariant__ else variance
                facts[f"variance {name}"] = f"{variance}variant"
        return facts

    def _lineage(self, cls: type, scope: dict[Any, str]) -> Iterator[tuple[type, dict[Any, str]]]:
        """The class and its bases of ours, with what each one's type variables stand for."""
        scopes = {cls: scope}
        for owner in filter(is_ours, cls.__mro__):
            known = scopes.get(owner, {})
            for base in vars(owner).get("__orig_bases__", ()):
                if is_ours(origin := get_origin(base)):
                    given = [self.spell(each, known) for each in get_args(base)]
                    scopes[origin] = dict(zip(origin.__parameters__, given, strict=False))
            yield owner, known

    def _members(self, cls: Any, owner: type, scope: dict[Any, str]) -> dict[str, Facts]:
        members: dict[str, Facts] = {}
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        given = {field.name: field for field in fields if field.init}
        for name, hint in (_set_in_init(owner) | inspect.get_annotations(owner)).items():
            if name.startswith("_"):
                continue
            text = self.spell(_resolve(hint, owner.__module__), scope)
            if field := given.get(name):
                if (field.default, field.default_factory) != (dataclasses.MISSING,) * 2:
                    text += f" = {value_text(field.default)}"
                members[name] = {f"field {name}": text}
            else:
                members[name] = {f"attribute {name}": text}
        for name, member in vars(owner).items():
            is_dunder = name.startswith("__") and name.endswith("__")
            if name in members or name in _NOT_PROMISED or (name[0] == "_" and not is_dunder):
                continue
            function = getattr(member, "__func__", member)
            if isinstance(member, property | functools.cached_property):
                getter = member.fget if isinstance(member, property) else member.func
                word = "attribute" if getattr(member, "fset", None) else "property"
                text = self._signature(getter, dict(scope), bound=True).partition(" -> ")[2]
                members[name] = {f"{word} {name}": text}
            elif inspect.isfunction(function):
                written = inspect.unwrap(function)
                if is_ours(written) and not written.__code__.co_filename.startswith("<"):
                    word = "def" if function is member else type(member).__name__
                    bound = word != "staticmethod"
                    members[name] = self.function(f"{word} {name}", function, scope, bound)
            elif not is_dunder and not issubclass(owner, enum.Enum):
                text = f"{self.spell(type(member), {})} = {value_text(member)}"
                members[name] = {f"attribute {name}": text}
        if issubclass(owner, enum.Enum):
            for name, each in owner.__members__.items():
                members[name] = {f"attribute {name}": f"Self = {value_text(each.value)}"}
        return members


class _Text(str):
    """Shows unquoted in a signature."""

    def __repr__(self) -> str:
        return str(self)


def _numbered(variables: Sequence[object]) -> dict[Any, str]:
    return {variable: f"T{number}" for number, variable in enumerate(variables, 1)}


def _resolve(hint: object, module: str) -> Any:
    def holder() -> None: ...

    holder.__annotations__ = {"hint": hint}
    try:
        return typing.get_type_hints(holder, vars(sys.modules[module]))["hint"]
    except NameError:
        return typing.get_type_hints(holder, _as_checkers_see(module))["hint"]


@functools.cache
def _as_checkers_see(module: str) -> dict[str, Any]:
    """A module's names, with those that it imports under `if TYPE_CHECKING:`."""
    names = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            exec(compile(ast.Module(node.body, []), module, "exec"), names)
    return names


def _set_in_init(cls: type) -> dict[str, object]:
    """Each `self.name = ...`: its annotation, the argument's that it copies, or the class made."""
    init = vars(cls).get("__init__")
    if init is None or not is_ours(init) or init.__code__.co_filename.startswith("<"):
        return {}
    arguments = inspect.get_annotations(init)
    found: dict[str, object] = {}
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(init)))):
        match node:
            case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), annotation):
                found[name] = ast.unparse(annotation)
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], ast.Call(ast.Name(maker))):
                made = init.__globals__.get(maker)
                found.setdefault(name, made if isinstance(made, type) else Any)
            case ast.Assign([ast.Attribute(ast.Name("self"), name)], value):
                found.setdefault(name, arguments.get(ast.unparse(value), Any))
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                found.setdefault(name, Any)
            case _:
                pass
    return found
