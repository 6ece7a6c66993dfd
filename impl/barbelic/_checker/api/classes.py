"""What a class does at run time that mypy's types leave out: freezing, hashing and settings."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from mypy import nodes, types
from mypy.semanal_shared import find_dataclass_transform_spec

from barbelic._checker.api.build import Build
from barbelic._checker.api.modules import is_standard
from barbelic._checker.api.source import ParsedModule, keywords, last_name
from barbelic._checker.api.values import Values

_PLAIN_VALUES = ("builtins.str", "builtins.bytes", "builtins.int", "builtins.float", "uuid.UUID")
# Settings that are read elsewhere, or that only describe the class.
_NO_TRAITS = {
    *("metaclass", "total", "closed", "kw_only", "frozen", "allow_mutation", "eq", "order"),
    *("init", "repr", "cmp", "hash", "unsafe_hash", "slots", "match_args", "auto_attribs"),
    *("title", "json_schema_extra", "schema_extra"),
    *("arbitrary_types_allowed", "protected_namespaces", "defer_build"),
}
_AS_IF_NOT_SET = {("extra", "'ignore'"), ("strict", "False")}
# The special attributes that other aspects show, or that only describe the class.
_SHOWN = re.compile(r"__(slots|hash|doc|module|(qual)?name|test|version)__")
_VALIDATING = re.compile(r"((field|model|root)_)?(validator|serializer)")
# Class decorators whose effect other aspects show, or that only check the class.
_UNDERSTOOD = re.compile(r"(typing(_extensions)?|warnings)\.|enum\.(unique|verify)")
_FIELD_GIVERS = re.compile(r"(dataclasses|attrs?)\.")
# For each setting that freezes a class, the value that does so, and the one that unfreezes it.
FREEZING = {"frozen": ("True", "False"), "allow_mutation": ("False", "True")}


def id_base(build: Build, info: nodes.TypeInfo) -> str | None:
    """Returns the direct base of a `NewType`, or of a project's class such as `NodeId(str)`."""
    if is_standard(info.fullname):
        return None
    if info.is_newtype:  # mypy refuses one of a union, which then stands for no id
        base = info.bases[0].type.fullname
        return None if info.fallback_to_any and base == "builtins.object" else base
    if info.is_enum or not build.is_local(info.fullname):
        return None
    plain = (base for base in info.bases if any(map(base.type.has_base, _PLAIN_VALUES)))
    return next((each.type.fullname for each in plain), None)


def class_traits(build: Build, info: nodes.TypeInfo) -> dict[str, str]:
    settings = _inherited_settings(build, info)
    is_frozen = any(settings.get(key) == frozen for key, (frozen, _) in FREEZING.items())
    # A plain subclass has the fields of the nearest dataclass or NamedTuple.
    giver = next((each for each in info.mro if dataclass_facts(each) or each.is_named_tuple), info)
    is_frozen = is_frozen or _is_frozen_for_mypy(giver)
    metaclass = info.metaclass_type.type if info.metaclass_type else None
    keyed = info.typeddict_type
    settings |= decorator_options(build, info)
    is_unmatched = "dataclass" in info.metadata and not info.get("__match_args__")
    traits = {
        "frozen": "yes" if is_frozen and not _is_frozen_for_mypy(info) else "",
        "unhashable": "" if keyed or _is_hashable(build, info, is_frozen) else "yes",
        "metaclass": _metaclass_text(build, metaclass) if metaclass else "",
        "ABCMeta": "yes" if _is_abc(info) and not (keyed or info.is_protocol) else "",
        "empty __init__": "yes" if _hides_a_constructor(build, info) else "",
        "weak references": "yes" if "__weakref__" in (info.slots or ()) else "",
        "call that makes it": _making_call(build, info),
        "slots": "yes" if _has_only_slots(build, info) else "",
        "closed": "yes" if getattr(keyed, "is_closed", False) else "",
        "disjoint base": "yes" if info.is_disjoint_base else "",
        "dataclass transform": transform_text(info.dataclass_transform_spec),
        "__match_args__": "()" if is_unmatched else "",
        **_special_attributes(build, info),
        "validators": ", ".join(sorted(_validators(build, info))),
        **{f"decorator {name}": "yes" for name in _unknown_decorators(build, info)},
        **{f"setting {k}": v for k, v in settings.items() - _AS_IF_NOT_SET if k not in _NO_TRAITS},
    }
    return {name: text for name, text in traits.items() if text}


def _is_abc(info: nodes.TypeInfo) -> bool:
    """Tells whether it has `register`. Only the stubs of `str` or `dict` give those such bases."""
    pretended = {base for each in info.mro if each.module_name == "builtins" for base in each.mro}
    real = (each for each in info.mro if each not in pretended)
    return any(each.is_protocol or str(each.declared_metaclass) == "abc.ABCMeta" for each in real)


def _hides_a_constructor(build: Build, info: nodes.TypeInfo) -> bool:
    """A dataclass without fields gets an `__init__` that takes nothing, which mypy leaves out."""
    has_one = any(each.names.keys() & {"__init__", "__new__"} for each in info.mro[:-1])
    is_made = any(last_name(each) == "dataclass" for _, each in _decorators(build, info))
    is_made = is_made and decorator_options(build, info).get("init") != "False"
    return has_one and is_made and "__init__" not in info.names


def _has_only_slots(build: Build, info: nodes.TypeInfo) -> bool:
    """Tells whether it may lack a `__dict__`. A stub does not say if a library's base has one."""
    own = [each for each in info.mro if build.is_local(each.fullname)]
    if info.slots is None and all("__slots__" in each.names for each in own):
        return not any("__dict__" in _assigned(build, each, "__slots__") for each in own)
    return info.slots is not None and not info.is_named_tuple


def _assigned(build: Build, info: nodes.TypeInfo, attribute: str) -> str:
    return Values.assigned(*Values.around(build, f"{info.fullname}.{attribute}")) or ""


def _decorators(build: Build, info: nodes.TypeInfo) -> Iterator[tuple[Values, nodes.Expression]]:
    source, name = build.locate(info.fullname)
    for each in getattr(source.class_def(name), "decorators", ()):
        yield Values(build, source), each


def decorator_options(build: Build, info: nodes.TypeInfo) -> dict[str, str]:
    """Returns the keywords in the decorators of a dataclass or its like, such as `eq`."""
    found = _decorators(build, info) if dataclass_facts(info) else ()
    return {key: values.text(v) for values, each in found for key, v in keywords(each).items()}


def _unknown_decorators(build: Build, info: nodes.TypeInfo) -> Iterator[str]:
    """Yields the decorators that may do anything to a class, since mypy skips them."""
    has_fields = info.is_named_tuple or bool(info.typeddict_type)  # and cannot get them twice
    for values, each in _decorators(build, info):
        callee = each.callee if isinstance(each, nodes.CallExpr) else each
        text, node = values.text(callee), values.resolve(callee)
        if not has_fields and (_FIELD_GIVERS.match(text) or find_dataclass_transform_spec(node)):
            has_fields = True
        elif not _UNDERSTOOD.match(text):
            yield re.sub(r"_from\(.*?\)\.|\W*[(\[].*", "", text)


def _metaclass_text(build: Build, metaclass: nodes.TypeInfo) -> str:
    """Returns a library's metaclass by its name, and the project's own by what it offers."""
    if not build.is_local(metaclass.fullname):
        return "" if is_standard(metaclass.fullname) else metaclass.name
    own = {
        name: values.statement(statement) if isinstance(statement, nodes.FuncDef) else ""
        for values, name, statement in _body(build, metaclass)
        if not re.fullmatch(r"_.*[^_]", name)
    }
    return f"one with ({', '.join(sorted(map(''.join, own.items())))})"


def _body(build: Build, info: nodes.TypeInfo) -> Iterator[tuple[Values, str, nodes.Statement]]:
    """Yields what the project's classes among it and its ancestors define, its own last."""
    for each in (each for each in reversed(info.mro) if build.is_local(each.fullname)):
        source, inner = build.locate(each.fullname)
        values = Values(build, source, f"{inner}.")
        for name in each.names:
            yield from ((values, name, s) for s in source.definitions.get(f"{inner}.{name}", ()))


def _special_attributes(build: Build, info: nodes.TypeInfo) -> dict[str, str]:
    """Returns the values of such as `__tablename__` or `__iter__ = None`, which are no members."""
    return {
        name: values.assigned(name) or ""
        for values, name, statement in _body(build, info)
        if isinstance(statement, nodes.AssignmentStmt) and name[:2] == name[-2:] == "__"
        if not (_SHOWN.fullmatch(name) or is_special_method(info.get(name)))
    }


def is_special_method(entry: nodes.SymbolTableNode | None) -> bool:
    return entry is not None and (
        isinstance(entry.node, nodes.FuncBase | nodes.Decorator)
        or isinstance(types.get_proper_type(entry.type), types.FunctionLike | types.AnyType)
    )


def _validators(build: Build, info: nodes.TypeInfo) -> Iterator[str]:
    """Yields the decorators by which a model's methods check or write its fields."""
    for values, _, statement in _body(build, info) if _is_model(info) else ():
        for each in getattr(statement, "original_decorators", ()):
            if _VALIDATING.fullmatch(kind := last_name(each)):
                field = last_name(each.expr) if isinstance(each, nodes.MemberExpr) else ""
                yield f"{kind}({field or values.text(each).partition('(')[2][:-1]})"


def _making_call(build: Build, info: nodes.TypeInfo) -> str:
    """Returns the call of `Enum` or `namedtuple`, which holds values that mypy does not keep."""
    source, name = build.locate(info.fullname)
    calls = (
        each for each in source.values(name)[:1] if info.is_enum or "defaults" in keywords(each)
    )
    return "".join(map(Values(build, source).text, calls))


def transform_text(spec: nodes.DataclassTransformSpec | None) -> str:
    flags = spec.serialize().items() if spec else ()
    return ", ".join(f"{key}={value}" for key, value in flags if isinstance(value, bool))


class Setting(NamedTuple):
    source: ParsedModule
    values: Values
    value: nodes.Expression


def own_settings(
    build: Build, info: nodes.TypeInfo, locate: Callable[[str], tuple[ParsedModule, str]]
) -> dict[str, Setting]:
    """Returns a class's keywords, and what its `model_config` or its `class Config` says."""
    source, name = locate(info.fullname)
    if not (definition := source.class_def(name)):
        return {}
    given, values = dict(definition.keywords), Values(build, source, f"{name}.")
    if (config := source.class_def(f"{name}.Config")) and _is_model(info):
        for each in config.defs.body:
            if isinstance(each, nodes.AssignmentStmt):
                given[last_name(each.lvalues[0])] = each.rvalue
    found = {key: Setting(source, values, value) for key, value in given.items()}
    for value in source.values(f"{name}.model_config"):
        shared = values.resolve(value)  # a constant that several models use
        home, constant = locate(shared.fullname) if shared else (source, "")
        if home.values(constant):
            source, values, value = home, Values(build, home), home.values(constant)[0]
        items = value.items if isinstance(value, nodes.DictExpr) else []
        pairs = {key.value: each for key, each in items if isinstance(key, nodes.StrExpr)}
        found |= {key: Setting(source, values, v) for key, v in (keywords(value) | pairs).items()}
    return found


def missing_base(build: Build, info: nodes.TypeInfo) -> str | None:
    """Returns the name of a base from an import that mypy cannot follow."""
    for source, name in (build.locate(each.fullname) for each in info.mro if each.fallback_to_any):
        for base in getattr(source.class_def(name), "base_type_exprs", ()):
            root = base.base if isinstance(base, nodes.IndexExpr) else base
            while not (node := Values(build, source).resolve(root)) and hasattr(root, "expr"):
                root = root.expr
            if getattr(node, "is_suppressed_import", False):
                return last_name(base)
    return None


def _inherited_settings(build: Build, info: nodes.TypeInfo) -> dict[str, str]:
    """Returns a class's settings. Of a library's, only freezing counts, so an upgrade adds none."""
    return {
        key: setting.values.text(setting.value)
        for each in reversed(info.mro)
        if build.is_local(each.fullname) or (_is_model(each) and not is_standard(each.fullname))
        for key, setting in own_settings(build, each, build.locate).items()
        if build.is_local(each.fullname) or key in FREEZING
    }


def _is_model(info: nodes.TypeInfo) -> bool:
    return info.fallback_to_any or any(map(dataclass_facts, info.mro))


def dataclass_facts(info: nodes.TypeInfo) -> dict[str, object]:
    """Returns what mypy noted of a dataclass or its like."""
    return info.metadata.get("dataclass") or info.metadata.get("attrs") or {}


def _is_frozen_for_mypy(info: nodes.TypeInfo) -> bool:
    return bool(dataclass_facts(info).get("frozen") or info.is_named_tuple)


def _is_hashable(build: Build, info: nodes.TypeInfo, is_frozen: bool) -> bool:
    """Tells whether it can be hashed. The first class with `__hash__` or `__eq__` decides."""
    for each in info.mro[:-1]:
        written = {name for name in ("__hash__", "__eq__") if _is_written(each, name)}
        if "__hash__" in written:
            hasher = types.get_proper_type(each.names["__hash__"].type)
            is_none = not is_standard(each.fullname) and "None" in _assigned(
                build, each, "__hash__"
            )
            return not (isinstance(hasher, types.NoneType) or is_none)
        if dataclass_facts(each):
            options = decorator_options(build, each)
            if "True" in (options.get("unsafe_hash"), options.get("hash")):
                return True
            if "False" not in (options.get("eq"), options.get("cmp"), options.get("hash")):
                return is_frozen
        if written and not build.modules[each.module_name].is_stub:
            return False
    return True


def _is_written(info: nodes.TypeInfo, name: str) -> bool:
    return name in info.names and not info.names[name].plugin_generated
