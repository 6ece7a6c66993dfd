"""Reads the public names of a package, and each private definition that they lead to."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from mypy import nodes, types
from mypy.expandtype import expand_type_by_instance
from mypy.lookup import lookup_stdlib_typeinfo
from mypy.maptype import map_instance_to_supertype
from mypy.modules_state import modules_state
from mypy.subtypes import find_member, infer_class_variances
from mypy.typeops import callable_type
from mypy.typevars import fill_typevars

from barbelic._checker.api.build import Build
from barbelic._checker.api.exports import has_all, public_names, served_names
from barbelic._checker.api.from_mypy import TypeReader
from barbelic._checker.api.model import (
    ANY,
    NONE,
    UNANNOTATED,
    Api,
    Mark,
    Place,
    Signature,
    Symbol,
    SymbolKind,
    Type,
)
from barbelic._checker.api.modules import without_marker
from barbelic._checker.api.to_mypy import is_subtype
from barbelic._checker.api.written import assigned, member_value, missing_base, option, value_text

# Dunder methods that a program does not call, or that every object has.
_NOT_PROMISED = re.compile(
    r"__(repr|str|init|new|del|\w+_init|[gs]etstate|reduce(_ex)?|class_getitem)__"
)
_ORDERING = ("__lt__", "__le__", "__gt__", "__ge__")
_UNSAID_BASES = ("builtins.object", "typing._TypedDict", "typing_extensions._TypedDict")


class SymbolReader:
    def __init__(self, build: Build) -> None:
        self._build = build
        self._nodes: dict[str, nodes.SymbolNode] = {}

    def api(self, modules: Mapping[str, Path], wanted: Collection[str] = ()) -> Api:
        self._build.resume()
        exports = {}
        for module in modules:
            tree = self._build.modules[module]
            names = list(public_names(tree, self._build.owns))
            if not has_all(tree):
                names += [name for name in tree.names if f"{module}.{name}" in wanted]
            served = {each.name: each for each in served_names(tree) if each.name not in tree.names}
            for name, node in ({n: tree.names[n].node for n in names} | served).items():
                if node and not isinstance(node, nodes.MypyFile):
                    node = self._class_behind(node)
                    defined = (
                        node.fullname if self._build.owns(node.fullname) else f"{module}.{name}"
                    )
                    exports[f"{module}.{name}"], self._nodes[defined] = defined, node
        symbols: dict[str, Symbol] = {}
        waiting = list(self._nodes)
        while waiting:
            name = waiting.pop()
            if name not in symbols and (found := self._nodes.get(name) or self._build.find(name)):
                symbols[name] = symbol = self._symbol(name, found)
                named = (t for each in (*symbol.types, *symbol.bases) for t in each.walk())
                waiting += {t.name for t in named if t.kind == "alias" or self._build.owns(t.name)}
        public: dict[str, tuple[str, ...]] = {}
        for name in sorted(
            exports,
            key=lambda n: (n.rpartition(".")[2] != symbols[exports[n]].short_name, n.count("."), n),
        ):
            public[exports[name]] = (*public.get(exports[name], ()), name)
        return Api(
            modules,
            exports,
            dict(sorted(symbols.items())),
            public,
            frozenset(each for each in modules if "__getattr__" in self._build.modules[each].names),
            without_marker(modules),
            self._build.defines,
            partial(SymbolReader(self._build).api, modules),
            partial(is_subtype, self._build),
        )

    def _class_behind(self, node: nodes.SymbolNode) -> nodes.SymbolNode:
        """`Old = New` gives one of our classes a second name."""
        if isinstance(node, nodes.TypeAlias):
            target = types.get_proper_type(node.target)
            if isinstance(target, types.Instance) and self._build.owns(target.type.fullname):
                return target.type if node.no_args or not target.args else node
        return node

    def _reader(self, outer: Sequence[types.TypeVarLikeType] = ()) -> TypeReader:
        def keeps(alias: nodes.TypeAlias) -> bool:
            found = self._build.find(alias.fullname)
            is_recursive = types.TypeAliasType(alias, []).is_recursive
            return found is alias and (alias.fullname in self._nodes or is_recursive)

        return TypeReader(keeps, outer)

    def _place(self, node: nodes.SymbolNode, owner: str) -> Place | None:
        while owner and owner not in self._build.modules:
            owner = owner.rpartition(".")[0]
        line = node.func.line if isinstance(node, nodes.Decorator) else node.line
        line = node.defn.line if isinstance(node, nodes.TypeInfo) else line
        return (
            Place(Path(self._build.modules[owner].path), max(line, 1))
            if self._build.owns(owner)
            else None
        )

    def _symbol(self, name: str, node: nodes.SymbolNode) -> Symbol:
        found = Symbol(name=name, kind="alias", place=self._place(node, name))
        if isinstance(node, nodes.TypeAlias):
            reader = self._reader(node.alias_tvars)
            variables = tuple(map(reader.variable, node.alias_tvars))
            return replace(found, type=reader.type(node.target), variables=variables)
        if isinstance(node, nodes.TypeInfo) and node.fullname != name:
            return replace(found, type=Type("class", node.fullname, (ANY,) * len(node.type_vars)))
        if isinstance(node, nodes.TypeInfo) and node.is_newtype:
            return replace(
                found, kind="NewType", type=self._reader().type(node.tuple_type or node.bases[0])
            )
        if isinstance(node, nodes.TypeInfo):
            return self._class(found, node)
        module = self._build.modules.get(name.rpartition(".")[0])
        found = self._value(found, node, _declared(node), module.defs if module else [], None)
        return replace(
            found, kind="constant" if found.type else "function", marks=found.marks & {"final"}
        )

    def _class(self, found: Symbol, info: nodes.TypeInfo) -> Symbol:
        infer_class_variances(info)
        reader = self._reader(info.defn.type_vars)
        made = info.metadata.get("dataclass") or info.metadata.get("attrs") or {}
        missing = next(filter(None, (missing_base(each.defn) for each in info.mro)), None)
        kind: SymbolKind = "enum" if info.is_enum else "protocol" if info.is_protocol else "class"
        found = replace(
            found,
            kind="TypedDict" if info.typeddict_type else kind,
            marks=_marks(
                {
                    "final": info.is_final and not info.is_enum,
                    "frozen": made.get("frozen") or info.is_named_tuple,
                    "dataclass": made,
                    "NamedTuple": info.is_named_tuple,
                    "eq=False": made and option(info.defn, "eq") == "False",
                    "runtime_checkable": info.runtime_protocol,
                    "abstract": info.is_abstract and not info.is_protocol,
                    "open": info.get("__getattr__") or (info.fallback_to_any and not missing),
                }
            ),
            variables=tuple(map(reader.variable, info.defn.type_vars)),
        )
        if keyed := info.typeddict_type:
            keys = {
                name: Symbol(
                    name=name,
                    kind="key",
                    place=self._key_place(info, name) or found.place,
                    type=reader.type(item),
                    marks=_marks(
                        {
                            "optional": name not in keyed.required_keys,
                            "read_only": name in keyed.readonly_keys,
                        }
                    ),
                )
                for name, item in keyed.items.items()
            }
            return replace(found, members=keys)
        bases = [base for base in info.bases if base.type.fullname not in _UNSAID_BASES]
        if info.is_named_tuple:
            bases = [base for base in bases if base.type.fullname != "builtins.tuple"]
        unseen = Type("unknown", written=missing) if missing else ANY
        return replace(
            found,
            bases=(*map(reader.type, bases), *[unseen] * info.fallback_to_any),
            ancestors=tuple(each.fullname for each in info.mro[1:-1]),
            members=self._members(info),
        )

    def _key_place(self, info: nodes.TypeInfo, name: str) -> Place | None:
        place = self._place(info, info.fullname)
        for each in info.defn.removed_statements:
            if (
                place
                and isinstance(each, nodes.AssignmentStmt)
                and getattr(each.lvalues[0], "name", "") == name
            ):
                return replace(place, line=each.line)
        return None

    def _members(self, info: nodes.TypeInfo) -> dict[str, Symbol]:
        homes: dict[str, tuple[nodes.TypeInfo, nodes.SymbolTableNode]] = {}
        for owner in reversed(info.mro):
            for name, entry in owner.names.items():
                # mypy copies a frozen dataclass's fields into each subclass, without their lines.
                is_copy = (
                    name in homes and isinstance(entry.node, nodes.Var) and entry.node.line < 0
                )
                if not self._build.owns(owner.fullname):
                    homes.pop(name, None)
                elif _is_promised(name, entry) and not is_copy:
                    homes[name] = (owner, entry)
        members = {
            name: self._member(info, owner, name, entry.node)
            for name, (owner, entry) in homes.items()
            if entry.node
        }
        for name in members.keys() & set(_ORDERING):
            members[name] = _by_position(members[name])
        if info.is_enum or info.is_protocol:
            return members
        return self._with_constructor(info, members)

    def _with_constructor(
        self, info: nodes.TypeInfo, members: dict[str, Symbol]
    ) -> dict[str, Symbol]:
        owner, name = next(
            (c, n) for c in info.mro for n in ("__init__", "__new__") if n in c.names
        )
        entry = owner.names[name]
        assert entry.node is not None
        made = self._member(info, owner, name, entry.node)
        signatures = tuple(replace(each, result=NONE) for each in made.signatures)
        made = replace(made, name="__init__", kind="method", type=None, signatures=signatures)
        is_generated = entry.plugin_generated or (
            owner.is_named_tuple and self._build.owns(owner.fullname)
        )
        parameters = signatures[0].parameters if is_generated and signatures else ()
        if not is_generated or not all(
            self._is_field(members.get(p.name), p.type) for p in parameters
        ):
            return members | {"__init__": made}
        fields = {}
        for each in parameters:
            marks = _marks({"optional": each.default, "keyword_only": each.passing == "keyword"})
            member = members.pop(each.name)
            value = (member.value or "...") if each.default else None
            fields[each.name] = replace(
                member, kind="field", value=value, marks=member.marks | marks
            )
        with_values = tuple(replace(each, default=fields[each.name].value) for each in parameters)
        made = replace(
            made, signatures=(Signature(with_values, NONE),), marks=made.marks | {"generated"}
        )
        return fields | members | {"__init__": made}

    def _is_field(self, member: Symbol | None, taken: Type) -> bool:
        """Not so where the constructor takes another name or type, as with a converter."""
        if not (member and member.type and member.kind == "attribute"):
            return False
        return member.type == taken or is_subtype(self._build, taken, member.type)

    def _member(
        self, info: nodes.TypeInfo, owner: nodes.TypeInfo, name: str, node: nodes.SymbolNode
    ) -> Symbol:
        place = self._place(node, owner.fullname)
        found = Symbol(
            name=name, kind="attribute", place=place, marks=_marks({"inherited": owner is not info})
        )
        if isinstance(inner := self._class_behind(node), nodes.TypeInfo):
            instance = Type("class", inner.fullname, (ANY,) * len(inner.type_vars))
            return replace(found, type=Type("type", args=(instance,)))
        if owner.is_enum and name in owner.enum_members:
            value = member_value(owner, name, self._build.modules)
            return replace(found, kind="member", value=value)
        declared = _declared(node)
        if declared and owner is not info:
            as_owner = map_instance_to_supertype(_instance(info), owner)
            declared = expand_type_by_instance(declared, as_owner)
        return self._value(found, node, declared, owner.defn.defs.body, info)

    def _value(
        self,
        found: Symbol,
        node: nodes.SymbolNode,
        declared: types.Type | None,
        block: Sequence[nodes.Statement],
        info: nodes.TypeInfo | None,
    ) -> Symbol:
        """A function, a property or a variable, in a module or in the class `info`."""
        outer = info.defn.type_vars if info else []
        parts = list(node.items) if isinstance(node, nodes.OverloadedFuncDef) else [node]
        functions = [p.func if isinstance(p, nodes.Decorator) else p for p in parts]
        written = [each for each in functions if isinstance(each, nodes.FuncDef)]
        head = parts[0].var if parts and isinstance(parts[0], nodes.Decorator) else node
        proper = types.get_proper_type(declared)
        marks = found.marks | _marks(
            {
                "final": getattr(head, "is_final", False),
                "abstract": any(each.abstract_status == nodes.IS_ABSTRACT for each in written),
                "ClassVar": getattr(head, "is_classvar", False),
            }
        )
        found = replace(found, marks=marks)
        is_function = isinstance(proper, types.FunctionLike) and not proper.is_type_obj()
        if is_function and isinstance(proper, types.FunctionLike):
            if written and isinstance(head, nodes.Var) and head.is_property:
                kind: SymbolKind = "attribute" if head.is_settable_property else "property"
                getter = self._reader(outer).signature(proper.items[0], True, {})
                gives = _without_own_variables(getter.result)
                takes = self._setter(head, outer)
                return replace(
                    found, kind=kind, type=gives, setter=None if takes == gives else takes
                )
            is_assigned = (
                isinstance(node, nodes.Var)
                and node.is_inferred
                and (not info or node.is_initialized_in_class)
            )
            if written or is_assigned:
                kind = "classmethod" if written and written[0].is_class else "method"
                is_static = bool(written) and written[0].is_static and written[0].name != "__new__"
                bound = bool(info) and not is_static and not proper.items[0].is_bound
                sources = (
                    written if len(written) == len(proper.items) else [None] * len(proper.items)
                )
                signatures = tuple(
                    self._reader(outer).signature(item, bound, self._defaults(source, bound))
                    for item, source in zip(proper.items, sources, strict=True)
                )
                return replace(
                    found, kind="staticmethod" if is_static else kind, signatures=signatures
                )
        if isinstance(node, nodes.Var):
            source = assigned(block, node.name)
            is_read_only = info and (node.is_property or node.is_final)
            found = replace(
                found,
                value=value_text(source, self._build.modules) if source else None,
                marks=marks | _marks({"read_only": is_read_only}),
            )
        elif isinstance(head, nodes.Var) and head.is_property:
            found = replace(found, kind="attribute" if head.is_settable_property else "property")
        if info and isinstance(proper, types.Instance) and proper.type.get("__get__"):
            # A descriptor is what it gives.
            declared = _got_from(proper)
            found = found if proper.type.get("__set__") else replace(found, kind="property")
            proper = types.get_proper_type(declared)
            is_function = isinstance(proper, types.FunctionLike) and not proper.is_type_obj()
        if isinstance(proper, types.Instance) and self._calls(proper):
            call = types.get_proper_type(find_member("__call__", proper, proper, is_operator=True))
            items = call.items if isinstance(call, types.FunctionLike) else []
            found = replace(
                found,
                signatures=tuple(self._reader(outer).signature(each, False, {}) for each in items),
            )
        elif is_function and isinstance(proper, types.FunctionLike):
            found = replace(
                found,
                signatures=tuple(
                    self._reader(outer).signature(each, False, {}) for each in proper.items
                ),
            )
        seen = _without_own_variables(self._reader(outer).type(declared))
        if seen.kind == "unknown" and len(written) == 1 and found.kind != "property":
            # Behind a decorator that mypy cannot find, only the function itself can be judged.
            bare, bound = types.get_proper_type(_declared(written[0])), bool(info)
            bound = bound and not written[0].is_static
            if isinstance(bare, types.CallableType):
                defaults = self._defaults(written[0], bound)
                found = replace(
                    found, signatures=(self._reader(outer).signature(bare, bound, defaults),)
                )
        return replace(found, type=seen)

    def _setter(self, of: nodes.Var, outer: Sequence[types.TypeVarLikeType]) -> Type | None:
        if not (of.is_settable_property and of.setter_type and len(of.setter_type.arg_types) == 2):
            return None
        takes = self._reader(outer).type(of.setter_type.arg_types[1])
        is_plain = takes != UNANNOTATED and all(each.kind != "variable" for each in takes.walk())
        return takes if is_plain else None

    def _calls(self, instance: types.Instance) -> bool:
        return instance.type.get("__call__") is not None and not instance.type.is_metaclass()

    def _defaults(self, function: nodes.FuncDef | None, bound: bool) -> dict[str, str]:
        """For each parameter, in order. A function from mypy's cache has no arguments."""
        arguments = getattr(function, "arguments", [])[bound:]
        return {a.variable.name: value_text(a.initializer, self._build.modules) for a in arguments}


def _is_promised(name: str, entry: nodes.SymbolTableNode) -> bool:
    if not re.fullmatch(r"__\w+__", name):
        return name.isidentifier() and not name.startswith("_")
    is_method = isinstance(entry.node, nodes.FuncBase | nodes.Decorator) or isinstance(
        types.get_proper_type(entry.type), types.FunctionLike | types.AnyType
    )
    if entry.plugin_generated:
        return name in _ORDERING
    return (is_method or name == "__hash__") and not _NOT_PROMISED.fullmatch(name)


def _by_position(operator: Symbol) -> Symbol:
    """As mypy reads one that is written out. One that it generates names its parameter."""
    signatures = (
        replace(each, parameters=(replace(each.parameters[0], passing="position"),))
        if len(each.parameters) == 1 and each.parameters[0].passing == "either"
        else each
        for each in operator.signatures
    )
    return replace(operator, signatures=tuple(signatures))


def _declared(node: nodes.SymbolNode) -> types.Type | None:
    if isinstance(node, nodes.OverloadedFuncDef) and node.is_property:
        return _declared(node.items[0])
    if isinstance(node, nodes.FuncDef) and node.type is None:
        untyped = callable_type(node, _standard("builtins.function"))
        coroutine = _standard("typing.Coroutine", *[untyped.ret_type] * 3)
        return untyped.copy_modified(ret_type=coroutine) if node.is_coroutine else untyped
    return getattr(node, "type", None)


def _got_from(descriptor: types.Instance) -> types.Type:
    """What an instance gets. The overload for `None` is what the class gets."""
    get = types.get_proper_type(find_member("__get__", descriptor, descriptor, is_operator=True))
    for each in get.items if isinstance(get, types.FunctionLike) else ():
        if not any(
            isinstance(types.get_proper_type(t), types.NoneType) for t in each.arg_types[:1]
        ):
            return each.ret_type
    return descriptor


def _instance(info: nodes.TypeInfo) -> types.Instance:
    whole = fill_typevars(info)
    return whole.partial_fallback if isinstance(whole, types.TupleType) else whole


def _standard(name: str, *args: types.Type) -> types.Instance:
    return types.Instance(lookup_stdlib_typeinfo(name, modules_state.modules), args)


def _without_own_variables(of: Type) -> Type:
    """Only a signature can declare a type variable of its own."""
    return of.map(lambda t: ANY if t.kind == "variable" and t.name.startswith("U") else t)


def _marks(flags: dict[Mark, object]) -> frozenset[Mark]:
    return frozenset(mark for mark, is_set in flags.items() if is_set)
