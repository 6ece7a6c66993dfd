"""Tells from the body of one of the app's functions that dropping its result hides no failure.

Each module leaves labels under the function's full name: whether each of its returns `succeeds`,
`logs` a failure or `fails`, and whether a caller has `heeded` it. Any method of the same name may
be the one that runs, so `fails` is also left under the short name.
"""

from collections.abc import Iterator

from barbelic._checker.code import Call, Module, Node, Type
from barbelic._gate.rules.results import is_a_warning
from barbelic._gate.rules.rule import Sources

_MAKES_A_SUCCESS = ("ok", "success", "from_value")
_MAKES_A_FAILURE = ("err", "error", "fail", "failure", "from_failure")


def share_endings(module: Module) -> None:
    for function in module.each("function"):
        declared = function.type.result.awaited
        if declared.is_frozen and _returns_self(function):
            module.tracer.share(f"{function.one('body').scope} returns self", "self", function, "")
        if declared.failures:
            endings = {*_endings(function, declared, module)}
            for ending in sorted(endings):
                module.tracer.share(f"result of {function.one('body').scope}", ending, function, "")
        else:
            endings = {"fails"} if not declared or declared.says_nothing else set()
        if "fails" in endings:
            module.tracer.share(f"method {function.name}", "fails", function, "")


def share_heeded(call: Call, module: Module) -> None:
    if module.is_the_apps(call.name):
        module.tracer.share(f"result of {call.name}", "heeded", call.node, "")


def endings_of(call: Call, module: Module) -> dict[str, int]:
    """The values of a question that `is_harmless` answers."""
    namesakes = module.tracer.shared(f"method {call.label}") if call.receiver else 0
    return {"endings": module.tracer.shared(f"result of {call.name}"), "namesakes": namesakes}


def is_harmless(sources: Sources) -> bool:
    """A caller that heeds a function which cannot fail expects that it one day will."""
    sorts = {each.sort for each in (*sources["endings"], *sources["namesakes"])}
    is_quiet = "logs" in sorts or ("succeeds" in sorts and "heeded" not in sorts)
    return is_quiet and "fails" not in sorts


def is_a_placeholder(call: Call) -> bool:
    """As in `result = Ok()`, before the calls that replace it."""
    is_made = call.label.lower() in _MAKES_A_SUCCESS and not call.arguments
    is_a_method = call.receiver and not call.receiver.type.constructs
    return is_made and not is_a_method and call.node.parent.kind == "assign"


def _returns_self(function: Node) -> bool:
    """Whether it makes no copy, and so must have an effect."""
    ends = [x.all("value") for x in function.descendants if x.kind == "return"]
    return bool(ends) and all([x.name for x in each] == ["self"] for each in ends)


def _endings(function: Node, declared: Type, module: Module) -> Iterator[str]:
    body = function.one("body")
    returns = [x for x in body.descendants if x.kind == "return" and x.function == function]
    does_work = any(
        each.one("value").kind != "constant" if each.kind == "expression" else each.kind != "return"
        for each in body.all("statement")
    )
    if not (returns and does_work) or any(map(_may_add_failures, function.parent.all("decorator"))):
        yield "fails"
    for each in returns:
        if all(_is_a_success(x, declared) for x in each.all("value")):
            yield "succeeds"
        # Where successes are listed, a log line is not enough: the user must be told.
        elif _is_logged(each, module) and not declared.may_be(module.vocabulary.successes):
            yield "logs"
        else:
            yield "fails"


def _may_add_failures(decorator: Node) -> bool:
    """One that keeps any function's result, as by a type variable, cannot make a failure."""
    wrapper = decorator.type.result
    return decorator.type.concerns_contract or (
        not wrapper or wrapper.is_any or wrapper.result.awaited.is_any
    )


def _is_a_success(value: Node, declared: Type) -> bool:
    if any(each.type.outcome for each in value.all("argument")):
        return False
    if any(each.name.lower() in _MAKES_A_SUCCESS for each in value.all("callee")):
        return True
    return bool(value.type) and not any(
        each.says_nothing or each.is_a([failure.name]) or failure.is_a([each.name])
        for each in value.type.members
        for failure in declared.failures
    )


def _is_logged(end: Node, module: Module) -> bool:
    """Whether it returns a failure that was known at the log line just before it."""
    value, block = end.one("value"), end.parent.all("statement")
    call = module.call(value)
    is_made = call and (call.constructs or call.label.lower() in _MAKES_A_FAILURE)
    before = [x for each in block[: block.index(end)][-1:] for x in each.all("value")]
    is_known = is_made or value.kind in ("name", "attribute")
    return bool(is_known) and any(is_a_warning(each, module) for each in before)
