"""Writes down where a module's values come from, as the steps that `origins` describes.

The sorts of label are `id`, `shown` for content that is only for display, `made` for a
factory-only value, `outcome` for a result that may be a failure, and `method` for a method of an
object whose type is lost. Only what a rule asks about is traced, and what other modules may need.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from mypy import nodes as n, types as t

from barbelic._checker.code.calls import Call, Calls, literal_getattr
from barbelic._checker.code.names import short
from barbelic._checker.code.origins import NOTHING, Graph, Step
from barbelic._checker.code.tree import Node, Tree
from barbelic._checker.code.types import Type

# These give their first argument, or the items of it, as they are or as other text.
_KEEPERS = (
    *("str", "int", "float", "format", "UUID", "copy", "deepcopy", "next", "anext", "min", "max"),
    *("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "deque"),
)
_GETTERS = ("get", "pop", "popleft", "values", "copy", "get_nowait")
_ADDERS = ("add", "append", "appendleft", "extend", "insert", "setdefault", "update", "put")
_LONE_VALUE = ("{}", "{:{}}", "{!s:{}}", "%s")  # an f-string, or the like, with no other text
_SPLITTERS = ("split", "rsplit", "partition", "rpartition")
_NO_CONTENT = ("len", "range", "hash", "id", "index", "count", "input")
_QUESTIONS = {"ask", "prompt", "input"}  # the answer is the user's, whatever was shown


class Tracer:
    """Builds a module's graph. `follows_content` is for one that may handle display content."""

    def __init__(self, tree: Tree, calls: Calls, *, follows_content: bool) -> None:
        self._tree, self._calls, self._follows_content = tree, calls, follows_content
        self._words = tree.vocabulary
        self._graph = Graph()
        self._steps: dict[n.Node, int] = {}
        self._methods: dict[tuple[n.TypeInfo, bool], int] = {}

    def graph(self, *, only_ids: bool = False) -> Graph:
        """The steps so far, and all that another function or module might need.

        `only_ids` leaves out the calls that are given no id, which are most of a test's.
        """
        tree, graph = self._tree, self._graph
        results: dict[n.FuncDef, list[Node]] = defaultdict(list)
        for end in tree.of_kind("return", "yield"):
            if isinstance(function := tree.function_of(end.raw), n.FuncDef):
                results[function].append(end)
        for function, ends in results.items():
            declared = tree.type_of(function).result.awaited
            if not declared or self._may_hide_something(declared):
                is_lost = not declared or declared.says_nothing
                values = [value for end in ends for value in end.all("value") or [end]]
                if step := self._either(self._handed(each, is_lost=is_lost) for each in values):
                    graph.returns[values[0].scope] = step
        for raw in tree.each(n.CallExpr):
            is_builtin = getattr(raw.callee, "fullname", "").startswith("builtins.")
            for each in () if is_builtin else map(tree.type_of, raw.args):
                if each.ids if only_ids else self._may_hide_something(each, is_given=True):
                    self._note_call(self._calls.at(raw))
                    break
        for statement in tree.each(n.AssignmentStmt):
            for target in statement.lvalues:
                if self._follows_content or type(target) is n.MemberExpr:
                    self._note_write(Node(target, tree), Node(statement.rvalue, tree))
        for container, value in self._additions if self._follows_content else ():
            self._note_write(container, value)
        return graph

    def _may_hide_something(self, type_: Type, *, is_given: bool = False) -> bool:
        """Whether such a value may be one that a rule asks about, unseen in its type."""
        if self._follows_content:
            return True
        if is_given:
            return type_.concerns_contract or (type_.is_plain and not type_.literals)
        return type_.says_nothing or any(each.is_plain for each in type_.members)

    def step(self, node: Node) -> int:
        if node.raw not in self._steps:
            self._steps[node.raw] = NOTHING  # a loop can lead back here
            type_ = node.type
            is_told = type_.ids or type_.is_none or type_.name == "builtins.bool"
            is_told = is_told or (type_.is_opaque and not self._follows_content)
            found = self._typed(node, type_, NOTHING if is_told else self._expression(node))
            self._steps[node.raw] = found
        return self._steps[node.raw]

    def item_step(self, node: Node) -> int:
        return self._typed(node, node.item_type, self.step(node))

    def method_step(self, call: Call, suffix: str = "()") -> int:
        holder = self.step(call.receiver) if call.receiver and call.is_on_any else NOTHING
        return self._field(call.label + suffix, holder)

    def share(self, key: str, sort: str, node: Node, note: str) -> None:
        """Leaves a label with the node's name, for any module that asks for `shared(key)`."""
        self._graph.writes.append((key, self._label(sort, node.name, node, note)))

    def forward(self, key: str, source: str) -> None:
        self._graph.writes.append((key, self.shared(source)))

    def shared(self, key: str) -> int:
        return self._add(["shared", key])

    def _add(self, step: Step) -> int:
        self._graph.steps.append(step)
        return len(self._graph.steps) - 1

    def _label(self, sort: str, name: str, node: Node, note: str) -> int:
        return self._add(["label", sort, name, node.line, note])

    def _either(self, steps: Iterable[int]) -> int:
        found = [*dict.fromkeys(steps)]
        return self._add(["either", *found]) if found[1:] else next(iter(found), NOTHING)

    def _derived(self, nodes: Iterable[Node | None]) -> int:
        steps = [self.step(each) for each in nodes if each] if self._follows_content else []
        return self._add(["derived", *steps]) if any(steps) else NOTHING

    def _field(self, name: object, holder: int) -> int:
        return holder and self._add(["field", str(name), holder])

    def _object(self, fields: dict[str, int], rest: int = NOTHING) -> int:
        return self._add(["object", fields, rest]) if rest or any(fields.values()) else NOTHING

    def _record(self, fields: dict[str, int]) -> int:
        """A tuple or a dict, whose items can also be had by a key that is not known."""
        return self._object(fields, self._either(fields.values()))

    def _typed(self, node: Node, type_: Type, step: int) -> int:
        """Adds what the type alone tells."""
        if not type_.concerns_contract:
            return step
        if type_.ids:
            note = f"{node.name or 'this'} is {type_}"
            names = (" ".join(each.id_lineage) for each in type_.present)
            return self._either(self._label("id", name, node, note) for name in names)
        shown = {
            short(name): self._label("shown", field, node, f"{field} is only for display")
            for each in type_.members
            for name in sorted(self._words.display_fields)
            if each.lists(short(name), {name})
            if not each.arguments or each.tags & self._words.display_literals
            for field in [f"{short(each.name)}.{short(name)}"]
        }
        return self._object(shown, step) if shown else step

    def _expression(self, node: Node) -> int:
        match node.kind, node.name:
            case "name", _:
                return self._variable(node)
            case "attribute", name:
                return self._attribute(node.one("value"), name)
            case "subscript", _ if _is_cut(node) and self._has_other_parts(node.one("value")):
                return self._derived(node.all("value"))
            case "subscript", _:
                return self._item(node.one("value"), node.one("index").constant)
            case "call", _ if isinstance(node.raw, n.CallExpr):
                return self._call(self._calls.at(node.raw))
            case "tuple", _ if all(each.kind != "starred" for each in node.all("item")):
                return self._record(
                    {str(at): self.step(x) for at, x in enumerate(node.all("item"))}
                )
            case "list" | "tuple", _ if self._follows_content and (first := _first_spread(node)):
                return self.step(first)  # what is added to a list overwrites nothing
            case "dict", _ if isinstance(node.raw, n.DictExpr):
                pairs = ((getattr(k, "value", at), v) for at, (k, v) in enumerate(node.raw.items))
                return self._record({str(k): self.step(Node(v, self._tree)) for k, v in pairs})
            case "binary", "%" if node.one("left").constant in _LONE_VALUE:
                return self.step(node.one("right"))
            case "binary", "and" | "or":
                return self._either(map(self.step, node.all("left") + node.all("right")))
            case "binary" | "unary", _:
                return self._derived(node.all("left") + node.all("right") + node.all("value"))
            case "lambda", _:
                return self._derived(node.one("body").one("statement").all("value"))
            case _:  # a choice, an await or a container
                return self._either(map(self.step, node.all("value") + node.all("item")))

    def _has_other_parts(self, whole: Node) -> bool:
        """An id that has no parser is any text, and its parts may be other ids."""
        return bool({*whole.type.ids} - {*self._words.parsers})

    def _item(self, holder: Node, key: object) -> int:
        """The step of an item: a tuple's by its position, and a dict's by a constant key."""
        is_tuple = isinstance(holder.type.proper, t.TupleType)
        if key is None or (isinstance(key, int) and not is_tuple):
            return self.step(holder)
        written = [
            each.parent.parent.one("value")
            for each in (holder.reads if holder.is_local else ())
            if each.parent.kind == "subscript" and each.parent.one("index").constant == key
            if each.parent.role == "target" and each.parent.parent.kind == "assign"
            if each.line < holder.line
        ]
        if written:
            return self._either(map(self.step, written))
        return self._field(key, self.step(holder))

    def _attribute(self, holder: Node, name: str) -> int:
        type_ = holder.type
        if isinstance(module := getattr(holder.raw, "node", None), n.MypyFile):
            return self.shared(f"{module.fullname}.{name}") if self._follows_content else NOTHING
        if key := _loose_key(holder, name):
            return self.shared(key)
        fixed = self._words.display_fields | self._words.replaceable
        if any(each.lists(name, fixed) for each in type_.members):
            return self._field(name, self._typed(holder, type_, NOTHING))
        if type_.ids or not self._follows_content:
            return NOTHING
        steps = [self._field(name, self.step(holder))]
        for info in (each.info for each in type_.members if each.info and not each.is_owned):
            getter, home = (
                getattr(info.get(name), "node", None),
                info.get_containing_type_info(name),
            )
            if isinstance(getter, n.Decorator) and getter.var.is_property:
                given = {"self": self.step(holder)}
                steps.append(self._add(["call", getter.fullname, given, NOTHING, holder.line]))
            elif home:
                steps.append(self.shared(f"{home.fullname}.{name}"))
        return self._either(steps)

    def _call(self, call: Call) -> int:
        node, words = call.node, self._words
        values = [each.value for each in call.arguments]
        if call.cast:
            return self.step(call.cast[0])
        if member := literal_getattr(node.raw):
            return self._attribute(Node(member[0], self._tree), member[1])
        if call.replacement:
            subject, changes = call.replacement
            if subject.type.may_be(words.factory_only):
                return self.step(subject)
            given = {each.keyword or "*": each.value for each in changes}
            return self._built(subject.type, given, self.step(subject))
        if self._calls.is_standard(node.raw):
            return self._standard(call, values)
        if call.constructs and not call.constructs.id:
            named = {b.name or "*": b.argument.value for x in call.bindings[:1] for b in x}
            named |= {each.keyword: each.value for each in call.arguments if each.keyword}
            return self._built(call.constructs, named, NOTHING)
        if words.owns(call.name) and self._follows_content:
            if call.receiver and call.receiver.type.may_be(words.factory_only | words.must_use):
                return self.step(call.receiver)  # such as `unwrap`, or a changed copy
            if any(each.is_a(words.factory_only) for each in call.result.parts):
                place = f"{call.name} {self._tree.file.fullname}:{node.line}"
                return self._label("made", place, node, f"{call.label} makes a {call.result.brief}")
            if not self._tree.is_the_apps(call.name):
                return self._derived([call.receiver, *values])
        inputs = [call.receiver, *(x for x in node.all("callee") if x.is_local), *values]
        unknown = self._derived(inputs if _QUESTIONS.isdisjoint(call.label.split("_")) else [])
        if call.is_on_any:  # without arguments, it is taken for one like `unwrap`
            same = self.step(call.receiver) if call.receiver and not values else unknown
            gives = self.method_step(call, "() gives")
            return self._either([same if self._follows_content else NOTHING, gives])
        if not self._tree.is_the_apps(call.name):
            return unknown
        return self._add(["call", call.name, self._arguments(call), unknown, node.line])

    def _built(self, type_: Type, given: dict[str, Node], rest: int) -> int:
        """The step of a new object. A plain value in a part of the content counts as new."""
        is_part = type_.is_owned and type_.name not in self.contents
        kept = {k: v for k, v in given.items() if not is_part or v.type.outcome or not _is_plain(v)}
        fields = {k: self.step(v) if k in kept else NOTHING for k, v in given.items()}
        positions = (
            type_.info.metadata.get("namedtuple", {}).get("fields", []) if type_.info else []
        )
        fields |= {str(at): fields.get(name, NOTHING) for at, name in enumerate(positions)}
        return self._object(fields, self._either(filter(None, [rest, fields.get("*", NOTHING)])))

    @cached_property
    def contents(self) -> set[str]:
        """The classes that the display fields hold."""
        found: set[str] = set()
        for name in self._words.display_fields:
            holder, _, field = name.rpartition(".")
            module = self._tree.modules.get(holder.rpartition(".")[0])
            info = getattr(module and module.names.get(short(holder)), "node", None)
            if isinstance(info, n.TypeInfo) and (symbol := info.get(field)):
                found.update(each.name for each in self._tree.types.of(symbol.type).members)
        return found

    def _standard(self, call: Call, values: list[Node]) -> int:
        name, receiver = call.label, call.receiver
        if name in _NO_CONTENT:
            return NOTHING
        if receiver and receiver.kind == "constant":
            is_alone = name == "format" and receiver.constant in _LONE_VALUE and values
            return self.step(values[0]) if is_alone else self._derived(values)
        if receiver and receiver.type.is_a(["builtins.str"]) and call.result.name != "builtins.int":
            is_part = name in _SPLITTERS and self._has_other_parts(receiver)
            return self._derived([receiver]) if is_part else self.step(receiver)
        if receiver and name in _GETTERS:
            found = self._item(receiver, values[0].constant if values else None)
            return self._either([found, *map(self.step, values[1:])])
        if receiver and name == "items":
            return self._record({"0": NOTHING, "1": self.step(receiver)})
        if not receiver and name in _KEEPERS and (len(values) == 1 or name == "next"):
            return self._either(map(self.step, values))
        if name in ("zip", "enumerate"):
            items = [NOTHING] * (name != "zip") + [self.item_step(each) for each in values]
            return self._record({str(at): each for at, each in enumerate(items)})
        if name == "filter" or (name == "map" and values and values[0].name in _KEEPERS):
            return self._either(map(self.item_step, values[1:]))
        return self._derived([receiver, *values])

    def _arguments(self, call: Call) -> dict[str, int]:
        given: dict[str, list[int]] = defaultdict(list)
        packed: dict[str, dict[str, int]] = defaultdict(dict)  # each is a key of `**keywords`
        for each in call.bindings[0] if call.bindings else ():
            if not each.wanted.ids:  # or else the parameter's own type tells all
                step = self._handed(each.argument.value, is_lost=each.wanted.is_any)
                if each.is_star and each.name and each.argument.keyword:
                    packed[each.name][each.argument.keyword] = step
                else:
                    given[each.name or str(each.position)].append(step)
        given |= {name: [*given[name], self._record(keys)] for name, keys in packed.items()}
        if call.receiver and self._follows_content:
            given["self"].append(self.step(call.receiver))
        return {name: step for name, steps in given.items() if (step := self._either(steps))}

    def _note_call(self, call: Call) -> None:
        name, info = call.name, call.constructs.info if call.constructs else None
        if info and (home := info.get_containing_type_info("__init__")):
            name = f"{home.fullname}.__init__"
        if self._tree.is_the_apps(name) and (given := self._arguments(call)):
            self._graph.calls.append(self._add(["call", name, given, NOTHING, call.node.line]))

    def _note_write(self, target: Node, value: Node) -> None:
        raw, holders = target.raw, target.all("value") if target.kind == "attribute" else []
        if holders and (key := _loose_key(holders[0], target.name)):
            self._graph.writes.append((key, self._handed(value, is_lost=True)))
        elif self._follows_content:
            info = holders[0].type.info if holders else None
            if home := info and info.get_containing_type_info(target.name):
                self._graph.writes.append((f"{home.fullname}.{target.name}", self.step(value)))
            elif isinstance(raw, n.RefExpr) and raw.kind == n.GDEF:
                self._graph.writes.append((raw.fullname, self.step(value)))

    @cached_property
    def _additions(self) -> list[tuple[Node, Node]]:
        """Each container that is changed in place, and what is put in it."""
        pairs = [
            (callee.one("value"), value)
            for callee in self._tree.of_kind("attribute")
            if callee.name in _ADDERS and callee.role == "callee"
            for value in callee.parent.all("argument")[-1:]
        ]
        for statement in self._tree.of_kind("assign"):
            targets = (each for each in statement.all("target") if each.kind == "subscript")
            pairs += [(each.one("value"), statement.one("value")) for each in targets]
        return pairs

    def _variable(self, read: Node) -> int:
        variable = getattr(read.raw, "node", None)
        if isinstance(variable, n.FuncDef):  # a function stands for its result, as a lambda does
            return self._add(["call", self._tree.full_name(variable), {}, NOTHING, read.line])
        steps = [self._given_to(each) for each in read.assignments]
        if self._follows_content and isinstance(variable, n.Var):
            added = (v for k, v in self._additions if getattr(k.raw, "node", None) is variable)
            shared = [] if read.is_local else [self.shared(variable.fullname)]
            steps += filter(None, [self._derived(added), *shared])
        elif isinstance(variable, n.Var) and variable in self._changed:
            steps.append(NOTHING)
        return self._either(steps)

    @cached_property
    def _changed(self) -> set[n.SymbolNode | None]:
        """The variables that may be changed in place."""
        held = (each.expr for each in self._tree.each(n.MemberExpr) if each.name in _ADDERS)
        return {each.node for each in held if isinstance(each, n.NameExpr)}

    def _given_to(self, target: Node) -> int:
        """What a parameter, an assignment's target or a part of a pattern receives."""
        parent, found = target.parent, NOTHING
        match parent.kind:
            case "function" | "lambda" if isinstance(parent.raw, n.FuncItem):
                is_id = target.type.ids
                return self.step(target) if is_id else self._parameter(parent.raw, target)
            case "assign" | "walrus":
                found = self.step(parent.one("value"))
            case "update":
                found = self._derived([target, parent.one("right")])
            case "for" | "generator":
                found = self.item_step(parent.all("iterable")[parent.all("target").index(target)])
            case "match":
                found = self.step(parent.one("subject"))
            case "with":
                found = self._derived(parent.all("value"))
            case "tuple" | "list":
                items, found = parent.all("item"), self._given_to(parent)
                if all(each.kind != "starred" for each in items):
                    found = self._field(items.index(target), found)
            case "class-pattern" if not (self._follows_content or target.type.is_plain):
                pass  # as with an attribute: `case Ok(value)` gives no result
            case "class-pattern":
                keys = getattr(parent.raw, "keyword_keys", [])
                named = dict(zip(reversed(parent.all("pattern")), reversed(keys), strict=False))
                found = self._given_to(parent)
                found = self._field(named[target], found) if target in named else found
            case _:
                found = self._given_to(parent)
        if found and target.kind == "name":
            return self._add(["via", target.line, f"it is assigned to {target.name}", found])
        return found

    def _parameter(self, function: n.FuncItem, parameter: Node) -> int:
        assert isinstance(parameter.raw, n.Argument)
        position, name = function.arguments.index(parameter.raw), parameter.name
        if function.info and not function.is_static:
            position, name = position - 1, name if position else "self"
        is_unnamed = parameter.raw.pos_only and name != "self"
        name = str(position) if is_unnamed else name
        return self._add(["parameter", self._tree.full_name(function), name])

    def _handed(self, node: Node, *, is_lost: bool) -> int:
        """The step of a value that is passed on, with what its type tells if that is lost."""
        if outcome := node.type.outcome:
            label = self._label("outcome", outcome.brief, node, f"this is {outcome.brief}")
            has_content = self._follows_content and not is_lost
            return self._either([label, self.step(node)]) if has_content else label
        methods = self._methods_of(node, node.type) if is_lost else NOTHING
        return self._either([methods, self.step(node)]) if methods else self.step(node)

    def _methods_of(self, node: Node, type_: Type, *, with_results: bool = True) -> int:
        """An object with the fields `NAME()`, a label, and `NAME() gives`, the result's methods."""
        type_ = type_.awaited
        info = type_.info
        if not info or type_.id or not (type_.is_owned or self._tree.is_the_apps(type_.name)):
            return NOTHING
        if (info, with_results) not in self._methods:
            fields: dict[str, list[int]] = defaultdict(list)
            for name, signature in self._signatures(info):
                facts = self._facts(signature)
                fields[f"{name}()"] += [self._label("method", facts, node, f"this is {type_}")]
                if with_results:
                    result = self._tree.types.of(signature.ret_type)
                    fields[f"{name}() gives"] += [
                        self._methods_of(node, result, with_results=False)
                    ]
            joined = {name: self._either(steps) for name, steps in fields.items()}
            self._methods[info, with_results] = self._object(joined)
        return self._methods[info, with_results]

    def _signatures(self, info: n.TypeInfo) -> Iterator[tuple[str, t.CallableType]]:
        for name in sorted({name for base in info.mro[:-1] for name in base.names}):
            node = info[name].node if not name.startswith("_") else None
            for each in node.items if isinstance(node, n.OverloadedFuncDef) else [node]:
                method = each.func if isinstance(each, n.Decorator) else each
                if isinstance(method, n.FuncDef) and isinstance(method.type, t.CallableType):
                    written = [*method.type.arg_types[1:], method.type.ret_type]
                    if not method.is_static and any(
                        map(self._tree.types.promises.concern, written)
                    ):
                        yield name, method.type

    def _facts(self, signature: t.CallableType) -> str:
        """A line with its outcome, and one for each keyword and position with the ids it takes."""
        of = self._tree.types.of
        lines = [outcome.brief if (outcome := of(signature.ret_type).outcome) else ""]
        parameters = zip(signature.arg_types, signature.arg_kinds, signature.arg_names, strict=True)
        for at, (wanted, kind, name) in enumerate([*parameters][1:]):
            classes = " ".join(x.name for x in of(wanted).present) if of(wanted).guarded else ""
            places = () if kind.is_star() else (name, at if kind.is_positional() else None)
            lines += (f"{place} {classes}" for place in places)
        return "\n".join(lines)


def _is_cut(subscript: Node) -> bool:
    """Whether it drops the start of a text, as `ref[5:]` does."""
    return bool(getattr(subscript.one("index").raw, "begin_index", None))


def _first_spread(display: Node) -> Node | None:
    return next((each for each in display.all("item") if each.kind == "starred"), None)


def _is_plain(node: Node) -> bool:
    return not any(each.is_owned and not (each.id or each.is_word) for each in node.type.parts)


def _loose_key(holder: Node, name: str) -> str:
    """The key of an attribute that no class declares, such as `app.state.client`."""
    type_ = holder.type
    takes_any_name = type_.has("__getattr__") or type_.name == "types.SimpleNamespace"
    is_loose = type_.is_any or (takes_any_name and not type_.has(name))
    is_named = holder.kind in ("name", "attribute") and not holder.is_local
    return f"loose {holder.name}.{name}" if is_loose and is_named else ""
