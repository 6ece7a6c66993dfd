from collections.abc import Iterator

from barbelic._checker.code import Module, Node
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import calls_in, is_a_question, made_of, may_destroy


def find(module: Module) -> Iterator[Hit]:
    for call in module.calls if module.vocabulary.discards else ():
        if call.arguments and call.node.function and may_destroy(call, module):
            subject, nodes = call.arguments[0].value, call.node.function.descendants
            steps = {*made_of(subject, module)}.intersection(nodes)
            earlier = [x for x in nodes if x not in steps and x.line < call.node.line]
            tests = (x for each in call.node.ancestors for x in each.all("test"))
            earlier += (x for each in tests for x in each.descendants)
            if _is_read_again(subject, steps, module) and not _is_checked(subject, earlier):
                message = f"{call.label} is given a newer reading than the one that was shown"
                yield Hit(call.node, message, "pass the one that was shown, or ask again")


def _is_read_again(subject: Node, steps: set[Node], module: Module) -> bool:
    """Whether the contract is asked for it, by the id of one that the function already has."""
    words = module.vocabulary
    kinds = [each for each in subject.type.present if not each.is_a(words.factory_only)]
    readers = {each.node for each in calls_in(steps, module) if each.name in words.must_use}
    keys = (x for x in steps if x.kind == "attribute" and x.type.ids)
    shown = (x.one("value") for x in keys if all(each.has(x.name) for each in kinds))
    return bool(readers) and any(
        each.type.may_be([x.name for x in kinds]) and readers.isdisjoint(made_of(each, module))
        for each in shown
    )


def _is_checked(fresh: Node, earlier: list[Node]) -> bool:
    """Whether the two are compared, or the new one is handed on or asked about."""
    kinds = [each.name for each in fresh.type.present]
    later = [x for x in earlier if any(each.line < x.line for each in fresh.assignments[-1:])]
    takers = (x.parent.one("callee") for x in later if x.role == "argument" and x in fresh.reads)
    is_compared = any(
        all(any(x.type.may_be(kinds) for x in side.descendants) for side in each.all("operand"))
        for each in earlier
        if each.kind == "comparison"
    )
    is_shown = any(map(is_a_question, later)) or any(each.name != "isinstance" for each in takers)
    return is_compared or is_shown


RULE = Rule(
    name="unseen-version",
    summary="A delete or a choice that is applied to a version which the user did not see.",
    reason=(
        "A listed record or a conflict says which version the user decided on, so that a later "
        "change is not destroyed with it. This finds one that is looked up again by its id, with a "
        "function under `must-use`, and then goes to one of the `discards` or is settled with a "
        "choice that may overwrite. It passes if the two are compared, or the user is asked again."
    ),
    fix="Pass the one that was shown.",
    fails="""
        def remove(shown: Listing) -> Placed | Declined:
            return cancel(listing_of(shown.order))  # found
    """,
    passes="""
        def remove(shown: Listing) -> Placed | Declined:
            return cancel(shown)
    """,
    find=find,
)
