from collections.abc import Iterator

from barbelic._checker.code import NOTHING, Module, Value
from barbelic._gate.rules.rule import Hit, Labels, Question, Rule, short


def find(module: Module) -> Iterator[Question]:
    words = module.vocabulary
    shown = {short(name) for name in words.display_fields}
    edits: list[tuple[Value | None, Value, str]] = [
        (call.receiver, each.value, short(call.name))
        for call in module.calls
        if call.name in words.edits
        for each in call.arguments
        if not each.value.type.ids
    ]
    edits += [
        (change.subject, each.value, f"a {short(subject.name)}")
        for change in module.replacements
        for subject in change.subject.type.members
        if subject.is_a(words.factory_only) and not subject.is_for_display
        for each in change.changes
        if each.stars or each.keyword in shown
    ]
    # Where the object has become Any, the method's name tells.
    edits += [
        (call.receiver, each.value, call.lost_method)
        for call in module.calls
        if call.lost_method and call.lost_method in map(short, words.edits)
        for each in call.arguments
    ]
    for subject, content, target in edits:
        steps = {
            "content": module.step(content),
            "subject": module.step(subject) if subject else NOTHING,
        }
        facts = {"target": target, "fresh": " ".join(sorted(words.fresh_starts))}
        yield Question(content.line, content.function, steps, facts)


def answer(question: Question, labels: Labels) -> Hit | None:
    if not (shown := labels(question.steps["content"], "parts", "shown")):
        return None
    makers = labels.from_any_caller(question.steps["subject"], "made")
    if makers and makers <= set(question.facts["fresh"].split()):
        return None
    message = (
        f"content from {min(shown)}, which is only for display, reaches {question.facts['target']}"
    )
    fix = "it may be out of date and undo another change; edit the content that you opened instead"
    return Hit(question.line, message, fix)


RULE = Rule(
    name="stale-content",
    summary="Content that is only for display, written into an edit.",
    reason=(
        "A list may be out of date. Saving what it shows over a freshly opened record undoes "
        "whatever has changed since, and no conflict is seen. Content from the `display-fields` "
        "is followed into the `edits`, whole or in part, through variables, fields, containers "
        "and the app's own functions. Starting a new record from it passes."
    ),
    fix="Change the content of the record that you opened.",
    fails="""
        def add_tea(listed: Listing) -> Draft:
            lines = (*listed.lines, "tea")
            return open_order(listed.order).with_lines(lines)  # found
    """,
    passes="""
        def add_tea(listed: Listing) -> Draft:
            draft = open_order(listed.order)
            return draft.with_lines((*draft.lines, "tea"))

        def order_again(listed: Listing) -> Draft:
            return new_order().with_lines(listed.lines)
    """,
    find=find,
    answer=answer,
)
