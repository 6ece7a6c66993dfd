from collections.abc import Iterator

from barbelic._checker.code import Module, Node, short
from barbelic._gate.rules.rule import Hit, Rule

_SETTERS = ("setattr", "delattr", "__setattr__", "__delattr__")
_CHANGERS = ("update", "pop", "clear", "setdefault", "__setitem__")


def find(module: Module) -> Iterator[Hit]:
    for subject in _changed_in_place(module):
        frozen = next(
            (each for each in subject.type.members if each.is_frozen and each.concerns_contract),
            None,
        )
        # A frozen class, and its contract, have no other way to set up its fields.
        if frozen and subject.name != "self" and not module.is_home_of(frozen.name):
            message = f"a frozen {short(frozen.name)} is changed in place"
            yield Hit(subject, message, "make a new value instead")


def _changed_in_place(module: Module) -> Iterator[Node]:
    attributes = module.each("attribute") if "__dict__" in module.text else []
    fields = [(x, x.one("value")) for x in attributes if x.name == "__dict__"]
    for call in module.calls:
        given = [each.value for each in call.arguments[:1]]
        if call.label in _SETTERS:
            is_bound = call.receiver and call.receiver.type.is_frozen
            yield from [call.receiver] if call.receiver and is_bound else given
        elif call.name == "builtins.vars":
            fields += [(call.node, each) for each in given]
    for mapping, subject in fields:
        aliases = mapping.parent.all("target") if mapping.role == "value" else []
        for each in (mapping, *(read for alias in aliases for read in alias.reads)):
            written = each.parent if each.parent.kind == "subscript" else each
            is_target = written.role == "target" or written.parent.kind == "update"
            if is_target or each.parent.name in _CHANGERS:
                yield subject


RULE = Rule(
    name="frozen-write",
    summary="A contract's frozen value that is changed in place.",
    reason=(
        "`setattr`, `object.__setattr__`, `__dict__` and `vars()` all get past `frozen=True`, and "
        "past mypy. A contract's own modules may use them to finish a value."
    ),
    fix="Make a new value instead.",
    fails="""
        def empty(draft: Draft) -> Draft:
            object.__setattr__(draft, "lines", ())  # found
            draft.__dict__["lines"] = ()  # found
            return draft
    """,
    passes="""
        def empty(draft: Draft) -> Draft:
            return draft.with_lines(())
    """,
    find=find,
)
