"""Works out which branch of a test each kind of result takes. Several rules ask this."""

from barbelic._checker.code import Node, Type
from barbelic._gate.rules.asked import classes_in
from barbelic._gate.rules.results import is_condition

# For each kind of result that reaches a test, the branches that it may take.
Branches = dict[Type, set[object]]


def test_of(read: Node, kinds: list[Type], *, is_strict: bool) -> tuple[Node, Branches] | None:
    """The test that a read is part of, and the branch that each kind takes."""
    tag = ""
    if read.parent.kind == "attribute" and all(k.type_of(read.parent.name).literals for k in kinds):
        tag, read = read.parent.name, read.parent
    parent = read.parent
    if not kinds:
        return None
    if read.role == "subject":
        return parent, {kind: _arms(parent, kind, tag, is_strict=is_strict) for kind in kinds}
    if parent.kind == "call" and parent.one("callee").name == "isinstance":
        named = parent.all("argument")[-1]
        if not all(map(classes_in, _leaves(named))):
            return None  # an alias of a union, or classes that only a run knows
    elif parent.kind == "comparison" and parent.all("operand")[0] == read:
        named = parent.all("operand")[1].held
    elif is_condition(read) and not tag and any(each.is_none for each in kinds):
        return read, {kind: {not kind.is_none} for kind in kinds}
    else:
        return None
    is_negated = parent.name in ("!=", "is not", "not in")
    branches: Branches = {k: {x != is_negated for x in _matches(named, k, tag)} for k in kinds}
    if named.all("item") and not is_strict:  # a failure that is listed by name is meant
        listed = (k for k in kinds if k.failures and branches[k] == {not is_negated})
        branches |= {kind: {(parent, kind)} for kind in listed}
    if any(is_picked(x) and x.name == read.name for x in _narrowing(parent)):
        branches = {kind: ways | {False} for kind, ways in branches.items()}
    return parent, branches


def _leaves(classes: Node) -> list[Node]:
    inner = classes.all("item") + classes.all("left") + classes.all("right")
    return (
        [x for each in inner for x in _leaves(each)]
        if inner
        else [classes] * (classes.name != "None")
    )


def is_picked(read: Node) -> bool:
    """Whether its error is only tested for being a certain one, as in `if result.error == X:`."""
    test = read.parent.parent
    holder = test.parent.parent if test.parent.name == "and" else test.parent
    if read.parent.name != "error" or test.name not in ("==", "is") or read.type.members[1:]:
        return False
    return holder.kind == "if" and not holder.all("else")


def _narrowing(test: Node) -> list[Node]:
    """What a test goes on to ask: after its `and`, or in an `if` that is all of its branch."""
    holder = test.parent
    if holder.name == "and" and test.role == "left":
        return holder.one("right").descendants
    inner = (
        holder.one("body").all("statement")
        if holder.kind == "if" and not holder.all("else")
        else []
    )
    return inner[0].one("test").descendants if [x.kind for x in inner] == ["if"] else []


def _arms(match: Node, kind: Type, tag: str, *, is_strict: bool) -> set[object]:
    taken: set[object] = set()
    is_named = False
    for pattern, guard, body in match.arms:
        answers = _matches(pattern, kind, tag)
        is_guarded = guard and not _asks_for_content(guard, pattern)
        if True in answers:
            reads = (x.first_read for x in pattern.descendants if x.role == "target")
            is_handed_on = any(each and not (is_strict and each.type.ids) for each in reads)
            # As `Err(MISSING)` is, or `None | Gone()`, on purpose.
            is_listed = pattern.kind == "or-pattern" and not is_strict
            is_spelt = (False in answers or is_listed) and bool(kind.failures)
            taken.add((body, kind) if is_handed_on or is_spelt else body)
        if answers == {True} and not is_guarded:
            return taken
        is_named |= True in answers and not is_guarded
    return taken if is_named else taken | {None}  # its patterns are taken to cover its content


def _asks_for_content(guard: Node, pattern: Node) -> bool:
    """Whether it is `if value` or `if value is not None`, of what a class pattern captures."""
    tested = guard.one("operand") if guard.name == "is not" else guard
    held = (x for each in pattern.all("pattern") for x in each.all("target"))
    return tested.kind == "name" and any(each.name == tested.name for each in held)


def _matches(named: Node, kind: Type, tag: str) -> set[bool]:
    """Whether a value of this kind is one that a pattern, a class or a constant names."""
    inner = named.all("pattern") + named.all("item") + named.all("left") + named.all("right")
    if named.kind == "class-pattern":
        parts = (x for each in inner for x in each.descendants if x.role != "target")
        is_whole = all(x.kind in ("capture-pattern", "sequence-pattern") for x in parts)
        return _matches(named.one("class"), kind, tag) | ({False} if not is_whole else set())
    if named.kind == "value-pattern":
        return _matches(named.one("value"), kind, tag)
    if named.kind == "capture-pattern" and not inner:
        return {True}
    if named.kind in ("sequence-pattern", "mapping-pattern"):
        return {kind.is_a(("typing.Sequence", "typing.Mapping")), False}
    if inner:
        answers = [_matches(each, kind, tag) for each in inner]
        return {True} if {True} in answers else set().union(*answers)
    if named.name == "None" or (named.kind == "constant-pattern" and named.constant is None):
        return {kind.is_none}
    if classes := classes_in(named):
        if not _names_a_class(named):
            return {False}  # a result never equals its class
        if any(kind.is_a([each.name]) or kind.fits(each) for each in classes):
            return {True}
        return {any(each.is_a([kind.name]) for each in classes), False}
    own = kind.type_of(tag) if tag else kind
    words = [named.constant] if named.constant is not None else named.type.literals
    if own.literals and words:
        is_named = {*own.literals} <= {*words} and (bool(tag) or own.name == named.type.name)
        return {is_named}
    return {bool(tag) or kind.fits(named.type) or named.type.fits(kind), False}


def _names_a_class(node: Node) -> bool:
    """Whether it stands in `isinstance` or a class pattern, as against a comparison of values."""
    kinds = ("call", "class-pattern", "comparison", "value-pattern")
    return next(each.kind for each in node.ancestors if each.kind in kinds) in kinds[:2]


def raises(test: Node, branch: object) -> bool:
    """Whether this branch of a test is a handler of its own, or ends in an exception."""
    if isinstance(branch, tuple):
        return not isinstance(branch, Node) or _goes_on_to_raise(branch.all("statement"), test)
    while test.parent.kind in ("unary", "binary"):
        branch, test = (not branch if test.parent.name == "not" else branch), test.parent
    holder = test if test.kind == "match" else test.parent
    blocks = holder.all("body" if branch else "else") if holder.kind == "if" else []
    statements = [each for block in blocks for each in block.all("statement")]
    return holder.kind == "assert" or _goes_on_to_raise(statements, holder)


def _goes_on_to_raise(statements: list[Node], holder: Node) -> bool:
    while holder.kind in ("if", "match"):
        around = holder.parent.all("statement")
        statements = statements + around[around.index(holder) + 1 :] if around else statements
        holder = holder.parent.parent
    for each in statements:
        is_fatal = any(x.type.is_never for x in each.all("value"))
        if each.kind in ("raise", "return", "break") or is_fatal:
            return each.kind == "raise" or is_fatal
    return False
