"""Follows a result that may be a failure to the places where it is used. Several rules ask this.

A result is followed through variables, `await`, containers, and the library calls that only hand
it back, such as `asyncio.gather`. It ends where something looks at it, or hands it on.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from barbelic._checker.code import Call, Module, Node, Origin, Type
from barbelic._gate.rules.rule import Sources

_LOG_METHODS = ("debug", "info", "warning", "warn", "error", "exception", "critical", "log")
_MAPPINGS = ("builtins.dict.", "typing.Mapping.", "typing.MutableMapping.")
_ADDERS = ("add", "append", "appendleft", "extend")
_SEE_NO_ITEM = (
    *("len", "bool", "isinstance", "reveal_type", "assert_type", "discard", "remove", "clear"),
    *("cancel", "cancelled", "done", "exception", "set_name", "close", *_ADDERS),
)


class Use(NamedTuple):
    """A place where a result is used. `node` is the result, or something that holds it."""

    node: Node
    how: Literal["awaited", "logged", "untouched", "read"]


def producers(module: Module) -> Iterator[Call]:
    """The calls that give a new result, or something that holds one, such as a task.

    One that is given a result only hands that on, as does one that is about an exception.
    """
    for call in module.calls:
        is_made = call.constructs and call.name != "builtins.map"
        is_looked_up = call.receiver and is_a_lookup(call.name)
        if call.result.outcome and not (call.is_deferred or is_made or is_looked_up or call.cast):
            given = [each.value for each in call.arguments] + [*filter(None, [call.receiver])]
            about = [
                *call.result.outcome.failures,
                *(x for each in given[:1] for x in each.type.members),
            ]
            is_explained = given and all(x.is_exception and not x.is_listed for x in about)
            if not (is_explained or any(x.type.outcome or x.item_type.outcome for x in given)):
                yield call


def is_a_lookup(dotted_name: str) -> bool:
    return dotted_name.startswith(_MAPPINGS)


def uses(node: Node, module: Module) -> list[Use]:
    """The places where a value ends up. There are none if it is thrown away."""
    found, waiting = [], [node]
    for each in waiting:
        for step in _next(each, module):
            if isinstance(step, Use):
                found.append(step)
            elif step not in waiting:
                waiting.append(step)
    return found


def _next(node: Node, module: Module) -> Iterator[Node | Use]:
    parent, role = node.parent, node.role
    holds_it = is_holder(node.type)
    if node.kind == "parameter" or role == "target" or (role, parent.role) == ("item", "target"):
        yield from _reads(node)
        return
    match parent.kind, role:
        case "expression", _:
            pass
        case "await", _:
            yield from (Use(node, "awaited"), parent)
        case "tuple", _ if parent.role == "value" and (targets := _paired(parent)):
            yield targets[parent.all("item").index(node)]
        case ("list" | "tuple" | "set" | "dict" | "starred", _) | ("conditional", "value"):
            yield parent
        case "generator", "item" | "key":
            yield parent
        case "binary", "right" if parent.name in ("and", "or"):
            yield parent
        case "assign" | "walrus", "value":
            yield from parent.all("target") + [parent] * (parent.kind == "walrus")
        case "for" | "generator", "iterable":
            yield parent.all("target")[parent.all("iterable").index(node)]
        case "subscript", "value" if holds_it:
            is_another = node.type.outcome and not (parent.type.outcome or parent.type.says_nothing)
            yield from [] if parent.role == "target" or is_another else [parent]
        case "subscript", "index" if holds_it:
            yield from _reads(parent) if parent.role == "target" else [Use(node, "untouched")]
        case "call", "argument" if call := module.call(parent):
            yield from _through(call, node, module)
        case "attribute", _ if holds_it and (call := module.call(parent.parent)):
            yield from _through(call, node, module)
        case "attribute", _ if holds_it and (node.type.is_pending or parent.name in _SEE_NO_ITEM):
            yield Use(node, "untouched")
        case "attribute", _ if parent.role == "callee" and _leaves_it_open(parent.parent):
            yield parent.parent
        case "match", "subject" if holds_it:
            is_opened = any(each.all("pattern") for each in parent.all("pattern"))
            yield Use(node, "read" if is_opened and not node.type.is_pending else "untouched")
        case "comparison", _ if holds_it:
            is_paired = all(each.type.outcome for each in parent.all("operand"))
            yield Use(node, "read" if is_paired else "untouched")
        case _ if holds_it and is_condition(node):
            yield Use(node, "untouched")
        case _:
            yield Use(node, "logged" if _is_logged(node, module) else "read")


def _leaves_it_open(call: Node) -> bool:
    """As `result.map(f)` does, and a lone `result.is_ok()`. `result.alt(report)` handles it."""
    is_for_failure = re.search("^alt$|_err|fail", call.one("callee").name)
    given = (x for each in call.all("argument") for x in each.type.result.members)
    if is_for_failure and any(each.is_none or each.is_never for each in given):
        return False
    is_a_test = call.one("callee").name.startswith("is_") and call.parent.kind == "expression"
    return is_a_test or bool(call.type.failures)


def is_holder(type_: Type) -> bool:
    """Whether it is a container or a future, as against the result itself."""
    is_container = type_.may_be(("typing.Collection",)) and type_.arguments and not type_.is_owned
    return not type_.failures and bool(type_.outcome or type_.is_pending or is_container)


def _paired(values: Node) -> list[Node]:
    """The targets of `a, b = x, y`."""
    targets = [item for each in values.parent.all("target") for item in each.all("item")]
    return targets if len(targets) == len(values.all("item")) else []


def _gathered(call: Call) -> list[Node]:
    """The targets of `a, b = await gather(x, y)`."""
    statement = call.node.parent.parent
    targets = [item for each in statement.all("target") for item in each.all("item")]
    plain = [each for each in call.arguments if not (each.keyword or each.stars)]
    is_paired = len(plain) == len(call.arguments) == len(targets)
    is_paired = is_paired and all(each.kind == "name" for each in targets)
    return targets if call.label == "gather" and statement.kind == "assign" and is_paired else []


def _reads(target: Node) -> Iterator[Node | Use]:
    """The reads of a target. A name that starts with `_`, or is not local, counts as read."""
    if target.kind in ("tuple", "list"):
        holders = [x for x in target.all("item") if any(y.type.outcome for y in (x, *x.reads))]
        yield from holders
        yield from [] if holders else [Use(target, "read")]
        return
    if target.kind == "subscript":
        target = target.one("value")
        if target.kind == "name" and not _is_made_here(target):
            yield Use(target, "read")
    is_task = any(each.is_pending for each in target.type.parts)
    is_private = target.is_local or target.kind == "parameter" or (is_task and target.name)
    is_meant = target.name.startswith("_") and target.kind == "name" and target.parent.name == ""
    if is_private and not is_meant:
        yield from target.reads
    else:
        yield Use(target, "read")


def _is_made_here(container: Node) -> bool:
    return not container.is_local or container.held.kind in ("list", "set", "dict", "call")


def _through(call: Call, node: Node, module: Module) -> Iterator[Node | Use]:
    is_library = not module.is_the_apps_or_a_contracts(call.name)
    holds_it = is_holder(node.type)
    will_give = call.result.is_pending and not call.result.awaited.is_none  # unlike a queue's `put`
    if _is_logged(node, module):
        yield Use(node, "logged")
    elif not is_library or not call.name:
        yield Use(node, "read")
    elif call.label in _ADDERS and call.receiver and call.receiver != node:
        yield from _reads(call.receiver) if _is_made_here(call.receiver) else [Use(node, "read")]
    elif call.label == "add_done_callback" and call.arguments:
        is_tidying = call.arguments[0].value.name in _SEE_NO_ITEM
        yield Use(node, "untouched" if is_tidying else "read")
    elif holds_it and call.label in _SEE_NO_ITEM:
        yield Use(node, "untouched")
    elif holds_it and node.role == "argument" and (targets := _gathered(call)):
        yield from (Use(node, "awaited"), targets[call.node.all("argument").index(node)])
    elif holds_it and (call.result.outcome or will_give):
        yield from (Use(node, "awaited"), call.node)
    else:
        yield Use(node, "read")


def _is_logged(node: Node, module: Module) -> bool:
    for above in node.ancestors:
        if above.kind in ("block", "lambda", "conditional") or above.role == "test":
            return False
        if _log_level(above, module):
            return True
        if above.kind == "assign" and above.one("value").type.name == "builtins.str":  # a message
            reads = above.one("target").reads if above.one("target").is_local else []
            return bool(reads) and all(_log_level(each.parent, module) for each in reads)
        call = module.call(above)
        if call and module.is_the_apps_or_a_contracts(call.name):
            return False
    return False


def _log_level(node: Node, module: Module) -> str:
    """The method's name, if it is a call of a logger."""
    call = module.call(node)
    if not (call and call.label in _LOG_METHODS):
        return ""
    holder = f"{call.name.rpartition('.')[0]} {call.receiver.name if call.receiver else ''}"
    return call.label if "log" in holder.lower() else ""


def is_a_warning(node: Node, module: Module) -> bool:
    return _log_level(node, module) not in ("", "debug", "info", "log")


def is_condition(node: Node) -> bool:
    """Whether it is taken as true or false."""
    parent = node.parent
    if parent.kind == "binary" and parent.name in ("and", "or"):
        return node.role == "left" or is_condition(parent)
    return node.role == "test" or (parent.kind == "unary" and parent.name == "not")


def lost_outcome(call: Call, module: Module) -> dict[str, int]:
    """The values for a question about a call whose result has no type, such as one on `Any`."""
    if call.is_on_any:
        return {"method": module.tracer.method_step(call)}
    is_lost = call.result.says_nothing and module.is_the_apps(call.name)
    return {"result": module.tracer.step(call.node) if is_lost else 0}


def outcome_among(sources: Sources) -> tuple[str, Origin] | None:
    """The name of the outcome that answers such a question, and where it is from."""
    for each in (origin for found in sources.values() for origin in found if origin.is_direct):
        name = each.name.partition("\n")[0]
        if name and each.sort == ("method" if "method" in sources else "outcome"):
            return name, each
    return None
