"""What each call really calls: through aliases, decorators, `partial`, `getattr` and threads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from mypy import nodes as n, types as t
from mypy.argmap import map_actuals_to_formals
from mypy.subtypes import find_member

from barbelic._checker.code.lazy import lazy
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import item_of, value_at
from barbelic._checker.code.values import Argument, Call, Stars, Value

_KINDS = {"": n.ARG_POS, "*": n.ARG_STAR, "**": n.ARG_STAR2}
_STARS: dict[n.ArgKind, Stars] = {n.ARG_STAR: "*", n.ARG_STAR2: "**"}
_UNKNOWN = t.AnyType(t.TypeOfAny.special_form)
_PACKED = {"args": "*", "initargs": "*", "argument": "*", "kwargs": "**", "kwds": "**"}
_MAPPERS = ("map", "imap", "imap_unordered", "map_async", "starmap", "starmap_async")
_TASK_METHODS = ("delay", "s", "si", "send", "__wrapped__", "apply_async")


class Binding(NamedTuple):
    """An argument, and the parameter that it fills."""

    argument: Argument
    actual: t.Type | None
    position: int
    name: str | None
    kind: n.ArgKind
    wanted: t.Type


@dataclass
class Site:
    """A `Call`, with what only this package needs to know of it."""

    call: Call
    node: n.CallExpr
    signatures: list[t.CallableType]  # several for an overloaded function
    is_erased: bool  # mypy did not check the arguments against these signatures

    @lazy
    def is_near_a_contract(self) -> bool:
        of = self.call.value.tree.types.of
        given = any(each.value.type.contract_names for each in self.call.arguments)
        return given or any(of(each).contract_names for each in self.signatures)

    @lazy
    def bindings(self) -> list[list[Binding]]:
        """For each signature that the arguments might have meant, the best first."""
        tried = [(each, list(_bind(self.call.arguments, each))) for each in self.signatures]
        if len(tried) == 1:
            return [tried[0][1]]
        shaped = [found for each, found in tried if _has_shape(self.call, each, found)]
        of = self.call.value.tree.types.of
        fitting = [found for found in shaped if all(of(b.actual).fits(of(b.wanted)) for b in found)]
        return fitting or shaped[:1]


class Calls:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # A call's type may be recovered from that of a call in it, or before it.
        inside_out = sorted(
            tree.each(n.CallExpr), key=lambda c: (c.end_line or 0, c.end_column or 0)
        )
        self.at = {node: self._site(node) for node in inside_out}
        deferred = [each for site in self.at.values() for each in self._deferred(site)]
        self.all = [*self.at.values(), *deferred]

    def name_of(self, callee: n.Expression) -> str:
        """It sees through `import ... as`, and through a variable that holds the function."""
        callee = self._unwrapped(callee)
        if definition := self._definition(callee):
            return definition.fullname
        signature = self._tree.type_of(callee).proper
        if isinstance(signature, t.FunctionLike) and signature.is_type_obj():
            return signature.type_object().fullname
        return callee.fullname if isinstance(callee, n.RefExpr) else ""

    def _site(self, node: n.CallExpr) -> Site:
        arguments = [
            Argument(Value(value, self._tree), name, _STARS.get(kind, ""))
            for value, kind, name in zip(node.args, node.arg_kinds, node.arg_names, strict=True)
        ]
        return self._called(node, node.callee, arguments)

    def _called(
        self,
        node: n.CallExpr,
        callee: n.Expression,
        arguments: list[Argument],
        *,
        is_deferred: bool = False,
        is_erased: bool = False,
    ) -> Site:
        tree, real = self._tree, self._unwrapped(callee)
        signatures = _signatures(tree.raw_type(callee))
        if all(map(_takes_anything, signatures)) and (written := self._as_written(real)):
            # Where arguments are missing, the decorator supplies some, and we cannot tell which.
            enough = [each for each in written if len(arguments) >= each.min_args]
            if enough or any(each.stars for each in arguments):
                signatures, is_erased = enough or written, True
        owner = self._member(real)
        is_class = bool(signatures) and signatures[0].is_type_obj()
        result = tree.type_of(node)
        is_lost = result.is_any and (is_erased or tree.is_any_to_mypy(callee))
        if signatures and (is_deferred or is_lost):
            returned = t.UnionType.make_union([each.ret_type for each in signatures])
            result = tree.types.of(returned)
            is_sure = len(signatures) == 1 and not t.has_type_vars(returned)
            if not is_deferred and is_sure and result.contract_names:
                tree.recovered[node] = returned
        call = Call(
            value=Value(node, tree),
            name=self.name_of(callee),
            receiver=Value(owner[0], tree) if owner else None,
            arguments=arguments,
            result=result,
            constructs=tree.types.of(signatures[0].ret_type) if is_class else None,
            is_deferred=is_deferred,
        )
        return Site(call, node, signatures, is_erased)

    def _deferred(self, site: Site) -> Iterator[Site]:
        """The call that this one sets up."""
        arguments, callee = site.call.arguments, site.node.callee
        if site.call.name == "functools.partial" and arguments:
            yield self._called(site.node, site.node.args[0], arguments[1:], is_deferred=True)
            return
        functions = [each for each in arguments if self._is_our_function(each)]
        method = getattr(callee, "name", "")
        if not functions and method not in _TASK_METHODS:
            return
        if (
            method in _MAPPERS
            and functions == arguments[:1]
            and not self._tree.is_the_apps(site.call.name)
        ):
            stars: Stars = "*" if method.startswith("star") else ""
            lists = (
                a for a in arguments[1:] if not (a.keyword or a.stars) and a.value.type.item.raw
            )
            mapped = [Argument(each.value, None, stars, is_mapped=True) for each in lists]
            yield self._called(
                site.node, site.node.args[0], mapped, is_deferred=True, is_erased=True
            )
            return
        names = {each.argument: each.name for found in site.bindings[:1] for each in found}
        packed = {
            each: pack_stars
            for each in arguments
            if (pack_stars := _PACKED.get(each.keyword or names.get(each) or "")) and not each.stars
            if each.keyword or not _fills_a_star(site, each)
        }
        given = [each for pack in packed.items() for each in self._unpacked(*pack)]
        function = functions[0].value.node if functions else None
        if isinstance(callee, n.MemberExpr) and callee.name in _TASK_METHODS:
            if isinstance(self._definition(callee.expr), n.Decorator):
                function = callee.expr
                if callee.name != "apply_async":
                    given = arguments
                elif arguments and not arguments[0].keyword:
                    given += self._unpacked(arguments[0], "*")
        elif (
            functions
            and not packed
            and not functions[0].keyword
            and not _fills_a_star(site, functions[0])
        ):
            after = arguments[arguments.index(functions[0]) + 1 :]
            given = [each for each in after if _is_passed_on(site, each)]
        if function and given:
            later = self._called(site.node, function, given, is_deferred=True, is_erased=True)
            # With arguments missing, the caller adds some of its own, and we cannot tell which.
            if packed or any(len(given) >= each.min_args for each in later.signatures):
                yield later

    def _unpacked(self, pack: Argument, stars: str) -> list[Argument]:
        tree, node = self._tree, self._tree.held(pack.value.node)
        if isinstance(node, n.TupleExpr | n.ListExpr):
            return [
                Argument(Value(each.expr, tree), None, "*")
                if isinstance(each, n.StarExpr)
                else Argument(Value(each, tree))
                for each in node.items
            ]
        if isinstance(node, n.DictExpr):
            pairs = ((key, value) for key, value in node.items if isinstance(key, n.StrExpr))
            return [Argument(Value(value, tree), key.value) for key, value in pairs]
        if isinstance(node, n.CallExpr) and self.at[node].call.name == "builtins.dict":
            return [each for each in self.at[node].call.arguments if each.keyword]
        if isinstance(pack.value.type.proper, t.TupleType | t.TypedDictType):
            return [pack._replace(keyword=None, stars="*" if stars == "*" else "**")]
        return []

    def _is_our_function(self, argument: Argument) -> bool:
        """A function that takes something of a contract's. A class is one only as a `target`."""
        node, type_ = argument.value.node, argument.value.type
        may_be_called = not type_.info or type_.has("__call__")
        if not isinstance(node, n.RefExpr | n.LambdaExpr) or not may_be_called:
            return False
        own = type_.proper.items if isinstance(type_.proper, t.FunctionLike) else []
        return any(
            self._tree.types.of(each).contract_names
            and (argument.keyword == "target" or not each.is_type_obj())
            for each in self._as_written(self._unwrapped(node)) or own
        )

    def _unwrapped(self, callee: n.Expression, depth: int = 5) -> n.Expression:
        held = self._tree.held(callee)
        if isinstance(held, n.MemberExpr):
            held = self._attributes.get(self._attribute(held), held)
        if isinstance(held, n.CallExpr) and len(held.args) == 1:  # cache(f) or retry(3)(f)
            is_function = self._definition(held.args[0])
            erases = all(map(_takes_anything, _signatures(self._tree.raw_type(held))))
            held = held.args[0] if is_function and erases else held
        if held is callee or not depth or not (isinstance(held, n.RefExpr) or self._member(held)):
            return callee
        return self._unwrapped(held, depth - 1)

    @lazy
    def _attributes(self) -> dict[str, n.Expression]:
        """The value of each attribute that is assigned once here, as `self.find = cache(f)` is."""
        values: dict[str, list[n.Expression]] = defaultdict(list)
        for statement in self._tree.each(n.AssignmentStmt):
            for target in statement.lvalues:
                if isinstance(target, n.MemberExpr) and (name := self._attribute(target)):
                    values[name].append(statement.rvalue)
        return {name: found[0] for name, found in values.items() if len(found) == 1}

    def _attribute(self, node: n.MemberExpr) -> str:
        holder = self._tree.type_of(node.expr).name
        return holder and f"{holder}.{node.name}"

    def _member(self, node: n.Expression) -> tuple[n.Expression, str] | None:
        """`thing.name` or `getattr(thing, "name")`, where the thing is no module."""
        if isinstance(node, n.MemberExpr):
            is_module = isinstance(getattr(node.expr, "node", None), n.MypyFile)
            return None if is_module else (node.expr, node.name)
        return literal_getattr(node)

    def _definition(self, callee: n.Expression) -> n.SymbolNode | None:
        found = callee.node if isinstance(callee, n.RefExpr) else None
        if member := self._member(callee):
            holder = self._tree.type_of(member[0])
            named = getattr(member[0], "node", None)
            infos = [each.info or each.result.info for each in holder.members]
            scopes = [named] if isinstance(named, n.MypyFile) else filter(None, infos)
            symbols = (
                scope.get(member[1])
                if isinstance(scope, n.TypeInfo)
                else scope.names.get(member[1])
                for scope in scopes
            )
            found = next((symbol.node for symbol in symbols if symbol), None)
        return found if isinstance(found, n.FuncDef | n.OverloadedFuncDef | n.Decorator) else None

    def _as_written(self, callee: n.Expression) -> list[t.CallableType]:
        """The signatures in the function's source, whatever wraps it."""
        definition = self._definition(callee)
        function = definition.func if isinstance(definition, n.Decorator) else definition
        if not isinstance(function, n.FuncBase) or function.is_property:
            return []
        written = _signatures(function.type)
        member = self._member(callee)
        on_instance = member and not self._tree.type_of(member[0]).result.info
        if function.info and not function.is_static and (on_instance or function.is_class):
            return [_without_self(each) for each in written]
        return written


def literal_getattr(node: n.Expression) -> tuple[n.Expression, str] | None:
    match node:
        case n.CallExpr(
            callee=n.NameExpr(fullname="builtins.getattr"), args=[thing, n.StrExpr() as name, *_]
        ):
            return thing, name.value
        case _:
            return None


def _signatures(type_: t.Type | None) -> list[t.CallableType]:
    proper = t.get_proper_type(type_)
    if isinstance(proper, t.Instance):
        proper = t.get_proper_type(find_member("__call__", proper, proper))
    return proper.items if isinstance(proper, t.FunctionLike) else []


def _takes_anything(signature: t.CallableType) -> bool:
    return signature.arg_kinds[:1] == [n.ARG_STAR]


def _without_self(signature: t.CallableType) -> t.CallableType:
    return signature.copy_modified(
        arg_types=signature.arg_types[1:],
        arg_kinds=signature.arg_kinds[1:],
        arg_names=signature.arg_names[1:],
    )


def _fills_a_star(site: Site, argument: Argument) -> bool:
    bound = (each for found in site.bindings[:1] for each in found if each.argument == argument)
    return any(each.kind.is_star() for each in bound)


def _is_passed_on(site: Site, argument: Argument) -> bool:
    """Whether it goes to a `*args` or `**kwargs` that says nothing of its type."""
    bound = [each for found in site.bindings[:1] for each in found if each.argument == argument]
    of = site.call.value.tree.types.of
    return all(each.kind.is_star() and of(each.wanted).says_nothing for each in bound)


def _bind(arguments: list[Argument], signature: t.CallableType) -> Iterator[Binding]:
    types = [each.type.raw for each in arguments]
    positions = map_actuals_to_formals(
        [n.ARG_NAMED if each.keyword else _KINDS[each.stars] for each in arguments],
        [each.keyword for each in arguments],
        signature.arg_kinds,
        signature.arg_names,
        lambda at: types[at] or _UNKNOWN,
    )
    taken: dict[int, int] = {}
    for formal, given in enumerate(positions):
        name = signature.arg_names[formal]
        for at in given:
            actual, proper = types[at], t.get_proper_type(types[at])
            if arguments[at].stars == "**":
                actual = value_at(actual, name)
            elif arguments[at].stars and isinstance(proper, t.TupleType):
                taken[at] = taken.get(at, -1) + 1
                actual = next(iter(proper.items[taken[at] :]), None)
            elif arguments[at].stars:
                actual = item_of(actual)
            kind, wanted = signature.arg_kinds[formal], signature.arg_types[formal]
            yield Binding(arguments[at], actual, formal, name, kind, wanted)


def _has_shape(call: Call, signature: t.CallableType, found: list[Binding]) -> bool:
    required = {at for at, kind in enumerate(signature.arg_kinds) if kind.is_required()}
    all_given = call.is_deferred or required <= {each.position for each in found}
    return all_given and {each.argument for each in found} >= set(call.arguments)
