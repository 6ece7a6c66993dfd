"""A type, as a rule sees it. It is a contract's if that contract's packages define it."""

from collections.abc import Collection, Iterator, Sequence

from mypy import nodes as n, types as t
from mypy.erasetype import erase_typevars
from mypy.maptype import map_instance_to_supertype
from mypy.messages import format_type_bare
from mypy.options import Options
from mypy.subtypes import is_proper_subtype, is_subtype

from barbelic._checker.code.lazy import lazy
from barbelic._checker.vocabulary import Vocabulary

_PLAIN = Options()
_WITH_ITEMS = (t.UnionType, t.TupleType, t.Overloaded)
_LEAVES = (t.AnyType, t.NoneType, type(None))


def short(dotted_name: str) -> str:
    """mypy adds `@line` to the name of a class in a function."""
    return dotted_name.rpartition(".")[2].partition("@")[0]


class Types:
    """Makes each `Type` once, so that no question about it is worked out twice."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._made: dict[object, Type] = {}

    def of(self, raw: t.Type | None) -> "Type":
        key: object = id(raw)
        if type(raw) is t.Instance and not raw.args and not raw.last_known_value:
            key = raw.type
        elif type(raw) is t.TypeAliasType:
            key = raw  # an alias that holds itself is a new object at each level
        if (found := self._made.get(key)) is None:
            found = self._made[key] = Type(raw, self)
        return found

    def may_mention_a_contract(self, raw: t.Type | None) -> bool:
        """Most types do not, and this tells so without making a `Type` of each part."""
        if type(raw) is t.Instance:
            if raw.type.is_newtype or self.vocabulary.owns(raw.type.fullname):
                return True
            return bool(raw.args) and any(map(self.may_mention_a_contract, raw.args))
        if type(raw) is t.CallableType:
            return any(map(self.may_mention_a_contract, (raw.ret_type, *raw.arg_types)))
        if isinstance(raw, _WITH_ITEMS):
            is_named = type(raw) is t.TupleType and self.may_mention_a_contract(
                raw.partial_fallback
            )
            return is_named or any(map(self.may_mention_a_contract, raw.items))
        return not isinstance(raw, _LEAVES)


class Type:
    """It has no members where mypy worked out no type. `raw` is for this package alone."""

    def __init__(self, raw: t.Type | None, types: Types) -> None:
        self.raw = raw
        self.proper = t.get_proper_type(raw)
        self.info = _class_of(self.proper)
        self.name = self.info.fullname if self.info else ""  # in full, if it is an instance
        self._alias = raw.alias.fullname if type(raw) is t.TypeAliasType and raw.alias else ""
        self._types, self._of = types, types.of
        self._words = types.vocabulary

    def __str__(self) -> str:
        if self._alias:
            return short(self._alias)
        return format_type_bare(self.raw, _PLAIN) if self.raw else "Any"

    @property
    def brief(self) -> str:
        """Its classes without their arguments."""
        is_plain = self._alias or not self.classes
        return (
            str(self)
            if is_plain
            else " | ".join(dict.fromkeys(short(each.name) or str(each) for each in self.members))
        )

    @lazy
    def members(self) -> list["Type"]:
        """The alternatives of a union, or the type itself."""
        if isinstance(self.proper, t.UnionType):
            return [each for item in self.proper.items for each in self._of(item).members]
        return [self] if self.raw else []

    @lazy
    def lineage(self) -> list[str]:
        return [each.fullname for each in self.info.mro] if self.info else []

    def is_a(self, names: Collection[str]) -> bool:
        return self._alias in names or any(name in names for name in self.lineage)

    def may_be(self, names: Collection[str]) -> bool:
        return self._alias in names or any(each.is_a(names) for each in self.members)

    def lists(self, member: str, names: Collection[str]) -> bool:
        """Whether that field or method of this class is among the names."""
        return any(f"{name}.{member}" in names for name in self.lineage)

    def type_of(self, member: str) -> "Type":
        """As its class declares it."""
        symbol = self.info.get(member) if self.info else None
        return self._of(symbol.type if symbol else None)

    def has(self, member: str) -> bool:
        return bool(self.info and self.info.get(member))

    @property
    def is_any(self) -> bool:
        return isinstance(self.proper, t.AnyType)

    @property
    def says_nothing(self) -> bool:
        return self.is_any or self.name == "builtins.object"

    @property
    def is_none(self) -> bool:
        return isinstance(self.proper, t.NoneType)

    @property
    def is_text(self) -> bool:
        return any("builtins.str" in each.lineage for each in self.members)

    @property
    def is_tuple(self) -> bool:
        return isinstance(self.proper, t.TupleType)

    @property
    def is_written_any(self) -> bool:
        """Whether an `Any` in it was written by someone, and is no mere lack of an annotation."""
        anys = (part.proper for part in self.parts if isinstance(part.proper, t.AnyType))
        written = (t.TypeOfAny.explicit, t.TypeOfAny.from_omitted_generics)
        return any((each.source_any or each).type_of_any in written for each in anys)

    @property
    def is_an_error(self) -> bool:
        """By its contract's table, its base or its name."""
        is_listed = self.is_a(self._words.disjoint | {"builtins.BaseException"})
        return is_listed or self.name.endswith(("Err", "Error", "Failure"))

    @property
    def is_an_outcome(self) -> bool:
        """Whether it is always a contract's value, and may be one that must be used."""
        return self.may_be(self._words.must_use) and self.members == self.classes

    @property
    def is_frozen(self) -> bool:
        said = self.info.metadata if self.info else {}
        kinds = ("dataclass", "attrs", "pydantic-mypy-metadata")
        return any(said.get(kind, {}).get("frozen") for kind in kinds)

    @lazy
    def classes(self) -> list["Type"]:
        """The members that are instances of a contract's classes."""
        return [each for each in self.members if self._words.owns(each.name)]

    @lazy
    def ids(self) -> frozenset[str]:
        """The ids that such a value may be. An app's NewType of an id is that id."""
        infos = [each.info for each in self.members if each.info]
        bases = [base for info in infos if info.is_newtype for base in info.mro]
        return frozenset(b.fullname for b in bases if b.is_newtype and self._words.owns(b.fullname))

    @lazy
    def tags(self) -> set[object]:
        """The literals among its arguments: `"draft"` for `Page[Literal["draft"]]`."""
        arguments = self.proper.args if isinstance(self.proper, t.Instance) else ()
        return {value for each in arguments for value in self._of(each).literals}

    @property
    def literals(self) -> list[object]:
        found = [each.proper for each in self.members]
        known = [each.last_known_value if isinstance(each, t.Instance) else each for each in found]
        return [each.value for each in known if isinstance(each, t.LiteralType)]

    @property
    def is_for_display(self) -> bool:
        return bool(self.tags) and self.tags <= self._words.display_literals

    @property
    def is_display_literal(self) -> bool:
        return bool(self.literals) and set(self.literals) <= self._words.display_literals

    def is_tag(self, field: str) -> bool:
        """Whether that field's type is one of the class's arguments."""
        return isinstance(self.type_of(field).proper, t.TypeVarType)

    @property
    def may_be_for_display(self) -> bool:
        """A generic class is so by its tag, and any other class always."""
        is_generic = isinstance(self.proper, t.Instance) and bool(self.proper.args)
        return not is_generic or bool(self.tags & self._words.display_literals)

    def carries(self, names: Collection[str]) -> bool:
        """Whether it may be one of these, or a container or a future of one."""
        if not self.contract_names:
            return False
        callables = (each for each in self.parts if each.result.raw or each.has("__call__"))
        return not any(callables) and any(each.is_a(names) for each in self.parts)

    @lazy
    def parts(self) -> list["Type"]:
        """The type and all that it is made of."""
        return list(self._parts(set(), guarding=False))

    @lazy
    def contract_names(self) -> frozenset[str]:
        """The contract's classes and aliases in it, and the app's NewTypes of its ids."""
        if not self._types.may_mention_a_contract(self.raw):
            return frozenset()
        self.__dict__["contract_names"] = frozenset()  # for an alias that holds itself
        own = [self._alias] if self._alias and self._is_contract_alias else []
        if self.info and (self._words.owns(self.name) or (self.info.is_newtype and self.ids)):
            own.append(self.name)
        return frozenset(own).union(*[self._of(each).contract_names for each in self._inner])

    @lazy
    def guarded(self) -> str | None:
        """The first thing in it that `Any` must not become: an id, a word or a value class."""
        for part in self._parts(set(), guarding=True) if self.contract_names else ():
            if part._is_contract_alias and part.literals:
                return part._alias
            if part.info and (part.ids or part.is_data):
                return min(part.ids, default=part.name)
        return None

    def fits(self, wanted: "Type") -> bool:
        return not (self.raw and wanted.raw) or is_subtype(self.raw, erase_typevars(wanted.raw))

    def is_already(self, wanted: "Type") -> bool:
        """As `fits`, but `Any` fits nothing."""
        return bool(self.raw and wanted.raw and is_proper_subtype(self.raw, wanted.raw))

    def any_becomes(self, wanted: "Type", depth: int = 8) -> str | None:
        """The guarded type in `wanted` that an `Any` in this type would pass for."""
        if not depth or not wanted.guarded:
            return None
        for have in self.members:
            if have.is_any:
                return wanted.guarded
            for want in wanted.members:
                if have.name == want.name and want.tags and have._has_any_argument:
                    return wanted.guarded  # a bare `Page` means `Page[Any]`
                for mine, theirs in _side_by_side(have.proper, want.proper):
                    if found := self._of(mine).any_becomes(self._of(theirs), depth - 1):
                        return found
        return None

    @property
    def item(self) -> "Type":
        """What iterating over it gives."""
        return self._of(item_of(self.raw))

    @property
    def result(self) -> "Type":
        """What calling it gives."""
        items = self.proper.items if isinstance(self.proper, t.FunctionLike) else []
        return self._of(
            t.UnionType.make_union([each.ret_type for each in items]) if items else None
        )

    @property
    def constructs(self) -> "Type | None":
        """The class, if this is the type of a class itself."""
        is_class = isinstance(self.proper, t.FunctionLike) and self.proper.is_type_obj()
        return self.result if is_class else None

    @property
    def function_name(self) -> str:
        definition = self.proper.definition if isinstance(self.proper, t.CallableType) else None
        return definition.fullname if definition else ""

    @property
    def _has_any_argument(self) -> bool:
        arguments = self.proper.args if isinstance(self.proper, t.Instance) else ()
        return any(self._of(each).is_any for each in arguments)

    @property
    def _is_contract_alias(self) -> bool:
        """`Cents = int` and `Json = dict[str, Any]` promise nothing that is the contract's own."""
        return self._words.owns(self._alias) and bool(self.literals or self.classes)

    @property
    def is_data(self) -> bool:
        """Data, as against a service or a port, which apps keep in untyped places."""
        if not (info := self.info) or not self._words.owns(self.name):
            return False
        is_data = self.is_frozen or info.is_enum or info.is_named_tuple or bool(info.typeddict_type)
        is_data = is_data or "dataclass" in info.metadata or "attrs" in info.metadata
        return is_data or self.is_a(self._words.factory_only)

    def _parts(self, seen: set[t.Type], *, guarding: bool) -> Iterator["Type"]:
        if isinstance(self.raw, t.TypeAliasType):
            if self.raw in seen:
                return
            seen.add(self.raw)
        if not self.raw or (guarding and self.is_a(self._words.validated)):
            return
        yield self
        is_function = guarding and isinstance(self.proper, t.CallableType)
        for each in self._inner[:1] if is_function else self._inner:
            yield from self._of(each)._parts(seen, guarding=guarding)

    @lazy
    def _inner(self) -> Sequence[t.Type]:
        """The types that it is written with. A function's result comes first."""
        proper = self.proper
        if isinstance(proper, t.Instance):
            return proper.args
        if isinstance(proper, t.CallableType):
            return [proper.ret_type, *proper.arg_types]
        if isinstance(proper, t.UnionType | t.TupleType | t.Overloaded):
            return proper.items
        if isinstance(proper, t.TypedDictType):
            return [*proper.items.values()]
        if isinstance(proper, t.TypeType):
            return [proper.item]
        return [proper.upper_bound] if isinstance(proper, t.TypeVarType) else []


def _class_of(proper: t.ProperType | None) -> n.TypeInfo | None:
    if isinstance(proper, t.Instance):
        return proper.type
    if isinstance(proper, t.TypeVarType):
        return _class_of(t.get_proper_type(proper.upper_bound))
    if isinstance(proper, t.TupleType):
        return proper.partial_fallback.type
    return proper.fallback.type if isinstance(proper, t.LiteralType | t.TypedDictType) else None


def arguments_as(type_: t.Type | None, fullname: str) -> tuple[t.Type, ...]:
    """The type's arguments as one of its bases: those of `dict[K, V]` as a `Mapping`."""
    proper = t.get_proper_type(type_)
    if isinstance(proper, t.Instance):
        for base in proper.type.mro:
            if base.fullname == fullname:
                return map_instance_to_supertype(proper, base).args
    return ()


def item_of(container: t.Type | None) -> t.Type | None:
    for each in t.get_proper_types(t.flatten_nested_unions([container] if container else [])):
        if isinstance(each, t.AnyType):
            return each
        if isinstance(each, t.TupleType):
            return t.UnionType.make_union(each.items)
        for item in arguments_as(each, "typing.Iterable"):
            return item
    return None


def value_at(mapping: t.Type | None, key: str | None) -> t.Type | None:
    """The type of `mapping[key]`."""
    proper = t.get_proper_type(mapping)
    if isinstance(proper, t.TypedDictType):
        return proper.items.get(key or "")
    if isinstance(proper, t.AnyType):
        return proper
    return next(reversed(arguments_as(proper, "typing.Mapping")), None)


def _side_by_side(
    have: t.ProperType | None, want: t.ProperType | None
) -> Iterator[tuple[t.Type, t.Type]]:
    if isinstance(have, t.TupleType) and isinstance(want, t.TupleType):
        yield from zip(have.items, want.items, strict=False)
    elif isinstance(have, t.TupleType):
        wanted_items = arguments_as(want, "typing.Iterable")
        yield from ((item, wanted) for item in have.items for wanted in wanted_items)
    elif isinstance(have, t.TypedDictType) and isinstance(want, t.TypedDictType):
        yield from ((mine, theirs) for _, mine, theirs in have.zip(want))
    elif isinstance(have, t.CallableType) and isinstance(want, t.CallableType):
        yield have.ret_type, want.ret_type
    elif isinstance(want, t.Instance):
        yield from zip(arguments_as(have, want.type.fullname), want.args, strict=False)
