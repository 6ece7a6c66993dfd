from collections.abc import Iterator

from barbelic._checker.code import Flow, Module, Node, Type
from barbelic._gate.rules.advice import write_instead
from barbelic._gate.rules.plain_values import converts_text, equals_text, is_parsed, value_of
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.unproven import is_misspelt, near_miss
from barbelic._gate.rules.values import alternatives

_LOOK_UP = ("_missing_", "__new__")  # an enum that defines one of these may take other words


def find(module: Module) -> Iterator[Hit]:
    for closed, given, is_a_test in _lookups(module):
        texts = [(x, x.constant) for x in given if isinstance(x.constant, str) and x.constant]
        known = _words_in(closed) if texts else []
        for node, word in texts if known else ():
            if word in known or node.line in module.rejected_lines:
                continue
            if not is_a_test or _is_a_slip(node, near_miss(word, known), closed, module):
                fix = write_instead(word, known)
                yield Hit(node, f'{closed} has no "{word}"', fix, cause=f"{closed} {word}")
    yield from _by_name(module)
    yield from _other_members(module)


def _by_name(module: Module) -> Iterator[Hit]:
    """`Role["OWNER"]` and `role.name == "OWNER"` go by the members' names."""
    asked = [(x.one("value").type.constructs, x.all("index")) for x in module.each("subscript")]
    for comparison in module.each("comparison"):
        left, right = comparison.all("operand")[:2]
        if left.name == "name" and left.kind == "attribute":
            given = [right] if comparison.name in ("==", "!=") else _items(right)
            asked.append((_declared(left.one("value")), given))
    enums = ((x.present[0], y) for x, y in asked if x and x.is_enum and len(x.present) == 1)
    for enum, given in ((x, y) for x, y in enums if x.is_word):
        known = [str(name) for each in enum.kinds for name in each.literals]
        for node in (x for x in given if isinstance(x.constant, str) and not enum.has(x.constant)):
            meant = near_miss(str(node.constant), known)
            if meant and all(each.constant != meant for each in given):
                fix = write_instead(str(node.constant), known)
                yield Hit(node, f'{enum.brief} has no member named "{node.constant}"', fix)


def _other_members(module: Module) -> Iterator[Hit]:
    """A `case` for a member of an enum that the subject can never equal."""
    for match in module.each("match"):
        subject = _declared(match.one("subject"))
        if not (subject.is_enum and all(x.is_owned or x.is_plain for x in subject.present)):
            continue
        for member in (x for x in _cases(match) if x.type.is_enum and x.type.is_word):
            is_a_value = member.type.is_number or equals_text(member.type)
            is_its_own = any(x.name in member.type.lineage for x in subject.members)
            if not (is_a_value or is_its_own or member.type.fits(subject)):
                message = f"{subject.brief} is never a {member.type.brief}, so this never matches"
                yield Hit(member, message, "name one of its own members")


def _cases(match: Node) -> list[Node]:
    arms = (x.all("pattern") if x.kind == "or-pattern" else [x] for x in match.all("pattern"))
    return [x for arm in arms for each in arm for x in each.all("value")]


def _is_a_slip(word: Node, meant: str | None, closed: Type, module: Module) -> bool:
    """Code often tests for an old word, for two spellings of one, or for one that is ruled out."""
    tests = (x for x in word.ancestors if x.kind in ("comparison", "match", "binary"))
    test = next(each for each in tests if each.parent.kind != "binary")
    beside = (
        value_of(x.type) for x in test.descendants if len(x.type.literals) == 1 and x.kind != "name"
    )
    is_known = word.constant in module.vocabulary.words or (meant and meant in beside)
    return bool(meant or closed.is_checked) and not is_known


def _lookups(module: Module) -> Iterator[tuple[Type, list[Node], bool]]:
    """Each type, the values that are looked for in it, and whether that is only a test."""
    for comparison in module.each("comparison"):
        left, right = comparison.all("operand")[:2]
        enums = [x for x in left.all("value") if left.name == "value" and x.type.is_enum]
        left = next(iter(enums), left)
        if left.type.concerns_contract and (enums or equals_text(left.type)):
            yield (
                _declared(left),
                [right] if comparison.name in ("==", "!=") else _items(right),
                True,
            )
    for match in module.each("match"):
        subject = match.one("subject")
        if subject.type.concerns_contract and equals_text(subject.type):
            yield _declared(subject), _cases(match), True
    for flow in (each for each in module.flows if each.route in ("query", "field")):
        if converts_text(flow, module):
            yield flow.wanted, _for_a_column(flow, module), False
        # `model-field` has a list that is all wrong.
        elif flow.route == "query" and not flow.wanted.is_enum and _has_a_right_one(flow):
            yield flow.wanted, _items(flow.value), False
    for call in module.calls:
        enum = call.constructs if call.constructs and call.constructs.is_enum else None
        if enum and not any(map(module.is_the_apps_or_a_contracts, map(enum.home_of, _LOOK_UP))):
            yield (
                enum,
                [x for each in call.arguments[:1] for x, _ in alternatives(each.value)],
                False,
            )


def _for_a_column(flow: Flow, module: Module) -> list[Node]:
    """A column may hold an enum's names or an old word, and a model may tidy what it parses."""
    names = {str(x).lower() for each in flow.wanted.kinds for x in each.literals}
    given = _items(flow.value) or [each for each, _ in alternatives(flow.value)]
    texts = [each for each in given if str(each.constant).lower() not in names]
    is_stored = flow.route == "field" and not is_parsed(flow.value, module)
    return [each for each in texts if is_stored or is_misspelt(each, flow.wanted)]


def _has_a_right_one(query: Flow) -> bool:
    return any(each.type.fits(query.wanted) for each in _items(query.value))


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
    words = [value_of(each) if each.is_word and each.literals else None for each in kinds]
    return [*map(str, words)] if words[1:] and all(isinstance(x, str) for x in words) else []


RULE = Rule(
    name="unknown-word",
    summary="A word that a closed set lacks, where mypy does not look.",
    reason=(
        "mypy lets any text be compared with a text enum or given to an enum's constructor, and "
        "passes a tuple of words if one of them is right. This finds a word that the set lacks "
        "there, in a `case`, and in a model's field or a query. It also finds a near miss of a "
        "member's name, in `Role[...]` or a test of `.name`, and a `case` for another enum's "
        "member. Code often tests for an old word, so in a test it counts only if it is a near "
        "miss, or a written fixture guards the set. In a query of an enum's column, only a near "
        "miss counts. It passes in one test with the right spelling, and in an enum that has its "
        "own `_missing_` or `__new__`."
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
