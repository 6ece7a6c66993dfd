"""Follows a value back to what it is made of, within its module. Several rules ask this."""

from collections.abc import Iterable, Iterator

from barbelic._checker.code import Call, Module, Node, Type, short, unit_of

_ROUNDERS = ("builtins.int", "builtins.float", "builtins.round")


def made_of(value: Node, module: Module) -> list[Node]:
    """All that may go into a value, through variables and the module's own functions."""
    found: dict[Node, None] = {}
    waiting = [value]
    for start in waiting:
        for each in () if start in found else start.descendants:
            found[each] = None
            waiting += (x for target in each.assignments for x in _given_to(target))
            waiting += filter(None, [module.definition_of(each)])
    return [*found]


def calls_in(nodes: Iterable[Node], module: Module) -> list[Call]:
    return [*filter(None, map(module.call, nodes))]


def called_by(function: Node) -> Node:
    """What a lambda calls, or else the function itself."""
    results = (
        function.one("body").one("statement").all("value") if function.kind == "lambda" else []
    )
    return next((x for each in results for x in each.all("callee")), function)


def is_a_save(call: Call, module: Module) -> bool:
    """Whether it takes a draft or an edit, and may fail."""
    words = module.vocabulary
    if not call.result.outcome or call.is_deferred or call.name in words.discards:
        return False
    return call.name in words.edits or takes_a_draft(call, module)


def takes_a_draft(call: Call, module: Module) -> bool:
    return any(each.type.may_be(module.vocabulary.factory_only) for each in call.arguments)


def may_destroy(call: Call, module: Module) -> bool:
    """Whether it deletes a record, or settles a conflict with a choice that may overwrite."""
    words = module.vocabulary
    settles = words.owns(call.name) and any(may_overwrite(x.type, module) for x in call.arguments)
    return bool(call.result.outcome) and (settles or call.name in words.discards)


def may_overwrite(choice: Type, module: Module) -> bool:
    return not module.vocabulary.overwrite_literals.isdisjoint(choice.literals)


def is_a_question(node: Node) -> bool:
    return node.name in ("confirm", "ask", "prompt", "input") and node.role == "callee"


def stores_opened(module: Module) -> list[Call]:
    stores = module.vocabulary.stores
    return [x for x in module.calls if x.constructs and x.constructs.is_a(stores) and x.arguments]


def calls_beside(call: Call, module: Module) -> list[Call]:
    """All the calls in its function."""
    return calls_in(call.node.function.descendants, module) if call.node.function else []


def saved_with(start: Call, module: Module) -> list[Node]:
    """All that goes into the save of what this call gives, if its own function saves that."""
    saves = (each for each in calls_beside(start, module) if is_a_save(each, module))
    sources = (made_of(each.node, module) for each in saves)
    return next((each for each in sources if start.node in each), [])


def alternatives(value: Node, depth: int = 8) -> Iterator[tuple[Node, bool]]:
    """The expressions that a value may be, and whether each only stands in for a missing one."""
    value = value.held if depth > 0 else value  # `x = x or "a"` may lead back to itself
    is_getter = value.kind == "call" and value.one("callee").name in ("get", "pop")
    if value.kind == "conditional":
        test = value.one("test")
        asks_for_none = any(each.name == "None" for each in test.all("operand"))
        if_missing = {"is": 0, "is not": 1}.get(test.name) if asks_for_none else None
        for at, each in enumerate(value.all("value")):
            yield from (
                (x, is_default or at == if_missing)
                for x, is_default in alternatives(each, depth - 1)
            )
    elif value.kind == "binary" and value.name == "or":
        yield from alternatives(value.one("left"), depth - 1)
        yield from ((each, True) for each, _ in alternatives(value.one("right"), depth - 1))
    else:
        yield value, False
        defaults = [x for each in value.assignments for x in each.all("default")]
        yield from ((x, True) for x in (value.all("argument")[1:] if is_getter else defaults))


def found_at(subject: Node, module: Module, depth: int = 6) -> Node | None:
    """The contract's call, the save or the field that gave it, unless it was picked or given."""
    if call := module.call(subject):
        is_ours = module.vocabulary.owns(call.name) or is_a_save(call, module)
        return subject if is_ours and not call.constructs else None
    if subject.kind == "name" and subject.role != "target":
        inner = subject.assignments[:1]
    elif subject.role in ("target", "pattern"):
        holder = subject.parent
        if holder.kind in ("for", "generator"):  # it takes all that are listed
            listed = holder.one("iterable")
            return listed if listed.kind == "attribute" else found_at(listed, module, depth)
        inner = holder.all("subject") or holder.all("value") or [holder]
    else:
        is_slice = any(each.kind == "slice" for each in subject.all("index"))
        inner = subject.all("value") if is_slice or subject.kind in ("await", "walrus") else []
    return found_at(inner[0], module, depth - 1) if inner and depth else None


def draft_behind(content: Node, module: Module) -> Node | None:
    """The draft whose whole content this is, apart from any fields that were replaced."""
    for _ in range(10):
        content = content.held
        call = module.call(content)
        if content.kind == "lambda":
            content = content.one("body").one("statement").one("value")
        elif call and call.replacement:
            content = call.replacement[0]
        elif call and len(call.arguments) == 1 and not module.is_the_apps(call.name):
            content = call.arguments[0].value  # such as a copy
    words, holders = module.vocabulary, content.all("value") if content.kind == "attribute" else []
    fields = {f"{name.rpartition('.')[0]}.{content.name}" for name in words.edits}
    is_content = content.name in map(short, words.display_fields)
    return next((x for x in holders if is_content and x.type.lists(content.name, fields)), None)


def measure(node: Node, module: Module, depth: int = 4) -> Type:
    """The id that a number is in. mypy takes a sum or a difference of ids for a plain number."""
    if node.type.ids or not depth:
        return node.type
    node, call = node.held, module.call(node.held)
    if call and call.name in ("builtins.abs", "builtins.sum") and call.arguments:
        given = call.arguments[0].value
        return given.item_type if call.label == "sum" else measure(given, module, depth - 1)
    if call and call.name in _ROUNDERS and call.arguments:
        inner = measure(call.arguments[0].value, module, depth - 1)
        return inner if unit_of(inner.id) else node.type
    terms = node.all("left") + node.all("right") if node.name in ("+", "-") else []
    found = [x for each in terms if (x := measure(each, module, depth - 1)).ids]
    return found[0] if found and found[0].ids == found[-1].ids else node.type


def changes_in(value: Node, loop: Node, module: Module, depth: int = 5) -> bool:
    """Whether an expression may have another value in each round of a loop."""
    for each in value.descendants:
        call = module.call(each)
        if each.kind == "await" or (call and not call.arguments and not _is_a_method_of_data(call)):
            return True
        if call and call.label in ("input", "next", "pop", "get"):
            return True
        is_set_inside = any(loop in x.ancestors and x.kind != "parameter" for x in each.assignments)
        if is_set_inside and (
            each.held == each or not depth or changes_in(each.held, loop, module, depth - 1)
        ):
            return True
    return False


def is_retry_loop(loop: Node) -> bool:
    """It counts attempts or goes on until something holds, and can end early."""
    if loop.kind == "while" and loop.one("test").name != "True":
        return True
    counts = all(
        x.kind in ("call", "tuple", "list") or x.item_type.is_number for x in loop.all("iterable")
    )
    return counts and any(each.kind in ("break", "return") for each in loop.descendants)


def _is_a_method_of_data(call: Call) -> bool:
    """The clock counts as one, since a later time makes no other record."""
    return bool(call.receiver) and call.label.startswith(("to_", "as_", "today", "now"))


def _given_to(target: Node) -> list[Node]:
    while target.parent.kind in ("tuple", "list", "starred") or "pattern" in target.parent.kind:
        target = target.parent
    holder = target.parent
    return holder.all("iterable") or holder.all("subject") or holder.all("value")
