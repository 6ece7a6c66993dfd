from collections.abc import Iterator
from itertools import takewhile

from barbelic._checker.code import UNKNOWN, Argument, Call, Module, Node, Type
from barbelic._gate.rules.harmless_drops import (
    endings_of,
    excuses,
    is_a_placeholder,
    is_cleanup,
    is_harmless,
    share_endings,
    share_heeded,
)
from barbelic._gate.rules.results import (
    Use,
    is_a_lookup,
    lost_outcome,
    outcome_among,
    producers,
    uses,
)
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources, habits_as_one
from barbelic._gate.rules.unawaited import never_awaited_by, never_runs
from barbelic._gate.rules.values import called_by, changes_in

# These call a function later, and keep nothing of its result.
_FORGETTERS = (
    *("Thread", "Timer", "Process", "add_task", "add_job", "on_commit", "start_soon", "callback"),
    *("call_soon", "call_soon_threadsafe", "call_later", "call_at", "register", "finalize"),
    "push_async_callback",
)
_OF_RECORDS = ("__dataclass_fields__", "__attrs_attrs__", "model_fields", "__struct_fields__")
_UNSEEN = "nothing looks at the result of {}, so a failure would go unseen"
_USE_IT = "use the value that it returns"
_HANDLE = "handle the {}, or write `_ = ...` if you mean it"


def find(module: Module) -> Iterator[Hit | Question]:
    share_endings(module)
    for call in producers(module):
        found = uses(call.node, module)
        is_task = any(each.is_pending for each in call.result.parts)
        unread = ("awaited", "untouched") if is_task else ("awaited",)
        is_dropped = all(each.how in unread for each in found) and not never_runs(call, module)
        if not is_dropped and any(each.node.name != "_" for each in found if each.how != "awaited"):
            share_heeded(call, module)
        if is_dropped and call.result.outcome and not _only_returns(call, module):
            name, brief = call.label, call.result.outcome.brief
            if _lacks_a_return(call.node):
                yield Hit(call.node, _UNSEEN.format(name), _HANDLE.format(brief))
            elif not (is_a_placeholder(call) or is_cleanup(call, module)):
                facts = {"name": name, "outcome": brief, "excused": excuses(call, module)}
                yield Question(call.node, endings_of(call, module), facts)
        elif _is_overwritten(call, module):
            message = f"only the last result of {call.label} is looked at, after the loop"
            yield Hit(call.node, message, "handle each result inside the loop")
        elif (
            found
            and call.name in module.vocabulary.fresh_starts
            and not any(map(_takes_it_out, found))
        ):
            yield Hit(call.node, f"the draft that {call.label} gives is never used", "save it")
    for call in module.calls:
        is_useless = _only_returns(call, module) and not never_runs(call, module)
        is_useless = is_useless and call.node.role != "iterable"  # a loop may only wait for items
        if is_useless and all(each.how == "awaited" for each in uses(call.node, module)):
            message = f"nothing looks at the result of {call.label}, which has no other effect"
            values = {"self": module.tracer.shared(f"{call.name} returns self")}
            yield Question(call.node, values, {"message": message})
        for function in _forgotten(call, module):
            called, result = called_by(function), _result_of(function, module)
            is_a_coroutine = (
                result.is_a(["typing.Coroutine"]) and never_awaited_by(call) == function
            )
            if result.outcome and not (is_a_coroutine or is_a_lookup(module.name_of(called))):
                fix = f"call it from a function that handles the {result.outcome.brief}"
                yield Hit(
                    call.node, _UNSEEN.format(called.name.strip("<>") or "this function"), fix
                )
    for statement in module.each("expression"):
        whole = statement.one("value")
        value = whole.one("value") if whole.kind == "await" else whole
        is_lost = whole.type.says_nothing or whole.type.is_never
        if not (is_lost and (lost := module.call(value))) or lost.result.outcome:
            continue
        if outcome := module.written_result(lost).outcome:
            yield Hit(value, _UNSEEN.format(lost.label), _HANDLE.format(outcome.brief))
        elif value.type.says_nothing:
            facts = {"name": lost.label}
            yield Question(value, lost_outcome(lost, module), facts, blames_caller=False)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    if "self" in sources:
        is_chained = any(each.sort == "self" for each in sources["self"])
        return None if is_chained else Answer(facts["message"], _USE_IT, UNKNOWN)
    if "endings" in sources:
        found = None if is_harmless(sources, facts["excused"]) else (facts["outcome"], UNKNOWN)
    else:
        found = outcome_among(sources)
    return found and Answer(_UNSEEN.format(facts["name"]), _HANDLE.format(found[0]), found[1])


def _lacks_a_return(node: Node) -> bool:
    """Whether it is the last thing done by a function that promises such a result itself."""
    function = node.function
    inside = takewhile(lambda each: each != function, node.ancestors)
    are_last = (x.parent.all("statement")[-1:] in ([], [x]) for x in inside)
    return bool(function and function.type.result.awaited.failures and all(are_last))


def _is_overwritten(call: Call, module: Module) -> bool:
    """Whether a loop over other inputs assigns it to one variable, and never reads that itself."""
    statement = next((x for x in call.node.ancestors if x.kind != "await"), call.node)
    loop = next((each for each in statement.ancestors if each.kind == "for"), None)
    if not (loop and statement.kind == "assign" and call.result.awaited.failures):
        return False
    is_left = any(each.kind in ("break", "return") for each in statement.parent.all("statement"))
    is_read = any(loop in each.ancestors for each in statement.one("target").reads)
    is_another = any(changes_in(each.value, loop, module) for each in call.arguments)
    return statement.one("target").is_local and is_another and not (is_left or is_read)


def _takes_it_out(use: Use) -> bool:
    """Whether it does more with a result than to test it, or to read its error."""
    parent = use.node.parent
    is_a_test = parent.kind == "call" and parent.one("callee").name == "isinstance"
    return use.how != "awaited" and not (is_a_test or parent.name == "error")


def _only_returns(call: Call, module: Module) -> bool:
    """Whether the call has no effect but its result, as with a changed copy of a frozen value."""
    if call.is_deferred or call.constructs:
        return False
    if call.replacement:
        return call.replacement[0].type.concerns_contract
    holders = call.receiver.type.members if call.receiver else []
    copies = any(each.is_frozen and call.result.name == each.name for each in holders)
    copies = copies and not (
        module.is_a_classmethod(call) or any(map(_may_be_changed, call.arguments))
    )
    return copies or call.name in module.vocabulary.must_use


def _may_be_changed(argument: Argument) -> bool:
    """Whether it is a variable that holds a contract's object, and no record, as a visitor is."""
    return argument.value.kind == "name" and any(
        x.is_opaque and x.concerns_contract and not (x.guarded or any(map(x.has, _OF_RECORDS)))
        for x in argument.type.members
    )


def _forgotten(call: Call, module: Module) -> Iterator[Node]:
    """The functions that it will call and not heed: it is known for that, or asks for `object`."""
    is_known = call.label in _FORGETTERS and not module.is_the_apps(call.name)
    is_kept = is_known and call.result.outcome  # in a handle, which counts as a task
    for each in () if call.is_deferred or is_kept else call.arguments:
        if each.value.type.may_be_called and _result_of(each.value, module).concerns_contract:
            binding = call.binding_of(each)
            if is_known or (binding and binding.wanted.result.is_object):
                yield each.value


def _result_of(function: Node, module: Module) -> Type:
    if function.kind == "lambda":
        return function.one("body").one("statement").one("value").type
    is_partial = function.type.name == "functools.partial"
    is_class = function.type.constructs
    return (
        function.type.arguments[0]
        if is_partial
        else (function.type.item if is_class else function.type.result)
    )


RULE = Rule(
    name="dropped-result",
    summary="A result that nobody looks at.",
    reason=(
        "A refusal that is returned and never read is lost in silence. This finds a call that "
        "stands as a statement, a result in a variable that is never read or is read only after "
        "its loop, a task whose result is never read, a new draft that is only tested for an "
        "error, and a function whose result a thread or a listener throws away. It applies to the "
        "types and functions under `must-use`, a library's included, to a call that may return one "
        "of the contract's errors, and to a changed copy of a frozen value, unless the method "
        "returns `self`, is a class method or is given an object that it may change, such as a "
        "visitor. A call that is given a result only hands that on, and passes, as does one that "
        "takes an exception first and gives one back. A placeholder such as `result = Ok()` "
        "passes, and so does cleanup, such as a `rollback` or a `close`, in a branch that goes on "
        "to raise or to return a failure. A function whose result five files drop is one finding. "
        "One of the app's own functions passes if it logs each of its failures as a warning or an "
        "error, or if it does its work and can only succeed, also through the functions whose "
        "results it returns. So does one outside the contract that only refuses arguments which "
        "this call leaves out or gives as constants. Where another caller uses its result, it "
        "passes only if it cannot fail, gives no value, and is not the contract's. None of this "
        "holds if an override may fail, or a decorator may add a failure. Nothing excuses a "
        "missing `return`, and no log or cleanup excuses a result that has listed `successes`, as "
        "a save has."
    ),
    fix="Handle the result. Write `_ = ...` to say that dropping it is meant.",
    fails="""
        def order_tea(draft: Draft) -> None:
            draft.with_lines(("tea",))  # found
            place(draft)  # found
    """,
    passes="""
        def order_tea(draft: Draft) -> None:
            if isinstance(place(draft.with_lines(("tea",))), Declined):
                print("Not placed.")
            _ = place(draft)
    """,
    find=find,
    answer=answer,
    narrow=habits_as_one,
)
