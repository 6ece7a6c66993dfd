from collections.abc import Iterator

from barbelic._checker.code import Module, Node
from barbelic._gate.rules.rule import Hit, Rule, short
from barbelic._gate.rules.values import calls_in, made_of


def find(module: Module) -> Iterator[Hit]:
    for wipe in module.each("attribute", "name") if "rmtree" in module.text else ():
        if wipe.name != "rmtree" or not wipe.function:
            continue
        if any(each.name in ("mkdtemp", "gettempdir") for each in made_of(wipe.parent, module)):
            continue
        calls = calls_in(made_of(wipe.function, module), module)
        # It closes the store, or signs out of it. One that only reads it removes another folder.
        stores = [x.receiver.type for x in calls if x.receiver and x.result.awaited.is_none]
        for check in sorted(module.vocabulary.unsent_checks):
            is_its_store = any(each.may_be([check.rpartition(".")[0]]) for each in stores)
            if is_its_store and not _is_guarded(wipe, check, module):
                message = "the store is removed, though it may hold the only copy of something"
                yield Hit(wipe, message, f"remove it only if {short(check)}() gives 0")


def _is_guarded(wipe: Node, check: str, module: Module) -> bool:
    """Whether its function, or one that calls that, tests the check's result."""
    return any(
        any(each.name == check for each in calls_in(made_of(test, module), module))
        and wipe in made_of(test.function, module)
        for branch in module.each("if", "while", "assert", "match")
        for test in branch.all("subject") or branch.all("test")
        if test.function
    )


RULE = Rule(
    name="unchecked-wipe",
    summary="A store that is removed without asking what it still holds.",
    reason=(
        "Being online does not mean that everything has been sent: drafts and refused saves stay "
        "in the store. This finds `rmtree` in a function that closes or changes a store, with no "
        "test of one of the store's `unsent-checks`, there or in a caller in the same module."
    ),
    fix="Test that nothing is unsent, or let the user decide.",
    fails="""
        import shutil

        def reset(basket: Basket) -> None:
            basket.close()
            shutil.rmtree("basket")  # found
    """,
    passes="""
        import shutil

        def reset(basket: Basket) -> None:
            if not basket.unsent():
                basket.close()
                shutil.rmtree("basket")
    """,
    find=find,
)
