"""Judges a plain value that is given for a set of words, or for an id that has no parser.

mypy widens a word or an id at the least step, and a wrap or a cast would check nothing. So its
error says little, and what counts is where the value comes from.
"""

from collections.abc import Iterator
from typing import Literal

from barbelic._checker.code import Flow, Module, Node, Type
from barbelic._gate.rules.earlier_reads import is_tested_before

_DISPLAYS = ("list", "set", "dict", "tuple", "generator", "starred", "conditional")
_INPUTS = ("input", "getenv", "loads", "load", "safe_load", "json", "read", "read_text", "decode")
_KEEP_TEXT = ("model_construct", "setattr")
_RAW = ("parameter", "input")
_TIDIERS = ("str", "int", "strip", "lstrip", "rstrip", "lower", "upper", "casefold")

# A constant that does not fit; an untested parameter or other input, or a piece or a format of one;
# or what the app itself has annotated as plain.
_Source = Literal["another id", "constant", "parameter", "input", "worked out", "held"]


def may_be_wrong(value: Node, wanted: Type, module: Module, *, is_vouched: bool) -> bool:
    """A cast or an ignore vouches for what the app holds or works out, but not for raw input."""
    found = sources_of(value, wanted, module)
    return bool(found - {"held", "worked out"} if is_vouched else found)


def is_vouched_word(value: Node, actual: Type, wanted: Type, module: Module) -> bool:
    """Whether it is the app's own text for a word, which a cast or a wrapper may pass on."""
    return actual.lacks_only_words(wanted) and not may_be_wrong(
        value, wanted, module, is_vouched=True
    )


def sources_of(value: Node, wanted: Type, module: Module) -> set[_Source]:
    return {*_sources(value, wanted, module, 6)}


def has_another_id(value: Node, wanted: Type, module: Module) -> bool:
    """A base class is as good as plain, and so is a general id that a library gives."""
    is_minted = not _is_the_apps(value.held, module)
    given, asked = ([x for x in each.parts if x.id] for each in (value.type, wanted))
    bases = {base for each in asked if not each.is_newtype for base in each.id_lineage}
    return not all(
        x.id in bases
        or any(x.fits(y) or (is_minted and x.mixes_with(y, as_amounts=False)) for y in asked)
        for x in given
    )


def words_of(type_: Type) -> Iterator[object]:
    """The texts that it may be or hold. A member whose value is unknown stands for its name."""
    texts = (each for each in type_.parts if each.is_a(["builtins.str"]))
    kinds = (x for each in texts for x in ([each] if each.literals else each.kinds))
    for word in (each for each in kinds if each.literals):
        value = value_of(word)
        yield str(word.literals[0]).lower() if value is None else value


def value_of(word: Type) -> object:
    """The value of a literal or of an enum's member, if it is known."""
    (name,) = word.literals
    value = word.type_of(str(name)) if word.is_enum else word
    if value.name == "enum.auto" and word.home_of("_generate_next_value_") == "enum.StrEnum":
        return str(name).lower()
    return next(iter(value.literals), None)


def equals_text(type_: Type) -> bool:
    return all(each.home_of("__eq__") == "builtins.str" for each in type_.present)


def converts_text(flow: Flow, module: Module) -> bool:
    return flow.wanted.is_enum and equals_text(flow.wanted) and is_converted(flow, module)


def is_converted(flow: Flow, module: Module) -> bool:
    """Whether a model makes an enum's member of the value. A copy keeps it as it is."""
    owners = (module.call(each) for each in flow.value.ancestors if each.raw is flow.owner)
    copies = (x for x in owners if x and (x.replacement or x.label in _KEEP_TEXT))
    return all(each.label == "evolve" for each in copies)  # which runs the converters


def is_read_by_key(node: Node) -> bool:
    is_getter = node.kind == "call" and node.one("callee").name in ("get", "pop")
    keys = node.all("argument")[:1] if is_getter else node.all("index")
    return any(isinstance(each.constant, str) for each in keys)


def is_input(value: Node, module: Module) -> bool:
    """A parameter, what a library reads or decodes, or an entry of one of these."""
    for _ in range(8):
        if not is_read_by_key(value):
            break
        value = (value.all("value") or value.one("callee").all("value") or [value])[0].held
    call, holders = module.call(value), (value, *value.all("value"))
    return (
        any(x.kind == "parameter" and x.name != "self" for x in (value, *value.assignments))
        or bool(call and call.label in _INPUTS and not module.is_the_apps(call.name))
        or any(each.name == "argv" for each in holders)
        or (value.type.has("get") and any(x.name in ("request", "environ") for x in holders))
    )


def is_parsed(value: Node, module: Module) -> bool:
    """Whether it goes to a pydantic model's constructor or validator, which checks it."""
    taker = next((x for x in value.ancestors if x.kind not in _DISPLAYS), value)
    call = module.call(taker)
    is_validated = bool(call and call.label == "model_validate")
    return is_validated or bool(call and call.constructs and is_a_model(call.constructs))


def is_a_model(type_: Type) -> bool:
    return type_.has("__pydantic_validator__") or type_.has("__fields__")


def _sources(value: Node, wanted: Type, module: Module, depth: int) -> Iterator[_Source]:
    if not depth or value.type.is_already(wanted):
        return
    is_another = value.type.concerns_contract and has_another_id(value, wanted, module)
    if wanted.ids and value.type.ids and (is_another or {*value.type.ids} & {*wanted.ids}):
        if not all(x.fits(wanted) or x.mixes_with(wanted) for x in value.type.present):
            yield "another id"
    elif value.kind == "constant":
        is_empty = wanted.ids and not value.constant
        if not (value.type.fits(wanted) or is_empty or value.constant in words_of(wanted)):
            yield "constant" if value.constant else "held"
    elif value.kind == "tuple" and wanted.members[1:]:  # it is judged by the nearest of them
        shapes = (each for each in wanted.members if each.arguments)
        tried = ([*_sources(value, each, module, depth)] for each in shapes)
        yield from min(tried, key=len, default=[])
    elif is_tested_before(value):
        return
    elif is_input(value, module) and not value.assignments[1:]:
        is_given = value.kind in ("name", "parameter") or value.type.concerns_contract
        yield "another id" if is_another else "parameter" if is_given else "input"
    elif same := _same_as(value, wanted):
        for each, its_wanted in same:
            yield from _sources(each, its_wanted, module, depth - 1)
    elif parts := _made_from(value, module):
        is_whole = any(each.name in _TIDIERS for each in value.all("callee"))
        # With text of its own added, even another id is a new one.
        is_joined = value.name == "+" or any(x.name == "join" for x in value.all("callee"))
        is_new = is_joined and any(isinstance(x.constant, str) and x.constant for x in parts)
        changed = () if is_whole else (*_RAW, "another id") if is_new else _RAW
        for each in (x for x in parts if x.kind != "constant"):
            found = (x for x in _sources(each, wanted, module, depth - 1) if x != "held")
            yield from ("worked out" if x in changed else x for x in found)
    elif _is_the_apps(value, module) and not value.type.is_any:
        yield "held"


def _same_as(value: Node, wanted: Type) -> list[tuple[Node, Type]]:
    """The values that it may be or hold, each with the type that is wanted of it."""
    if value.kind in ("list", "set", "tuple"):
        items = value.all("item")
        item = wanted if wanted.guarded else wanted.item  # `map` gives it each in turn
        is_record = wanted.name == "builtins.tuple" and len(wanted.arguments) == len(items)
        return [(x, wanted.arguments[at] if is_record else item) for at, x in enumerate(items)]
    if value.kind == "conditional" or value.name == "or":
        found = value.all("value") + value.all("left") + value.all("right")
    elif value.role == "target" or (value.role, value.parent.role) == ("item", "target"):
        statement = value.parent if value.role == "target" else value.parent.parent
        found = statement.all("value") if statement.kind in ("assign", "walrus") else []
        found = [x for x in found if not (x.kind == "name" and x.type.is_a(["builtins.tuple"]))]
    else:
        found = value.assignments
    return [(each, wanted) for each in found]


def _made_from(value: Node, module: Module) -> list[Node]:
    """The operands of a sum, a slice, a format or a method of `str`."""
    call = module.call(value)
    if call and call.name.startswith("builtins." if call.constructs else "builtins.str."):
        given = (x for each in call.arguments for x in each.value.all("item") or [each.value])
        takes_them_in = call.constructs or call.label in ("format", "join")
        return [*filter(None, [call.receiver]), *(given if takes_them_in else ())]
    is_slice = any(each.kind == "slice" for each in value.all("index"))
    return value.all("value") if is_slice else value.all("left") + value.all("right")


def _is_the_apps(value: Node, module: Module) -> bool:
    """Whether the app could mend it with an annotation. A library's is not its to mend."""
    if call := module.call(value):
        is_lookup = call.receiver and call.name.startswith(("builtins.dict.", "builtins.list."))
        home = "" if is_lookup else call.name
    elif value.kind == "attribute":
        home = value.one("value").type.home_of(value.name)
    else:
        home = ""
    is_library = home and not module.is_the_apps_or_a_contracts(home)
    return not (is_library or value.name.isupper())  # a constant only lacks `Final`
