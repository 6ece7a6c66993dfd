from collections.abc import Iterator

from barbelic._checker.code import Module
from barbelic._gate.rules.rule import Hit, Rule, either


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    for outcome in module.outcomes:
        unseen = [each for each in outcome.kinds if each.name not in outcome.looked_at]
        successes = {each.name for each in unseen if each.is_a(words.successes)}
        must_use = {each.name for each in unseen if each.is_a(words.must_use)} - successes
        failures = {each.name for each in unseen if each.is_an_error} or must_use
        if failures and (successes or not outcome.looked_at) and not outcome.value.expects_failure:
            others = successes or {each.name for each in unseen} - failures
            if not others:
                continue  # it is a failure whatever its kind
            message = f"nothing here tells {either(failures)} from {either(others)}"
            fix = f"test for {either(failures)} with isinstance or match, and handle it"
            yield Hit(outcome.value.line, f"{message}, so a failure would go unseen", fix)


RULE = Rule(
    name="unseen-failure",
    summary="A result that is read, but whose failure is never told from its success.",
    reason=(
        "A result can be tested and still be lost: the test is for a class that it never is, or "
        "for `None`, or a list of results is only counted. A function may also handle one kind, "
        "and carry on alike after a `must-use` kind and one of the `successes`. A result that is "
        "returned, stored, logged or passed on passes."
    ),
    fix="Test for the failure with `isinstance` or `match`, and handle it.",
    fails="""
        def confirm(draft: Draft) -> str:
            placed = place(draft)  # found
            return "Declined." if isinstance(placed, Exception) else "Placed."

        def place_all(drafts: list[Draft]) -> int:
            return len([place(draft) for draft in drafts])  # found
    """,
    passes="""
        def confirm(draft: Draft) -> str:
            placed = place(draft)
            return "Declined." if isinstance(placed, Declined) else "Placed."

        def place_all(drafts: list[Draft]) -> int:
            return sum(isinstance(place(draft), Placed) for draft in drafts)
    """,
    find=find,
)
