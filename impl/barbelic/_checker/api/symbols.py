"""Describes one definition: a class with its members, a function, an alias or a constant."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat

from mypy import nodes, types
from mypy.expandtype import expand_type_by_instance
from mypy.lookup import lookup_stdlib_typeinfo
from mypy.maptype import map_instance_to_supertype
from mypy.modules_state import modules_state
from mypy.subtypes import find_member, infer_class_variances
from mypy.typeops import callable_type, get_all_type_vars
from mypy.typevars import fill_typevars

from barbelic._checker.api.build import Build
from barbelic._checker.api.classes import (
    class_traits,
    dataclass_facts,
    decorator_options,
    is_special_method,
    missing_base,
    transform_text,
)
from barbelic._checker.api.from_mypy import TypeReader
from barbelic._checker.api.model import (
    ANY,
    NONE,
    STUB_IMPLEMENTATION,
    STUB_MODULE,
    UNANNOTATED,
    Mark,
    Place,
    Symbol,
    SymbolKind,
    Type,
    unknown,
)
from barbelic._checker.api.modules import is_standard
from barbelic._checker.api.source import STARS, Function
from barbelic._checker.api.to_mypy import is_subtype
from barbelic._checker.api.values import Values, enum_values

# The constructor is described as one member, whichever of these make it.
_CONSTRUCTING = re.compile(r"__(init|new|\w+_init)__")
_RELEASE_NUMBER = re.compile(r"(?i)_*version(_info|_tuple|_string)?_*")  # which is meant to change
_LARGE_ALIAS = 100  # types, with the aliases in it expanded
_WRAPPERS = {
    *("classmethod", "staticmethod", "property", "cached_property"),
    *("cache", "lru_cache", "singledispatch"),
}
_ORDERING = ("__lt__", "__le__", "__gt__", "__ge__")
_UNSAID_BASES = ("builtins.object", "typing._TypedDict", "typing_extensions._TypedDict")


class SymbolReader:
    def __init__(self, build: Build, public: Container[str]) -> None:
        """Types keep the name of an alias that is in `public`. They expand most others."""
        self._build, self._public = build, public
        self._values = partial(Values.around, build)
        self._sizes: dict[str, int] = {}
        # The members that are alike in every subclass, by their names and whether they are own.
        self._alike: dict[tuple[str, bool], Symbol] = {}

    def reader(self, outer: Sequence[types.TypeVarLikeType] = ()) -> TypeReader:
        return TypeReader(self._keeps, outer)

    def class_behind(self, node: nodes.SymbolNode) -> nodes.SymbolNode:
        """Returns the class `New` for `Old = New`. A `type` statement stays an alias."""
        if isinstance(node, nodes.TypeAlias) and not node.python_3_12_type_alias:
            target = types.get_proper_type(node.target)
            if isinstance(target, types.Instance) and self._build.is_local(target.type.fullname):
                return target.type if node.no_args or not target.args else node
        return node

    def symbol(self, name: str, node: nodes.SymbolNode) -> Symbol:
        found = Symbol(name=name, kind="alias", place=self._place(name))
        if isinstance(node, nodes.TypeAlias):
            reader = self.reader(node.alias_tvars)
            return replace(
                found,
                variables=tuple(map(reader.variable, node.alias_tvars)),
                type=reader.type(node.target),
                marks=_marks({"recursive": types.TypeAliasType(node, []).is_recursive}),
                traits=self._alias_traits(node),
            )
        if isinstance(node, nodes.TypeInfo) and node.fullname != name:
            return replace(found, type=Type("class", node.fullname, (ANY,) * len(node.type_vars)))
        if isinstance(node, nodes.TypeInfo) and node.is_newtype:
            base = self.reader().type(node.tuple_type or node.bases[0])
            return replace(found, kind="NewType", type=base)
        if isinstance(node, nodes.TypeInfo):
            return self._class(found, node)
        found = self._value(found, node, declared_type(node), name, None)
        if isinstance(node, nodes.TypeVarLikeExpr) and self._build.is_local(node.fullname):
            values, short = self._values(node.fullname)
            found = replace(found, traits={"value": values.assigned(short) or "..."})
        return replace(
            found, kind="constant" if found.type else "function", marks=found.marks & {"final"}
        )

    def _alias_traits(self, alias: nodes.TypeAlias) -> dict[str, str]:
        traits = {"type statement": "yes"} if alias.python_3_12_type_alias else {}
        if self._build.is_local(alias.fullname):
            values, name = self._values(alias.fullname)
            traits |= values.options(name) | values.unseen(name)
            traits |= {"quoted": "yes"} if (values.assigned(name) or " ")[0] in "'\"" else {}
        return traits

    def _keeps(self, alias: nodes.TypeAlias) -> bool:
        use = types.TypeAliasType(alias, [])
        return self._build.find(alias.fullname) is alias and (
            alias.fullname in self._public or self._size(use) > _LARGE_ALIAS
        )

    def _size(self, use: types.TypeAliasType) -> int:
        """Counts the types in an alias. An alias in it that keeps its name counts as one."""
        assert use.alias
        if use.alias.fullname not in self._sizes:
            target = self.reader(use.alias.alias_tvars).type(use.alias.target)
            self._sizes[use.alias.fullname] = sum(1 for _ in target.walk())
        return self._sizes[use.alias.fullname]

    def _place(self, fullname: str, member: str = "") -> Place | None:
        """Returns where the project defines it. A generated member has the place of its class."""
        if not self._build.is_local(fullname):
            return None
        source, name = self._build.locate(fullname)
        return Place(source.file, source.line(f"{name}.{member}") or source.line(name) or 1)

    def _class(self, found: Symbol, info: nodes.TypeInfo) -> Symbol:
        infer_class_variances(info)
        reader = self.reader(info.defn.type_vars)
        made = dataclass_facts(info)
        missing = missing_base(self._build, info)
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
                    "eq=False": decorator_options(self._build, info).get("eq") == "False",
                    "runtime_checkable": info.runtime_protocol,
                    "abstract": info.is_abstract and not info.is_protocol,
                    "open": info.get("__getattr__") or (info.fallback_to_any and not missing),
                }
            ),
            variables=tuple(map(reader.variable, info.defn.type_vars)),
            traits=class_traits(self._build, info) | self._hidden_traits(info.fullname, info),
        )
        if keyed := info.typeddict_type:
            values, _ = self._values(f"{info.fullname}._")
            required, read_only = keyed.required_keys, keyed.readonly_keys
            keys = {
                name: Symbol(
                    name=name,
                    kind="key",
                    place=self._place(info.fullname, name),
                    traits=values.options(name) if name.isidentifier() else {},
                    type=reader.type(item),
                    marks=_marks(
                        {"optional": name not in required, "read_only": name in read_only}
                    ),
                )
                for name, item in sorted(keyed.items.items())  # as in mypy's cache
            }
            return replace(found, members=keys)
        bases = [base for base in info.bases if base.type.fullname not in _UNSAID_BASES]
        if info.is_named_tuple:
            bases = [base for base in bases if base.type.fullname != "builtins.tuple"]
        unseen = unknown(missing) if missing else ANY
        return replace(
            found,
            bases=(*map(reader.type, bases), *[unseen] * info.fallback_to_any),
            ancestors=tuple(each.fullname for each in info.mro[1:-1]),
            members=self._members(info),
        )

    def _members(self, info: nodes.TypeInfo) -> dict[str, Symbol]:
        homes: dict[str, tuple[nodes.TypeInfo, nodes.SymbolTableNode]] = {}
        private = info.protocol_members if info.is_protocol else dict(info.abstract_attributes)
        to_implement = {name for name in private if not name.endswith("__")}
        for owner in reversed(info.mro):
            if not self._build.is_local(owner.fullname):
                homes = {name: home for name, home in homes.items() if name not in owner.names}
                continue
            source, inner = self._build.locate(owner.fullname)
            for name, entry in sorted(owner.names.items()):  # as in mypy's cache
                # mypy copies a frozen dataclass's fields into each subclass.
                is_copy = name in homes and not source.line(f"{inner}.{name}")
                is_case = info.is_enum and name[0] == "_" and name in info.enum_members
                if (is_case or name in to_implement or _is_promised(name, entry)) and not (
                    is_copy and isinstance(entry.node, nodes.Var)
                ):
                    homes[name] = (owner, entry)
        cases = enum_values(info, self._values(f"{info.fullname}._")[0]) if info.is_enum else {}
        members = {
            name: self._member(info, owner, name, entry.node, cases)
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
        made = self._member(info, owner, name, entry.node, {})
        signatures = tuple(
            each if each.result.name == "typing.Coroutine" else replace(each, result=NONE)
            for each in made.signatures
        )
        results = (each.result for each in made.signatures if made.place)
        others = [
            _outline(t)
            for t in results
            if t.kind in ("class", "never") and not info.has_base(t.name)
        ]
        traits = {**made.traits, "result": ", ".join(others)} if others else made.traits
        made = replace(
            made, name="__init__", kind="method", type=None, signatures=signatures, traits=traits
        )
        is_generated = entry.plugin_generated or (
            owner.is_named_tuple and self._build.is_local(owner.fullname)
        )
        if not (is_generated and signatures):
            return members | {"__init__": made}
        taken = signatures[0].parameters
        parameters = tuple(
            replace(p, default=p.default and self._default(info, p.name)) for p in taken
        )
        made = replace(made, signatures=(replace(signatures[0], parameters=parameters),))
        if not all(self._is_field(members.get(p.name), p.type) for p in parameters):
            return members | {"__init__": made}
        fields = {}
        for each in parameters:
            marks = _marks({"optional": each.default, "keyword_only": each.passing == "keyword"})
            member = members.pop(each.name)
            traits = {name: text for name, text in member.traits.items() if name != "value"}
            fields[each.name] = replace(
                member, kind="field", value=each.default, marks=member.marks | marks, traits=traits
            )
        return fields | members | {"__init__": replace(made, marks=made.marks | {"generated"})}

    def _default(self, info: nodes.TypeInfo, field: str) -> str:
        owners = (each.fullname for each in info.mro if not is_standard(each.fullname))
        found = (self._values(f"{each}.{field}") for each in owners)
        return next(filter(None, (values.assigned(name) for values, name in found)), "...")

    def _functions(self, fullname: str, overloads: bool = True) -> list[Function]:
        source, name = self._build.locate(fullname if self._build.is_local(fullname) else "")
        return source.functions(name, overloads)

    def _is_field(self, member: Symbol | None, taken: Type) -> bool:
        """Tells whether the constructor takes the member as it is, with no converter."""
        if not (member and member.type and member.kind == "attribute"):
            return False
        return member.type == taken or is_subtype(self._build, taken, member.type)

    def _member(
        self,
        info: nodes.TypeInfo,
        owner: nodes.TypeInfo,
        name: str,
        node: nodes.SymbolNode,
        cases: dict[str, str],
    ) -> Symbol:
        """Describes one member. `cases` has the values of an enum's members."""
        fullname, own = f"{owner.fullname}.{name}", declared_type(node)
        declared = own
        if own and owner is not info and owner.type_vars:
            declared = expand_type_by_instance(
                own, map_instance_to_supertype(_instance(info), owner)
            )
        is_alike = declared == own
        if is_alike and (known := self._alike.get((fullname, owner is info))):
            return known
        found = Symbol(name=name, kind="attribute", place=self._place(owner.fullname, name))
        if is_alike and owner is not info:
            found = self._member(owner, owner, name, node, cases)
        elif isinstance(inner := self.class_behind(node), nodes.TypeInfo):
            instance = Type("class", inner.fullname, (ANY,) * len(inner.type_vars))
            found = replace(found, type=Type("type", args=(instance,)))
        elif name in cases:
            traits = self._hidden_traits(fullname, node)
            found = replace(found, kind="member", value=cases[name], traits=traits)
        else:
            found = self._value(found, node, declared, fullname, info)
        found = found if owner is info else replace(found, marks=found.marks | {"inherited"})
        return self._alike.setdefault((fullname, owner is info), found) if is_alike else found

    def _value(
        self,
        found: Symbol,
        node: nodes.SymbolNode,
        declared: types.Type | None,
        fullname: str,
        info: nodes.TypeInfo | None,
    ) -> Symbol:
        """Describes a function, a property or a variable, in a module or in the class `info`."""
        outer = info.defn.type_vars if info else []
        parts = list(node.items) if isinstance(node, nodes.OverloadedFuncDef) else [node]
        functions = [p.func if isinstance(p, nodes.Decorator) else p for p in parts]
        written = [each for each in functions if isinstance(each, nodes.FuncDef)]
        head = parts[0].var if parts and isinstance(parts[0], nodes.Decorator) else node
        proper = types.get_proper_type(declared)
        if isinstance(proper, types.UnionType) and len(set(proper.items)) == 1:
            proper = types.get_proper_type(proper.items[0])
        marks = _marks(
            {
                "final": getattr(head, "is_final", False),
                "abstract": any(each.abstract_status == nodes.IS_ABSTRACT for each in written),
                "ClassVar": getattr(head, "is_classvar", False),
            }
        )
        traits = self._hidden_traits(fullname, node) if written else {}
        traits |= _function_traits(written, proper) if written else {}
        found = replace(found, marks=marks, traits=traits) if marks or traits else found
        is_assigned = isinstance(node, nodes.Var) and node.is_inferred
        is_assigned = is_assigned and (not info or getattr(node, "is_initialized_in_class", False))
        if (
            (items := _calls(proper))
            and written
            and isinstance(head, nodes.Var)
            and head.is_property
        ):
            kind: SymbolKind = "attribute" if head.is_settable_property else "property"
            gives = _without_own_variables(self.reader(outer).signature(items[0], True, {}).result)
            takes = self._setter(head, outer)
            return replace(found, kind=kind, type=gives, setter=None if takes == gives else takes)
        if items and (written or is_assigned):
            kind = "classmethod" if written and written[0].is_class else "method"
            is_static = bool(written) and written[0].is_static and written[0].name != "__new__"
            bound = bool(info) and not is_static and not items[0].is_bound
            origin = fullname if written else self._assigned_function(fullname)
            defaults = [self._defaults(origin, f, bound) for f in self._functions(origin)]
            pairs = zip(
                items, defaults if len(defaults) == len(items) else repeat({}), strict=False
            )
            signatures = tuple(self.reader(outer).signature(each, bound, d) for each, d in pairs)
            found = replace(
                found, kind="staticmethod" if is_static else kind, signatures=signatures
            )
            return self._with_implementation(found, node, fullname, bound)
        if isinstance(node, nodes.Var):
            is_read_only = info and (node.is_property or node.is_final)
            found = replace(found, marks=marks | _marks({"read_only": is_read_only}))
            if self._build.is_local(fullname):
                values, name = self._values(fullname)
                value, traits = values.assigned(name), values.options(name)
                if value or (info and dataclass_facts(info) and not node.is_classvar):
                    traits |= self._hidden_traits(fullname, node)
                value = None if not info and _RELEASE_NUMBER.fullmatch(name) else value
                if value and not node.is_final and name != "model_config":  # see class_traits
                    traits["value"] = value
                found = replace(found, value=value if node.is_final else None, traits=traits)
        elif isinstance(head, nodes.Var) and head.is_property:
            found = replace(found, kind="attribute" if head.is_settable_property else "property")
        if info and isinstance(proper, types.Instance) and proper.type.get("__get__"):
            # A descriptor is what it gives.
            declared = _got_from(proper)
            found = found if proper.type.get("__set__") else replace(found, kind="property")
            proper = types.get_proper_type(declared)
        if isinstance(proper, types.Instance) and not proper.type.is_metaclass():
            proper = _special(proper, "__call__") if proper.type.get("__call__") else None
        calls = tuple(self.reader(outer).signature(each, False, {}) for each in _calls(proper))
        of = _without_own_variables(self.reader(outer).type(declared))
        found = replace(found, signatures=calls, type=of)
        if isinstance(head, nodes.Var) and head.is_property:
            return found
        bound = bool(info) and bool(written) and not written[0].is_static
        return self._with_implementation(found, node, fullname, bound)

    def _assigned_function(self, fullname: str) -> str:
        """Returns the function that a variable is another name for, or else an empty string."""
        values, name = self._values(fullname if self._build.is_local(fullname) else "")
        return getattr(values.named_by(name), "fullname", "")

    def _hidden_traits(self, fullname: str, node: nodes.SymbolNode) -> dict[str, str]:
        """Returns what Python makes of a definition, and mypy does not keep."""
        if not self._build.is_local(fullname):
            return {}
        source, name = self._build.locate(fullname)
        functions, (values, short) = source.functions(name), self._values(fullname)
        traits = values.unseen(short) | {"may be absent": "yes" * source.may_be_absent(name)}
        if any("deleter" in each.decorators for each in functions):
            traits["deleter"] = "yes"
        traits["decorators"] = ", ".join(_unseen_wrappers(name, source.functions(name, False)))
        is_abstract = ["abstractmethod" in each.decorators for each in functions]
        if (
            "." in name
            and not any(is_abstract)
            and any(f.is_left_to_subclasses for f in functions[:1])
        ):
            traits["not implemented"] = "yes"
        if any(is_abstract) and not is_abstract[0]:
            traits["abstract setter"] = "yes"
        if len(functions) > 1 and not isinstance(node, nodes.OverloadedFuncDef):
            traits["second definition"] = self._parameters_text(fullname)  # mypy keeps the first
        if (functions or source.class_def(name)) and values.assigned(short) != short:  # a backport
            traits["assigned value"] = values.assigned(short) or ""
        if source.values(f"{name}.__slots__")[1:]:
            traits["last __slots__"] = values.text(source.values(f"{name}.__slots__")[-1])
        if isinstance(node, nodes.TypeInfo) and "__init__" in node.names:
            other = "__init__" if node.is_protocol else "__new__"  # which is no member
            traits[other] = self._parameters_text(f"{fullname}.{other}")
        return {key: text for key, text in traits.items() if text}

    def _parameters_text(self, fullname: str) -> str:
        """Returns the parameters of the last `def` of a name, unless it takes anything."""
        for last in self._functions(fullname, overloads=False)[-1:]:
            if last.node.arg_kinds[1:] != list(STARS):
                head = [each for each in last.decorators if each in _WRAPPERS]
                return " ".join([*head, self._values(fullname)[0].statement(last.node)])
        return ""

    def _with_implementation(
        self, found: Symbol, node: nodes.SymbolNode, fullname: str, bound: bool
    ) -> Symbol:
        """Adds the `def` behind overloads or a decorator. Its types count where those hide them."""
        is_hidden = not found.signatures or found.signatures[0].takes_anything
        module = self._build.module_of(fullname)
        inner = fullname.removeprefix(f"{module}.").replace(".", "_")
        function: nodes.SymbolNode | None = None
        if module.endswith(STUB_MODULE):
            function = self._build.find(f"{module}.{STUB_IMPLEMENTATION}{inner}")
        if function:
            fullname, bound = function.fullname, False
        elif isinstance(node, nodes.OverloadedFuncDef):
            function = node.impl.func if isinstance(node.impl, nodes.Decorator) else node.impl
        elif isinstance(node, nodes.Decorator) and (is_hidden or found.type):
            function = node.func
        source = self._functions(fullname, overloads=False)[-1:]
        if source and not is_hidden and (function or found.signatures[0].result.is_guard):
            is_async = source[0].node.is_coroutine  # which overloads and a TypeGuard do not show
            if is_async != (found.signatures[0].result.name == "typing.Coroutine"):
                traits = {"what runs": "async def" if is_async else "def"}
                found = replace(found, traits={**found.traits, **traits})
        if isinstance(node, nodes.Decorator) and not function and (own := _calls(node.func.type)):
            result = self.reader().type(own[0].ret_type)
            if _outline(result) != _outline(found.signatures[0].result):
                found = replace(found, traits={**found.traits, "own result": _outline(result)})
        bare = types.get_proper_type(declared_type(function)) if function and source else None
        if not isinstance(bare, types.CallableType):
            return found
        signature = self.reader().signature(bare, bound, self._defaults(fullname, source[0], bound))
        signature = replace(signature, variables=()).map(
            lambda t: UNANNOTATED if t.kind == "variable" or not is_hidden else t
        )
        return replace(found, implementation=signature)

    def _setter(self, of: nodes.Var, outer: Sequence[types.TypeVarLikeType]) -> Type | None:
        if not (of.is_settable_property and of.setter_type and len(of.setter_type.arg_types) == 2):
            return None
        takes = self.reader(outer).type(of.setter_type.arg_types[1])
        is_plain = takes != UNANNOTATED and all(each.kind != "variable" for each in takes.walk())
        return takes if is_plain else None

    def _defaults(self, fullname: str, function: Function, bound: bool) -> dict[str, str]:
        """Returns the default of each parameter, in order."""
        values, _ = self._values(fullname)
        return {
            each.variable.name: values.text(each.initializer) if each.initializer else "..."
            for each in function.node.arguments[bound:]
        }


def _unseen_wrappers(name: str, functions: list[Function]) -> Iterator[str]:
    """mypy shows only the first wrapper, and none on a constructor, setter or implementation."""
    lists = [[each for each in f.decorators if each in _WRAPPERS] for f in functions]
    for function, wrappers in zip(functions, lists, strict=True):
        if "overload" in functions[0].decorators and wrappers != lists[0]:
            yield from wrappers or ["none on the implementation"]
        elif "setter" in function.decorators or _CONSTRUCTING.search(name):
            yield from wrappers
        else:
            yield from (each for each in wrappers[1:] if not each.endswith("cache"))


def _function_traits(written: list[nodes.FuncDef], seen: types.ProperType | None) -> dict[str, str]:
    specs = (transform_text(each.dataclass_transform_spec) for each in written)
    traits = {
        "dataclass transform": next(filter(None, specs), ""),
        "default body": "yes" if any(map(_is_default_body, written)) else "",
        "deprecated": "yes" if any(each.deprecated for each in written) else "",
        "unsolved variable": "yes" if any(map(_binds_too_early, _calls(seen))) else "",
        "self type": ", ".join(filter(None, map(_restricted_self, written))),
    }
    return {name: text for name, text in traits.items() if text}


def _is_default_body(method: nodes.FuncDef) -> bool:
    """Tells whether a subclass of its protocol can leave the method out."""
    return bool(method.info and method.info.is_protocol) and not method.abstract_status


def _restricted_self(method: nodes.FuncDef) -> str:
    """Returns what an annotation such as `self: Box[int]` asks for beyond the class."""
    is_bound = method.info and not method.is_static and isinstance(method.type, types.CallableType)
    first = getattr(method.type, "arg_types", [])[:1] if is_bound else []
    given = (TypeReader(lambda _: False).type(each) for each in first)
    return " ".join(_outline(each, method.info.fullname) for each in given).strip()


def _outline(of: Type, but: str | None = None) -> str:
    """Returns the classes and the literals in a type, without their modules."""
    parts = (
        t for t in of.walk() if t.kind in ("class", "literal", "none", "never") and t.name != but
    )
    return " ".join(t.value or t.name.rpartition(".")[2] or t.kind for t in parts)


def _binds_too_early(function: types.CallableType) -> bool:
    """Tells whether it binds a type variable that only the function it returns could solve."""
    result = types.get_proper_type(function.ret_type)
    taken = result.arg_types if isinstance(result, types.CallableType) else []
    solved = {each.id for of in function.arg_types for each in get_all_type_vars(of)}
    later = {each.id for of in taken for each in get_all_type_vars(of)}
    return any(each.id in later - solved for each in function.variables)


def _is_promised(name: str, entry: nodes.SymbolTableNode) -> bool:
    if not re.fullmatch(r"__\w+__", name):
        return name == "_missing_" or (name.isidentifier() and not name.startswith("_"))
    if entry.plugin_generated:
        return name in _ORDERING
    return (is_special_method(entry) or name == "__hash__") and not _CONSTRUCTING.fullmatch(name)


def _by_position(operator: Symbol) -> Symbol:
    """Makes a generated operator's parameter positional, as mypy reads a written one."""
    signatures = (
        replace(each, parameters=(replace(each.parameters[0], passing="position"),))
        if len(each.parameters) == 1 and each.parameters[0].passing == "either"
        else each
        for each in operator.signatures
    )
    return replace(operator, signatures=tuple(signatures))


def declared_type(node: nodes.SymbolNode) -> types.Type | None:
    """Returns a node's type, also for a function that has no annotation."""
    if isinstance(node, nodes.OverloadedFuncDef) and node.is_property:
        return declared_type(node.items[0])
    if isinstance(node, nodes.FuncDef) and node.type is None:
        untyped = callable_type(node, _standard("builtins.function"))
        coroutine = _standard("typing.Coroutine", *[untyped.ret_type] * 3)
        return untyped.copy_modified(ret_type=coroutine) if node.is_coroutine else untyped
    return getattr(node, "type", None)


def _calls(of: types.Type | None) -> list[types.CallableType]:
    """Returns the overloads of a function. A class is none."""
    proper = types.get_proper_type(of)
    is_function = isinstance(proper, types.FunctionLike) and not proper.is_type_obj()
    return getattr(proper, "items", []) if is_function else []


def _special(of: types.Instance, method: str) -> types.ProperType | None:
    return types.get_proper_type(find_member(method, of, of, is_operator=True))


def _got_from(descriptor: types.Instance) -> types.Type:
    """Returns what an instance gets. The overload for `None` is what the class gets."""
    for each in _calls(_special(descriptor, "__get__")):
        if types.NoneType() not in types.get_proper_types(each.arg_types[:1]):
            return each.ret_type
    return descriptor


def _instance(info: nodes.TypeInfo) -> types.Instance:
    whole = fill_typevars(info)
    return whole.partial_fallback if isinstance(whole, types.TupleType) else whole


def _standard(name: str, *args: types.Type) -> types.Instance:
    return types.Instance(lookup_stdlib_typeinfo(name, modules_state.modules), args)


def _without_own_variables(of: Type) -> Type:
    """Replaces a function's type variables by `Any`, since only a signature declares them."""
    return of.map(lambda t: ANY if t.kind == "variable" and t.name.startswith("U") else t)


def _marks(flags: dict[Mark, object]) -> frozenset[Mark]:
    return frozenset(mark for mark, is_set in flags.items() if is_set)
