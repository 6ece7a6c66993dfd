from collections.abc import Iterator

from barbelic._checker.code import Module, Node, identifies, short, unit_of
from barbelic._gate.rules.advice import how_to_get
from barbelic._gate.rules.earlier_reads import is_tested_before
from barbelic._gate.rules.plain_values import is_parsed, is_read_by_key
from barbelic._gate.rules.rule import Answer, Facts, Hit, Question, Rule, Sources

_PARSES = ("parse_", "deserialize_", "validate_", "check_", "read_", "to_", "as_")
_DUMPERS = ("model_dump", "asdict", "values_list")  # they give back values that were typed
_SCHEMAS = ("Schema", "Serializer", "Form")
_DECODERS = ("loads", "load", "safe_load", "json", "get_json", "unpackb", "literal_eval")


def find(module: Module) -> Iterator[Hit | Question]:
    _share_parsers(module)
    seen = set()  # `**data` fills many parameters, and is one fault
    for flow in module.flows:
        is_kept = flow.is_stored and flow.route != "free" and flow.value not in seen
        name = flow.actual.any_becomes(flow.wanted) if is_kept else ""
        # A display in an untyped place takes `Any` from there, whatever its items are.
        is_display = flow.route != "plain" and flow.value.kind in ("list", "set", "dict")
        is_unchecked = flow.actual.is_written_any or (
            flow.actual.is_unimported and name in module.vocabulary.parsers
        )
        if name and is_unchecked and not (is_display or is_parsed(flow.value, module)):
            seen.add(flow.value)
            is_text = not any(each.is_number or each.is_enum for each in flow.wanted.parts)
            is_a_class = any(x.id == name and not x.is_newtype for x in flow.wanted.parts)
            if not (is_a_class and _is_held_by_the_app(flow.value, module)):
                yield from _judge(flow.value, name, "taken", module, is_text=is_text)
    for call in module.calls:  # wrapping is how an id is made, unless the contract has a parser
        name = call.constructs.id if call.constructs and call.arguments else ""
        given = call.arguments[0].type.present if name in module.vocabulary.parsers else []
        if given and all(each.is_any and each.is_written_any for each in given):
            yield from _judge(call.arguments[0].value, name, "wrapped", module, is_text=True)


def answer(facts: Facts, sources: Sources) -> Answer | None:
    parser = next((each for each in sources["parser"] if each.sort == "parser"), None)
    return parser and Answer(facts["message"], f"check it with {parser.name}", parser)


def _judge(
    value: Node, name: str, verb: str, module: Module, *, is_text: bool
) -> Iterator[Hit | Question]:
    words, trail = module.vocabulary, _trail(value)
    source = module.call(trail[0])
    is_free = module.defines(name) or words.parsers.get(name) == value.scope
    call = module.call(value.parent)
    is_spread = call and any(each.stars for each in call.arguments if each.value == value)
    if is_spread and trail[0].kind == "parameter" and value.kind == "name":
        return  # `**keywords` is only passed on
    # mypy makes Any of what it rejects, and a cast to Any is for the rule `cast`.
    if is_free or value.line in module.rejected_lines or (source and source.cast):
        return
    notes = {
        x.line: f"the Any {'comes from' if x == trail[0] else 'is in'} {_named(x, module)}"
        for x in reversed(trail)
    }
    steps = tuple(sorted(notes.items())) if set(notes) != {value.line} else ()
    message = f"a value of type Any is {verb} as {short(name)}, unchecked"
    cause = f"{module.name} {trail[0].line}"
    if rival := _rival_unit(value, name):
        message += f", in a function that works in {short(rival)}"
    is_certain = name in words.parsers or name in words.factory_only
    if source and source.label in _DUMPERS:
        return
    if not is_certain and (is_tested_before(value) or _was_checked_once(trail[0], module)):
        return
    is_decoded = bool(source and source.label in _DECODERS)
    is_input = _is_a_request(trail[0]) if is_decoded else _is_an_untested_parameter(trail)
    is_entry = is_text and any(map(is_read_by_key, trail))
    is_word = name not in words.ids
    is_unchecked = is_input and (is_text or is_word or identifies(name))
    if rival or is_certain or is_unchecked:
        is_bare = not (is_certain or is_word)
        fix = f"{how_to_get(name, words)}, or annotate where it comes from"
        fix = f"check the value, and wrap it as {short(name)}" if is_bare else fix
        yield Hit(value, message, fix, steps=steps, cause=cause, is_unproven=is_bare and not rival)
    elif is_entry and not is_word:
        values = {"parser": module.tracer.shared(f"parser of {name}")}
        yield Question(value, values, {"message": message}, steps=steps, cause=cause)


def _is_held_by_the_app(value: Node, module: Module) -> bool:
    """Whether it is an attribute of the app's own object, which may well be of an id's class."""
    trail = _trail(value)
    holder = trail[0].one("value").type.name if trail[0].kind == "attribute" else ""
    return module.is_the_apps_or_a_contracts(holder) and not any(map(is_read_by_key, trail))


def _is_a_request(decoded: Node) -> bool:
    """Whether the text was handed to the function, as against fetched from a source it trusts."""
    node = decoded
    for _ in range(8):
        given = node.all("argument")[:1] if node == decoded else []
        node = next(iter(given or node.all("value") or node.all("callee")), node).held
    is_given = any(each.kind == "parameter" for each in node.assignments)
    return node.name == "request" or (is_given and node.name not in ("self", "response"))


def _was_checked_once(source: Node, module: Module) -> bool:
    """Whether an entry has been through a schema, or is what the app itself has stored."""
    if source.kind == "parameter" and not source.type.is_any:
        holders = (each.name for each in source.ancestors if each.kind == "class")
        return source.parent.parent.kind == "decorated" or any(
            x.endswith(_SCHEMAS) for x in holders
        )
    if source.kind == "attribute":
        return module.is_the_apps(source.one("value").type.name)
    call = module.call(source)
    if not (call and call.label in _DECODERS and call.arguments):
        return False
    text = call.arguments[0].value.held
    reader = module.call(text)
    is_column = any(isinstance(each.constant, int) for each in text.all("index"))
    return is_column or bool(
        reader and (reader.label == "read_text" or module.is_the_apps(reader.name))
    )


def _is_an_untested_parameter(trail: list[Node]) -> bool:
    is_given = trail[0].kind == "parameter" and trail[0].type.is_any
    return is_given and not any(
        x.kind in ("attribute", "call") or is_tested_before(x) for x in trail
    )


def _share_parsers(module: Module) -> None:
    """Notes each of the app's functions that makes an id of one plain value, or else raises."""
    for function in module.each("function"):
        is_named = function.name.startswith(_PARSES) and function.parent.kind == "module"
        if is_named and (name := function.type.result.id):
            given = [each.type for each in function.all("parameter") if not each.all("default")]
            is_plain = len(given) == 1 and all(
                x.is_plain or x.says_nothing for x in given[0].present
            )
            if is_plain and any(each.kind == "raise" for each in function.descendants):
                note = f"{function.name} checks such a value"
                module.tracer.share(f"parser of {name}", "parser", function, note)


def _rival_unit(value: Node, name: str) -> str:
    """An id in another unit that the function takes, if it neither takes nor makes this one."""
    function, unit = value.function, unit_of(name)
    taken = [x for each in function.all("parameter") for x in each.type.ids] if function else []
    measured = [each for each in taken if unit and unit_of(each)]
    if not (function and measured) or unit in map(unit_of, measured):
        return ""
    calls = (each for each in function.descendants if each.kind == "call")
    converts = any(
        {each.type.id, given.type.id} == {name, measured[0]}
        or (given == value and each.type.id in measured)
        for each in calls
        for given in each.all("argument")
    )
    return "" if converts else measured[0]


def _trail(value: Node) -> list[Node]:
    """The way back from a value to where its `Any` comes from, that place first."""
    trail = [value]
    while len(trail) < 12:
        node = trail[-1]
        callee = node.all("callee")
        inner = node.all("value") or [x for each in callee for x in each.all("value")]
        if node.role == "target":
            inner = node.parent.all("value") or node.parent.all("iterable") or [node.parent]
        elif node.kind == "name":
            inner = node.assignments
        is_any = len(inner) == 1 and (inner[0].role == "target" or inner[0].type.is_written_any)
        if not is_any or inner[0] in trail:
            break
        trail += inner
    return trail[::-1]


def _named(node: Node, module: Module) -> str:
    call = module.call(node)
    return f"{call.label}()" if call else node.name or "this value"


RULE = Rule(
    name="any",
    summary="`Any` taken as an id, a closed set or a `factory-only` value.",
    reason=(
        "mypy lets `Any` pass for everything. This finds it as an argument, as an item, in an "
        "assignment and as a return value, and inside the constructor of an id that has a parser. "
        "An `Any` that comes of a missing annotation does not count, and one from an import "
        "without types counts only for an id that has a parser. For a closed set, and an id "
        "without a parser, only these count: what a decoder such as `json.loads` makes of a "
        "parameter or a request; an untested parameter of type `Any`, unless either is an amount; "
        "a value in a function that works in another unit; and a dict's entry that is taken as a "
        "text that the app has a function to check, such as `parse_iban`. What has been through a "
        "schema, or comes from the app's own objects, rows or files, passes there, and so does "
        "what goes to a pydantic model's constructor. An attribute of the app's own object passes "
        "for any id that is a class, since it may be of that class. The module that defines a type "
        "may make it from `Any`, and so may anyone if it is listed under `validated`."
    ),
    fix="Parse the value, or annotate where it comes from.",
    fails="""
        import json

        def handle(body: str) -> Placed | Declined:
            notify(json.loads(body)["customer"])  # found
            return place(json.loads(body))  # found
    """,
    passes="""
        import json

        def handle(body: str) -> Placed | Declined:
            notify(parse_customer_id(json.loads(body)["customer"]))
            return place(new_order().with_lines(json.loads(body)["lines"]))
    """,
    find=find,
    answer=answer,
)
