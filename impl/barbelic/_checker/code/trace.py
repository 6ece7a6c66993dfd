"""Writes down where a module's values come from, as the steps that `origins` describes.

The labels are `id NAME` for an id, `shown CLASS.FIELD` for content that is only for display,
`made FUNCTION` for a factory-only value, and `outcome TYPE` for a result that must be used.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator

from mypy import nodes as n, patterns as p

from barbelic._checker.code.calls import Calls, Site, literal_getattr
from barbelic._checker.code.fixtures import fixture_asked_for, fixture_keys
from barbelic._checker.code.methods import Methods
from barbelic._checker.code.models import model_written_by
from barbelic._checker.code.origins import NOTHING, Graph, Step
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import Type, short
from barbelic._checker.code.uses import replacement_in
from barbelic._checker.code.values import Call
from barbelic._checker.code.variables import Variables

_CONVERTERS = ("str", "int", "float", "format", "UUID")
_KEEPERS = (
    "list tuple set frozenset sorted reversed iter next anext min max copy deepcopy deque dict"
)
_GETTERS = ("get", "pop", "popleft", "setdefault", "values", "copy", "get_nowait")
_ADDERS = (
    *("add", "append", "appendleft", "extend", "insert", "setdefault", "update"),
    *("put", "put_nowait"),
)
_LONE_VALUE = ("{}", "{:{}}", "{!s:{}}", "%s")  # an f-string, or the like, with no other text
_NO_CONTENT = ("builtins.len", "builtins.range", "builtins.hash", "builtins.id")


class Tracer:
    def __init__(self, tree: Tree, calls: Calls, variables: Variables) -> None:
        self._tree, self._calls, self._variables = tree, calls, variables
        self._words = tree.vocabulary
        self._graph = Graph()
        self._methods = Methods(tree, self._add)
        self._steps: dict[n.Node, int] = {}
        self._added: dict[n.SymbolNode | None, list[n.Expression]] = defaultdict(list)
        self._assigned: list[tuple[n.Expression, n.Expression]] = []
        for container, value in self._additions():
            if isinstance(container, n.NameExpr) and container.kind == n.LDEF:
                self._added[container.node].append(value)
            else:
                self._assigned.append((container, value))

    def graph(self) -> Graph:
        """With all that another function or module might need."""
        tree, graph = self._tree, self._graph
        results: dict[n.FuncItem | None, list[int]] = defaultdict(list)
        outcomes: dict[str, list[int]] = defaultdict(list)
        ends: list[n.ReturnStmt | n.YieldExpr | n.YieldFromExpr]
        ends = [*tree.each(n.ReturnStmt), *tree.each(n.YieldExpr), *tree.each(n.YieldFromExpr)]
        for end in ends:
            function = tree.function_of(end)
            is_lost = isinstance(function, n.FuncDef) and not function.type
            results[function] += [self._handed(end.expr, is_lost=is_lost)] if end.expr else []
            if isinstance(end, n.ReturnStmt) and not isinstance(
                tree.function_of(end), n.LambdaExpr
            ):
                outcomes[tree.scope_of(end)].append(
                    self.outcome_step(end.expr) if end.expr else NOTHING
                )
        for name, steps in outcomes.items():
            if all(steps):  # else it may return None, and be tested for that
                graph.returns[f"outcome of {name}"] = self._join("same", steps)
        overrides: dict[str, list[int]] = defaultdict(list)
        for function, steps in results.items():
            if isinstance(function, n.FuncDef):
                result = graph.returns[function.fullname] = self._join("same", steps)
                graph.writes += [(f"shared {key}", result) for key in fixture_keys(tree, function)]
                for base in function.info.mro[1:] if function.info else ():
                    if function.name in base.names and tree.is_the_apps(base.fullname):
                        overrides[f"{base.fullname}.{function.name}"].append(result)
        for name, steps in overrides.items():
            graph.returns[f"override of {name}"] = self._join("same", steps)
        for site in self._calls.all:
            if site.call.arguments or site.call.receiver:
                self._note_call(site)
        for statement in tree.each(n.AssignmentStmt):
            for target in statement.lvalues:
                for each in target.items if isinstance(target, n.TupleExpr) else [target]:
                    self._note_write(each, each)
        for container, value in self._assigned:
            self._note_write(container, value)
        return graph

    def stores_an_object(self) -> bool:
        """Whether it puts one whose methods matter in a place such as `app.state`."""
        return any(
            self._loose_key(target.expr, target.name)
            and any(self._methods.of(self._tree.type_of(statement.rvalue)))
            for statement in self._tree.each(n.AssignmentStmt)
            for target in statement.lvalues
            if isinstance(target, n.MemberExpr)
        )

    def step(self, node: n.Expression) -> int:
        if node not in self._steps:
            self._steps[node] = NOTHING
            type_ = self._tree.type_of(node)
            if isinstance(node, n.RefExpr) and (name := self._function_handed_on(node)):
                self._steps[node] = self._add(["call", name, {}, NOTHING])
            elif isinstance(node, n.NameExpr) and isinstance(node.node, n.Var):
                # A loop can lead back here, so the step must exist before it is filled.
                at = self._steps[node] = self._add(["same"])
                self._graph.steps[at].append(self._typed(type_, self._variable(node, node.node)))
            elif not type_.is_none and type_.name != "builtins.bool":
                self._steps[node] = self._typed(type_, self._expression(node))
        return self._steps[node]

    def outcome_step(self, node: n.Expression) -> int:
        """A `must-use` value, also where an unannotated function returns it."""
        type_, held = self._tree.type_of(node), self._tree.held(node)
        held = held.expr if isinstance(held, n.AwaitExpr) else held
        if type_.is_an_outcome:
            return self._add(["label", f"outcome {type_.brief}"])
        call = self._calls.at[held].call if isinstance(held, n.CallExpr) else None
        if call and call.lost_method:
            return self.method_step(call)
        name = call.name if call else ""
        is_lost = type_.says_nothing and self._tree.is_the_apps(name)
        return self._add(["call", f"outcome of {name}", {}, NOTHING]) if is_lost else NOTHING

    def item_step(self, node: n.Expression) -> int:
        items = self._join("same", [self.step(node), self._operator(node, "__iter__")])
        return self._typed(self._tree.type_of(node).item, items)

    def method_step(self, call: Call, suffix: str = "()") -> int:
        """Tests are seldom annotated, and are not held to this."""
        if not (call.receiver and call.lost_method) or self._tree.is_test:
            return NOTHING
        return self._field(call.lost_method + suffix, self.step(call.receiver.node))

    def _handed(self, node: n.Expression, *, is_lost: bool) -> int:
        """A value that becomes `Any` takes its methods along."""
        methods = self._methods.of(self._tree.type_of(node)) if is_lost else []
        return self._join("same", [self.step(node), *methods])

    def _operator(self, holder: n.Expression, method: str) -> int:
        """What that method of one of the app's classes returns."""
        info = self._tree.type_of(holder).info
        home = info.get_containing_type_info(method) if info else None
        if not home or not self._tree.is_the_apps(home.fullname):
            return NOTHING
        return self._add(
            ["call", f"{home.fullname}.{method}", {"self": self.step(holder)}, NOTHING]
        )

    def _function_handed_on(self, node: n.RefExpr) -> str:
        """One of the app's functions stands for what it returns, as a lambda does."""
        type_ = self._tree.type_of(node)
        name = type_.function_name if not type_.constructs else ""
        return name if self._tree.is_the_apps(name) else ""

    def _add(self, step: Step) -> int:
        self._graph.steps.append(step)
        return len(self._graph.steps) - 1

    def _join(self, kind: str, steps: Iterable[int]) -> int:
        found = [each for each in dict.fromkeys(steps) if each != NOTHING]
        if not found or (kind == "same" and len(found) == 1):
            return found[0] if found else NOTHING
        return self._add([kind, *found])

    def _all(self, kind: str, nodes: Iterable[n.Expression | None]) -> int:
        return self._join(kind, [self.step(each) for each in nodes if each])

    def _field(self, name: object, holder: int) -> int:
        return holder and self._add(["field", str(name), holder])

    def _object(self, fields: dict[str, int], rest: int) -> int:
        return self._add(["object", fields, rest]) if rest or any(fields.values()) else NOTHING

    def _record(self, fields: dict[str, int], others: Iterable[int] = ()) -> int:
        """A tuple or a dict, whose items can be had by their keys or by looping."""
        return self._object(fields, self._join("holds", [*fields.values(), *others]))

    def _typed(self, type_: Type, step: int) -> int:
        """What the type alone tells."""
        if type_.ids:
            labels = [self._add(["label", f"id {name}"]) for name in sorted(type_.ids)]
            return self._join("same", [*labels, self._join("derived", [step])])
        shown = {
            short(name): self._add(["label", f"shown {short(each.name)}.{short(name)}"])
            for each in type_.classes
            for name in sorted(self._words.display_fields)
            if each.lists(short(name), {name}) and each.may_be_for_display
        }
        return self._join("same", [self._add(["view", shown]), step]) if shown else step

    def _expression(self, node: n.Expression) -> int:
        match node:
            case n.CallExpr():
                return self._call(self._calls.at[node])
            case n.MemberExpr():
                return self._attribute(node.expr, node.name)
            case n.IndexExpr():
                if self._tree.type_of(node.base).is_text:
                    return self.step(node.base)
                if item := self._operator(node.base, "__getitem__"):
                    return self._join("same", [item, self.step(node.base)])
                if isinstance(node.index, n.StrExpr | n.IntExpr):
                    return self._position(node.base, node.index.value)
                return self._all("same", [node.base])
            case n.TupleExpr() if not any(isinstance(each, n.StarExpr) for each in node.items):
                return self._record({str(at): self.step(v) for at, v in enumerate(node.items)})
            case n.DictExpr():
                named = {k.value: self.step(v) for k, v in node.items if isinstance(k, n.StrExpr)}
                return self._record(named, [self.step(value) for _, value in node.items])
            case n.TupleExpr() | n.ListExpr() | n.SetExpr():
                return self._all("holds", node.items)
            case n.ListComprehension() | n.SetComprehension():
                return self.step(node.generator)
            case n.GeneratorExpr():
                return self._all("holds", [node.left_expr])
            case n.DictionaryComprehension():
                return self._all("holds", [node.value])
            case n.ConditionalExpr():
                return self._all("same", [node.if_expr, node.else_expr])
            case n.OpExpr(op="%", left=n.StrExpr() as text) if text.value in _LONE_VALUE:
                return self.step(node.right)
            case n.OpExpr():
                kind = "same" if node.op in ("and", "or") else "derived"
                return self._all(kind, [node.left, node.right])
            case n.AssignmentExpr():
                return self.step(node.value)
            case n.AwaitExpr() | n.StarExpr():
                return self.step(node.expr)
            case n.UnaryExpr():
                return self._all("derived", [node.expr])
            case n.LambdaExpr():
                return self._all("derived", [node.expr()])
            case _:
                return NOTHING

    def _position(self, holder: n.Expression, key: object) -> int:
        """Only a tuple's items are told apart by position."""
        is_listed = isinstance(key, int) and not self._tree.type_of(holder).is_tuple
        return self.step(holder) if is_listed else self._field(key, self.step(holder))

    def _attribute(self, holder: n.Expression, name: str) -> int:
        type_ = self._tree.type_of(holder)
        if isinstance(module := getattr(holder, "node", None), n.MypyFile):
            return self._add(["shared", f"{module.fullname}.{name}"])
        fixed = self._words.display_fields | self._words.replaceable
        if any(each.lists(name, fixed) for each in type_.classes):
            return self._field(name, self._typed(type_, NOTHING))
        steps = [self._field(name, self.step(holder))]
        if key := self._loose_key(holder, name):
            steps.append(self._add(["shared", key]))
        for info in (each.info for each in type_.members if each.info and not each.classes):
            symbol = info.get(name)
            if symbol and isinstance(getter := symbol.node, n.Decorator) and getter.var.is_property:
                whole = self._all("derived", [holder])
                steps.append(
                    self._add(["call", getter.fullname, {"self": self.step(holder)}, whole])
                )
            elif home := info.get_containing_type_info(name):
                keys = dict.fromkeys(f"{each.fullname}.{name}" for each in (info, home))
                steps += [self._add(["shared", key]) for key in keys]
                steps.append(self._add(["stored", f"{info.fullname}.{name}"]))
        return self._join("same", steps)

    def _loose_key(self, holder: n.Expression, name: str) -> str:
        """An attribute that no class declares, such as `app.state.client`, goes by its spelling."""
        type_ = self._tree.type_of(holder)
        takes_any_name = type_.has("__getattr__") or type_.name == "types.SimpleNamespace"
        is_loose = type_.is_any or (takes_any_name and not type_.has(name))
        outer = holder.name if isinstance(holder, n.NameExpr | n.MemberExpr) else ""
        is_own = isinstance(holder, n.NameExpr) and holder.kind == n.LDEF
        return f"loose {outer}.{name}" if is_loose and outer and not is_own else ""

    def _call(self, site: Site) -> int:
        call, node = site.call, site.node
        values, receiver = node.args, call.receiver.node if call.receiver else None
        if isinstance(node.analyzed, n.CastExpr):
            return self.step(node.analyzed.expr)
        if member := literal_getattr(node):
            return self._attribute(*member)
        if replaced := replacement_in(site):
            subject = self.step(replaced.subject.node)
            if replaced.subject.type.may_be(self._words.factory_only):
                return subject
            changes = {each.keyword or "*": self.step(each.value.node) for each in replaced.changes}
            return self._object(changes, self._join("same", [subject, changes.get("*", NOTHING)]))
        if call.name.partition(".")[0] in sys.stdlib_module_names:
            return self._standard(site, short(call.name), receiver)
        if call.constructs and not call.constructs.ids:
            fields = self._arguments(site)
            info = call.constructs.info
            names = (
                info.metadata["namedtuple"]["fields"]
                if info and "namedtuple" in info.metadata
                else []
            )
            fields |= {str(at): fields.get(name, NOTHING) for at, name in enumerate(names)}
            return self._object(fields, self._all("same", self._spread(site)))
        if self._words.owns(call.name):
            kept = (
                [receiver]
                if call.receiver and any(k.is_data for k in call.receiver.type.members)
                else []
            )
            if call.result.carries(self._words.factory_only):
                return (
                    self._all("same", kept) if kept else self._add(["label", f"made {call.name}"])
                )
            return self._join("same", [self._all("same", kept), self._all("derived", values)])
        unknown = self._all("derived", [receiver, *values])
        if call.receiver and call.receiver.type.is_any and not values:  # such as `.unwrap()`
            unknown = self.step(call.receiver.node)
        is_a_callback = isinstance(node.callee, n.NameExpr) and isinstance(node.callee.node, n.Var)
        called = self._all("derived", [node.callee] if is_a_callback else [])
        unknown = self._join("same", [unknown, called, self.method_step(call, "() gives")])
        if not self._tree.is_the_apps(call.name):
            return unknown
        own = self._add(["call", call.name, self._arguments(site), unknown])
        other = (
            self._add(["call", f"override of {call.name}", {}, NOTHING]) if receiver else NOTHING
        )
        return self._join("same", [own, other])

    def _standard(self, site: Site, name: str, receiver: n.Expression | None) -> int:
        values, result = site.node.args, site.call.result
        if site.call.name in _NO_CONTENT or name in ("index", "count"):
            return NOTHING
        if isinstance(receiver, n.StrExpr):
            is_alone = name == "format" and receiver.value in _LONE_VALUE
            return self._all("same", values[:1]) if is_alone else self._all("derived", values)
        if receiver and self._tree.type_of(receiver).is_text and result.name != "builtins.int":
            return self._join("same", [self.step(receiver), self._all("derived", values)])
        if receiver and name in _GETTERS:
            key = values[0].value if values and isinstance(values[0], n.StrExpr) else None
            found = self.step(receiver) if key is None else self._position(receiver, key)
            return self._join("same", [found, self._all("same", values[1:])])
        if receiver and name == "items":
            return self._record({"0": NOTHING, "1": self.step(receiver)})
        if not receiver and (name in _CONVERTERS or name in _KEEPERS.split()):
            named = {a.keyword: self.step(a.value.node) for a in site.call.arguments if a.keyword}
            first = self._all("same", values[:1])
            return self._record(named, [first]) if name == "dict" else first
        if name in ("zip", "enumerate"):
            items = [self.item_step(each) for each in values]
            items = items if name == "zip" else [NOTHING, *items[:1]]
            return self._record({str(at): each for at, each in enumerate(items)})
        converts = name == "map" and values and short(self._calls.name_of(values[0])) in _CONVERTERS
        if converts or name == "filter":
            return self._join("same", map(self.item_step, values[1:]))
        return self._all("derived", [receiver, *values])

    def _arguments(self, site: Site) -> dict[str, int]:
        given: dict[str, list[n.Expression]] = defaultdict(list)
        lost = set()
        for each in site.bindings[0] if site.bindings else ():
            given[each.name or str(each.position)].append(each.argument.value.node)
            if self._tree.types.of(each.wanted).is_any:
                lost.add(each.argument.value.node)
        for argument in site.call.arguments:
            if argument.keyword:
                given[argument.keyword].append(argument.value.node)
        if site.call.receiver:
            given["self"].append(site.call.receiver.node)
        return {
            name: self._join("same", [self._handed(each, is_lost=each in lost) for each in values])
            for name, values in given.items()
        }

    def _spread(self, site: Site) -> list[n.Expression]:
        return [each.value.node for each in site.call.arguments if each.stars]

    def _note_call(self, site: Site) -> None:
        name, info = site.call.name, site.call.constructs.info if site.call.constructs else None
        model = model_written_by(self._tree, site)
        if model and self._tree.is_the_apps(model.fullname):
            for field, step in self._arguments(site).items():
                self._graph.writes += [(f"stored {model.fullname}.{field}", step)] * bool(step)
        if info and (home := info.get_containing_type_info("__init__")):
            name = f"{home.fullname}.__init__"
        if self._tree.is_the_apps(name):
            step = self._add(["call", name, self._arguments(site), NOTHING])
            self._graph.calls.append((step, site.node.line, self._tree.scope_of(site.node)))

    def _note_write(self, target: n.Expression, value: n.Expression) -> None:
        """Where the value is the target, it stands for what its statement assigns."""
        key = None
        statement = self._tree.parents[target]
        if isinstance(target, n.MemberExpr) and (
            loose := self._loose_key(target.expr, target.name)
        ):
            if value is target and isinstance(statement, n.AssignmentStmt):
                value = statement.rvalue
            self._graph.writes.append((f"shared {loose}", self._handed(value, is_lost=True)))
        if isinstance(target, n.MemberExpr) and (info := self._tree.type_of(target.expr).info):
            is_own = isinstance(target.expr, n.NameExpr) and target.expr.name == "self"
            home = info.get_containing_type_info(target.name) if is_own else None
            key = f"{(home or info).fullname}.{target.name}"
        elif isinstance(target, n.RefExpr) and target.kind == n.GDEF:
            key = target.fullname
        if key and (step := self._given_to(target) if value is target else self.step(value)):
            self._graph.writes.append((f"shared {key}", step))

    def _additions(self) -> Iterator[tuple[n.Expression, n.Expression]]:
        """Each container that is changed in place, and what is put in it."""
        pairs = [
            (site.call.receiver.node, value)
            for site in self._calls.at.values()
            if site.call.receiver and short(site.call.name) in _ADDERS
            if site.call.name.partition(".")[0] in sys.stdlib_module_names
            for value in site.node.args[-1:]
        ]
        for statement in self._tree.each(n.AssignmentStmt):
            targets = (each for each in statement.lvalues if isinstance(each, n.IndexExpr))
            pairs += [(each.base, statement.rvalue) for each in targets]
        for update in self._tree.each(n.OperatorAssignmentStmt):
            if not isinstance(update.lvalue, n.NameExpr):
                pairs.append((update.lvalue, update.rvalue))
        for container, value in pairs:
            while isinstance(container, n.IndexExpr):
                container = container.base
            yield container, value

    def _variable(self, read: n.NameExpr, variable: n.Var) -> int:
        is_local = read.kind == n.LDEF or not self._tree.function_of(read)
        assignments = self._variables.reaching(read) if is_local else []
        steps = [self._given_to(each) for each in assignments]
        if read.kind == n.GDEF and not assignments:
            steps.append(self._add(["shared", variable.fullname]))
        return self._join("same", [*steps, self._all("holds", self._added.get(variable, ()))])

    def _given_to(self, target: n.Node) -> int:
        """What an assignment's target, a part of a pattern or a parameter receives."""
        parent = self._tree.parents[target]
        if isinstance(target, n.Argument) and isinstance(parent, n.FuncItem):
            return self._parameter(parent, target)
        match parent:
            case n.AssignmentStmt():
                return self.step(parent.rvalue)
            case n.OperatorAssignmentStmt():
                return self._all("derived", [parent.lvalue, parent.rvalue])
            case n.AssignmentExpr():
                return self.step(parent.value)
            case n.ForStmt():
                return self.item_step(parent.expr)
            case n.GeneratorExpr() | n.DictionaryComprehension() if isinstance(
                target, n.Expression
            ):
                return self.item_step(parent.sequences[parent.indices.index(target)])
            case n.WithStmt() if isinstance(target, n.Expression):
                return self.step(parent.expr[parent.target.index(target)])
            case n.MatchStmt():
                return self.step(parent.subject)
            case n.TupleExpr() | n.ListExpr() if isinstance(target, n.Expression):
                whole = self._given_to(parent)
                is_spread = any(isinstance(each, n.StarExpr) for each in parent.items)
                return whole if is_spread else self._field(parent.items.index(target), whole)
            case p.ClassPattern():
                keys = dict(zip(map(id, parent.keyword_values), parent.keyword_keys, strict=True))
                whole = self._given_to(parent)
                return self._field(keys[id(target)], whole) if id(target) in keys else whole
            case p.Pattern() | n.StarExpr():
                return self._given_to(parent)
            case _:
                return NOTHING

    def _parameter(self, function: n.FuncItem, parameter: n.Argument) -> int:
        if key := fixture_asked_for(self._tree, function, parameter):
            return self._add(["shared", key])
        default = parameter.initializer
        is_injected = (
            isinstance(default, n.CallExpr) and getattr(default.callee, "name", "") == "Depends"
        )
        injected = [
            self._handed(each, is_lost=True) for each in getattr(default, "args", ()) if is_injected
        ]
        position, name = function.arguments.index(parameter), parameter.variable.name
        if function.info and not function.is_static:
            position, name = position - 1, name if position else "self"
        is_unnamed = parameter.pos_only and name != "self"
        given = self._add(["parameter", function.fullname, str(position) if is_unnamed else name])
        return self._join("same", [given, *injected])
