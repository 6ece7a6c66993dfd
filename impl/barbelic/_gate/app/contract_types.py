"""Questions about mypy's types. A type is the contract's if one of its packages defines it."""

from collections.abc import Iterator

from mypy import types as t
from mypy.maptype import map_instance_to_supertype

PACKAGES = ("barbelic_contracts", "barbelic")
BASES = ("WriteBase", "PlanEditIntent")
COPIES = ("SessionCopy", "PlanCopy")
VOCABULARY = ("SetType", "WeightUnit", "Measure", "Choice")  # no guarantee rests on these words
_SOURCES = ("WritableSource", "WriteSource")


def in_contract(fullname: str | None) -> bool:
    return (fullname or "").partition(".")[0] in PACKAGES


def members(type_: t.Type | None) -> list[t.ProperType]:
    """The alternatives of a union, or the type itself."""
    flat = t.flatten_nested_unions([type_]) if type_ else []
    return [t.get_proper_type(each) for each in flat]


def instances(type_: t.Type | None) -> list[t.Instance]:
    """The members that are classes of the contract."""
    found = (each for each in members(type_) if isinstance(each, t.Instance))
    return [each for each in found if in_contract(each.type.fullname)]


def ids(type_: t.Type | None) -> set[str]:
    """The ids that a value of this type may be. An app's NewType of an id is that id."""
    return {
        info.name
        for each in members(type_)
        if isinstance(each, t.Instance)
        for info in each.type.mro
        if info.is_newtype and in_contract(info.fullname)
    }


def is_writable(type_: t.Type | None) -> bool:
    """Whether this may be a base, or a copy that gives one."""
    return any(
        each.type.name in BASES or (each.type.name in COPIES and not is_display(each.args[0]))
        for each in instances(type_)
    )


def is_display(source: t.Type | None) -> bool:
    proper = t.get_proper_type(source)
    literal = proper.last_known_value if isinstance(proper, t.Instance) else proper
    return isinstance(literal, t.LiteralType) and literal.value == "display"


def mentions_contract(type_: t.Type | None, *, but: tuple[str, ...] = ()) -> bool:
    for part in _parts(type_, set(), into_content=True):
        alias = part.alias if isinstance(part, t.TypeAliasType) else None
        if alias and in_contract(alias.fullname) and alias.name not in but:
            return True
        proper = t.get_proper_type(part)
        if isinstance(proper, t.Instance) and (in_contract(proper.type.fullname) or ids(proper)):
            return True
    return False


def guarded_name(type_: t.Type | None) -> str | None:
    """The first id or write source in the type: what `Any` must not become."""
    for part in _parts(type_, set(), into_content=False):
        alias = part.alias if isinstance(part, t.TypeAliasType) else None
        if alias and in_contract(alias.fullname) and alias.name in _SOURCES:
            return alias.name
        proper = t.get_proper_type(part)
        if isinstance(proper, t.Instance) and (ids(proper) or is_writable(proper)):
            return min(ids(proper), default=proper.type.name)
    return None


def any_becomes(actual: t.Type | None, wanted: t.Type | None, depth: int = 8) -> str | None:
    """The id or write source in `wanted` that an `Any` in `actual` would pass for."""
    if not depth or not (name := guarded_name(wanted)):
        return None
    for have in members(actual):
        if isinstance(have, t.AnyType):
            return name
        for want in members(wanted):
            if is_writable(want) and _is_copy_of_any_source(have):
                return name
            for inner_have, inner_want in _side_by_side(have, want):
                if found := any_becomes(inner_have, inner_want, depth - 1):
                    return found
    return None


def arguments_as(type_: t.Type | None, fullname: str) -> tuple[t.Type, ...]:
    """The type's arguments as one of its bases: those of `dict[K, V]` as a `Mapping`."""
    proper = t.get_proper_type(type_)
    if isinstance(proper, t.Instance):
        for base in proper.type.mro:
            if base.fullname == fullname:
                return map_instance_to_supertype(proper, base).args
    return ()


def _is_copy_of_any_source(type_: t.Type) -> bool:
    """A bare `SessionCopy` annotation means `SessionCopy[Any]`."""
    return any(
        each.type.name in COPIES and isinstance(t.get_proper_type(each.args[0]), t.AnyType)
        for each in instances(type_)
    )


def _side_by_side(have: t.ProperType, want: t.ProperType) -> Iterator[tuple[t.Type, t.Type]]:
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


def _parts(type_: t.Type | None, seen: set[t.Type], *, into_content: bool) -> Iterator[t.Type]:
    """The type and all that it is made of. Content's optional child ids are the assemblers' to
    check, so they count only with `into_content`."""
    if type_ is None:
        return
    if isinstance(type_, t.TypeAliasType):
        if type_ in seen:
            return
        seen.add(type_)
    yield type_
    proper = t.get_proper_type(type_)
    inner: list[t.Type] = []
    if isinstance(proper, t.Instance):
        optional = any(variable.has_default() for variable in proper.type.defn.type_vars)
        if into_content or not (optional and in_contract(proper.type.fullname)):
            inner = list(proper.args)
    elif isinstance(proper, t.UnionType | t.TupleType | t.Overloaded):
        inner = list(proper.items)
    elif isinstance(proper, t.TypedDictType):
        inner = list(proper.items.values())
    elif isinstance(proper, t.CallableType):
        inner = [proper.ret_type, *(proper.arg_types if into_content else ())]
    elif isinstance(proper, t.TypeType):
        inner = [proper.item]
    elif isinstance(proper, t.TypeVarType):
        inner = [proper.upper_bound]
    for each in inner:
        yield from _parts(each, seen, into_content=into_content)
