from collections.abc import Iterator

from barbelic._checker.code import Argument, Call, Module
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule, short

_BUILDERS = ("__new__", "_make", "model_construct", "model_validate", "model_validate_json")


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    made = [
        (call.value, each, "made by hand")
        for call in module.calls
        if _builds(call, module) and not _is_tagged_for_display(call.arguments)
        for each in (call.constructs or call.result).members
    ]
    for change in module.replacements:
        for each in change.subject.type.members:
            fixed = [
                a for a in change.changes if not each.lists(a.keyword or "", words.replaceable)
            ]
            if each.is_for_display:  # it may change, so long as it keeps its tag
                fixed = [a for a in fixed if not a.keyword or each.is_tag(a.keyword)]
            if fixed and not _is_tagged_for_display(fixed):
                fields = ", ".join(a.keyword or "fields" for a in fixed)
                made.append((change.value, each, f"given another {fields} by hand"))
    reported = set()  # a union is reported by its first member
    for value, type_, how in made:
        name = next((each for each in type_.lineage if each in words.factory_only), None)
        if name and value not in reported and not (module.is_maker or module.defines(name)):
            reported.add(value)
            allow = f"or list {module.name} under [tool.barbelic] writable-source-modules"
            message = f"this {short(name)} is {how}, but only the contract may make a {short(name)}"
            yield Hit(value.line, message, f"{how_to_get(name, words)}, {allow}")


def _builds(call: Call, module: Module) -> bool:
    words, home = module.vocabulary, call.name.rpartition(".")[0]
    is_public = call.name in words.public or home in words.public
    is_private = words.owns(call.name) and (
        short(call.name).startswith("_") or not (is_public or call.receiver)
    )
    return bool(call.constructs) or is_private or short(call.name) in _BUILDERS


def _is_tagged_for_display(arguments: list[Argument]) -> bool:
    return any(each.keyword and each.value.type.is_display_literal for each in arguments)


RULE = Rule(
    name="hand-made",
    summary="A `factory-only` value that is built or `replace`d outside its contract.",
    reason=(
        "Such a value stands for something that its factory checked or recorded. One made by hand "
        "only looks the same: a request whose payload is replaced keeps the old hash. Fields "
        "listed under `replaceable` may be replaced, and a value tagged with one of the `display- "
        "literals` may be built."
    ),
    fix=(
        "Get the value from its factory. A module that has a reason to make one, such as a test, "
        "is listed under `writable-source-modules` in `[tool.barbelic]`."
    ),
    fails="""
        from dataclasses import replace

        def edit(order: OrderId) -> list[Draft]:
            by_hand = Draft(order, ())  # found
            return [by_hand, replace(new_order(), order=order)]  # found
    """,
    passes="""
        def edit(order: OrderId) -> Draft:
            return open_order(order)
    """,
    find=find,
)
