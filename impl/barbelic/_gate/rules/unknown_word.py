from collections.abc import Iterator

from barbelic._checker.code import Module, Node, Type
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.unproven import near_miss


def find(module: Module) -> Iterator[Hit]:
    for closed, given, raises in _lookups(module):
        known, words = _words_in(closed), [each.constant for each in given]
        for node in given if known else ():
            word = node.constant
            if word and isinstance(word, str) and word not in known:
                meant = near_miss(word, known)
                if meant not in words and node.line not in module.rejected_lines:
                    effect = "so this raises" if raises else "so it never matches"
                    fix = f'write "{meant}"' if meant else "use one of its values, or add this one"
                    message, cause = f'{closed} has no "{word}", {effect}', f"{closed} {word}"
                    yield Hit(node, message, fix, cause=cause, is_unproven=not (raises or meant))


def _lookups(module: Module) -> Iterator[tuple[Type, list[Node], bool]]:
    """Each type, the values that are looked for in it, and whether a miss raises."""
    for comparison in module.each("comparison"):
        left, right = comparison.all("operand")[:2]
        if left.type.concerns_contract and comparison.name in ("==", "!=", "in", "not in"):
            given = [right] if comparison.name.endswith("=") else right.held.all("item")
            yield _declared(left), given if _equals_text(left.type) else [], False
    for match in module.each("match"):
        subject = match.one("subject")
        arms = (x.all("pattern") if x.kind == "or-pattern" else [x] for x in match.all("pattern"))
        if subject.type.concerns_contract and _equals_text(subject.type):
            yield (
                _declared(subject),
                [x for arm in arms for y in arm for x in y.all("value")],
                False,
            )
    for flow in module.flows:
        if flow.route == "query" and flow.value.held.all("item"):
            yield flow.wanted, flow.value.held.all("item"), False
    for call in module.calls:
        enum = call.constructs
        if (
            enum
            and enum.is_enum
            and not module.is_the_apps_or_a_contracts(enum.home_of("_missing_"))
        ):
            yield enum, [each.value for each in call.arguments[:1]], True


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
        "there, in a `case`, and in a query's `in_`. A test counts if the word is a near miss of "
        "one that it does not test for too. Else [the app's practice decides](#unproven-values)."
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
