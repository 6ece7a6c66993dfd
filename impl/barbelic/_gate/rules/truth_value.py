from collections.abc import Iterator

from barbelic._checker.code import Module, Node, Type
from barbelic._gate.rules.asked import classes_asked, is_asked_its_kind
from barbelic._gate.rules.results import lost_outcome, outcome_among
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources

_FIX = "tell the kinds apart with isinstance or match"
_TESTERS = ("if", "while", "assert", "conditional", "generator", "match", "unary", "binary")


def find(module: Module) -> Iterator[Hit | Question]:
    for node, type_ in _conditions(module):
        if type_.may_be(module.vocabulary.no_truth_value):
            message = f"{type_.brief} is neither true nor false, so this test raises"
            yield Hit(node, message, _FIX, is_mix_up=True)
        elif is_always_true(type_) and not (_is_asked_next(node) or _may_be_unset(node)):
            message = f"{type_.brief} is true also when it is a failure"
            cause = f"{module.name} {message}" if _is_asserted(node) else ""
            yield Hit(node, message, _FIX, is_mix_up=True, cause=cause)
        elif _is_an_uncalled_test(node):
            message = f"{node.name} is not called, so this is always true"
            yield Hit(node, message, f"write {node.name}()", is_mix_up=True)
        elif type_.says_nothing and (call := module.call(_awaited(node.held))):
            yield Question(node, lost_outcome(call, module), blames_caller=False)


def is_always_true(type_: Type) -> bool:
    """Whether it is true also as a failure. A test of what may be `None` is a test for that."""
    says = any(map(_may_be_false, type_.failures))
    return bool(type_.failures) and type_.present == type_.members and not says


def _is_an_uncalled_test(node: Node) -> bool:
    is_of_a_result = node.kind == "attribute" and node.one("value").type.failures
    answers = {each.result.name for each in node.type.members} if is_of_a_result else set()
    return answers == {"builtins.bool"}


def _may_be_false(type_: Type) -> bool:
    return type_.has("__bool__") or type_.has("__len__")


def _is_asserted(node: Node) -> bool:
    holder = node.parent
    return holder.kind == "assert" or any(x.name == "assertTrue" for x in holder.all("callee"))


def _is_asked_next(node: Node) -> bool:
    """Whether it only guards the real test, as in `result and result.is_error` or an assert."""
    holder = node.parent
    if _is_asserted(node):
        return any(
            x.role == "subject" or x.parent.name == "unwrap" or is_asked_its_kind(x)
            for x in _later(node)
        )
    if holder.name == "not" and any(map(_may_be_false, node.type.members)):  # it skips an empty one
        failures = [each.name for each in node.type.failures]
        return any(
            x.role == "subject" or any(each.is_a(failures) for each in classes_asked(x))
            for x in _later(node)
        )
    rest = holder.all("right") if holder.name == "and" and node.role == "left" else []
    reads = (x for each in rest for x in each.descendants if x.kind == node.kind)
    return any(each.name == node.name and is_asked_its_kind(each) for each in reads)


def _later(read: Node) -> Iterator[Node]:
    return (x for x in read.reads if x.line > read.line and x.assignments == read.assignments)


def _may_be_unset(node: Node) -> bool:
    """Whether it is a parameter that is `None` by default, though its type does not say so."""
    return any(
        default.type.is_none and each.type.present == each.type.members
        for each in node.assignments
        for default in each.all("default")
    )


def answer(facts: Facts, sources: Sources) -> Answer | None:
    found = outcome_among(sources)
    if not found or any(each.sort != "outcome" for each in sources.get("result", ())):
        return None
    return Answer(f"{found[0]} is no truth value: a failure is not false", _FIX, found[1])


def _awaited(node: Node) -> Node:
    return node.one("value") if node.kind == "await" else node


def _conditions(module: Module) -> Iterator[tuple[Node, Type]]:
    """Each value that is taken as true or false, or whose items are."""
    tests = []
    for node in module.each(*_TESTERS):
        is_handed_on = node.name == "or" and node.one("right").name == "None"
        is_handed_on = is_handed_on and any(map(_may_be_false, node.one("left").type.members))
        is_logic = node.name in ("not", "and", "or") and not is_handed_on
        tests += node.all("value") + node.all("left") if is_logic else node.all("test")
    for call in module.calls:
        given = [each.value for each in call.arguments]
        if call.name == "builtins.bool" or call.label in ("assertTrue", "assertFalse"):
            tests += given[:1]
        elif call.name in ("builtins.all", "builtins.any") and given:
            yield call.node, given[0].item_type
        elif call.name == "builtins.filter" and len(given) == 2:
            is_bare = given[0].name in ("None", "bool")
            yield call.node, given[1].item_type if is_bare else given[0].type.result
    for test in tests:
        while test.kind == "binary" and test.name in ("and", "or"):
            test = test.one("right")
        yield test, test.type


RULE = Rule(
    name="truth-value",
    summary="An outcome that is tested as true or false.",
    reason=(
        "An object is true unless its class says otherwise, so a refusal passes the test as a "
        "success does. This applies to a value that may be of a `must-use` type or one of the "
        "contract's errors, to a method such as `is_ok` that is not called, and to the types under "
        "`no-truth-value`. A test of something that may be `None`, by its type or its default, "
        "passes. So do `result and result.is_ok()`, an `or None` for an empty success, a `not` "
        "that picks one out before the failure is tested for, and an assert of a result that is "
        "then matched, unwrapped or asked its kind. A file's other such asserts are one finding."
    ),
    fix="Tell the kinds apart with `isinstance` or `match`.",
    fails="""
        def confirm(draft: Draft) -> str:
            return "Placed." if place(draft) else "Declined."  # found
    """,
    passes="""
        def confirm(draft: Draft) -> str:
            return "Placed." if isinstance(place(draft), Placed) else "Declined."
    """,
    find=find,
    finds_mix_ups=True,
    answer=answer,
)
