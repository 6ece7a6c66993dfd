from collections.abc import Iterator

from barbelic._checker.code import Argument, Call, Module, Node, Type, short
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.rule import Hit, Rule

_BUILDERS = ("__new__", "_make", "model_construct", "model_validate", "model_validate_json")


def find(module: Module) -> Iterator[Hit]:
    words = module.vocabulary
    for call in module.calls:
        for type_, how in _made(call, module):
            name = next((each for each in type_.lineage if each in words.factory_only), None)
            if (
                name
                and not module.defines(name)
                and not _is_in_its_factory(call.node, name, module)
            ):
                allow = f"or list {module.name} under [tool.barbelic] writable-source-modules"
                message = f"this {short(name)} is {how}, but only the contract may make one"
                yield Hit(call.node, message, f"{how_to_get(name, words)}, {allow}")
                break  # a union is reported by its first member


def _made(call: Call, module: Module) -> Iterator[tuple[Type, str]]:
    words = module.vocabulary
    if call.replacement:
        subject, changes = call.replacement
        for each in subject.type.members:
            fixed = [a for a in changes if not each.lists(a.keyword or "", words.replaceable)]
            if each.tags and each.tags <= words.display_literals:
                # A copy for display may change, so long as it keeps its tag.
                fixed = [a for a in fixed if not a.keyword or a.type.literals]
            if fixed and not _is_for_display(fixed, module):
                yield (
                    each,
                    f"given another {', '.join(a.keyword or 'field' for a in fixed)} by hand",
                )
    elif _builds(call, module) and not _is_for_display(call.arguments, module):
        yield from ((each, "made by hand") for each in (call.constructs or call.result).members)


def _builds(call: Call, module: Module) -> bool:
    words = module.vocabulary
    is_public = call.name in words.public or call.name.rpartition(".")[0] in words.public
    is_private = call.label.startswith("_") or not (is_public or call.receiver)
    is_theirs = words.owns(call.name) and not words.owns(module.name)
    return bool(call.constructs) or (is_theirs and is_private) or call.label in _BUILDERS


def _is_in_its_factory(node: Node, name: str, module: Module) -> bool:
    """Whether it stands in a function of the contract that is declared to return that class."""
    words, function = module.vocabulary, node.function
    is_inside = words.contract_of(module.name) == words.contract_of(name)
    return bool(is_inside and function and any(x.is_a([name]) for x in function.type.result.parts))


def _is_for_display(arguments: list[Argument], module: Module) -> bool:
    tags = ({*each.type.literals} for each in arguments if each.keyword)
    return any(each and each <= module.vocabulary.display_literals for each in tags)


RULE = Rule(
    name="hand-made",
    summary="A `factory-only` value that is built or `replace`d outside its factories.",
    reason=(
        "Such a value stands for something that its factory checked or recorded. One made by hand "
        "only looks the same: a request whose payload is replaced keeps the old hash. It may be "
        "made by the module that defines it, and by a function of the contract that is declared to "
        "return it. Fields listed under `replaceable` may be replaced, and a value tagged with one "
        "of the `display-literals` may be built."
    ),
    fix=(
        "Get the value from its factory. A module that has a reason to make one is listed under "
        "`writable-source-modules` in `[tool.barbelic]`."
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
