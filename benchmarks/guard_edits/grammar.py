"""Edits to one line of a definition. They come from Python's grammar, not the guard's rules."""

import ast
from dataclasses import dataclass, replace
from itertools import pairwise

# Both versions of each module get this line, so that an edit can use these modules.
IMPORTS = "import abc as _a, dataclasses as _d, functools as _f, typing as _t"
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
TYPES = ("int", "str", "bytes", "float", "bool", "object", "None", "_t.Any", "_t.NoReturn")
WRAPPERS = ("_t.Optional[{}]", "_t.Union[{}, slice]", "list[{}]", "_t.Sequence[{}]", "type[{}]")
QUALIFIERS = ("_t.Final[{}]", "_t.ClassVar[{}]")
PARAMETERS = ("extra", "extra=0", "extra: int = 0", "*", "/", "*extra", "**extra")
BASES = ("Exception", "dict", "_a.ABC", "_t.Protocol", "metaclass=_a.ABCMeta")
ON_FUNCTIONS = ("_f.cache", "_t.no_type_check", "_f.singledispatch")
ON_METHODS = ("property", "staticmethod", "classmethod", "_a.abstractmethod", "_t.final")
ON_CLASSES = ("_t.final", "_d.dataclass", "_d.dataclass(frozen=True)", "_d.dataclass(eq=False)")
MEMBERS = (
    *("extra: int", "extra: int = 0", "__slots__ = ()", "__hash__ = None"),
    *("def __eq__(self, other): ...", "def __init__(self, extra): ...", "def extra(self): ..."),
)
OLD_GENERICS = {"list": "List", "dict": "Dict", "set": "Set", "tuple": "Tuple", "type": "Type"}


@dataclass(frozen=True)
class Edit:
    kind: str
    file: str
    definition: str  # the name of the module-level definition that holds the line
    line: int
    start: int
    end: int
    text: str
    method: str = ""  # the name of the method, if the line is in one's head

    def applied(self, line):
        return line[: self.start] + self.text + line[self.end :]


class Editor:
    """Lists the possible edits and respellings of one module-level definition."""

    def __init__(self, file, lines, name, statement):
        self.file, self.lines, self.name = file, lines, name
        self.statements = list(_public_statements(statement, in_class=False))

    def edits(self):
        for node, in_class in self.statements:
            is_method = in_class and isinstance(node, FUNCTIONS) and not node.name.startswith("_")
            for each in filter(None, self._edits(node, in_class)):
                yield replace(each, method=node.name) if is_method else each

    def respellings(self):
        found = (each for node, _ in self.statements for each in self._respellings(node))
        return list(filter(None, found))

    def _edits(self, node, in_class):
        for each in _annotations(node):
            wrappers = WRAPPERS + QUALIFIERS * isinstance(node, ast.AnnAssign)
            yield from (
                self._put("wrap a type", each, w.format(ast.unparse(each))) for w in wrappers
            )
            for part in ast.walk(each):
                if isinstance(part, ast.Name | ast.Subscript):
                    yield from (self._put("replace a type", part, text) for text in TYPES)
        for each in (*_annotations(node), *_values(node)):
            for part in ast.walk(each):
                yield from self._of_expression(part)
        for each in _values(node):
            yield from (self._put("replace a value", each, t) for t in ("None", "()", "len"))
        for each in getattr(node, "decorator_list", ()):
            yield self._span("delete a decorator", each, each, "", before=1)
        if isinstance(node, FUNCTIONS):
            yield from self._of_function(node, in_class)
        elif isinstance(node, ast.ClassDef):
            yield from self._of_class(node)
        else:
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            yield self._put("delete a statement", node, "pass")
            yield self._put("rename", target, f"{target.id}_")
            if isinstance(node, ast.AnnAssign):
                declared = f"{target.id}: {ast.unparse(node.annotation)}"
                yield self._put(
                    "add or drop a value", node, declared + " = None" * (not node.value)
                )

    def _of_expression(self, node):
        match node:
            case ast.Constant(value=bool(value)):
                yield self._put("change a constant", node, repr(not value))
            case ast.Constant(value=int(value) | float(value)):
                yield self._put("change a constant", node, repr(value + 1))
            case ast.Constant(value=str(value) | bytes(value)):
                yield self._put("change a constant", node, repr(value + (value[:1] or value)))
            case ast.BinOp(left=left, right=right):
                yield from (self._put("keep a part", node, ast.unparse(n)) for n in (left, right))
            case ast.Subscript(value=outer, slice=inner):
                yield from (self._put("keep a part", node, ast.unparse(n)) for n in (outer, inner))
            case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
                yield from self._of_list([(each, each) for each in items])
            case ast.Call(args=args, keywords=keywords):
                yield from self._of_list([(each, each) for each in (*args, *keywords)])

    def _of_list(self, items, kind="an item"):
        """Each item is a pair of its first and its last node."""
        for first, last in items:
            rest = self.lines[last.end_lineno - 1][last.end_col_offset :]
            yield self._span(f"delete {kind}", first, last, "", after=rest.startswith(","))
        for one, other in pairwise(items):
            text = f"{self._text(*other)}, {self._text(*one)}"
            yield self._span(f"swap {kind}", one[0], other[1], text)

    def _of_function(self, node, in_class):
        items = _parameters(node)[in_class:]
        yield from self._of_list(items, "a parameter")
        for first, last in items:
            text = self._text(first, last)
            for each in PARAMETERS:
                yield self._span("add a parameter", first, last, f"{each}, {text}")
                yield self._span("add a parameter", first, last, f"{text}, {each}")
            yield self._span("rename", first, last, text.replace(first.arg, f"{first.arg}_", 1))
            bare = self._text(first, first)
            yield self._span("add or drop a value", first, last, bare + "=None" * (first is last))
            yield self._put("drop an annotation", first, first.arg)
        is_async = isinstance(node, ast.AsyncFunctionDef)
        yield self._head(
            "async", node, "async def" if is_async else "def", "async " * (not is_async) + "def"
        )
        yield from (
            self._head("rename", node, f"def {node.name}", f"def {t}") for t in _renamed(node)
        )
        yield from self._decorated(node, ON_FUNCTIONS + ON_METHODS * in_class)

    def _of_class(self, node):
        items = [(each, each) for each in (*node.bases, *node.keywords)]
        yield from self._of_list(items, "a base")
        for base in BASES:
            yield self._head("add a base", node, f"{node.name}:", f"{node.name}({base}):")
            yield self._head("add a base", node, "):", f", {base}):")
            yield from (self._put("replace a base", each, base) for each in node.bases)
        yield from (
            self._head("rename", node, f"class {node.name}", f"class {t}") for t in _renamed(node)
        )
        yield from self._decorated(node, ON_CLASSES)
        last = node.body[-1]
        end = len(self.lines[last.end_lineno - 1])
        for each in MEMBERS:
            text = f"\n{' ' * last.col_offset}{each}"
            yield Edit("add a member", self.file, self.name, last.end_lineno, end, end, text)

    def _decorated(self, node, decorators):
        for each in decorators:
            text, at = f"@{each}\n{' ' * node.col_offset}", node.col_offset
            yield Edit("add a decorator", self.file, self.name, node.lineno, at, at, text)

    def _respellings(self, node):
        for each in _annotations(node):
            text = ast.unparse(each)
            if not any(word in text for word in ("Final", "ClassVar", "TypeAlias", "Required")):
                yield self._put("annotate", each, f"_t.Annotated[{text}, 'note']")
                yield self._put("a union of one", each, f"_t.Union[{text}, {text}]")
                if not isinstance(each, ast.Constant):
                    yield self._put("quote", each, repr(text))
            for part in ast.walk(each):
                match part:
                    case ast.BinOp(left=left, right=right):
                        text = f"_t.Union[{ast.unparse(right)}, {ast.unparse(left)}]"
                        yield self._put("reorder a union", part, text)
                    case ast.Subscript(value=ast.Name(id="Optional"), slice=inner):
                        yield self._put("Optional", part, f"_t.Union[None, {ast.unparse(inner)}]")
                    case ast.Subscript(value=ast.Name(id=name) as generic) if name in OLD_GENERICS:
                        yield self._put("typing's name", generic, f"_t.{OLD_GENERICS[name]}")
        for each in _values(node):
            match each:
                case ast.Constant(value=int(value)) if not isinstance(value, bool):
                    yield self._put("another literal", each, hex(value))
                case ast.Constant(value=str(value) | bytes(value)):
                    yield self._put("another literal", each, f"({value[:1]!r} {value[1:]!r})")
                case _:
                    yield self._put("parentheses", each, f"({ast.unparse(each)})")
        if isinstance(node, ast.ClassDef):
            yield self._head("object", node, f"{node.name}:", f"{node.name}(object):")
        elif isinstance(node, FUNCTIONS):
            # The body keeps the old name, which must not be where an attribute gets its type.
            values = (n.value for n in ast.walk(node) if isinstance(n, ast.Assign))
            stored = {getattr(n, "id", "") for value in values for n in ast.walk(value)}
            unnamed = (*node.args.posonlyargs, node.args.vararg, node.args.kwarg)
            for each in (each for each in unnamed if each and each.arg not in stored):
                text = self._text(each, each).replace(each.arg, f"{each.arg}_", 1)
                yield self._put("rename what no caller names", each, text)

    def _text(self, first, last):
        return self.lines[first.lineno - 1][first.col_offset : last.end_col_offset]

    def _put(self, kind, node, text):
        return self._span(kind, node, node, text)

    def _span(self, kind, first, last, text, before=0, after=0):
        is_one_line = first.lineno == last.end_lineno and self.lines[first.lineno - 1].isascii()
        if not is_one_line or text == self._text(first, last):
            return None
        start, end = first.col_offset - before, last.end_col_offset + after
        return Edit(kind, self.file, self.name, first.lineno, start, end, text)

    def _head(self, kind, node, old, new):
        at = self.lines[node.lineno - 1].find(old)
        return at >= 0 and Edit(kind, self.file, self.name, node.lineno, at, at + len(old), new)


def name_of(statement):
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


def _public_statements(node, in_class):
    yield node, in_class
    for each in node.body if isinstance(node, ast.ClassDef) else ():
        name = name_of(each) or "_"
        is_special = isinstance(each, FUNCTIONS) and name.endswith("__")
        if not name.startswith("_") or is_special:
            yield from _public_statements(each, in_class=True)


def _renamed(node):
    return f"{node.name}_", f"_{node.name}"


def _parameters(function):
    """Returns each parameter with its default, or else with itself."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = dict(zip(reversed(positional), reversed(given.defaults), strict=False))
    defaults |= dict(zip(given.kwonlyargs, given.kw_defaults, strict=True))
    return [(each, defaults.get(each) or each) for each in (*positional, *given.kwonlyargs)]


def _annotations(node):
    found = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    if isinstance(node, FUNCTIONS):
        found += (each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg))
    return list(filter(None, found))


def _values(node):
    if isinstance(node, FUNCTIONS):
        return list(filter(None, (*node.args.defaults, *node.args.kw_defaults)))
    return list(filter(None, [getattr(node, "value", None)]))
