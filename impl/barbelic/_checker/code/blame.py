"""Picks out the errors of mypy's that a contract causes, whatever expression carries them.

An error is the contract's when it names one of the contract's types, when the value at fault comes
from the contract or is headed for it, or when the contract's own function is misused. A name in a
message counts only if a type at that place bears it: an app may have a `UserId` of its own.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mypy import nodes as n, types as t
from mypy.errors import ErrorInfo
from mypy.meet import is_overlapping_types

from barbelic._checker.code.calls import Calls
from barbelic._checker.code.flows import is_free
from barbelic._checker.code.payloads import is_fill
from barbelic._checker.code.tree import Tree, below, children, imported_by
from barbelic._checker.code.types import Type, short
from barbelic._checker.code.values import Diagnostic, Flow

_CALLEE = re.compile(r'\b(to|for|of) "\w+"( of "\w+")?')
_NOT_ABOUT_A_FLOW = ("attr-defined", "union-attr", "call-arg", "operator")
# These ask for an annotation, an import or a style. They find no wrong value.
_NO_FAULT = re.compile(
    r"import.*|no-untyped-.*|no-any-.*|type-arg|var-annotated|name-defined|has-type|no-redef"
    r"|redundant-.*|unused-ignore|unreachable|explicit-.*|method-assign|possibly-undefined"
)


class Blame:
    def __init__(self, tree: Tree, calls: Calls, flows: list[Flow], fills: set[n.Node]) -> None:
        self._tree, self._calls, self._fills = tree, calls, fills
        self._owns = tree.vocabulary.owns
        self._flows: dict[n.Node, list[Flow]] = defaultdict(list)
        for flow in (each for each in flows if each.route != "equality"):
            self._flows[flow.value.node].append(flow)
            if not isinstance(flow.owner, n.CallExpr):
                self._flows[flow.owner].append(flow)
        self._by_line: dict[int, list[n.Node]] = defaultdict(list)
        for node in tree.parents:
            if not isinstance(node, n.Block | n.TempNode):
                self._by_line[node.line].append(node)

    def diagnostics(self, errors: Iterable[ErrorInfo]) -> Iterator[Diagnostic]:
        seen = set()  # mypy rejects `**options` once for each parameter that it might fill
        for error in errors:
            code = error.code.code if error.code else "misc"
            nodes = [] if _NO_FAULT.fullmatch(code) else self._nodes_at(error)
            if not nodes or (nodes[0], code) in seen:
                continue
            if any(self._is_excused(node, code, error.message) for node in nodes):
                continue
            if any(self._is_caused(node, code, error.message) for node in nodes):
                seen.add((nodes[0], code))
                yield self._diagnostic(error, code, nodes)

    def _diagnostic(self, error: ErrorInfo, code: str, nodes: list[n.Node]) -> Diagnostic:
        tree, node = self._tree, nodes[0]
        flows = (flow for each in nodes for flow in self._flows.get(each, ()))
        wanted = (flow.wanted for flow in flows if flow.wanted.contract_names)
        around = [each for each in (node, *tree.ancestors(node)) if isinstance(each, n.Decorator)]
        first = min(tree.statement_of(node).line, error.line)
        return Diagnostic(
            line=error.line,
            code=code,
            message=error.message,
            wanted=next(wanted, tree.types.of(None)),
            ignorable_on=range(first, max(error.end_line, error.line) + 1),
            decorator_lines=frozenset(d.line for each in around for d in each.original_decorators),
            expects_failure=tree.expects_failure(node),
        )

    def _nodes_at(self, error: ErrorInfo) -> list[n.Node]:
        """Those that span just what the error does, or else the nearest that holds it."""
        starting = self._by_line.get(error.line, [])
        here = [node for node in starting if node.column == error.column]
        end = (error.end_line, error.end_column)
        if exact := [node for node in here if (node.end_line, node.end_column) == end]:
            return exact
        for key in here:  # a wrong entry is reported from its key to its value
            if isinstance(literal := self._tree.parents[key], n.DictExpr):
                entries = (pair for pair in literal.items if key in pair)
                return [each for pair in entries for each in pair if each]
        for line in range(error.line, 0, -1):  # an annotation is no node
            before = [
                node
                for node in self._by_line.get(line, ())
                if line < error.line or error.column < 0 or node.column <= error.column
            ]
            if before:
                return [self._tree.statement_of(max(before, key=lambda node: node.column))]
        return []

    def _is_excused(self, node: n.Node, code: str, message: str) -> bool:
        """Whether the fault lies in what mypy inferred, and not in the program."""
        tree, parent = self._tree, self._tree.parents[node]
        if any(is_fill(tree, each, self._fills) for each in (node, parent)):
            return True
        if code == "assignment":
            flows = self._flows.get(node, [])
            if isinstance(parent, n.AssignmentStmt | n.Argument) and any(
                not flow.stored for flow in flows
            ):
                return True
            if isinstance(parent, n.AssignmentStmt) and not flows:
                given = tree.type_of(parent.rvalue).proper
                names = [each for each in parent.lvalues if isinstance(each, n.RefExpr)]
                return any(is_free(tree, name, given) for name in names)
        if code == "comparison-overlap" and isinstance(node, n.ComparisonExpr):
            # mypy remembers `assert thing.state == "a"` past the call that changes the state.
            pairs = ((left, right) for _, left, right in node.pairwise())
            return all(self._could_be_equal(*pair) for pair in pairs)
        if code == "union-attr" and isinstance(node, n.MemberExpr):
            return message.startswith('Item "None"') and not self._is_given(node.expr)
        return False

    def _could_be_equal(self, left: n.Expression, right: n.Expression) -> bool:
        for field, other in ((left, right), (right, left)):
            if isinstance(field, n.MemberExpr) and (holder := self._tree.type_of(field.expr).info):
                symbol, given = holder.get(field.name), self._tree.type_of(other).proper
                declared = self._tree.types.of(symbol.type if symbol else None)
                declared = declared.result if declared.result.raw else declared  # a property
                if isinstance(given, t.Instance) and given.last_known_value:
                    given = given.last_known_value
                is_plain = not any(isinstance(p.proper, t.TypeVarType) for p in declared.parts)
                if (
                    declared.raw
                    and given
                    and is_plain
                    and is_overlapping_types(declared.raw, given)
                ):
                    return True
        return False

    def _is_caused(self, node: n.Node, code: str, message: str) -> bool:
        words = set(re.findall(r"\w+", " ".join(_CALLEE.sub("", message).split('"')[1::2])))
        return (
            self._misses_its_type(node, code)
            or self._names_a_type(node, words)
            or self._has_operand(node, code, words)
            or self._is_misuse(node, code)
        )

    def _misses_its_type(self, node: n.Node, code: str) -> bool:
        is_target = node in getattr(parent := self._tree.parents[node], "lvalues", ())
        flows = self._flows.get(parent if is_target else node, [])
        return code not in _NOT_ABOUT_A_FLOW and any(
            flow.wanted.contract_names and not flow.actual.fits(flow.wanted) for flow in flows
        )

    def _names_a_type(self, node: n.Node, words: set[str]) -> bool:
        """The nearest type that bears a name says what it means, and else the module does."""
        tree = self._tree
        near = [*self._types_in(node), *(flow.wanted for flow in self._flows.get(node, ()))]
        for types in (near, [*self._types_in(tree.statement_of(node))]):
            parts = [part for each in types for part in each.parts]
            ours = {name for each in types for name in each.contract_names}
            ours.update(filter(self._owns, (base for each in parts for base in each.lineage)))
            ours.update(_protocols_over_a_contract(parts))
            if words.intersection(map(short, ours)):
                return True
            words = words - {short(each.name) for each in parts}
        symbols = filter(None, map(tree.file.names.get, words))
        return any(isinstance(s.node, n.TypeInfo) and self._owns(s.fullname) for s in symbols)

    def _has_operand(self, node: n.Node, code: str, words: set[str]) -> bool:
        """Whether it is about a contract's value that the message names in other words."""
        tree = self._tree
        inner = below(tree.statement_of(node)) if code == "str-format" else children(node)
        for operand in (node, *inner):
            if not isinstance(operand, n.Expression):
                continue
            type_, variable = tree.type_of(operand), getattr(operand, "node", None)
            declared = tree.types.of(variable.type) if isinstance(variable, n.Var) else type_
            if declared.literals and declared.contract_names and words & {"Literal", "str"}:
                return True  # mypy spells out an alias of literals
            if isinstance(node, n.CallExpr) and operand is node.callee:
                continue
            is_whole = operand is node or not isinstance(node, n.MemberExpr)
            is_unnamed = code in ("misc", "type-var", "str-unpack") or "Literal" in words
            if (type_.contract_names or declared.contract_names) and is_whole and is_unnamed:
                return True
            may_be_none = any(each.is_none for each in type_.members)
            if may_be_none and ("None" in words or code == "misc"):
                continue  # an optional field that nobody tested is no matter for the contract
            is_at_fault = operand is node or words.intersection(re.findall(r"\w+", str(type_)))
            if is_at_fault and self._is_given(operand, plain=True):
                return True
        return False

    def _is_misuse(self, node: n.Node, code: str) -> bool:
        """Errors whose message names no type."""
        tree, owns = self._tree, self._owns
        call = node if isinstance(node, n.CallExpr) else tree.parents[node]
        if isinstance(call, n.CallExpr) and (call is node or code == "arg-type"):
            site = self._calls.at[call]
            made = site.call.constructs
            is_replaced = site.call.name.endswith(".replace") and any(
                each.value.type.classes for each in site.call.arguments[:1]
            )
            if owns(site.call.name) or is_replaced:
                return True
            if code == "abstract" and made and any(map(owns, made.lineage)):
                return True
            return code == "call-overload" and any(
                tree.types.of(wanted).contract_names
                for signature in site.signatures
                for wanted in signature.arg_types
            )
        if isinstance(node, n.MemberExpr):
            return isinstance(module := getattr(node.expr, "node", None), n.MypyFile) and owns(
                module.fullname
            )
        if isinstance(node, n.MatchStmt):
            return code == "exhaustive-match" and self._tells_apart(node)
        if isinstance(node, n.Argument | n.Decorator):
            node = node.func if isinstance(node, n.Decorator) else tree.parents[node]
        if isinstance(node, n.FuncDef):
            if code == "return":
                return any(map(self._tells_apart, node.body.body[-1:]))
            return code == "override" and any(
                each.contract_names or any(map(owns, each.lineage)) for each in self._types_in(node)
            )
        return code == "attr-defined" and any(map(owns, imported_by(node, tree.file)))

    def _tells_apart(self, statement: n.Node) -> bool:
        """Whether it is a `match` or an `if` on the kinds of something of a contract's."""
        if not isinstance(statement, n.MatchStmt | n.IfStmt):
            return False
        tested = [statement.subject] if isinstance(statement, n.MatchStmt) else statement.expr
        types = (
            self._tree.type_of(each)
            for test in tested
            for each in below(test)
            if isinstance(each, n.Expression)
        )
        return any(
            each.contract_names and (len(each.members) > 1 or each.classes or each.result.classes)
            for each in types
        )

    def _is_given(self, node: n.Expression, *, plain: bool = False) -> bool:
        """Whether it is a contract's field, or the result of its function."""
        node = self._tree.held(node)
        if not plain and not self._tree.type_of(node).contract_names:
            return False
        if isinstance(node, n.CallExpr):
            return self._owns(self._calls.at[node].call.name)
        return isinstance(node, n.MemberExpr) and bool(self._tree.type_of(node.expr).classes)

    def _types_in(self, node: n.Node) -> Iterator[Type]:
        tree, of = self._tree, self._tree.types.of
        parent = tree.parents.get(node, node)
        if isinstance(parent, n.CallExpr):
            yield tree.type_of(parent.callee)
        is_part = isinstance(node, n.Argument) or isinstance(
            parent, n.AssignmentStmt | n.ReturnStmt
        )
        for each in below(parent if is_part else node):
            if isinstance(each, n.Expression):
                yield tree.type_of(each)
            if isinstance(each, n.AssignmentStmt | n.FuncDef):
                yield of(each.type)
            if isinstance(each, n.ReturnStmt) and (function := tree.function_of(each)):
                yield of(function.type).result
            if isinstance(each, n.ClassDef):
                yield from map(of, each.info.bases)
            elif isinstance(each, n.NameExpr | n.MemberExpr | n.FuncDef):
                yield from self._inherited(each)

    def _inherited(self, node: n.NameExpr | n.MemberExpr | n.FuncDef) -> Iterator[Type]:
        """The bases that have a member of this name, and its type in each."""
        defined = node if isinstance(node, n.FuncDef) else node.node
        if isinstance(defined, n.TypeInfo):
            yield self._tree.types.of(t.Instance(defined, []))
        elif isinstance(defined, n.Var | n.FuncDef) and defined.info:
            for base in defined.info.mro[1:]:
                if symbol := base.names.get(node.name):
                    yield from map(self._tree.types.of, (t.Instance(base, []), symbol.type))


def _protocols_over_a_contract(types: list[Type]) -> Iterator[str]:
    """The app's protocols with a member that a contract types, there or in one of these classes."""
    types = [each for each in types if each.name.partition(".")[0] not in sys.stdlib_module_names]
    for protocol in types:
        members = (
            protocol.info.protocol_members if protocol.info and protocol.info.is_protocol else []
        )
        if any(each.type_of(name).contract_names for name in members for each in types):
            yield protocol.name
