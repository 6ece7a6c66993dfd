"""A type, as a rule sees it."""

from collections.abc import Collection, Iterator
from functools import cached_property

from mypy import nodes as n, types as t
from mypy.erasetype import erase_typevars
from mypy.maptype import map_instance_to_supertype
from mypy.messages import format_type_bare
from mypy.options import Options
from mypy.subtypes import find_member, is_proper_subtype, is_subtype
from mypy.typeops import try_expanding_sum_type_to_union

from barbelic._checker.code.names import may_mix, short
from barbelic._checker.code.promises import Promises, inner_types

_OPTIONS = Options()
_address = object.__hash__  # `id` would call the audit hook that filelock installs, which is slow
_PLAIN = ("builtins.str", "builtins.int", "builtins.float", "builtins.bytes", "uuid.UUID")
_NUMBERS = ("builtins.int", "builtins.float", "decimal.Decimal", "fractions.Fraction")
_TIMES = ("datetime.datetime", "datetime.date", "datetime.time", "datetime.timedelta")
_ERRORS = ("Err", "Error", "Failure")
_REFUSALS = ("Failed", "Fault", "Refused")  # or else states, or events
_MOST_PARTS = 200  # a generic alias can grow without end
_MOST_SUCCESSES = 4
_ITERABLE = "typing.Iterable"
_PENDING = ("typing.Awaitable", "concurrent.futures._base.Future")


class Types:
    """Makes each `Type` once, so that no question about it is worked out twice in a build."""

    def __init__(self, promises: Promises) -> None:
        self.promises = promises
        self._classes: dict[object, Type] = {}
        self.of_this_module: dict[object, Type] = {}  # these would keep each module's types alive

    def of(self, raw: t.Type | None) -> "Type":
        key: object
        made = self.of_this_module
        if type(raw) is t.Instance and not (raw.args or raw.extra_attrs):
            known = raw.last_known_value
            made, key = (made, (raw.type, known.value)) if known else (self._classes, raw.type)
        elif type(raw) is t.AnyType:
            key = (raw.source_any or raw).type_of_any, raw.missing_import_name
        else:  # an alias that holds itself is a new object at each level
            key = raw if type(raw) in (t.TypeAliasType, t.NoneType) else _address(raw)
        if (found := made.get(key)) is None:
            found = made[key] = Type(raw, self)
        return found


class Type:
    """A type, which is false where mypy worked out none. `raw`, `proper` and `info` are mypy's."""

    def __init__(self, raw: t.Type | None, types: Types) -> None:
        self.raw = raw
        self.proper = t.get_proper_type(raw)
        self.info = class_of(self.proper)
        self.name = self.info.fullname if self.info else ""  # in full, if it is an instance
        self.is_newtype = bool(self.info and self.info.is_newtype)
        self.is_plain = self.name in _PLAIN
        self.is_any = isinstance(self.proper, t.AnyType)
        self.is_none = isinstance(self.proper, t.NoneType)
        self.is_never = isinstance(self.proper, t.UninhabitedType)
        self.is_object = self.name == "builtins.object" and isinstance(self.proper, t.Instance)
        self._is_record = isinstance(self.proper, t.TypedDictType)
        self._alias = raw.alias.fullname if type(raw) is t.TypeAliasType and raw.alias else ""
        self._of, self._promises = types.of, types.promises
        self._words = types.promises.vocabulary

    def __bool__(self) -> bool:
        return self.raw is not None

    def __str__(self) -> str:
        if self._alias:
            return short(self._alias)
        return format_type_bare(self.raw, _OPTIONS) if self.raw else "Any"

    @property
    def brief(self) -> str:
        """Its alias, or its classes without their arguments."""
        names = (short(each.name) or str(each) for each in self.members)
        return short(self._alias) or " | ".join(dict.fromkeys(names))

    # Its structure

    @cached_property
    def members(self) -> list["Type"]:
        """The alternatives of a union, or the type itself."""
        if isinstance(self.proper, t.UnionType):
            return [each for item in self.proper.items for each in self._of(item).members]
        return [self] if self.raw else []

    @property
    def present(self) -> list["Type"]:
        """Its members other than `None`."""
        return [each for each in self.members if not each.is_none]

    @cached_property
    def kinds(self) -> list["Type"]:
        """Its members, with an enum taken apart into its values."""
        return [
            kind
            for each in self.members
            if each.raw
            for kind in self._of(try_expanding_sum_type_to_union(each.raw, each.name)).members
        ]

    @cached_property
    def arguments(self) -> list["Type"]:
        """The types that it is written with. A function's result comes first."""
        return [*map(self._of, inner_types(self.proper))]

    @cached_property
    def parts(self) -> list["Type"]:
        """The type and all that it is made of."""
        found = [self]
        for each in found:
            if len(found) < _MOST_PARTS:
                found += [part for part in dict.fromkeys(each.arguments) if part not in found]
        return found

    @cached_property
    def lineage(self) -> list[str]:
        return [each.fullname for each in self.info.mro] if self.info else []

    @cached_property
    def literals(self) -> list[object]:
        found = [each.proper for each in self.members]
        known = [each.last_known_value if isinstance(each, t.Instance) else each for each in found]
        return [each.value for each in known if isinstance(each, t.LiteralType)]

    @property
    def item(self) -> "Type":
        """What iterating over it gives."""
        return self._of(item_of(self.raw))

    @cached_property
    def result(self) -> "Type":
        """What calling it gives."""
        items = self.proper.items if isinstance(self.proper, t.FunctionLike) else []
        return self._of(t.UnionType.make_union([x.ret_type for x in items]) if items else None)

    @cached_property
    def constructs(self) -> "Type | None":
        """The class, if this is the type of a class itself."""
        if isinstance(self.proper, t.FunctionLike) and self.proper.is_type_obj():
            return self._of(erase_typevars(self.proper.items[0].ret_type))
        return None

    @property
    def claimed(self) -> "Type":
        """`X`, for a function that returns `TypeGuard[X]` or `TypeIs[X]`."""
        function = self.proper if isinstance(self.proper, t.CallableType) else None
        return self._of(function and (function.type_guard or function.type_is))

    def is_a(self, names: Collection[str]) -> bool:
        return not self._names.isdisjoint(names)

    def may_be(self, names: Collection[str]) -> bool:
        return not self._possible_names.isdisjoint(names)

    @cached_property
    def _names(self) -> set[str]:
        return {self._alias, *self.lineage} - {""}

    @cached_property
    def _possible_names(self) -> set[str]:
        return self._names.union(*(each._names for each in self.members))

    def has(self, member: str) -> bool:
        return bool(self.info and self.info.get(member))

    @cached_property
    def may_be_called(self) -> bool:
        return not self.info or self.has("__call__")

    @property
    def awaited(self) -> "Type":
        """What a coroutine or a future will give, or else the type itself."""
        return self.arguments[-1] if self.is_pending and self.arguments else self

    def home_of(self, member: str) -> str:
        """The class that defines the member."""
        home = self.info.get_containing_type_info(member) if self.info else None
        return home.fullname if home else ""

    def lists(self, member: str, names: Collection[str]) -> bool:
        """Whether that field or method of this class is among the names."""
        return any(f"{name}.{member}" in names for name in self.lineage)

    def type_of(self, member: str) -> "Type":
        """The member's type, as the class declares it."""
        symbol = self.info.get(member) if self.info else None
        return self._of(symbol.type if symbol else None)

    def fits(self, wanted: "Type") -> bool:
        if self is wanted or not (self.raw and wanted.raw):
            return True
        return is_subtype(self.raw, erase_typevars(wanted.raw))

    def is_already(self, wanted: "Type") -> bool:
        """As `fits`, but `Any` fits nothing."""
        return bool(self.raw and wanted.raw and is_proper_subtype(self.raw, wanted.raw))

    @property
    def says_nothing(self) -> bool:
        return self.is_any or self.name == "builtins.object"

    @cached_property
    def is_opaque(self) -> bool:
        """Whether it is an object that is neither text, nor a number, nor a container."""
        is_bare = type(self.proper) is t.Instance and not (self.arguments or self.says_nothing)
        return is_bare and not (self.is_a(_PLAIN) or self.is_number or self.has("__iter__"))

    @property
    def is_enum(self) -> bool:
        return any(each.info and each.info.is_enum for each in self.members)

    @cached_property
    def is_number(self) -> bool:
        return self.may_be(_NUMBERS)

    @property
    def is_pending(self) -> bool:
        """Whether it is a coroutine, a task or a future."""
        return self.may_be(_PENDING)

    @property
    def is_written_any(self) -> bool:
        """Whether someone wrote an `Any` in it, which is no mere lack of an annotation."""
        anys = (part.proper for part in self.parts if isinstance(part.proper, t.AnyType))
        written = (t.TypeOfAny.explicit, t.TypeOfAny.from_omitted_generics)
        return any((each.source_any or each).type_of_any in written for each in anys)

    @property
    def is_unimported(self) -> bool:
        """Whether it is the `Any` of something that is imported without types."""
        return isinstance(self.proper, t.AnyType) and bool(self.proper.missing_import_name)

    # What the contract says of it

    @cached_property
    def concerns_contract(self) -> bool:
        return self._promises.concern(self.raw)

    @property
    def is_owned(self) -> bool:
        return bool(self.name) and self._words.owns(self.name)

    @property
    def is_frozen(self) -> bool:
        return self.is_a(self._words.frozen)

    @cached_property
    def id_lineage(self) -> list[str]:
        """The ids that it is, the narrowest first. An app's subtype of an id is that id."""
        return self._promises.ids_of(self.info) if self.info and self.concerns_contract else []

    @property
    def id(self) -> str:
        return self.id_lineage[0] if self.id_lineage else ""

    @cached_property
    def ids(self) -> list[str]:
        """The id of each member, if each but `None` is one."""
        found = [each.id for each in self.present]
        return [*dict.fromkeys(found)] if all(found) else []

    @cached_property
    def is_word(self) -> bool:
        """Whether it is one of the contract's enums, or a value of one of its closed sets."""
        if isinstance(self.proper, t.LiteralType):
            return self._promises.is_word(self.proper)
        return bool(self.info and self._promises.is_closed(self.info))

    @cached_property
    def tags(self) -> set[object]:
        """The literals among its arguments: `"draft"` for `Page[Literal["draft"]]`."""
        return {value for each in self.arguments for value in each.literals} if self.info else set()

    @cached_property
    def guarded(self) -> str:
        """The name of the id, closed set or factory-only class that each member must be."""
        words, present = self._words, self.present
        if not self.concerns_contract or not present or self.may_be(words.validated):
            return ""
        if not all(x.id or x.is_word or x.is_a(words.factory_only) for x in present):
            return ""
        first = present[0]
        is_literal = first.name.startswith("builtins.")
        aliases = (each._alias for each in (self, *self.arguments) if each._alias)
        return first.id or (next(aliases, "") or str(self) if is_literal else first.name)

    @property
    def is_checked(self) -> bool:
        """Whether it holds an id that has a parser, or a promise that written fixtures guard."""
        words, strict = self._words, self._promises.with_fixtures
        names = filter(None, (each.guarded or each.id for each in self.parts))
        return any(each in words.parsers or words.contract_of(each) in strict for each in names)

    @cached_property
    def guarded_inside(self) -> str:
        """As `guarded`, but also for the items of a container."""
        holders = [x for x in self.present if x.info and not x.is_owned and not x._is_record]
        inner = (each for holder in holders for each in holder.arguments if each is not self)
        if self.guarded or not self.concerns_contract or len(self.present) > 1:
            return self.guarded
        self.__dict__["guarded_inside"] = ""  # it may hold itself
        return next(filter(None, (each.guarded_inside for each in inner)), "")

    def any_becomes(self, wanted: "Type") -> str:
        """The guarded type in `wanted` that an `Any` in this type would pass for."""
        pairs = [(self, wanted)] if any(each.is_any for each in self.parts) else []
        for given, asked in pairs:
            for have in given.members if asked.concerns_contract else ():
                if have.is_any and asked.guarded_inside:
                    return asked.guarded_inside
                for want in asked.present if len(pairs) < _MOST_PARTS else ():
                    is_bare = have.name == want.name and any(x.is_any for x in have.arguments)
                    if is_bare and want.tags and want.guarded:
                        return want.guarded  # a bare `Page` means `Page[Any]`
                    inner = (
                        tuple(map(self._of, x)) for x in _side_by_side(have.proper, want.proper)
                    )
                    pairs += [
                        (mine, theirs) for mine, theirs in inner if (mine, theirs) not in pairs
                    ]
        return ""

    @cached_property
    def failures(self) -> list["Type"]:
        """The members that say that a call failed, or that it may have."""
        if not self.concerns_contract:
            return []
        words, members = self._words, self.members
        listed = [x for x in members if x.is_a(words.must_use) and not x.is_a(words.successes)]
        own = [each for each in members if each.is_owned and members[1:]]
        named = [each for each in own if each.name.endswith(_ERRORS)]
        errors = [x for x in own if x in named or x.is_exception or x.is_a(words.disjoint)]
        rest = [x for x in self.present if x not in errors and not x.name.endswith(_REFUSALS)]
        errors += [each for each in own if each not in errors + rest] if len(rest) == 1 else []
        kinds = {each.name for each in own if each not in errors}
        if len(kinds) > _MOST_SUCCESSES or all(x.is_exception for x in members):  # a list of kinds
            errors = [each for each in errors if each.is_listed]
        return (errors or listed) if listed == members else [*dict.fromkeys(listed + errors)]

    @property
    def is_listed(self) -> bool:
        """Whether the description names it as a failure, and it does not only look like one."""
        return self.is_a(self._words.must_use | self._words.disjoint)

    @property
    def is_exception(self) -> bool:
        return "builtins.BaseException" in self.lineage

    @cached_property
    def outcome(self) -> "Type | None":
        """The type itself if it may be a failure, or that of what it holds or will give."""
        if self.failures or not self.concerns_contract:
            return self if self.failures else None
        self.__dict__["outcome"] = None  # it may hold itself
        holders = (x for x in self.members if x.info and not x.is_owned and not x.has("__call__"))
        inner = (each for x in holders if not x._is_record for each in x.arguments)
        return next(filter(None, (each.outcome for each in inner)), None)

    def breaks(self, wanted: "Type") -> bool:
        """Whether it does not fit `wanted`, and a promise of the contract's is why."""
        if not (self.concerns_contract or wanted.concerns_contract) or self.fits(wanted):
            return False
        wrong = [each for each in self.present if not each._holds_only(wanted)]
        return bool(wrong) and all(each._is_kept_from(wanted) for each in wrong)

    def _holds_only(self, wanted: "Type") -> bool:
        """As `fits`, but a `list[Id]` is a `list[Id | str]`: it holds no wrong value."""
        assert self.raw and wanted.raw
        return is_subtype(self.raw, erase_typevars(wanted.raw), always_covariant=not self.is_owned)

    def lacks_only_words(self, wanted: "Type") -> bool:
        """Whether it would fit, if any text would do for the words that are wanted."""
        opened = (self._of(x.raw and self._promises.opened(x.raw)) for x in (self, wanted))
        return Type.fits(*opened)

    @property
    def holds_text(self) -> bool:
        """Whether it is any `str`, and not one that the code spells out, or a container of such."""
        found = [*self.members]
        for each in found:
            is_container = each.name.startswith(("builtins.", "typing.")) and each.has("__iter__")
            if is_container and not each._is_record and len(found) < _MOST_PARTS:
                found += [x for inner in each.arguments for x in inner.members if x not in found]
        return any(each.name == "builtins.str" and not each.literals for each in found)

    def misfits(self, wanted: "Type", depth: int = 3) -> list[tuple["Type", "Type"]]:
        """What it has and what is wanted, at each place in a container where they differ."""
        if self.fits(wanted):
            return []
        shapes = wanted.present if depth and self.arguments and not self.is_owned else []
        tried = (
            [x for a, b in pairs for x in self._of(a).misfits(self._of(b), depth - 1)]
            for each in shapes
            if (pairs := [*_side_by_side(self.proper, each.proper)])
        )
        return min(filter(None, tried), key=len, default=[(self, wanted)])

    def may_fit(self, wanted: "Type") -> bool:
        """Whether it is only too wide, as a whole enum is for some of its members."""
        if isinstance(self.proper, t.CallableType) and isinstance(wanted.proper, t.CallableType):
            taken = zip(wanted.arguments[1:], self.arguments[1:], strict=False)
            pairs = [(self.result, wanted.result), *taken]
            return all(given.may_fit(asked) for given, asked in pairs)
        holds_one_sort = len(self.arguments) == 1 and self.item and not self.is_owned
        if holds_one_sort and wanted.item and self.item.fits(wanted.item):
            return True  # as `list[A | B]` for `list[A] | list[B]`
        return all(  # a container may well hold each of its kinds at once
            each.fits(asked) or each._is_wider(asked)
            for given, asked in self.misfits(wanted)
            for each in ([self] if given is self else given.members)
        )

    def _is_wider(self, wanted: "Type") -> bool:
        """A value of a base class may be of the subclass. No value is a `NewType` in a run."""
        bases = [y for x in wanted.present if x.id and not x.is_newtype for y in x.lineage]
        is_a_base = any(x.is_owned and not x.arguments and x.name in bases for x in self.members)
        return is_a_base or any(x.concerns_contract and x.fits(wanted) for x in self.kinds)

    def is_mixed_up_with(self, wanted: "Type") -> bool:
        """Whether it breaks a promise by being another of the contract's types, not a plain one."""
        return (wanted.concerns_contract and self.breaks(wanted)) and any(
            each.breaks(wanted) and not self._of(self._promises.only_promised(raw)).fits(wanted)
            for each in self.present
            if (raw := each.raw) and not each.mixes_with(wanted)
            if not (each.id and any(x.is_a([each.id]) for x in wanted.present))  # its own base
        )

    def mixes_with(self, other: "Type", *, as_amounts: bool = True) -> bool:
        """Whether both are ids, and the description or their names say that they may meet."""
        words, are_numbers = self._words, as_amounts and self.is_number and other.is_number
        are_times = as_amounts and self._clock and self._clock == other._clock
        pairs = [{mine, theirs} for mine in self.ids for theirs in other.ids]
        alike = (x for x in pairs if are_times or may_mix(min(x), max(x), are_numbers=are_numbers))
        is_listed = any(each & words.conversions for each in pairs)
        return is_listed or any(each - words.disjoint for each in alike)

    @cached_property
    def _clock(self) -> list[object]:
        return [(x, "Local" in self.id, "Naive" in self.id) for x in _TIMES if self.may_be([x])]

    @property
    def _is_promised(self) -> bool:
        is_described = self.info and self._promises.is_described(self.info)
        return bool(self.id or self.is_word or is_described)

    def _is_kept_from(self, wanted: "Type") -> bool:
        assert self.raw and wanted.raw
        if wanted.is_never:  # a case is missing before assert_never
            return self.is_word or self.is_owned
        if not self.is_a([each.name for each in wanted.members]):
            is_unopened = self.is_a(self._words.must_use)
            is_unawaited = self.is_pending and self.outcome and wanted.failures
            is_made_only = wanted.guarded and all(x.is_owned and not x.id for x in wanted.present)
            is_made_only = is_made_only and (self.is_plain or self.is_enum or not wanted.is_enum)
            if is_unopened or is_unawaited or is_made_only:
                return True
        pairs, protocol, of = [(self.raw, wanted.proper or wanted.raw)], wanted.proper, self._of
        if isinstance(protocol, t.Instance) and protocol.type.is_protocol and not protocol.args:
            members = _members_side_by_side(self.proper, protocol)
            pairs = [(a, b) for a, b in members if not of(a).fits(of(b))] or pairs
        sides = [x for a, b in pairs for x in ((a, b) if self.result else (b,))]
        is_promised = any(part._is_promised for each in sides for part in of(each).parts)
        return is_promised and any(
            all(of(erased(a)).fits(of(erased(b))) for a, b in pairs)
            for erased in self._promises.erasures
        )


def class_of(proper: t.ProperType | None) -> n.TypeInfo | None:
    if isinstance(proper, t.Instance):
        return proper.type
    if isinstance(proper, t.TypeVarType):
        return class_of(t.get_proper_type(proper.upper_bound))
    if isinstance(proper, t.TupleType):
        return proper.partial_fallback.type
    return proper.fallback.type if isinstance(proper, t.LiteralType | t.TypedDictType) else None


def arguments_as(type_: t.Type | None, fullname: str) -> tuple[t.Type, ...]:
    """The type's arguments as one of its bases: those of `dict[K, V]` as a `Mapping`."""
    proper = t.get_proper_type(type_.upper_bound if isinstance(type_, t.TypeVarType) else type_)
    if isinstance(proper, t.Instance) and proper.type.has_base(fullname):
        base = next(each for each in proper.type.mro if each.fullname == fullname)
        return map_instance_to_supertype(proper, base).args
    return ()


def item_of(container: t.Type | None) -> t.Type | None:
    items: list[t.Type] = []
    for each in t.get_proper_types(t.flatten_nested_unions([container] if container else [])):
        if isinstance(each, t.AnyType):
            return each
        items += each.items if isinstance(each, t.TupleType) else arguments_as(each, _ITERABLE)
    return t.UnionType.make_union(items) if items else None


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
        wanted_items = arguments_as(want, _ITERABLE)
        yield from ((item, wanted) for item in have.items for wanted in wanted_items)
    elif isinstance(want, t.Instance):
        yield from zip(arguments_as(have, want.type.fullname), want.args, strict=False)


def _members_side_by_side(
    have: t.ProperType | None, protocol: t.Instance
) -> Iterator[tuple[t.Type, t.Type]]:
    if isinstance(have, t.Instance) and all(map(have.type.get, protocol.type.protocol_members)):
        for name in protocol.type.protocol_members:
            mine, theirs = find_member(name, have, have), find_member(name, protocol, have)
            yield from [(mine, theirs)] if mine and theirs else []
