"""A module's statements, by the name that they bind.

mypy's symbol tables say what a name means, and may come from its cache. They hold no line, default
or decorator. Those come from here, parsed by mypy's parser, which reads any Python's syntax.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path

from mypy import nodes, reachability, types
from mypy.errors import Errors
from mypy.options import Options
from mypy.parse import parse
from mypy.util import correct_relative_import

from barbelic._checker.api.model import Passing

QUALIFIERS = ("ClassVar", "Final", "InitVar", "NotRequired", "ReadOnly", "Required")
STARS: dict[nodes.ArgKind, Passing] = {nodes.ARG_STAR: "*", nodes.ARG_STAR2: "**"}
_MUTATORS = {
    *("append", "extend", "insert", "add", "update", "setdefault"),
    *("remove", "discard", "pop", "clear", "sort", "reverse"),
}
# For the value of a condition: whether a checker reads its block, and whether Python runs it.
_ENTERED = {
    reachability.ALWAYS_FALSE: (False, False),
    reachability.MYPY_FALSE: (False, True),
    reachability.MYPY_TRUE: (True, False),
}


@dataclass(frozen=True)
class Function:
    node: nodes.FuncDef
    decorators: tuple[str, ...]  # their last names, such as "overload" or "setter"

    @property
    def is_left_to_subclasses(self) -> bool:
        """Tells whether all it does is to raise `NotImplementedError`."""
        match self.node.body.body:
            case [nodes.RaiseStmt(expr=error)] | [
                nodes.ExpressionStmt(),
                nodes.RaiseStmt(expr=error),
            ]:
                return error is not None and last_name(error) == "NotImplementedError"
            case _:
                return False


class ParsedModule:
    """A name is dotted from the module down, such as `Order.id`."""

    def __init__(self, module: str, file: Path, options: Options, text: str | None = None) -> None:
        self.module, self.file, self._options = module, file, options
        self.text = read_text(file) if text is None else text
        self.lines = self.text.split("\n")
        self.is_stub, self.is_package = file.suffix == ".pyi", file.stem == "__init__"
        self.definitions: dict[str, list[nodes.Statement]] = {}
        self.imports: dict[str, str] = {}  # the dotted name that each local one comes from
        self.reexports: set[str] = set()  # by `import x as x`
        self.stars: dict[str, bool] = {}  # each module of `import *`, and whether Python runs that
        self.at_run_time: set[str] = set()  # the names that Python binds too
        self.all_edits: list[nodes.Statement] = []  # what may build `__all__`, in order
        # The tests of the platform or Python's version whose blocks define something.
        self.switches: list[nodes.Expression] = []
        # What mypy does not see of a name: its definitions for Python alone, and later changes.
        self.unchecked: dict[str, list[nodes.Statement]] = {}
        self.changes: dict[str, list[nodes.Statement]] = {}
        self.metadata: dict[str, list[tuple[str, str]]] = {}  # as far as `Values` has read it
        self._optional: set[nodes.Statement] = set()  # those under a test that mypy cannot decide
        errors = Errors(options)
        errors.ignored_files.add(str(file))  # so the parser drops each body that sets no attribute
        tree = parse(self.text, str(file), module, errors, options, eager=True)
        self._read(tree.defs, "", checked=True, runs=True)

    def line(self, name: str) -> int | None:
        first = next(iter(self.definitions.get(name, ())), None)
        return (first.func if isinstance(first, nodes.Decorator) else first).line if first else None

    def class_def(self, name: str) -> nodes.ClassDef | None:
        found = self.definitions.get(name, ())
        return next((each for each in found if isinstance(each, nodes.ClassDef)), None)

    def assignments(self, name: str) -> list[nodes.AssignmentStmt]:
        found = self.definitions.get(name, ())
        return [each for each in found if isinstance(each, nodes.AssignmentStmt)]

    def values(self, name: str) -> list[nodes.Expression]:
        """Returns each value that the module or the class assigns, but none from a method."""
        found = []
        for each in self.definitions.get(name, ()):
            match each:
                case nodes.AssignmentStmt(rvalue=nodes.TempNode()):
                    pass
                case nodes.AssignmentStmt(lvalues=[nodes.MemberExpr(), *_]):
                    pass
                case nodes.AssignmentStmt(
                    lvalues=[nodes.TupleExpr(items=targets)], rvalue=nodes.TupleExpr(items=items)
                ) if len(targets) == len(items):
                    short = name.rpartition(".")[2]
                    found += [
                        v for t, v in zip(targets, items, strict=True) if short in _targets(t)
                    ]
                case nodes.AssignmentStmt() | nodes.OperatorAssignmentStmt():
                    found.append(each.rvalue)
                case _:
                    pass
        return found

    def may_be_absent(self, name: str) -> bool:
        """Tells whether Python may not run its one definition, although a checker sees it."""
        owner, found = name.rpartition(".")[0], self.definitions.get(name, ())
        is_for_checkers = owner in self.at_run_time and name not in self.at_run_time
        is_optional = len(found) == 1 and found[0] in self._optional and name not in self.imports
        return not self.is_stub and bool(found) and (is_for_checkers or is_optional)

    def functions(self, name: str, overloads: bool = True) -> list[Function]:
        """Returns the overloads of this name, if it has any and they are wanted, or each `def`."""
        found = [
            Function(each.func, tuple(map(last_name, each.original_decorators)))
            if isinstance(each, nodes.Decorator)
            else Function(each, ())
            for each in self.definitions.get(name, ())
            if isinstance(each, nodes.Decorator | nodes.FuncDef)
        ]
        return [each for each in found if overloads and "overload" in each.decorators] or found

    def _read(self, body: Sequence[nodes.Statement], scope: str, checked: bool, runs: bool) -> None:
        for each in body:
            if runs and (changed := _changed_by(each)):
                self.changes.setdefault(scope + changed, []).append(each)
            if isinstance(each, nodes.IfStmt):
                self._read_if(each, scope, checked, runs)
            elif isinstance(each, nodes.OverloadedFuncDef):
                self._read([*each.items, *filter(None, [each.impl])], scope, checked, runs)
            elif isinstance(each, nodes.ImportBase):
                if not scope:
                    self._read_import(each, checked, runs)
            elif isinstance(each, nodes.AssertStmt):  # mypy skips the rest of the module after it
                self.switches.append(each.expr)
            elif isinstance(each, nodes.DelStmt):
                for name in _targets(each.expr) if checked else ():
                    self.definitions.pop(scope + name, None)
                    self.at_run_time.discard(scope + name)
            else:
                self._read(_nested(each), scope, checked, runs)
                self._read_definition(each, scope, checked, runs)

    def _read_if(self, choice: nodes.IfStmt, scope: str, checked: bool, runs: bool) -> None:
        test = choice.expr[0]
        value = reachability.infer_condition_value(test, self._options)
        if _is_script_test(test):
            value = reachability.ALWAYS_FALSE
        elif checked and value != reachability.TRUTH_VALUE_UNKNOWN and self._defines(choice):
            self.switches.append(test)
        if value == reachability.TRUTH_VALUE_UNKNOWN:
            self._optional.update(_nested(choice))
        opposite = reachability.inverted_truth_mapping[value]
        for block, truth in ((choice.body[0], value), (choice.else_body, opposite)):
            is_checked, is_run = _ENTERED.get(truth, (True, True))
            self._read(block.body if block else [], scope, checked and is_checked, runs and is_run)

    def _defines(self, statement: nodes.Statement) -> bool:
        """Tells whether it defines a name. An import from elsewhere, as of a backport, does not."""
        if isinstance(statement, nodes.ImportFrom | nodes.ImportAll):
            return self._origin(statement).partition(".")[0] == self.module.partition(".")[0]
        if isinstance(statement, nodes.IfStmt) and last_name(statement.expr[0]) == "TYPE_CHECKING":
            checked = statement.body[0].body  # what Python runs instead matters if it is public
            rest = (each for each in _nested(statement) if not _binds_only_private(each))
            return any(map(self._defines, (*checked, *rest)))
        if inner := _nested(statement):
            return any(map(self._defines, inner))
        return not isinstance(statement, nodes.Import | nodes.PassStmt | nodes.RaiseStmt)

    def _read_import(self, statement: nodes.ImportBase, checked: bool, runs: bool) -> None:
        names: list[tuple[str, str, bool]] = []
        if isinstance(statement, nodes.Import):
            for module, alias in statement.ids:
                top = module.partition(".")[0]
                names.append((alias or top, module if alias else top, alias == module))
        elif isinstance(statement, nodes.ImportFrom):
            origin = self._origin(statement)
            names = [(new or old, f"{origin}.{old}", new == old) for old, new in statement.names]
        elif isinstance(statement, nodes.ImportAll) and (checked or runs):
            origin = self._origin(statement)
            self.stars[origin] = runs or self.stars.get(origin, False)
        for local, dotted, is_as_itself in names:
            self.at_run_time.update([local] * runs)
            if checked:
                self.imports.setdefault(local, dotted)
                self.reexports.update([local] * is_as_itself)

    def _origin(self, statement: nodes.ImportFrom | nodes.ImportAll) -> str:
        relative = statement.relative
        return correct_relative_import(self.module, relative, statement.id, self.is_package)[0]

    def _read_definition(
        self, node: nodes.Statement, scope: str, checked: bool, runs: bool
    ) -> None:
        names = _bound_by(node)
        is_call = isinstance(node, nodes.ExpressionStmt)
        if (checked or runs) and not scope and (is_call or "__all__" in names):
            self.all_edits.append(node)
        for name in names:
            self.at_run_time.update([scope + name] * runs)
            if checked or runs:
                found = self.definitions if checked else self.unchecked
                found.setdefault(scope + name, []).append(node)
        if not (checked and names):
            return
        inside = f"{scope}{names[0]}."
        if isinstance(node, nodes.ClassDef):
            self._read(node.defs.body, inside, checked, runs)
            for name, assignment in _instance_attributes(node):
                self.definitions.setdefault(inside + name, []).append(assignment)
        elif isinstance(node, nodes.AssignmentStmt):
            for name, declaration in _listed_fields(node.rvalue):
                self.definitions.setdefault(inside + name, []).append(declaration)


def read_text(file: Path) -> str:
    """Reads a file in the encoding that it declares, with LF for each line's end."""
    return decode_source(file.read_bytes())


def last_name(of: nodes.Expression) -> str:
    """Returns `frozen` for `attrs.frozen`, whether or not that is called or subscripted."""
    if isinstance(of, nodes.CallExpr | nodes.IndexExpr):
        return last_name(of.callee if isinstance(of, nodes.CallExpr) else of.base)
    return of.name if isinstance(of, nodes.NameExpr | nodes.MemberExpr) else ""


def keywords(call: nodes.Expression) -> dict[str, nodes.Expression]:
    if not isinstance(call, nodes.CallExpr):
        return {}
    return {name: value for name, value in zip(call.arg_names, call.args, strict=True) if name}


def _is_script_test(test: nodes.Expression) -> bool:
    match test:
        case nodes.ComparisonExpr(operators=["=="], operands=[_, nodes.StrExpr(value="__main__")]):
            return True
        case _:
            return False


def _nested(statement: nodes.Statement) -> list[nodes.Statement]:
    """Returns the statements in its blocks, for one that opens no scope."""
    blocks: list[nodes.Block | None] = []
    if isinstance(statement, nodes.IfStmt):
        blocks = [*statement.body, statement.else_body]
    elif isinstance(statement, nodes.TryStmt):
        blocks = [statement.body, statement.else_body, *statement.handlers, statement.finally_body]
    elif isinstance(statement, nodes.MatchStmt):
        blocks = [*statement.bodies]
    elif isinstance(statement, nodes.WithStmt):
        blocks = [statement.body]
    return [each for block in blocks if block for each in block.body]


def _bound_by(statement: nodes.Statement) -> list[str]:
    if isinstance(statement, nodes.AssignmentStmt):
        return [name for each in statement.lvalues for name in _targets(each)]
    if isinstance(statement, nodes.OperatorAssignmentStmt):
        return _targets(statement.lvalue)
    if isinstance(statement, nodes.TypeAliasStmt):
        return [statement.name.name]
    is_named = isinstance(statement, nodes.ClassDef | nodes.FuncDef | nodes.Decorator)
    return [getattr(statement, "name", "")] if is_named else []


def _changed_by(statement: nodes.Statement) -> str:
    """Returns the name whose attribute or item it sets or deletes, but for such as `__doc__`."""
    match statement:
        case nodes.AssignmentStmt(lvalues=[part]) | nodes.DelStmt(expr=part):
            pass
        case nodes.ExpressionStmt(expr=nodes.CallExpr(callee=part, args=given)):
            if given and last_name(part) in ("setattr", "delattr"):
                part = nodes.MemberExpr(given[0], "any")
            elif last_name(part) not in _MUTATORS:
                return ""
        case _:
            return ""
    is_attribute = isinstance(part, nodes.MemberExpr) and not part.name.startswith("_")
    whole = getattr(part, "expr" if is_attribute else "base", None)
    return whole.name if isinstance(whole, nodes.NameExpr) else ""


def _binds_only_private(statement: nodes.Statement) -> bool:
    return {name[0] for name in _bound_by(statement)} == {"_"}


def _targets(target: nodes.Expression) -> list[str]:
    if isinstance(target, nodes.TupleExpr | nodes.ListExpr):
        return [name for each in target.items for name in _targets(each)]
    return [target.name] if isinstance(target, nodes.NameExpr) else []


def _instance_attributes(cls: nodes.ClassDef) -> Iterator[tuple[str, nodes.AssignmentStmt]]:
    methods = (each.func if isinstance(each, nodes.Decorator) else each for each in cls.defs.body)
    waiting = [each for m in methods if isinstance(m, nodes.FuncDef) for each in m.body.body]
    for each in waiting:
        waiting += _nested(each)
        match each:
            case nodes.AssignmentStmt(
                lvalues=[nodes.MemberExpr(expr=nodes.NameExpr(name="self"), name=name)]
            ):
                yield name, each
            case _:
                pass


def _listed_fields(call: nodes.Expression) -> Iterator[tuple[str, nodes.AssignmentStmt]]:
    """Yields the fields in a call of `TypedDict` or `NamedTuple`, as a class would have them."""
    if not isinstance(call, nodes.CallExpr) or last_name(call) not in ("TypedDict", "NamedTuple"):
        return
    for item in getattr(call.args[1], "items", ()) if len(call.args) > 1 else ():
        match item:
            case (nodes.StrExpr() as key, of) | nodes.TupleExpr(items=[nodes.StrExpr() as key, of]):
                # Only the annotation's position and its outermost name are ever read.
                written = types.UnboundType(last_name(of))
                written.set_line(of)
                declaration = nodes.AssignmentStmt(
                    [nodes.NameExpr(key.value)], nodes.TempNode(written), written
                )
                declaration.set_line(key)
                yield key.value, declaration
            case _:
                pass
