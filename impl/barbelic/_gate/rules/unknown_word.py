from collections.abc import Iterator

from barbelic._checker.code import Module, Node, Type
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.unproven import near_miss


def find(module: Module) -> Iterator[Hit]:
    for closed, given, is_a_test in _lookups(module):
        words = [each.constant for each in given]
        known = _words_in(closed) if any(isinstance(each, str) for each in words) else []
        for node, word in zip(given, words, strict=True) if known else ():
            if word and isinstance(word, str) and word not in known:
                meant = near_miss(word, known)
                # Code often tests for an old word, or for two spellings of one.
                counts = not is_a_test or (meant not in words and (meant or closed.is_checked))
                if counts and node.line not in module.rejected_lines:
                    fix = f'write "{meant}"' if meant else "use one of its values, or add this one"
                    yield Hit(node, f'{closed} has no "{word}"', fix, cause=f"{closed} {word}")


def _lookups(module: Module) -> Iterator[tuple[Type, list[Node], bool]]:
    """Each type, the values that are looked for in it, and whether that is only a test."""
    for comparison in module.each("comparison"):
        left, right = comparison.all("operand")[:2]
        if left.type.concerns_contract and _equals_text(left.type):
            yield (
                _declared(left),
                [right] if comparison.name in ("==", "!=") else _items(right),
                True,
            )
    for match in module.each("match"):
        subject = match.one("subject")
        arms = (x.all("pattern") if x.kind == "or-pattern" else [x] for x in match.all("pattern"))
        if subject.type.concerns_contract and _equals_text(subject.type):
            yield _declared(subject), [x for arm in arms for y in arm for x in y.all("value")], True
    for flow in module.flows:
        if flow.route == "query":
            yield flow.wanted, _items(flow.value), False
    for call in module.calls:
        enum = call.constructs if call.constructs and call.constructs.is_enum else None
        if enum and enum.home_of("_missing_").startswith("enum."):
            yield enum, [each.value for each in call.arguments[:1]], False


def _items(node: Node) -> list[Node]:
    return node.all("item") if node.kind in ("tuple", "list", "set") else []


def _declared(value: Node) -> Type:
    """A test above may have ruled out some of its words, which the set has all the same."""
    holders = value.all("value") if value.kind == "attribute" else []
    written = [x.type.type_of(value.name) for x in holders] + [x.type for x in value.assignments]
    return next(
        (each for each in written if each.concerns_contract and value.type.fits(each)), value.type
    )


def _words_in(closed: Type) -> list[str]:
    """Nothing, unless each of its values is known to be one of the contract's texts."""
    kinds = [each for each in closed.kinds if not each.is_none]
    words = [_value(each) if each.is_word and each.literals else None for each in kinds]
    return [*map(str, words)] if words[1:] and all(isinstance(x, str) for x in words) else []


def _value(word: Type) -> object:
    (name,) = word.literals
    value = word.type_of(str(name)) if word.is_enum else word
    if value.name == "enum.auto" and word.home_of("_generate_next_value_") == "enum.StrEnum":
        return str(name).lower()
    return next(iter(value.literals), None)


def _equals_text(type_: Type) -> bool:
    return all(each.home_of("__eq__") == "builtins.str" for each in type_.present)


RULE = Rule(
    name="unknown-word",
    summary="A word that a closed set lacks, where mypy does not look.",
    reason=(
        "mypy lets any text be compared with a text enum or given to an enum's constructor, and "
        "passes a tuple of words if one of them is right. This finds a word that the set lacks "
        "there, in a `case`, and in a query's `in_`. Code often tests for an old word, so in a "
        "test it counts only if it is a near miss, or a written fixture guards the set. It passes "
        "beside the right spelling."
    ),
    fix="Use one of the set's own values.",
    fails="""
        def is_waiting(stage: Stage) -> bool:
            return stage in ("ordered", "pakced")  # found
    """,
    passes="""
        def is_waiting(stage: Stage) -> bool:
            return stage in ("ordered", "packed")
    """,
    find=find,
)
