"""Turns what mypy knows of a freshly checked module into a `Module`."""

import sys
from collections.abc import Iterable, Iterator, Mapping

from mypy import nodes as n, types as t
from mypy.errors import ErrorInfo
from mypy.indirection import TypeIndirectionVisitor
from mypy.messages import collect_all_named_types
from mypy.options import Options

from barbelic._checker.code import uses
from barbelic._checker.code.blame import Blame
from barbelic._checker.code.calls import Calls
from barbelic._checker.code.flows import find_flows
from barbelic._checker.code.module import Module
from barbelic._checker.code.outcomes import outcomes
from barbelic._checker.code.payloads import is_fill, payload_fills
from barbelic._checker.code.trace import Tracer
from barbelic._checker.code.tree import Tree, imported_by
from barbelic._checker.code.types import Types
from barbelic._checker.code.variables import Variables
from barbelic._checker.vocabulary import Vocabulary


def read_module(
    file: n.MypyFile,
    type_map: Mapping[n.Expression, t.Type],
    options: Options,
    modules: Mapping[str, n.MypyFile],
    errors: Iterable[ErrorInfo],
    vocabulary: Vocabulary,
) -> Module | None:
    """`None` for a module that is none of the rules' business, as most are."""
    imported = {name for each in file.imports for name in imported_by(each, file)}
    named = TypeIndirectionVisitor().find_modules(type_map.values()) | file.module_refs | imported
    near = {name for name in (file.fullname, *named) if _is_near(name, modules, vocabulary)}
    if not near:
        return None
    tree = Tree(file, type_map, options, modules, Types(vocabulary))
    is_direct = file.fullname in near or any(map(vocabulary.is_defined_in, near))
    met = filter(tree.types.may_mention_a_contract, _met(tree, type_map, near))
    if not is_direct and not any(tree.types.of(each).contract_names for each in met):
        return None
    calls, variables = Calls(tree), Variables(tree)
    flows = find_flows(tree, calls)
    fills = payload_fills(tree, flows)
    flows = [each for each in flows if not is_fill(tree, each.owner, fills)]
    errors = [each for each in errors if each.severity == "error"]
    tracer = Tracer(tree, calls, variables)
    return Module(
        name=file.fullname,
        vocabulary=vocabulary,
        uses_contract=bool(flows)
        or any(map(vocabulary.owns, imported))
        or any(tree.types.of(each).contract_names for each in type_map.values())
        or tracer.stores_an_object(),
        is_test=tree.is_test,
        diagnostics=[*Blame(tree, calls, flows, fills).diagnostics(errors)] if errors else [],
        flows=flows,
        calls=[site.call for site in calls.all],
        casts=[*uses.casts(tree, calls)],
        replacements=[*filter(None, map(uses.replacement_in, calls.all))],
        conditions=[*uses.conditions(tree, calls)],
        discarded=[*uses.discarded(tree, calls, variables)],
        outcomes=[*outcomes(tree, variables)],
        changed_in_place=[*uses.changed_in_place(tree, calls)],
        guards=[*uses.guards(tree, variables)],
        step=lambda value: tracer.step(value.node),
        item_step=lambda value: tracer.item_step(value.node),
        outcome_step=lambda value: tracer.outcome_step(value.node),
        method_step=tracer.method_step,
        graph=tracer.graph,
    )


def _is_near(name: str, modules: Mapping[str, n.MypyFile], vocabulary: Vocabulary) -> bool:
    """Whether it is a contract's module, or takes a name from one, as a model's module does."""
    if vocabulary.is_defined_in(name):
        return True
    file = modules.get(name)
    if not file or name.partition(".")[0] in sys.stdlib_module_names or "-packages" in file.path:
        return False
    # A name that is still in mypy's cache is looked at there, since loading it is slow.
    return any(vocabulary.owns(each.cross_ref or _loaded(each)) for each in file.names.values())


def _met(
    tree: Tree, type_map: Mapping[n.Expression, t.Type], near: set[str]
) -> Iterator[t.Type | None]:
    """Every type that a rule could meet: also a model's fields, and a wrapped function's own."""
    written: list[t.Type | None] = [each.type for each in tree.each(n.FuncDef)]
    written += (each.type for each in tree.each(n.AssignmentStmt))
    types = [*type_map.values(), *filter(None, written)]
    yield from types
    named = [each.node for each in (*tree.each(n.NameExpr), *tree.each(n.MemberExpr))]
    classes = {each for each in named if isinstance(each, n.TypeInfo)}
    parts = (part for each in types for part in collect_all_named_types(each))
    classes.update(each.type for each in parts if type(each) is t.Instance and each.type)
    bases = {base for each in classes for base in each.mro if base.module_name in near}
    for node in (*named, *(symbol.node for base in bases for symbol in base.names.values())):
        node = node.func if isinstance(node, n.Decorator) else node
        yield node.target if isinstance(node, n.TypeAlias) else getattr(node, "type", None)


def _loaded(symbol: n.SymbolTableNode) -> str | None:
    return None if symbol.unfixed else symbol.fullname
