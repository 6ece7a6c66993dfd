"""Picks out the errors of mypy's that a promise causes, by their code and the types at their place.

Most errors are about a value that does not fit where it goes, and `Type.breaks` decides those.
Where the types that mypy compared cannot be told, as in a generic or overloaded call, mypy checks
the expression again with the promises erased. There a plain value counts only for a type that
`is_checked`. No message is read.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import takewhile

from mypy import nodes as n, types as t
from mypy.checker import TypeChecker
from mypy.errors import ErrorInfo
from mypy.subtypes import find_member
from mypy.typevars import fill_typevars

from barbelic._checker.code.calls import Calls
from barbelic._checker.code.flows import Flow
from barbelic._checker.code.names import short
from barbelic._checker.code.promises import Erasure
from barbelic._checker.code.tree import Node, Tree, children
from barbelic._checker.code.types import Type

_MISMATCHES = (
    *("arg-type", "assignment", "return-value", "list-item", "dict-item", "index", "operator"),
    *("typeddict-item", "call-overload", "type-var", "misc", "override"),
)
_OTHERS = ("comparison-overlap", "union-attr", "attr-defined", "exhaustive-match", "return")
_CHANGERS = ("append", "extend", "insert", "add", "update", "pop", "remove", "clear", "sort")
_OPERATIONS = ("call", "binary", "subscript", "comparison")


@dataclass(frozen=True)
class BrokenPromise:
    """An error of mypy's that a promise causes."""

    node: Node
    line: int
    code: str
    message: str
    ignorable_on: range  # the lines where `# type: ignore` would silence it
    flow: Flow | None  # the value at fault and where it goes, if that is known
    is_mix_up: bool  # false where a plain value stands for one of the contract's
    may_be_right: bool  # the value's type is only too wide, and no fixture forbids that
    is_forbidden: bool  # by a fixture
    is_write: bool  # to a frozen value


class ErrorJudge:
    """Judges one module's errors. `forbidden` is as for `Module`."""

    def __init__(
        self,
        tree: Tree,
        calls: Calls,
        flows: Iterable[Flow],
        checker: TypeChecker,
        forbidden: Mapping[int, Collection[frozenset[str]]],
    ) -> None:
        self._tree, self._calls, self._checker, self._forbidden = tree, calls, checker, forbidden
        self._promises = tree.types.promises
        self._flows: dict[n.Node, list[Flow]] = defaultdict(list)
        for flow in flows:
            if flow.route in ("plain", "parameter", "free"):
                self._flows[flow.value.raw].append(flow)
                self._flows[flow.owner].append(flow)

    def broken_promises(self, errors: Iterable[ErrorInfo]) -> Iterator[BrokenPromise]:
        coded = [(x, x.code.code) for x in errors if x.code and x.severity == "error"]
        coded = [(x, code) for x, code in coded if code in (*_MISMATCHES, *_OTHERS, "call-arg")]
        by_line: dict[int, list[n.Node]] = {error.line: [] for error, _ in coded}
        for raw in self._tree.parents if coded else ():
            if raw.line in by_line and not isinstance(raw, n.Block | n.TempNode):
                by_line[raw.line].append(raw)
        seen = set()  # mypy rejects `**options` once for each parameter that it might fill
        for error, code in coded:
            for node in self._nodes_at(error, by_line[error.line]):
                if (node, code) not in seen and (found := self._judged(error, code, node)):
                    seen.add((node, code))
                    yield found
                    break

    def _nodes_at(self, error: ErrorInfo, on_line: list[n.Node]) -> list[Node]:
        """Those that span just what the error does, or else the statement around it."""
        here = [node for node in on_line if node.column == error.column]
        end = (error.end_line, error.end_column)
        found = [node for node in here if (node.end_line, node.end_column) == end]
        for key in () if found else here:  # a wrong entry is reported from its key to its value
            if isinstance(literal := self._tree.parents[key], n.DictExpr):
                found += [each for pair in literal.items if key in pair for each in pair if each]
        before = [node for node in on_line if error.column < 0 or node.column <= error.column]
        if not found and before:  # an annotation is no node
            found = [self._tree.statement_of(max(before, key=lambda node: node.column))]
        return [Node(each, self._tree) for each in found]

    def _judged(self, error: ErrorInfo, code: str, node: Node) -> BrokenPromise | None:
        flow, is_mix_up, is_write = None, True, self._writes_frozen(node, code)
        if is_write or (code == "misc" and self._extends_final(node)):
            counts, is_mix_up = True, False
        elif code in _OTHERS:
            counts, is_mix_up = self._is_caused(node, code), code != "union-attr"
        else:
            wrong = [x for x in self._flows_at(node, code) if not x.actual.fits(x.wanted)]
            held = (x for x in wrong if x.route != "free" and code != "call-arg")
            flow = next((x for x in held if x.actual.breaks(x.wanted) or self._forbids(x)), None)
            if flow and code == "call-overload" and _may_suit_another(flow):
                counts, is_mix_up = self._asked_again(node)  # mypy tries each member in turn
            elif flow:
                is_plain = flow.actual.breaks(flow.wanted) or not flow.actual.concerns_contract
                counts, is_mix_up = True, not is_plain or flow.actual.is_mixed_up_with(flow.wanted)
            elif code in ("call-arg", "type-var") and self._is_forbidden_use(node, code):
                counts = True
            elif wrong and code != "call-overload":
                counts = False
            elif code == "return-value" and not self._flows_at(node, code):
                counts = False  # the result has no promise, whatever its call was given
            else:
                counts, is_mix_up = self._asked_again(node)
                if not counts and code in ("arg-type", "dict-item", "assignment"):
                    counts, is_mix_up = self._breaks_its_context(node)
        if not counts:
            return None
        first = min(self._tree.statement_of(node.raw).line, error.line)
        lines = range(first, max(error.end_line, error.line) + 1)
        is_forbidden = bool(flow and self._forbids(flow))
        is_wide = self._may_be_right(node, flow, code) and not is_forbidden
        facts = (flow, is_mix_up, is_wide, is_forbidden, is_write)
        return BrokenPromise(node, error.line, code, error.message, lines, *facts)

    def _may_be_right(self, node: Node, flow: Flow | None, code: str) -> bool:
        if flow:
            return flow.actual.may_fit(flow.wanted)
        if code == "arg-type" and node.role == "argument":  # each callee may take its own kind
            return bool(node.type.ids[1:] and node.parent.one("callee").type.members[1:])
        if code != "call-overload" or not isinstance(node.raw, n.CallExpr):
            return False
        return any(
            all(each.actual.may_fit(each.wanted) for each in found)
            for found in self._calls.at(node.raw).bindings
        )

    def _flows_at(self, node: Node, code: str) -> list[Flow]:
        """The flows that an error may be about: at the value, at its target, or around them."""
        places = [node, node.parent] if node.role in ("target", "index") else [node]
        for each in node.ancestors:  # and it looks into a choice, a tuple and a lambda
            if each.kind not in ("conditional", "tuple", "starred", "lambda", "block", "return"):
                break
            places.append(each)
        found = [flow for each in places for flow in self._flows.get(each.raw, ())]
        if code in ("arg-type", "assignment", "return-value"):  # not a call's own arguments
            found = [x for x in found if x.owner is not node.raw or node.kind not in _OPERATIONS]
        return [*found, *self._overrides(node)] if code in ("override", "assignment") else found

    def _overrides(self, node: Node) -> Iterator[Flow]:
        """Yields a flow from a class's member into the member of that name in each base."""
        statement = self._tree.statement_of(node.raw)
        member = statement.lvalues[0] if isinstance(statement, n.AssignmentStmt) else statement
        member = member.func if isinstance(member, n.Decorator) else member
        info = getattr(getattr(member, "node", member), "info", None)
        own = fill_typevars(info) if isinstance(info, n.TypeInfo) and info else None
        name, of = Node(member, self._tree).name, self._tree.types.of
        for base in own.type.bases if isinstance(own, t.Instance) else ():
            assert isinstance(own, t.Instance)
            actual, wanted = find_member(name, own, own), find_member(name, base, own)
            yield Flow(node, of(actual), of(wanted), statement, "override")

    def _forbids(self, flow: Flow) -> bool:
        """Whether a fixture forbids giving this class to that class or parameter."""
        names = {flow.target, *_names_in(flow.actual), *_names_in(flow.wanted)}
        if isinstance(flow.owner, n.CallExpr):
            given = self._calls.at(flow.owner).arguments
            names.update(each.keyword or "" for each in given if each.value == flow.value)
        wrong = (each for each in flow.actual.members if not each.fits(flow.wanted))
        ours = [x for each in (*wrong, flow.wanted) for x in each.parts if x.is_owned or x.is_word]
        at_fault = {name for each in ours for name in (short(each.name), *each.literals)}
        at_fault |= {flow.wanted.brief} if at_fault else set()
        return any(
            each <= names and each & at_fault for each in self._expected(x.name for x in ours)
        ) and not (
            flow.actual.members[1:] and all(x.fits(flow.wanted) for x in flow.actual.present)
        )

    def _is_forbidden_use(self, node: Node, code: str) -> bool:
        """Whether a fixture forbids leaving out that argument, or that type as an argument."""
        if code == "type-var":
            statement = Node(self._tree.statement_of(node.raw), self._tree)
            written = self._tree.types.of(getattr(statement.raw, "type", None))
            types = [written, *(each.type for each in node.descendants)]
            names = {name for each in types for name in _names_in(each)}
            return any(x <= names for x in self._expected(z.name for y in types for z in y.parts))
        call = self._calls.at(node.raw) if isinstance(node.raw, n.CallExpr) else None
        if not call or len(call.signatures) != 1 or not self._tree.vocabulary.owns(call.name):
            return False
        missing = {*call.signatures[0].arg_names} - {each.name for each in call.bindings[0]}
        expected = self._expected([call.name], least=1)
        return any(each & missing and each <= {call.label, *missing} for each in expected)

    def _expected(self, met: Iterable[str], least: int = 2) -> Iterator[frozenset[str]]:
        """The errors of these names' contracts, since another may have an `Ok` or an `Err` too."""
        homes = {*map(self._tree.vocabulary.contract_of, met)} - {None}
        found = (x for home, x in self._forbidden.items() if home in homes or not homes)
        return (names for each in found for names in each if len(names) >= least)

    def _asked_again(self, node: Node) -> tuple[bool, bool]:
        """Whether erasing the promises cures the operation at or around it, and is a mix-up."""
        around = (x for x in (node, *node.ancestors[:3]) if x.name not in ("and", "or"))
        erasures = self._promises.erasures
        for raw in (each.raw for each in around if each.kind in _OPERATIONS):
            assert isinstance(raw, n.Expression)
            given = {x: self._operand_type(x) for x in children(raw)}
            if any(map(self._promises.concern, given.values())) and self._fails(raw, given):
                taker = next(iter(given))  # a callee, a container or a left operand
                loose = {x: self._promises.only_promised(given[x]) for x in given}
                is_promised = self._promises.concern(given[taker]) or (
                    t.has_type_vars(given[taker]) and not self._is_too_narrow(raw, given)
                )
                if is_promised and not all(self._fails(raw, given, x) for x in erasures):
                    is_mix_up = self._fails(raw, loose | {taker: given[taker]})
                    types = map(self._tree.types.of, given.values())
                    return is_mix_up or any(each.is_checked for each in types), is_mix_up
                break
        return False, False

    def _is_too_narrow(self, raw: n.Expression, given: dict[n.Node, t.Type]) -> bool:
        """Whether its one operand only holds ids where their base is wanted."""
        if len(given) != 2:
            return False
        _, operand = given
        return not self._fails(raw, given | {operand: self._promises.erased(given[operand])})

    def _breaks_its_context(self, node: Node) -> tuple[bool, bool]:
        """Whether an argument, as in `dict(zip(keys, values))`, misfits where the result goes."""
        calls = [*takewhile(lambda each: self._calls.is_standard(each.raw), node.ancestors)]
        flows = self._flows.get(calls[-1].raw, ()) if calls and node.role == "argument" else ()
        wanted = [x for f in flows if f.value == calls[-1] for x in f.wanted.parts]
        given = node.item_type if node.type.arguments and node.type.has("__iter__") else node.type
        is_mix_up = any(map(given.is_mixed_up_with, wanted))
        return is_mix_up or any(x.is_checked and given.breaks(x) for x in wanted), is_mix_up

    def _operand_type(self, raw: n.Node) -> t.Type:
        """Its type, or a function's declared one, since mypy may have failed to solve that."""
        defined = getattr(raw, "node", None)
        is_function = isinstance(defined, n.FuncDef) and not defined.info
        found = defined.type if defined and is_function else self._tree.raw_type(raw)
        return found or t.AnyType(t.TypeOfAny.special_form)

    def _fails(
        self, raw: n.Expression, given: dict[n.Node, t.Type], erased: Erasure | None = None
    ) -> bool:
        """Has mypy check one operation again, with these types for its operands."""
        checker, erased = self._checker.expr_checker, erased or self._promises.unerased
        contexts = (each.wanted.raw for each in self._flows.get(raw, ()) if each.value.raw is raw)
        context = next((erased(each) for each in contexts if each), None)
        checker.reset()
        checker.type_overrides = {x: erased(given[x]) for x in given if isinstance(x, n.Expression)}
        with self._checker.tscope.module_scope(self._tree.file.fullname), ExitStack() as stack:
            for above in reversed([*self._tree.ancestors(raw)]):
                if isinstance(above, n.FuncItem):
                    stack.enter_context(self._checker.scope.push_function(above))
                elif isinstance(above, n.ClassDef):
                    stack.enter_context(self._checker.scope.push_class(above.info))
            watcher = stack.enter_context(self._checker.msg.filter_errors())
            stack.enter_context(self._checker.local_type_map)
            stack.enter_context(self._checker.binder.top_frame_context())  # for an `a if b else c`
            checker.accept(raw, context, allow_none_return=True)
        checker.type_overrides = {}
        return watcher.has_new_errors()

    def _is_caused(self, node: Node, code: str) -> bool:
        raw, words = node.raw, self._tree.vocabulary
        if code == "comparison-overlap" and isinstance(raw, n.ComparisonExpr):
            # mypy remembers a narrowed type past the call that changes it, so ask the declared one.
            operands = node.all("operand")
            given = {x.raw: self._declared(x) for x in operands}
            sides = [self._tree.types.of(each) for each in given.values()]
            enums = [x.type for x in operands if x.type.is_enum]
            is_a_value = any(x.is_number or x.is_a(["builtins.str"]) for x in enums)
            if any(x.is_word for x in enums) and any(x.kind == "constant" for x in operands):
                return not is_a_value
            has_words = any(part.is_word for each in sides for part in each.parts)
            has_plain = any(each.info and not each.concerns_contract for each in sides)
            has_text = any(x.is_plain for each in sides for x in each.members)
            if (has_plain and not has_words) or (is_a_value and (has_plain or has_text)):
                return False  # an id equals its plain value, and so does such a member
            if sides[0].mixes_with(sides[1]) or (node.name.endswith("in") and sides[1].ids):
                return False  # they may meet, or it looks for a part of one id
            names = {x.name for each in sides for x in each.present}
            is_one_tag = all(len(x.literals) == len(x.members) == 1 for x in sides)
            if len(names) == 1 if any(x.is_enum for x in sides) else is_one_tag:
                return False  # a member that mypy rules out, or a tag that a subclass has
            return self._fails(raw, given) and not self._fails(raw, given, self._promises.erased)
        if node.kind == "attribute":
            holder = node.one("value").type
            lacking = [each for each in holder.present if not each.has(node.name)]
            lacking = [each for each in lacking if each.concerns_contract]
            is_unopened = holder.outcome or holder.may_be(words.disjoint)
            is_result = holder.members[1:] or holder.is_pending
            if (enum := holder.constructs) and enum.is_word:  # a run may make members, or set one
                stores = (x for x in self._tree.of_kind("attribute") if x.role == "target")
                owners = (x.one("value").type.constructs for x in stores if x.name == node.name)
                return node.role != "callee" and bool(enum.kinds[0].literals) and enum not in owners
            return bool(lacking and is_unopened and is_result)
        last = [node] if code == "exhaustive-match" else []
        if isinstance(raw, n.FuncDef | n.Decorator) and code == "return":
            function = node.one("function") if node.kind == "decorated" else node
            results = function.type.result.awaited.members
            may_give_none = any(x.is_none or x.name == "typing.Generator" for x in results)
            last = [] if may_give_none else function.one("body").all("statement")[-1:]
        tests = [test for each in last for test in each.all("subject") or each.all("test")]
        return any(
            x.is_word or (x.is_owned and each.type.members[1:] and not x.id)
            for test in tests
            for each in test.descendants
            for x in each.type.present
            if len(each.type.kinds) > 1 and all(x.concerns_contract for x in each.type.members)
        )

    def _declared(self, node: Node) -> t.Type:
        """The type of a variable or field before any narrowing, or of a value's whole enum."""
        type_, variable = node.type, getattr(node.raw, "node", None)
        holder = node.one("value").type.proper if node.kind == "attribute" else None
        if isinstance(holder, t.Instance):
            member = self._tree.types.of(find_member(node.name, holder, holder))
            type_ = member if member and not member.has("__get__") else type_  # as `Mapped[Id]`
        elif isinstance(variable, n.Var) and not variable.is_inferred:
            type_ = self._tree.types.of(variable.type) or type_
        return type_.raw or t.AnyType(t.TypeOfAny.special_form)

    def _writes_frozen(self, node: Node, code: str) -> bool:
        if code == "attr-defined" and node.name in _CHANGERS:  # of a read-only container in it
            return any(x.type.is_frozen for held in node.all("value") for x in held.all("value"))
        if code != "misc":
            return False
        targets = [node] if node.kind == "attribute" else node.all("target") + node.all("left")
        return any(
            holder.is_frozen
            for target in targets
            for each in (target, *target.all("item"))
            if each.kind == "attribute" and {"target", "left"} & {each.role, each.parent.role}
            for holder in each.one("value").type.members
        )

    def _extends_final(self, node: Node) -> bool:
        bases = node.raw.info.bases if isinstance(node.raw, n.ClassDef) else []
        contract = self._tree.vocabulary.contract_of
        finals = (contract(each.type.fullname) for each in bases if each.type.is_final)
        return any(each not in (None, contract(self._tree.file.fullname)) for each in finals)


def _may_suit_another(flow: Flow) -> bool:
    """Whether the value misses one overload, but may be right for another."""
    is_text = flow.actual.holds_text and flow.actual.lacks_only_words(flow.wanted)
    return is_text or flow.actual.may_fit(flow.wanted)


def _names_in(type_: Type) -> Iterator[str]:
    for each in type_.parts:
        yield "None" if each.is_none else short(each.name)
        yield from (value for value in each.literals if isinstance(value, str))
        yield each.brief
