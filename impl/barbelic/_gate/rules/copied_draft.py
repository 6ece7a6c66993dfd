from collections.abc import Iterator

from barbelic._checker.code import NOTHING, Module, Node
from barbelic._gate.rules.rule import Answer, Facts, Question, Rule, Sources
from barbelic._gate.rules.stale_content import edits
from barbelic._gate.rules.values import draft_behind


def find(module: Module) -> Iterator[Question]:
    fresh, step = " ".join(sorted(module.vocabulary.fresh_starts)), module.tracer.step
    for subject, content, target in edits(module):
        if draft := draft_behind(content, module):
            is_draft = subject and subject.type.may_be(module.vocabulary.factory_only)
            # The draft that comes first has the steps to show. A client opens the record itself.
            opened = step(subject) if subject and is_draft else NOTHING
            facts = {
                "target": target,
                "fresh": fresh,
                "opens": "" if is_draft or not subject else "1",
                "is older": "1" if subject and _is_older(draft, subject) else "",
            }
            values = {"source": step(draft) or step(content), "subject": opened}
            yield Question(content, values, facts, blames_caller=False)


def _is_older(field: Node, opened: Node) -> bool:
    """Whether a field cannot hold the draft in this variable yet, though it will later on."""
    nodes = opened.function.descendants if opened.function else []
    stores = [x for x in nodes if x.role == "target" and x.name == field.name]
    is_made_here = opened.is_local and all(x.kind != "parameter" for x in opened.assignments)
    stores += [each for each in opened.reads if each.role == "argument"]  # as in `self.load(draft)`
    return field.kind == "attribute" and is_made_here and all(x.line >= field.line for x in stores)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    source, subject = (  # a draft that a helper takes out of a result is an `outcome` as well
        [x for x in sources[key] if x.is_direct and x.sort != "outcome"]
        for key in ("source", "subject")
    )
    made = {each for each in subject if each.sort == "made"}
    is_reopened = made and all(each.name.split()[0] not in facts["fresh"].split() for each in made)
    is_another = facts["is older"] or made.isdisjoint(source)
    is_certain = is_reopened and made == set(subject) and is_another
    if not (facts["opens"] or is_certain) or not source:
        return None
    message = (
        f"the whole content of another draft reaches {facts['target']}, on a record opened anew"
    )
    fix = (
        "save the first draft, so that a conflict is seen; or make the change again on the new one"
    )
    return Answer(message, fix, source[0])


RULE = Rule(
    name="copied-draft",
    summary="One draft's whole content, put into a record that was opened anew.",
    reason=(
        "A draft remembers the version that it was made from, which is how a conflict is seen. "
        "Opening the record again and putting the old draft's content into it overwrites whatever "
        "has changed in between, and reports a success."
    ),
    fix=(
        "Save the first draft and handle the conflict, or make the change again on the new content."
    ),
    fails="""
        def retry(order: OrderId, mine: Draft) -> Draft:
            return open_order(order).with_lines(mine.lines)  # found
    """,
    passes="""
        def add_tea(order: OrderId) -> Draft:
            draft = open_order(order)
            return draft.with_lines((*draft.lines, "tea"))

        def order_again(mine: Draft) -> Draft:
            return new_order().with_lines(mine.lines)
    """,
    find=find,
    answer=answer,
)
