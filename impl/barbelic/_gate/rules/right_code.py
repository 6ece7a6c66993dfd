"""Tells the errors that a promise causes in right code from those that count."""

from collections.abc import Iterable

from barbelic._checker.code import BrokenPromise, Flow, Module, Node, Type
from barbelic._gate.rules.asked import answers, is_asked_its_kind
from barbelic._gate.rules.plain_values import has_another_id, is_a_model, is_parsed, may_be_wrong
from barbelic._gate.rules.unproven import are_twins, is_misspelt


def counts(error: BrokenPromise, module: Module, *, is_vouched: bool) -> bool:
    if error.flow and _is_no_promise(error.flow, module):
        return False
    if error.is_write and _is_private(error.node):
        return False  # pydantic freezes no private attribute
    if error.code == "operator" and _operands_may_mix(error.node):
        return False
    if error.code == "return" and _has_a_default(error.node):
        return False
    if not error.is_forbidden and (_was_asked(error) or _is_only_mislabelled(error)):
        return False
    if _was_opened(error.node.one("value") if "attr" in error.code else error.node):
        return False
    flow = None if error.is_forbidden or (is_vouched and error.may_be_right) else error.flow
    if flow and not error.is_mix_up and _is_checked_later(flow, module):
        return False
    if flow and not error.is_mix_up and _is_wrapped(flow, module):
        return False
    if flow and (_only_names_data(flow, module) or _is_unsolved(flow, module)):
        return False
    if flow and _is_only_plain(flow, error, module, is_vouched=is_vouched):
        return may_be_wrong(flow.value, flow.wanted, module, is_vouched=is_vouched)
    return not (is_vouched and _is_vouched_for(error, module))


def _operands_may_mix(operation: Node) -> bool:
    """mypy takes only a time's own type for `end - start`."""
    sides = operation.all("left") + operation.all("right")
    return bool(sides) and sides[0].type.mixes_with(sides[1].type)


def _is_private(write: Node) -> bool:
    targets = write.all("target") + write.all("left") or [write]
    holders = (x for each in targets for held in each.all("value") for x in held.type.present)
    return all(each.name.startswith("_") for each in targets) and any(map(is_a_model, holders))


def _has_a_default(node: Node) -> bool:
    """Whether a function ends in an `else`, so that what it lacks is a `return` and no case."""
    blocks = (node.all("function") or [node])[0].all("body" if node.kind != "if" else "else")
    last = [x for each in blocks for x in each.all("statement")[-1:] if x.kind == "if"]
    return _has_a_default(last[0]) if last else node.kind == "if" and bool(blocks)


def _is_no_promise(flow: Flow, module: Module) -> bool:
    """A library has words of its own, and a subclass may take fewer values than its base."""
    is_spread = flow.value.type.name == "builtins.dict" and flow.actual.name != "builtins.dict"
    if is_spread and not (
        flow.value.kind == "dict" or flow.actual.literals or flow.actual.concerns_contract
    ):
        return True  # mypy tries `**options` on every parameter
    call = module.call(flow.value) if flow.actual.has("keys") else None
    if call and call.constructs and any(each.stars == "**" for each in call.arguments):
        return True  # and takes the keys of `dict(**pairs)` for plain text
    if flow.route == "override" and not flow.wanted.concerns_contract:
        return not any(each.id for each in flow.actual.parts)
    pairs = zip(flow.wanted.arguments[1:], flow.actual.arguments[1:], strict=False)
    narrowed = [base for base, own in pairs if flow.wanted.result and not base.fits(own)]
    takes_text = bool(narrowed) and all(each.holds_text for each in narrowed)
    if flow.route == "override" and (takes_text or len(flow.wanted.literals) == 1):
        return flow.actual.lacks_only_words(flow.wanted)  # each subclass has words of its own
    return _is_a_librarys_set(flow.wanted) and flow.actual.lacks_only_words(flow.wanted)


def _is_a_librarys_set(wanted: Type) -> bool:
    """Whether it only shares some words with the contract."""
    return not all(x.is_word for x in wanted.parts if x.name == "builtins.str" and x.literals)


def _is_checked_later(flow: Flow, module: Module) -> bool:
    """Whether it is a value for an enum, which a lookup will compare or pydantic will convert."""
    if not any(each.is_enum for each in flow.wanted.parts):
        return False
    places = (x for each in flow.actual.present for x in each.misfits(flow.wanted))
    is_a_key = not flow.is_stored and all(_may_equal_a_member(*each) for each in places)
    return is_a_key or (is_parsed(flow.value, module) and not is_misspelt(flow.value, flow.wanted))


def _may_equal_a_member(given: Type, wanted: Type) -> bool:
    return all(
        each.is_plain
        and not each.literals
        and any(x.is_enum and x.is_a([each.name]) for x in wanted.present)
        for each in given.present
        if not each.fits(wanted)
    )


def _is_wrapped(flow: Flow, module: Module) -> bool:
    """Wrapping a value as an id also wraps it as that id's base."""
    call = module.call(flow.value.parent)
    made = call.constructs if call and call.constructs and call.constructs.is_newtype else None
    return bool(made and made.id) and module.vocabulary.parsers.keys().isdisjoint(
        flow.wanted.id_lineage
    )


def _only_names_data(flow: Flow, module: Module) -> bool:
    """Whether a list, a dict or an array lacks a wrap, which says nothing once it is changed."""
    promised = [each for each in flow.wanted.parts if each.id or each.is_word or each.is_owned]
    is_data = bool(promised) and all(each.id and each.has("__setitem__") for each in promised)
    is_plain = not any(each.concerns_contract for each in flow.actual.parts)
    return is_data and is_plain and not are_checked(promised, module)


def _is_unsolved(flow: Flow, module: Module) -> bool:
    """Whether mypy has only inferred `Never`, as for `Some(value)` or a decorator's `*args`."""
    if not flow.wanted.is_never:
        return False
    if call := module.call(flow.value.parent):
        if call.replacement:  # one of a union's classes lacks the field
            return flow.actual.is_owned
        if any(x.is_star and x.wanted.is_never for each in call.bindings for x in each):
            return True
        holders = [call.constructs or (call.receiver and call.receiver.type)]
    else:
        holders = [x.type for each in flow.value.parent.all("target") for x in each.all("value")]
    return any(x.is_never for each in holders if each for x in each.arguments)


def unopened(error: BrokenPromise) -> Node | None:
    """The result, if the error is that it was used as one of its kinds without a test."""
    is_a_member = error.code == "union-attr"
    result = error.node.one("value") if is_a_member else error.node
    return result if result.type.failures and (is_a_member or error.may_be_right) else None


def _was_asked(error: BrokenPromise) -> bool:
    """Whether a result's kind is told in a way that mypy cannot follow, such as `is_ok()`."""
    if not (result := unopened(error)):
        return False
    if any(each.name == "AttributeError" for x in result.ancestors for each in x.all("caught")):
        return True
    wanted = error.flow.wanted if error.flow else None
    needs_a_success = not any(
        each.fits(wanted) if wanted else each.has(error.node.name) for each in result.type.failures
    )
    return needs_a_success in answers(result)


def _was_opened(read: Node) -> bool:
    """mypy refuses `x: Value = x.value` as a second definition, and keeps `x` as the result."""
    same = read.reads if read.is_local and read.type.failures else []
    earlier = (x for x in same if x.line < read.line and x.assignments == read.assignments)
    return any(
        statement.one("target").name == read.name and not statement.one("value").type.outcome
        for each in earlier
        for statement in each.ancestors
        if statement.kind == "assign" and statement.parent in read.ancestors
        if statement.one("target").kind == "name" and statement not in read.ancestors
    )


def _is_only_mislabelled(error: BrokenPromise) -> bool:
    """Whether a result's variable is annotated as its success, and is tested all the same."""
    flow = error.flow
    if not (flow and flow.actual.failures and flow.wanted.fits(flow.actual)):
        return False
    targets = flow.value.parent.all("target") if flow.value.role == "value" else []
    return any(is_asked_its_kind(x) for each in targets if each.is_local for x in each.reads)


def _is_only_plain(flow: Flow, error: BrokenPromise, module: Module, *, is_vouched: bool) -> bool:
    """Whether a plain value is given for words, or for ids that have no parser."""
    wanted = flow.wanted.present if is_vouched else []  # an enum's value is still no member
    is_a_value = bool(wanted) and all(x.is_enum and x.is_a([flow.actual.name]) for x in wanted)
    is_text = flow.actual.holds_text or flow.value.kind == "tuple"  # mypy may widen its words
    is_wide = flow.actual.is_word and error.may_be_right
    if is_a_value or is_wide or (is_text and flow.actual.lacks_only_words(flow.wanted)):
        return True
    ids = {each.id for each in flow.wanted.parts if each.id}
    is_bare = ids and ids.isdisjoint(module.vocabulary.parsers)
    is_value = flow.route != "override" and not flow.actual.result
    if flow.actual.ids:  # the value's own type may be a container of them
        is_value &= bool(flow.value.type.ids) and not has_another_id(
            flow.value, flow.wanted, module
        )
    return bool(is_bare and is_value and (flow.actual.ids or not error.is_mix_up))


def _is_vouched_for(error: BrokenPromise, module: Module) -> bool:
    """Whether the value may well be right, so that its ignore stands for a check or a wrap."""
    flow = error.flow
    if error.may_be_right or error.is_forbidden:
        return error.may_be_right
    if error.code == "comparison-overlap":  # a tag that the annotation leaves out
        return not any(x.type.ids or x.type.is_enum for x in error.node.all("operand"))
    if not flow:  # a plain value, somewhere in a generic or overloaded call
        call = module.call(error.node.parent if error.code == "arg-type" else error.node)
        bound = [each for found in call.bindings for each in found] if call else []
        wanted = (x for each in bound for x in each.wanted.parts)
        wrong = [each for each in bound if each.actual.breaks(each.wanted)]
        is_wide = wrong and all(each.actual.may_fit(each.wanted) for each in wrong)
        is_swapped = error.is_mix_up and not is_wide
        return (bool(call) or error.code == "dict-item") and not (
            is_swapped or error.is_write or are_checked(wanted, module)
        )
    if are_twins(flow.actual, flow.wanted):
        return True
    if error.is_mix_up:  # unless mypy has inferred a place that takes all sorts
        sorts = [each for each in flow.wanted.present if each.is_plain and not each.literals]
        return not flow.actual.ids and len(sorts) > 1
    is_spelt = flow.actual.literals and flow.wanted.literals
    return not (is_spelt or are_checked(flow.wanted.parts, module) or flow.actual.concerns_contract)


def are_checked(types: Iterable[Type], module: Module) -> bool:
    """Whether any is a type that a plain value cannot simply be taken for."""
    words = module.vocabulary
    is_plain = ("builtins.str", "builtins.int")  # a member of such an enum equals its value
    return any(
        x.id in words.parsers if x.id else x.is_owned and not x.is_a(is_plain) for x in types
    )
