"""Writes the value of a default, a constant or an enum member in one spelling.

A constant of the project is replaced by its value, another of its names is written without its
module unless two modules define it, and a library's name in full.
So a value that only moved or was renamed reads the same.
"""

import ast
import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import reduce
from operator import add

from mypy import nodes
from mypy.constant_fold import constant_fold_binary_op

from barbelic._checker.api.build import Build
from barbelic._checker.api.model import DOCUMENT, STUB_MODULE
from barbelic._checker.api.modules import is_standard
from barbelic._checker.api.source import QUALIFIERS, STARS, ParsedModule, keywords, last_name

_LONGEST = 400  # a longer value is written as its digest
_MOST_LINES = 3
_DEEPEST = 8  # constants that are defined by other constants
_EMPTY = {"list()": "[]", "tuple()": "()"}
_FIELD_MAKERS = ("field", "Field", "ib", "attrib")
# The keywords of a `field(...)` that the constructor's signature shows, or that only describe it.
_NO_OPTIONS = {
    *("default", "default_factory", "factory", "init", "kw_only", "type"),
    *("description", "title", "examples", "example", "doc", "metadata", "repr"),
    *("json_schema_extra", "deprecated"),
}
_AS_IF_NOT_SET = {("compare", "True"), ("unseen default", "...")}
_TYPE_NAME = re.compile(r"\b(?:\w+\.)*[A-Z_]\w*")
_AROUND_A_TYPE = ("Annotated", "Optional", "Union", *QUALIFIERS)
_COMMENTS = re.compile(r"""(\w+\.)*(Doc|doc|deprecated)\(|['"]""")


class Values:
    """Writes the values of a module, or of the class `scope` in it, such as `Order.`."""

    def __init__(self, build: Build, source: ParsedModule, scope: str = "", depth: int = 0) -> None:
        self._build, self._source, self._scope, self._depth = build, source, scope, depth
        self._is_spelt = source.module.endswith(STUB_MODULE)  # a lock holds this very spelling

    @staticmethod
    def around(build: Build, fullname: str, depth: int = 0) -> tuple["Values", str]:
        """Returns the scope that holds a definition, and the definition's name in it."""
        source, inner = build.locate(fullname)
        scope, dot, name = inner.rpartition(".")
        return Values(build, source, scope + dot, depth), name

    def text(self, value: nodes.Expression) -> str:
        text = self._text(value)
        if text[0] in "'\"" and text.count("\\n") > _MOST_LINES:
            return f"{DOCUMENT}{_digest(text)!r})"
        return text if len(text) <= _LONGEST else f"_digest({_digest(text)!r})"

    def assigned(self, name: str) -> str | None:
        """Returns the value of a name in this scope. Of a field, that is its default."""
        values = self._source.values(self._scope + name)
        texts = list(dict.fromkeys(filter(None, map(self._default, values))))
        return f"_one_of({', '.join(texts)})" if len(texts) > 1 else next(iter(texts), None)

    def named_by(self, name: str) -> nodes.SymbolNode | None:
        """Returns the definition that a name in this scope is another name for."""
        return next(map(self.resolve, self._source.values(self._scope + name)), None)

    def options(self, name: str) -> dict[str, str]:
        """Returns the keywords of its `field(...)`, and the metadata of its `Annotated[...]`."""
        found = list(self._metadata(name))
        for call in filter(self._is_field, self._source.values(self._scope + name)):
            found += self._options(call, is_metadata=False)
        metadata = ", ".join(dict.fromkeys(text for key, text in found if not key))
        options = {f"option {key}": text for key, text in found if key}
        return options | ({"metadata": metadata} if metadata else {})

    def unseen(self, name: str) -> dict[str, str]:
        """Returns what Python does to a name in this scope, and mypy does not see."""
        seen = {"at run time": self._source.unchecked, "later change": self._source.changes}
        found = ((key, each.get(self._scope + name)) for key, each in seen.items())
        return {key: "; ".join(map(self.statement, each)) for key, each in found if each}

    def statement(self, of: nodes.Statement) -> str:
        """Writes a statement without its body."""
        match of.func if isinstance(of, nodes.Decorator) else of:
            case nodes.FuncDef(arguments=arguments, is_coroutine=is_async):
                words = (
                    STARS.get(each.kind)
                    or "*, " * each.kind.is_named()
                    + ("_" if each.pos_only else each.variable.name)
                    + (f"={self.text(each.initializer)}" if each.initializer else "")
                    for each in arguments
                )
                return f"{'async ' * is_async}({', '.join(words)})"
            case nodes.ClassDef(base_type_exprs=bases):
                return f"class({self._each(bases)})"
            case nodes.AssignmentStmt(lvalues=[target, *_], rvalue=value):
                return f"{self._part(target)} = {self.text(value)}".lstrip(" =")
            case nodes.DelStmt(expr=target):
                return f"del {self._part(target)}"
            case nodes.ExpressionStmt(expr=nodes.CallExpr(callee=callee, args=given)):
                return f"{last_name(callee)}({', '.join(map(self.text, given))})"
            case _:
                return "another statement"

    def _part(self, target: nodes.Expression) -> str:
        if isinstance(target, nodes.IndexExpr):
            return f"[{self.text(target.index)}]"
        return target.name if isinstance(target, nodes.MemberExpr) else ""

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Sorts names of this scope as the source has them. mypy's cache sorts them by name."""
        places = {name: at for at, name in enumerate(self._source.definitions)}
        return sorted(names, key=lambda name: places.get(self._scope + name, 0))

    def _options(self, call: nodes.Expression, is_metadata: bool) -> Iterator[tuple[str, str]]:
        """Yields a field's keywords, and a default that mypy takes for none."""
        given = {key: self.text(each) for key, each in sorted(keywords(call).items())}
        if is_metadata or getattr(call, "arg_names", [])[:1] == [None]:
            given["unseen default"] = self._default(call) or "..."
        for option in given.items():
            if option[0] not in _NO_OPTIONS and option not in _AS_IF_NOT_SET:
                yield option

    def _metadata(self, name: str) -> list[tuple[str, str]]:
        """Returns what `Annotated[...]` adds to its type, also through an alias.

        The options of a `Field` around the whole type have their keywords, and the rest have none.
        """
        source, name = self._source, self._scope + name
        if name not in source.metadata:
            found = source.metadata[name] = []  # which ends the search in a recursive alias
            first = source.definitions.get(name, ())[:1]
            text = "\n".join(line for s in first for line in source.lines[s.line - 1 : s.end_line])
            has_any = "Annotated[" in text or any(
                map(self._of_alias, set(_TYPE_NAME.findall(text)))
            )
            for part, is_item, is_whole in _parts(_declared(text)) if has_any else ():
                more = self._of_item(part) if is_item else self._of_alias(part)
                inner = (f"{key}={t}" if key else t.removeprefix("inner ") for key, t in more)
                found += more if is_whole else [("", f"inner {each}") for each in inner]
        return source.metadata[name]

    def _of_alias(self, name: str) -> list[tuple[str, str]]:
        node = self._build.find(f"{self._source.module}.{name}")
        if not isinstance(node, nodes.TypeAlias) or is_standard(node.fullname):
            return []
        return [*Values._metadata(*Values.around(self._build, node.fullname))]

    def _of_item(self, text: str) -> list[tuple[str, str]]:
        source = self._source
        alone = ParsedModule(source.module, source.file, self._build.options, f"_ = {text}")
        values, item = Values(self._build, alone, "_."), alone.values("_")[0]
        return (
            [*values._options(item, True)] if values._is_field(item) else [("", values.text(item))]
        )

    def resolve(self, name: nodes.Expression) -> nodes.SymbolNode | None:
        """Returns what a name, or a chain of attributes, stands for."""
        if isinstance(name, nodes.MemberExpr):
            holder = self.resolve(name.expr)
            is_scope = isinstance(holder, nodes.MypyFile | nodes.TypeInfo)
            return self._build.member(holder, name.name) if holder and is_scope else None
        if not isinstance(name, nodes.NameExpr):
            return None
        module, above = self._source.module, self._source.line(self._scope + name.name)
        if self._scope and above and above < name.line:
            return self._build.find(f"{module}.{self._scope}{name.name}")
        scopes = (self._build.modules[each] for each in (module, "builtins"))
        return next((s.names[name.name].node for s in scopes if name.name in s.names), None)

    def _is_field(self, value: nodes.Expression) -> bool:
        callee = value.callee if isinstance(value, nodes.CallExpr) and self._scope else None
        names = (getattr(each, "name", "") for each in (callee, callee and self.resolve(callee)))
        return any(name.rstrip("_") in _FIELD_MAKERS for name in names)

    def _default(self, value: nodes.Expression) -> str | None:
        if not (isinstance(value, nodes.CallExpr) and self._is_field(value)):
            return self.text(value)
        given = keywords(value)
        if factory := given.get("default_factory") or given.get("factory"):
            if isinstance(factory, nodes.LambdaExpr) and not factory.arguments:
                return self.text(factory.expr())
            return self.text(nodes.CallExpr(factory, [], [], []))
        default = given.get("default", value.args[0] if value.arg_names[:1] == [None] else None)
        return self.text(default) if default else None

    def _text(self, value: nodes.Expression) -> str:
        match value:
            case nodes.NameExpr(name="None" | "True" | "False"):
                return value.name
            case nodes.EllipsisExpr():
                return "..."
            case nodes.BytesExpr():
                return "b'" + value.value.replace("\\'", "'").replace("'", "\\'") + "'"
            case nodes.NameExpr() | nodes.MemberExpr():
                return self._name(value)
            case nodes.TupleExpr():
                return f"({self._each(value.items)}{',' * (len(value.items) == 1)})"
            case nodes.ListExpr():
                return f"[{self._each(value.items)}]"
            case nodes.SetExpr():
                return f"{{{', '.join(sorted(map(self._text, value.items)))}}}"
            case nodes.DictExpr():
                keys = (f"{self._text(key)}: " if key else "**" for key, _ in value.items)
                items = (key + self._text(v) for key, (_, v) in zip(keys, value.items, strict=True))
                return f"{{{', '.join(items)}}}"
            case nodes.StarExpr():
                return f"*{self._text(value.expr)}"
            case nodes.IndexExpr() if not isinstance(value.index, nodes.SliceExpr):
                return f"{self._text(value.base)}[{self._text(value.index)}]"
            case nodes.CallExpr():
                return self._call(value)
            case nodes.StrExpr() | nodes.IntExpr() | nodes.FloatExpr() | nodes.ComplexExpr():
                return ascii(value.value)
            case nodes.OpExpr():
                return _operation(self._text(value.left), value.op, self._text(value.right))
            case nodes.UnaryExpr():
                operand = self._text(value.expr)
                is_negative = value.op == "-" and isinstance(_literal(operand), int | float)
                return _operation("-1", "*", operand) if is_negative else f"({value.op} {operand})"
            case _:
                return f"_code({self._as_written(value)!a})"

    def _each(self, values: Iterable[nodes.Expression]) -> str:
        return ", ".join(map(self._text, values))

    def _call(self, call: nodes.CallExpr) -> str:
        callee = self._text(call.callee)
        match callee, call.args:
            case "typing.cast", [_, value]:
                return self._text(value)
            case "set" | "frozenset", [nodes.ListExpr(items=items) | nodes.TupleExpr(items=items)]:
                inside = self._text(nodes.SetExpr(items)) if items else ""
                return inside if inside and callee == "set" else f"{callee}({inside})"
            case "dict", values if all(call.arg_names):
                keys = (nodes.StrExpr(name or "") for name in call.arg_names)
                return self._text(nodes.DictExpr(list(zip(keys, values, strict=True))))
            case "''.join", [nodes.ListExpr(items=[first, *rest])]:  # as mypy reads an f-string
                texts = map(self._text, rest)
                return reduce(lambda a, b: _operation(a, "+", b), texts, self._text(first))
            case "'{:{}}'.format", [value, nodes.StrExpr(value="")]:
                known = _literal(text := self._text(value))
                return ascii(str(known)) if isinstance(known, str | int) else f"format({text})"
            case _:
                pass
        given = zip(call.arg_names, call.arg_kinds, map(self._text, call.args), strict=True)
        words = [(f"{name}=" if name else STARS.get(kind, ""), text) for name, kind, text in given]
        # Keywords go by name, between the rest and `**`.
        words.sort(key=lambda word: (word[0] == "**", word[0].strip("*=")))
        inside = ", ".join(map("".join, words))
        text = f"{callee}({inside})"
        if text.startswith("datetime.timedelta(") and all(call.arg_names):
            with suppress(TypeError, ValueError, OverflowError):  # an amount is not a number
                return repr(timedelta(**{key[:-1]: ast.literal_eval(n) for key, n in words}))
        return _EMPTY.get(text, text)

    def _name(self, name: nodes.NameExpr | nodes.MemberExpr) -> str:
        node = None if self._is_spelt else self.resolve(name)
        if node is None or getattr(node, "is_suppressed_import", False):
            if isinstance(name, nodes.MemberExpr):
                holder = self._text(name.expr)
                holder = f"({holder})" if holder[0] in "-0123456789" else holder
                return f"{holder}.{name.name}"
            return name.name if self._is_spelt else self._source.imports.get(name.name, name.name)
        if isinstance(node, nodes.MypyFile):
            return node.fullname
        if node.fullname == f"re.{node.name}" and node.name in re.RegexFlag.__members__:
            return str(re.RegexFlag[node.name].value)  # each has two names
        is_member = isinstance(node, nodes.Var) and bool(node.info) and node.info.is_enum
        if not self._build.is_local(node.fullname):
            is_known = not is_member and getattr(node, "final_value", None) is not None
            known = ascii(getattr(node, "final_value", None))
            return known if is_known else node.fullname.removeprefix("builtins.")
        source, inner = self._build.locate(node.fullname)
        is_value = isinstance(node, nodes.Var | nodes.TypeAlias) and not is_member
        if is_value and self._depth < _DEEPEST and len(source.definitions.get(inner, ())) == 1:
            written, key = self._build.constants, (node.fullname, self._depth + 1)
            if key not in written:  # a table may name another in each of its rows
                further, short = Values.around(self._build, *key)
                written[key] = further.assigned(short) or inner
            return written[key]
        is_ambiguous = self._build.defined_names[inner.partition(".")[0]] > 1
        return f"_from({source.module!r}).{inner}" if is_ambiguous else inner

    def _as_written(self, value: nodes.Expression) -> str:
        """Returns any other expression in one layout, with the constants in it replaced."""
        lines = self._source.lines[value.line - 1 : value.end_line]
        if lines:  # the parser's columns are short by the extra bytes of each letter beyond ASCII
            start, end = len(lines[0][: value.column].encode()), lines[-1][: value.end_column]
            lines[-1] = lines[-1][: len(end.encode())]
            lines[0] = lines[0][start:]
        text = "\n".join(lines)
        try:
            tree = ast.parse(f"({text}\n)", mode="eval")
        except SyntaxError:  # it is of a later Python
            return " ".join(text.split())
        names = [each for each in ast.walk(tree) if isinstance(each, ast.Name | ast.arg)]
        bound = [_spelling(n) for n in names if not isinstance(getattr(n, "ctx", None), ast.Load)]
        for each in names:
            old = _spelling(each)
            new = f"_{bound.index(old)}" if old in bound else self._name(nodes.NameExpr(old))
            setattr(each, "id" if isinstance(each, ast.Name) else "arg", new)
        return ast.unparse(tree)


def _spelling(name: ast.Name | ast.arg) -> str:
    return name.id if isinstance(name, ast.Name) else name.arg


def _declared(statement: str) -> ast.AST | None:
    """Returns the type in a variable's annotation, or in an alias."""
    with suppress(SyntaxError):  # it shares its line with another statement
        tree = next(iter(ast.parse(statement.strip().removeprefix("type ")).body), None)
        written = getattr(tree, "annotation", None)
        is_alias = written is None or "TypeAlias" in ast.unparse(written)
        return getattr(tree, "value", None) if is_alias else written
    return None


def _parts(of: ast.AST | None, is_whole: bool = True) -> Iterator[tuple[str, bool, bool]]:
    """Yields a type's names and metadata: the text, if it is the latter, and if it is outermost."""
    inside = list(ast.iter_child_nodes(of)) if of else []
    if isinstance(of, ast.Name | ast.Attribute):
        yield ast.unparse(of), False, is_whole
    elif isinstance(of, ast.Constant) and isinstance(of.value, str):
        yield from _parts(_declared(of.value), is_whole)
    elif isinstance(of, ast.Subscript):
        outer, inside = (
            ast.unparse(of.value).rpartition(".")[2],
            getattr(of.slice, "elts", [of.slice]),
        )
        yield from _parts(of.value, is_whole)
        for each in inside[:1] if outer == "Annotated" else inside * (outer != "Literal"):
            yield from _parts(each, is_whole and outer in _AROUND_A_TYPE)
        texts = map(ast.unparse, inside[1:] * (outer == "Annotated"))
        yield from ((text, True, is_whole) for text in texts if not _COMMENTS.match(text))
    else:
        yield from (part for each in inside for part in _parts(each, is_whole))


def _literal(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError):
        return None


def _operation(left: str, operator: str, right: str) -> str:
    """Writes an operation, or its result where both sides are literals."""
    a, b = _literal(left), _literal(right)
    if operator == "+" and isinstance(a, bytes | tuple | list) and type(a) is type(b):
        return ascii(add(a, b))
    if isinstance(a, str | int | float) and isinstance(b, str | int | float):
        is_huge = operator in ("**", "<<", "*") and isinstance(b, int) and b > _LONGEST
        is_huge = is_huge and (operator != "*" or isinstance(a, str))
        if not is_huge and (folded := constant_fold_binary_op(operator, a, b)) is not None:
            return ascii(folded)
    return f"({left} {operator} {right})"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def enum_values(enum: nodes.TypeInfo, values: Values) -> dict[str, str]:
    """Returns each member's value. It works out `auto()` where the standard library's is used."""
    counter = enum.get_containing_type_info("_generate_next_value_")
    is_counted = counter and counter.module_name == "enum"
    is_counted = is_counted and not enum.module_name.endswith(STUB_MODULE)  # which has done it
    found, last = {}, 0
    for name in values.in_order(enum.enum_members):
        value = values.assigned(name) or "..."
        if value == "enum.auto()" and is_counted:
            after = 1 << last.bit_length() if enum.has_base("enum.Flag") else last + 1
            value = ascii(name.lower()) if enum.has_base("enum.StrEnum") else str(after)
        found[name] = value
        last = max(last, int(value)) if value.isdecimal() else last
    return found
