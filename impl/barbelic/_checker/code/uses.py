"""What a module does with values: casts them, tests them, changes them or throws them away."""

from collections.abc import Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.calls import Calls, Site
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import short
from barbelic._checker.code.values import Call, Cast, Condition, Guard, Replacement, Value
from barbelic._checker.code.variables import Variables

_CASTS = ("typing.cast", "typing_extensions.cast")
_REPLACERS = ("dataclasses.replace", "copy.replace", "attr.evolve", "attr.assoc", "attrs.evolve")
_SETTERS = ("setattr", "delattr", "__setattr__", "__delattr__")
_CHANGERS = ("update", "pop", "clear", "setdefault", "__setitem__")
# These call a function later and keep nothing of its result; the rest keep it in their own.
_FORGETTERS = (
    *("Thread", "Timer", "Process", "add_task", "add_job", "on_commit", "start_soon"),
    *("call_soon", "call_soon_threadsafe", "call_later", "call_at"),
)
_AT_EXIT = ("atexit.register", "contextlib._BaseExitStack.callback", "weakref.finalize")
_RUNNERS = ("submit", "run_in_executor", "to_thread", "run_in_threadpool", "apply_async", "map")


def casts(tree: Tree, calls: Calls) -> Iterator[Cast]:
    for site in calls.at.values():
        if isinstance(cast := site.node.analyzed, n.CastExpr):
            yield Cast(site.call.value, tree.type_of(cast.expr), tree.types.of(cast.type))
        elif site.call.name in _CASTS and len(site.call.arguments) == 2:  # renamed, or by keyword
            named, value = sorted(site.call.arguments, key=lambda each: each.keyword == "val")
            target = named.value.type.result
            # mypy does not look at keywords here, so the name is looked up.
            symbol = tree.file.names.get(named.value.variable)
            if not target.raw and symbol and isinstance(symbol.node, n.TypeInfo):
                target = tree.types.of(t.Instance(symbol.node, []))
            yield Cast(site.call.value, value.value.type, target)


def replacement_in(site: Site) -> Replacement | None:
    call = site.call
    method = getattr(site.node.callee, "name", "")
    if call.name in _REPLACERS and call.arguments:
        return Replacement(call.value, call.arguments[0].value, call.arguments[1:])
    if call.receiver and method in ("__replace__", "_replace"):
        return Replacement(call.value, call.receiver, call.arguments)
    if call.receiver and method == "model_copy" and call.arguments:
        changes = [
            each._replace(keyword=None) for each in call.arguments if each.keyword == "update"
        ]
        return Replacement(call.value, call.receiver, changes)
    return None


def changed_in_place(tree: Tree, calls: Calls) -> Iterator[Value]:
    """The objects that are written to in a way that mypy does not check."""
    written: list[n.Expression] = []
    for site in calls.at.values():
        call = site.call
        if short(call.name) in _SETTERS:
            on_instance = call.receiver and call.receiver.type.classes
            yield from [call.receiver] if call.receiver and on_instance else []
            yield from (each.value for each in call.arguments[: 0 if on_instance else 1])
        elif call.receiver and short(call.name) in _CHANGERS:
            written.append(call.receiver.node)
    targets = [target for each in tree.each(n.AssignmentStmt) for target in each.lvalues]
    targets += [each.lvalue for each in tree.each(n.OperatorAssignmentStmt)]
    targets += [each.expr for each in tree.each(n.DelStmt)]
    written += [each.base if isinstance(each, n.IndexExpr) else each for each in targets]
    for each in written:
        held = each if isinstance(tree.parents[each], n.AssignmentStmt) else tree.held(each)
        if isinstance(held, n.MemberExpr) and held.name == "__dict__":
            yield Value(held.expr, tree)
        elif isinstance(held, n.CallExpr) and calls.at[held].call.name == "builtins.vars":
            yield from (Value(subject, tree) for subject in held.args)


def conditions(tree: Tree, calls: Calls) -> Iterator[Condition]:
    each = tree.each
    tests = [test for node in each(n.IfStmt) for test in node.expr]
    tests += [node.expr for node in each(n.WhileStmt)] + [node.expr for node in each(n.AssertStmt)]
    tests += [node.cond for node in each(n.ConditionalExpr)]
    tests += [guard for node in each(n.MatchStmt) for guard in node.guards if guard]
    tests += [node.expr for node in each(n.UnaryExpr) if node.op == "not"]
    tests += [node.left for node in each(n.OpExpr) if node.op in ("and", "or")]
    lists = [node.condlists for node in each(n.GeneratorExpr)]
    lists += [node.condlists for node in each(n.DictionaryComprehension)]
    tests += [test for nested in lists for some in nested for test in some]
    for site in calls.at.values():
        name, values = site.call.name, site.node.args
        if name == "builtins.bool" or short(name) in ("assertTrue", "assertFalse"):
            tests += values[:1]
        elif name in ("builtins.all", "builtins.any") and values:
            yield Condition(site.call.value, tree.item_type(values[0]))
        elif name == "builtins.filter" and len(values) == 2:
            is_bare = tree.type_of(values[0]).is_none or calls.name_of(values[0]) == "builtins.bool"
            tested = tree.type_of(values[1]).item if is_bare else tree.type_of(values[0]).result
            yield Condition(site.call.value, tested)
    for test in tests:
        while isinstance(test, n.OpExpr) and test.op in ("and", "or"):
            test = test.right
        yield Condition(Value(test, tree), tree.type_of(test))
    for comparison in each(n.ComparisonExpr):
        for operator, left, right in comparison.pairwise():
            is_constant = getattr(right, "fullname", "") == "builtins.None"
            if is_constant and operator in ("is", "is not") and isinstance(left, n.CallExpr):
                yield Condition(Value(left, tree), tree.type_of(left), is_against_none=True)


def discarded(tree: Tree, calls: Calls, variables: Variables) -> Iterator[Call]:
    """The calls whose result nothing reads."""
    unread = [each.expr for each in tree.each(n.ExpressionStmt)]
    unread += _never_read(tree, variables)
    for site in calls.at.values():
        name = getattr(site.node.callee, "name", "")
        if name in _FORGETTERS or site.call.name in _AT_EXIT or _takes_a_listener(tree, site):
            yield from _run_later(tree, calls, site)
    for node in unread:
        yield from _calls_behind(tree, calls, node)


def _takes_a_listener(tree: Tree, site: Site) -> bool:
    """Whether it is given a function, and asks for one whose result may be any `object`."""
    if not any(each.value.type.result.contract_names for each in site.call.arguments):
        return False
    wanted = (tree.types.of(each.wanted) for found in site.bindings[:1] for each in found)
    results = (each.result for each in wanted)
    return any(isinstance(r.proper, t.Instance) and r.name == "builtins.object" for r in results)


def guards(tree: Tree, variables: Variables) -> Iterator[Guard]:
    for function in tree.each(n.FuncDef):
        signature = function.type
        if not isinstance(signature, t.CallableType) or function.is_trivial_body:
            continue
        at = int(bool(function.info) and not function.is_static)
        if (target := signature.type_guard or signature.type_is) and function.arguments[at:]:
            looks = bool(variables.reads.get(function.arguments[at].variable))
            given, claimed = map(tree.types.of, (signature.arg_types[at], target))
            yield Guard(function.line, function.name, given, claimed, looks)


def _never_read(tree: Tree, variables: Variables) -> Iterator[n.Expression]:
    """The values of local variables that are overwritten, or left, before anything reads them."""
    assigned: list[tuple[n.Expression, n.Expression]] = []
    for statement in tree.each(n.AssignmentStmt):
        match statement.lvalues, statement.rvalue:
            case [n.TupleExpr(items=targets)], n.TupleExpr(items=values):
                assigned += zip(targets, values, strict=False)
            case [target], value:
                assigned.append((target, value))
            case _:
                pass
    for target, value in assigned:
        if not isinstance(target, n.NameExpr) or target.kind != n.LDEF:
            continue
        if target.name.startswith("_") or not tree.type_of(value).contract_names:
            continue
        reads = variables.reads.get(target.node, [])
        if not any(target in variables.reaching(read) for read in reads):
            yield value


def _calls_behind(tree: Tree, calls: Calls, node: n.Expression) -> Iterator[Call]:
    inner: list[n.Expression] = []
    match node:
        case n.CallExpr():
            site = calls.at[node]
            is_runner = getattr(node.callee, "name", "") in _RUNNERS
            later = [*_run_later(tree, calls, site)] if is_runner else []
            yield from (
                later if any(each.result.contract_names for each in later) else [*later, site.call]
            )
        case n.AwaitExpr():
            inner = [node.expr]
        case n.ConditionalExpr():
            inner = [node.if_expr, node.else_expr]
        case n.OpExpr(op="and" | "or"):
            inner = [node.right]
        case n.TupleExpr() | n.ListExpr():
            inner = node.items
        case n.ListComprehension() | n.SetComprehension():
            inner = [node.generator]
        case n.GeneratorExpr():
            inner = [node.left_expr]
        case n.DictionaryComprehension():
            inner = [node.value]
        case _:
            pass
    for each in inner:
        yield from _calls_behind(tree, calls, each)


def _run_later(tree: Tree, calls: Calls, site: Site) -> Iterator[Call]:
    for given in site.node.args:
        if isinstance(given, n.LambdaExpr):
            yield from _calls_behind(tree, calls, given.expr())
            continue
        if isinstance(given, n.CallExpr) and calls.at[given].call.name == "functools.partial":
            given = next(iter(given.args), given)
        if (type_ := tree.type_of(given)).result.raw:
            yield Call(site.call.value, calls.name_of(given), None, [], type_.result, None, True)
            return
