"""The ways round the contract that mypy accepts."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from mypy import nodes as n
from mypy import types as t
from mypy.messages import format_type_bare
from mypy.options import Options
from mypy.subtypes import is_proper_subtype, is_subtype

from barbelic._gate.app.contract_types import (
    VOCABULARY,
    any_becomes,
    arguments_as,
    guarded_name,
    ids,
    instances,
    members,
    mentions_contract,
)
from barbelic._gate.app.flows import Flow
from barbelic._gate.app.hand_made import made_by_hand
from barbelic._gate.app.origins import origin
from barbelic._gate.app.project import MAKERS_KEY
from barbelic._gate.app.tree import Call, TypedModule
from barbelic._gate.findings import Kind

Bypass: TypeAlias = tuple[n.Node, Kind, str, str]  # where, its kind, what is wrong and the fix

_CASTS = ("typing.cast", "typing_extensions.cast")
_DERIVES_A_KEY = "client_mutation_id_from_hash"  # the method of the MutationIdentity port
_MOCK = "unittest.mock.NonCallableMock"
_SETTERS = ("builtins.setattr", "builtins.object.__setattr__")
_FROM_A_MAKER = (
    "get a copy from a detail decoder or adopt_receipt, and its base from base_of or intent_of"
)


def find_bypasses(
    module: TypedModule, flows: Iterable[Flow], parsers: dict[str, str], *, may_make_sources: bool
) -> Iterator[Bypass]:
    """`parsers` gives, for each id, the full name of its parser."""
    reported = set()  # `**data` fills many parameters, and is one fault
    for flow in flows:
        is_new = flow.stored and flow.value not in reported
        if is_new and (name := any_becomes(flow.actual, flow.wanted)):
            reported.add(flow.value)
            message = f"a value of type Any is taken as {name}, unchecked"
            yield (
                flow.value,
                "any",
                message,
                f"{how_to_get(name, parsers)}, or annotate where it comes from",
            )
        elif is_new and flow.wanted and _is_laundered(module, flow):
            message = f"cast to Any, and then taken as {_short(flow.wanted)}, unchecked"
            yield flow.value, "cast", message, "drop the cast, and mend what mypy then reports"
        elif is_new and flow.actual and flow.wanted and _is_another_id(flow.actual, flow.wanted):
            message = f"{_short(flow.actual)} is taken as {_short(flow.wanted)}"
            yield flow.value, "violation", message, f"pass a real {min(ids(flow.wanted))}"
    for call in module.calls.values():
        if target := _cast_target(module, call):
            message = f"cast to {_short(target)}, which checks nothing"
            yield call.node, "cast", message, how_to_get(guarded_name(target), parsers)
        yield from _rewraps(module, call, parsers)
        if not may_make_sources and (made := made_by_hand(module, call)):
            allow = f"or list {module.file.fullname} under [tool.barbelic] {MAKERS_KEY}"
            message = f"a writable {made} is made by hand, so it may rest on a display copy"
            yield call.node, "hand-made", message, f"{_FROM_A_MAKER}, {allow}"
        if call.name in _SETTERS and call.arguments:
            for frozen in instances(module.type_of(call.arguments[0][0]))[:1]:
                if frozen.type.metadata.get("dataclass", {}).get("frozen"):
                    message = f"a frozen {frozen.type.name} is changed in place"
                    yield call.node, "violation", message, "make a new value instead"
    for condition in _conditions(module):
        if any(each.type.name in ("Ok", "Err") for each in instances(module.type_of(condition))):
            message = "a Result is neither true nor false, so this test raises"
            yield condition, "violation", message, "use isinstance(result, Ok) or match"


def how_to_get(name: str | None, parsers: dict[str, str]) -> str:
    if name and name in parsers:
        return f"parse the value with {parsers[name].rpartition('.')[2]}"
    return _FROM_A_MAKER if name else "build the value, or narrow it with isinstance or match"


def id_parsers(contract: n.MypyFile | None) -> dict[str, str]:
    """A parser is an exported function that returns a `Result` of an id."""
    return {
        name: symbol.node.fullname
        for symbol in (contract.names.values() if contract else ())
        if isinstance(symbol.node, n.FuncDef) and isinstance(symbol.node.type, t.CallableType)
        for outcome in instances(symbol.node.type.ret_type)
        if outcome.type.name == "Ok"
        for name in ids(outcome.args[0])
    }


def _is_laundered(module: TypedModule, flow: Flow) -> bool:
    cast = flow.value.analyzed if isinstance(flow.value, n.CallExpr) else None
    return (
        isinstance(cast, n.CastExpr)
        and isinstance(t.get_proper_type(cast.type), t.AnyType)
        and mentions_contract(module.type_of(cast.expr))
        and mentions_contract(flow.wanted)
    )


def _is_another_id(actual: t.Type, wanted: t.Type) -> bool:
    """mypy reports most of these itself, but none behind an untyped decorator."""
    return bool(ids(actual) and ids(wanted)) and not is_subtype(actual, wanted)


def _cast_target(module: TypedModule, call: Call) -> t.Type | None:
    if isinstance(cast := call.node.analyzed, n.CastExpr):
        value, target = module.type_of(cast.expr), cast.type
    elif call.name in _CASTS and len(call.arguments) == 2:  # as after `coerce = cast`
        named, value = (module.type_of(each) for each, _, _ in call.arguments)
        if not isinstance(maker := t.get_proper_type(named), t.CallableType):
            return None
        target = maker.ret_type
    else:
        return None
    harmless = value is not None and is_proper_subtype(value, target)
    proper = t.get_proper_type(value)
    is_mock = isinstance(proper, t.Instance) and proper.type.has_base(_MOCK)
    harmless = harmless or (is_mock and not guarded_name(target))
    return target if mentions_contract(target, but=VOCABULARY) and not harmless else None


def _rewraps(module: TypedModule, call: Call, parsers: dict[str, str]) -> Iterator[Bypass]:
    function = module.function_of(call.node)
    if not call.arguments or (function and function.name == _DERIVES_A_KEY):
        return
    value = call.arguments[0][0]
    maker, signature, source = call.name, call.signature, module.type_of(value)
    came_from = origin(module, value)
    if call.name == "builtins.map" and len(call.arguments) == 2:
        maker, signature = module.name_of(value), t.get_proper_type(module.type_of(value))
        items = module.type_of(call.arguments[1][0])
        source = next(iter(arguments_as(items, "typing.Iterable")), items)
        came_from = ids(source)
    wraps = isinstance(signature, t.CallableType) and signature.is_type_obj()
    made = ids(signature.ret_type) if wraps and isinstance(signature, t.CallableType) else set()
    for name in made or {name for name, parser in parsers.items() if parser == maker}:
        # A parser may pick its own id out of a union of ids. A bare wrapper cannot tell.
        others = came_from - {name} if wraps or name not in came_from else set()
        if others:
            message = f"{' or '.join(sorted(others))} is re-wrapped as {name}"
            advice = how_to_get(name, parsers) if name in came_from else f"pass a real {name}"
            yield call.node, "rewrapped", message, f"{advice}; one id never stands for another"
        elif wraps and any(isinstance(each, t.AnyType) for each in members(source)):
            yield (
                call.node,
                "any",
                f"a value of type Any is wrapped as {name}, unchecked",
                how_to_get(name, parsers),
            )


def _conditions(module: TypedModule) -> Iterator[n.Expression]:
    for node in module.parents:
        if isinstance(node, n.IfStmt):
            yield from node.expr
        elif isinstance(node, n.WhileStmt | n.AssertStmt):
            yield node.expr
        elif isinstance(node, n.ConditionalExpr):
            yield node.cond
        elif isinstance(node, n.GeneratorExpr | n.DictionaryComprehension):
            yield from (each for conditions in node.condlists for each in conditions)
        elif isinstance(node, n.UnaryExpr) and node.op == "not":
            yield node.expr
        elif isinstance(node, n.OpExpr) and node.op in ("and", "or"):
            yield node.left


def _short(type_: t.Type) -> str:
    if isinstance(type_, t.TypeAliasType) and type_.alias:
        return type_.alias.name
    return format_type_bare(type_, Options())
