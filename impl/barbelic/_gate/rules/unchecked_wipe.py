from collections.abc import Iterator

from barbelic._checker.code import Module, Node
from barbelic._gate.rules.rule import Answer, Facts, Question, Rule, Sources, either
from barbelic._gate.rules.values import calls_in, made_of, stores_opened


def find(module: Module) -> Iterator[Question]:
    checks, stores = module.vocabulary.unsent_checks, module.vocabulary.stores
    for call in stores_opened(module):
        for folder in _spellings(call.arguments[0].value, module):
            module.tracer.share(folder, "store", call.node, "the store is opened here")
    if "rmtree" not in module.text or "mkdtemp" in module.text:
        return
    asking = {x.node.function for x in module.calls if x.name in checks and x.node.function}
    guarded = {each for function in asking for each in made_of(function, module)}
    for wipe in (x for x in module.each("attribute", "name") if x.name == "rmtree"):
        calls = calls_in(made_of(wipe.function, module), module) if wipe.function else []
        is_at_hand = any(
            x.node.line < wipe.line and (x.name.rpartition(".")[0] in stores or x.name in stores)
            for x in calls
        )
        is_at_hand &= all(each.role != "handler" for each in wipe.ancestors)  # it may not open
        folders = [each for each in wipe.parent.all("argument") if each != wipe]
        if (
            is_at_hand
            and folders
            and wipe not in guarded
            and checks.isdisjoint(x.name for x in calls)
        ):
            values = {each: module.tracer.shared(each) for each in _spellings(folders[0], module)}
            yield Question(wipe, values, {"check": either(checks)})


def answer(facts: Facts, sources: Sources) -> Answer | None:
    store = next((x for found in sources.values() for x in found if x.sort == "store"), None)
    message = "the store is removed, though it may hold the only copy of something"
    return store and Answer(message, f"remove it only if {facts['check']}() gives 0", store)


def _spellings(folder: Node, module: Module) -> list[str]:
    """The last name in a path. It is the same in `Store(root / "data")` and `self._data`.

    Where the app's own function makes the path of a variable, that function's name counts too.
    """
    last, makers = folder.held, []
    while inner := last.all("right") or last.all("argument")[-1:]:
        makers += [x.name for x in last.all("callee") if module.is_the_apps(module.name_of(x))]
        last = inner[0]
    names = [last.constant or last.name, *(() if last.held.constant else makers)]
    return [f"folder {str(each).lstrip('_')}" for each in names]


RULE = Rule(
    name="unchecked-wipe",
    summary="A store that is removed without asking what it still holds.",
    reason=(
        "Being online does not mean that everything has been sent: drafts and refused saves stay "
        "in the store. This finds `rmtree` in a function that has opened or used a store, for a "
        "path that ends in the same name as the store's own. It passes if one of the "
        "`unsent-checks` is called there or by a caller in the same module, and in a module that "
        "uses `mkdtemp`."
    ),
    fix="Test that nothing is unsent, or let the user decide.",
    fails="""
        import shutil

        def reset(folder: str) -> None:
            basket = Basket(folder)
            basket.close()
            shutil.rmtree(folder)  # found
    """,
    passes="""
        import shutil

        def reset(folder: str) -> None:
            basket = Basket(folder)
            if not basket.unsent():
                basket.close()
                shutil.rmtree(folder)
    """,
    find=find,
    answer=answer,
)
