import re
from collections.abc import Collection, Iterator

from barbelic._checker.code import Call, Module, Node
from barbelic._gate.rules.plain_values import is_read_by_key
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources, either
from barbelic._gate.rules.values import calls_in, changes_in, made_of, saved_with

_RANDOM = ("uuid1", "uuid4", "uuid7", "token_hex", "token_urlsafe")
_REQUEST_IDS = re.compile("(request|operation|message|idempotency)_(id|key)")
_LEFT_OUT = "{} is not given {}, so a repeat is a second record"


def find(module: Module) -> Iterator[Hit | Question]:
    starts = module.vocabulary.fresh_starts
    keys = starts.intersection(module.vocabulary.ids)
    yield from _salted_keys(keys, module)
    for call in (each for each in module.calls if keys and each.name in starts - keys):
        key = next((each.value for each in call.arguments if each.type.may_be(keys)), None)
        if key:
            yield from _useless_key(call, key, module)
            requests = _requests(call, module)
            for request in requests.keys() & made_of(key, module):
                note = f"{call.label} is given an id from such a {request.name}"
                module.tracer.share(requests[request], "keyed", request, note)
        elif call.node.function:
            yield from _key_left_out(call, call.node.function.descendants, keys, module)


def _salted_keys(keys: Collection[str], module: Module) -> Iterator[Hit]:
    """An id that is made of `hash()`, which Python salts anew in each process."""
    for call in module.calls if keys and "hash(" in module.text else ():
        if module.vocabulary.owns(call.name) and any(x.id in keys for x in call.result.parts):
            for each in calls_in(made_of(call.node, module), module):
                parts = (x for given in each.arguments for x in given.type.parts)
                if each.name == "builtins.hash" and not all(
                    x.is_number or x.arguments for x in parts
                ):
                    message = f"hash() differs in each run, so a repeat gets another {either(keys)}"
                    yield Hit(each.node, message, "make it of the text itself, as with uuid5")


def answer(facts: Facts, sources: Sources) -> Answer | None:
    keyed = (each for found in sources.values() for each in found if each.sort == "keyed")
    return next((Answer(facts["message"], facts["fix"], each) for each in keyed), None)


def _requests(start: Call, module: Module) -> dict[Node, str]:
    """Each read of a parameter that may be a request, with a name for all that are like it."""
    given = start.node.function.all("parameter") if start.node.function else []
    return {
        read: f"{each.name}: {each.type} has a key"
        for each in given
        if each.name != "self" and not each.type.concerns_contract
        if each.type.may_be(["typing.Mapping"])
        or each.type.name.endswith("Request")
        or module.is_the_apps(each.type.name)
        for read in each.reads
    }


def _key_left_out(
    call: Call, nodes: list[Node], keys: Collection[str], module: Module
) -> Iterator[Hit | Question]:
    """The function holds the id that tells a repeated request, and gives it to nothing."""
    if any(each.role == "argument" and each.type.may_be(keys) for each in nodes):
        return
    fix = f"pass the request's own {either(keys)}"
    for each in nodes:
        is_held = each.kind == "parameter" or (each.is_local and each.line < call.node.line)
        is_key = is_held and not each.type.result and any(x.id in keys for x in each.type.parts)
        is_unnamed = each.type.name == "uuid.UUID" and not re.search("^_|user|_id$", each.name)
        is_like_one = is_unnamed or _REQUEST_IDS.fullmatch(each.name)
        if is_key or (each.kind == "parameter" and is_like_one and not each.reads):
            yield Hit(call.node, _LEFT_OUT.format(call.label, each.name), fix)
            return
    if (requests := sorted({*_requests(call, module).values()})) and saved_with(call, module):
        message = _LEFT_OUT.format(call.label, f"an {either(keys)}, as it is for other requests")
        values = {each: module.tracer.shared(each) for each in requests}
        yield Question(call.node, values, {"message": message, "fix": fix})


def _useless_key(call: Call, key: Node, module: Module) -> Iterator[Hit]:
    """The id is the same for every record, or new for every attempt."""
    steps = [each for each in made_of(key, module) if each.function]  # the rest runs only once
    calls = calls_in(steps, module)
    is_fixed = all(module.vocabulary.owns(each.name) for each in calls) and not any(
        _is_given(each) or (each.kind in ("attribute", "subscript") and each.role != "callee")
        for each in steps
    )
    content = (
        x for each in call.arguments if each.value != key for x in made_of(each.value, module)
    )
    if _is_shared(call, key, module) or (is_fixed and any(map(_is_given, content))):
        message = f"every record gets the same {key.type.brief}, so the second is a repeat"
        yield Hit(key, message, "give each record an id of its own, or none")
    for random in (each.node for each in calls if each.label in _RANDOM):
        if not _may_come_again(random, call, steps):
            message = f"the {key.type.brief} is new each time, so a repeat is a second record"
            yield Hit(random, message, "make it of what the request itself has, or pass none")


def _is_shared(start: Call, key: Node, module: Module) -> bool:
    """Whether a loop makes a record of each of its items, all with one id."""
    loops = [each for each in start.node.ancestors if each.kind == "for"][:1]
    items = {x for loop in loops for target in loop.one("target").descendants for x in target.reads}
    varying = [x.value for x in start.arguments if items.intersection(made_of(x.value, module))]
    block = next(each for each in start.node.ancestors if each.kind in ("block", "module"))
    is_once = any(each.kind in ("return", "break") for each in block.all("statement"))
    return bool(varying) and not (is_once or changes_in(key, loops[0], module))


def _may_come_again(random: Node, start: Call, steps: list[Node]) -> bool:
    """Whether the id is kept or tried again, or only stands in for one that was not given."""
    nodes = random.function.descendants if random.function else []
    loops = (each for each in nodes if each.kind in ("while", "for") and each.line > random.line)
    is_retried = random.function == start.node.function and any(loops)
    held = (x for x in steps if x.is_local and random in x.held.descendants)
    is_kept = any(read not in steps for each in held for read in each.reads)
    is_a_default = any(
        each.kind in ("conditional", "if", "match") or each.name == "or" or is_read_by_key(each)
        for each in random.ancestors
        if each not in start.node.ancestors
    )
    is_one_of_several = (
        random.function != start.node.function and sum(x.kind == "return" for x in nodes) > 1
    )
    return is_retried or is_kept or is_a_default or is_one_of_several


def _is_given(node: Node) -> bool:
    return node.is_local and node.held == node


RULE = Rule(
    name="repeat-key",
    summary="A new record whose id cannot tell a repeated request from a new one.",
    reason=(
        "A request may arrive twice. An id under `fresh-starts` makes both one record, but only if "
        "it is the request's own. This finds a start that is given one id for varying content, or "
        "a random id that is not kept, or one made of `hash()`. It also finds one that is given "
        "none, though its function has such an id, or has a request's id that it does not use, or "
        "saves a request of a kind that has an id elsewhere in the app."
    ),
    fix="Pass an id that is the same for the same request, and only for that.",
    fails="""
        from uuid import uuid4

        def order_tea(key: RequestKey) -> Placed | Declined:
            return place(new_order().with_lines(("tea",)))  # found

        def order_milk() -> Placed | Declined:
            return place(new_order(RequestKey(uuid4().hex)).with_lines(("milk",)))  # found
    """,
    passes="""
        def order_tea(key: RequestKey) -> Placed | Declined:
            return place(new_order(key).with_lines(("tea",)))
    """,
    find=find,
    answer=answer,
)
