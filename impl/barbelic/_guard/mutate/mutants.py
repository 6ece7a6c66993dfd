"""Derives a mutant for each way to break a promise: a small edit of the contract's source."""

import ast
import copy
import difflib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from barbelic._guard.promises import (
    FINAL,
    LITERAL,
    Definition,
    Module,
    Promise,
    Promises,
    Type,
    is_class,
    numbered,
)


class Edit(NamedTuple):
    """`text` takes the node's place. `needs` is a module and a name to import from it."""

    module: Module
    node: ast.expr | ast.stmt
    text: str
    needs: tuple[str, str] | None = None


@dataclass(frozen=True)
class Mutant:
    name: str
    promise: Promise
    edits: list[Edit] = field(repr=False)

    @property
    def files(self) -> Mapping[Module, str]:
        """The new text of each module that changes."""
        modules = dict.fromkeys(edit.module for edit in self.edits)
        return {m: _edited(m, [edit for edit in self.edits if edit.module is m]) for m in modules}

    @property
    def diff(self) -> str:
        lines: list[str] = []
        for module, text in self.files.items():
            old, new = module.text.split("\n"), text.split("\n")
            lines += difflib.unified_diff(old, new, module.path, module.path, n=1, lineterm="")
        return "\n".join(lines)

    def changes(self, module: Module, line: int) -> bool:
        nodes = [edit.node for edit in self.edits if edit.module is module]
        is_added = line > module.text.count("\n") + 1
        return is_added or any(node.lineno <= line <= (node.end_lineno or 0) for node in nodes)


def derive_mutants(promises: Promises) -> list[Mutant]:
    seen = Counter[str]()
    return [
        Mutant(numbered(name, seen), promise, edits)
        for promise in promises.all
        for name, edits in _breaking(promise, promises)
        if edits
    ]


def _breaking(promise: Promise, promises: Promises) -> Iterator[tuple[str, list[Edit]]]:
    surface, subject, part = promises.surface, promise.subject, promise.part
    module, title = subject.module, subject.title
    if promise.kind == "id" and (call := surface.call(subject, "NewType")):
        yield f"erase {title}", [Edit(module, call, ast.unparse(call.args[1]).strip("'"))]
    elif promise.kind == "enum":
        yield f"widen {title}", [_one_more_member(subject, promises)]
    elif promise.kind == "union" and (value := surface.aliased(subject)):
        written = ast.get_source_segment(module.text, value.node)
        yield f"widen {title}", [Edit(module, value.node, f"{written} | bytes")]
    elif promise.kind == "final" and (decorator := surface.class_decorator(subject, FINAL)):
        with_its_sign = copy.copy(decorator)
        with_its_sign.col_offset = getattr(subject.node, "col_offset", 0)
        yield f"unseal {title}", [Edit(module, with_its_sign, "")]
    elif promise.kind == "frozen":
        yield from _thawed(subject, promises)
    elif promise.kind == "disjoint" and part:
        for union in promise.others:
            yield (
                f"cross {ast.unparse(part.node)} into {union.title}",
                _crossed(part, union, promises),
            )
    elif promise.place and promise.place.role == "attribute":
        assert isinstance(subject.node, ast.Attribute)
        anything = Edit(module, subject.node, f"self.{subject.name}: Any", ("typing", "Any"))
        yield f"any {promise.title}", [anything]
    elif promise.place and part:
        if promise.kind == "bound":
            yield f"unbind {title}", [Edit(module, part.node, "object")]
        if part.head == LITERAL:
            yield f"widen {promise.place.title}", [_widened(part, module, promises)]
        if promise.kind == "typed":
            where = "" if part is promise.place.type else f" in {ast.unparse(part.node)}"
            anything = Edit(module, part.node, "Any", ("typing", "Any"))
            yield f"any {promise.place.title}{where}", [anything]
        yield f"loosen {promise.title}", list(_loosened(promise, part, promises))


def _widened(literal: Type, module: Module, promises: Promises) -> Edit:
    last, value = literal.arguments[-1].node, promises.one_more(literal.values)
    line = module.text.split("\n")[last.lineno - 1].encode()
    # Inside a quoted annotation, the value needs the other kind of quote.
    is_quoted = line[: literal.node.col_offset].count(b'"') % 2
    more = json.dumps(value) if isinstance(value, str) and not is_quoted else repr(value)
    return Edit(module, last, f"{ast.get_source_segment(module.text, last)}, {more}")


def _loosened(promise: Promise, part: Type, promises: Promises) -> Iterator[Edit]:
    """A `Literal` becomes the type of its values, and the id in a field or a key its base."""
    surface, module = promises.surface, promise.subject.module
    kinds = {type(value).__name__ for value in part.values}
    if kinds in ({"str"}, {"int"}, {"bytes"}):
        wholes = promise.place.type.walk() if promise.place else ()
        generics = [each.head for each in wholes if part in each.arguments]
        variables = [
            v for g in generics if isinstance(g, Definition) for v in surface.parameters(g)
        ]
        if not any(map(surface.bound, variables)):  # which would refuse the looser argument
            yield Edit(module, part.node, kinds.pop())
    elif promise.place and promise.place.role in ("field", "key"):
        for member in part.members:
            if base := surface.id_base(member.head):
                yield from _written_in(module, base, member.node)


def _written_in(module: Module, type_: Type, node: ast.expr) -> Iterator[Edit]:
    """Puts a type from elsewhere in a node's place, if it can be named with one import."""
    head = type_.head
    if type_.head == LITERAL and type_.values:
        yield Edit(module, node, f"Literal[{type_.values[0]!r}]", ("typing", "Literal"))
    elif isinstance(head, Definition) and not head.owner:
        yield Edit(module, node, head.name, (head.module.name, head.name))
    elif isinstance(head, str) and "." in head:
        origin, _, name = head.rpartition(".")
        yield Edit(module, node, name, None if origin == "builtins" else (origin, name))


def _one_more_member(enum: Definition, promises: Promises) -> Edit:
    last = promises.surface.enum_members(enum)[-1].node
    assert isinstance(last, ast.Assign)
    name = "ANOTHER"
    while name in enum.members:
        name += "_ONE"
    written = ast.get_source_segment(enum.module.text, last)
    value = "-1" if isinstance(getattr(last.value, "value", None), int) else '"another"'
    return Edit(enum.module, last, f"{written}; {name} = {value}")


def _thawed(cls: Definition, promises: Promises) -> Iterator[tuple[str, list[Edit]]]:
    """A class and its subclasses thaw together, since Python refuses a mixture."""
    surface = promises.surface
    ancestry = [each for each in surface.ancestry(cls) if isinstance(each, Definition)]
    root = next((each for each in reversed(ancestry) if surface.freezers(each)), cls)
    family = [each for each in surface.definitions if root in surface.ancestry(each)]
    if cls is next(each for each in family if surface.is_frozen(each)):
        edits = [_thaw(each.module, node) for each in family for node in surface.freezers(each)]
        yield f"unfreeze {root.title}", edits


def _thaw(module: Module, freezer: ast.expr) -> Edit:
    if isinstance(freezer, ast.Constant):
        return Edit(module, freezer, "False")
    if isinstance(freezer, ast.Attribute):
        return Edit(module, freezer, f"{ast.unparse(freezer.value)}.define")
    return Edit(module, freezer, "define", ("attr", "define"))


def _crossed(member: Type, union: Definition, promises: Promises) -> list[Edit]:
    """The member joins an alias, or becomes a subclass of a class."""
    if value := promises.surface.aliased(union):
        written = ast.get_source_segment(union.module.text, value.node)
        edits = _written_in(union.module, member, value.node)
        return [edit._replace(text=f"{written} | {edit.text}") for edit in edits]
    cls = member.head
    if isinstance(cls, Definition) and is_class(union) and (bases := promises.surface.bases(cls)):
        return list(_written_in(cls.module, Type(member.node, union), bases[0].node))
    return []


def _edited(module: Module, edits: list[Edit]) -> str:
    """Imports go at the end, where mypy reads them as well, so that no line above moves."""
    data = module.text.encode()
    starts = [0]
    for line in data.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)
    for _, node, text, _ in sorted(edits, key=lambda e: (-e.node.lineno, -e.node.col_offset)):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        data = data[:start] + text.encode() + data[end:]
    needed = dict.fromkeys(edit.needs for edit in edits if edit.needs)
    known = {*module.imports, *module.definitions}
    imports = [f"\nfrom {origin} import {name}\n" for origin, name in needed if name not in known]
    return data.decode() + "".join(imports)
