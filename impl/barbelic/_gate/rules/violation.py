from collections.abc import Iterator

from barbelic._checker.code import Diagnostic, Module, Type
from barbelic._gate.rules.advice import how_to_get, pass_a_real
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule, either

_FIXES = {
    "union-attr": "narrow it first, with isinstance or match",
    "attr-defined": "use a name that the contract has",
    "call-arg": "pass the arguments that the contract asks for",
    "comparison-overlap": "compare values of one type; these two are never equal",
    "exhaustive-match": "add a case for each kind",
    "return": "add a case for each kind",
}


def find(module: Module) -> Iterator[Hit | Question]:
    for error in module.diagnostics:
        if not error.hidden_by:
            yield Hit(error.line, str(error), fix_for(error, module))
    rejected = {error.line for error in module.diagnostics}
    for flow in module.flows:
        is_unseen_pair = flow.route == "equality" and flow.value.line not in rejected
        if is_unseen_pair and _are_never_equal(flow.actual, flow.wanted):
            message = f"{flow.actual} is compared with {flow.wanted}"
            yield Hit(flow.value.line, message, _FIXES["comparison-overlap"])
        if (
            flow.route not in ("plain", "parameter")
            or not flow.stored
            or flow.value.line in rejected
        ):
            continue
        is_unseen = (
            flow.route == "parameter"
            or (flow.wanted.ids and flow.actual.ids)
            or (flow.wanted.contract_names and flow.value.is_any_to_mypy)
        )
        if is_unseen and not flow.actual.fits(flow.wanted):
            name = flow.wanted.guarded
            fix = pass_a_real(name, module.vocabulary) if name else "use another variable"
            yield Hit(flow.value.line, f"{flow.actual} is taken as {flow.wanted}", fix)
        elif flow.wanted.ids and flow.actual.is_any and module.is_test:  # perhaps a fixture
            fix = pass_a_real(min(flow.wanted.ids), module.vocabulary)
            facts = {"wanted": " ".join(sorted(flow.wanted.ids)), "fix": fix}
            steps = {"value": module.step(flow.value)}
            yield Question(flow.value.line, flow.value.function, steps, facts)


def _are_never_equal(left: Type, right: Type) -> bool:
    only_ids = all(each.ids or each.is_none for each in (*left.members, *right.members))
    return only_ids and left.ids.isdisjoint(right.ids)


def answer(question: Question, labels: Labels) -> Hit | None:
    given = labels(question.steps["value"], "kept", "id")
    wanted = question.facts["wanted"].split()
    if not given or given.intersection(wanted):
        return None
    return Hit(
        question.line, f"{either(given)} is taken as {either(wanted)}", question.facts["fix"]
    )


def fix_for(error: Diagnostic, module: Module) -> str:
    if "read-only" in error.message or "final" in error.message:
        return "the contract's values are frozen and its classes final; make a new value instead"
    if error.code not in _FIXES and error.wanted.guarded:
        if error.wanted.tags:  # the class may be right, and only its tag wrong
            return f"pass a {error.wanted}: {how_to_get(error.wanted.guarded, module.vocabulary)}"
        return pass_a_real(error.wanted.guarded, module.vocabulary)
    return _FIXES.get(error.code, "give the contract the type that it asks for")


RULE = Rule(
    name="violation",
    summary="A type error that a contract causes.",
    reason=(
        "The contract's types say what must not be mixed up. The app is checked with nothing "
        "silenced and with strict equality, unannotated functions included. An error counts if it "
        "names one of the contract's types, if the value at fault comes from the contract or is "
        "headed for it, or if one of its functions is misused. Other type errors are left alone."
    ),
    fix="Give the contract the type that it asks for.",
    fails="""
        def remind(customer: CustomerId, order: OrderId) -> bool:
            notify(order)  # found
            return customer == order  # found
    """,
    passes="""
        def remind(customer: CustomerId, other: CustomerId) -> bool:
            notify(customer)
            return customer == other
    """,
    find=find,
    answer=answer,
)
