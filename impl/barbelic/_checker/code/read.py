"""Turns what mypy knows of a freshly checked module into a `Module`."""

import sys
from collections.abc import Iterable, Mapping

from mypy import nodes as n, types as t
from mypy.errors import ErrorInfo
from mypy.indirection import TypeIndirectionVisitor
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
    """`None` for a module that is nowhere near a contract. Its tree is then not even walked."""
    imported = {name for each in file.imports for name in imported_by(each, file)}
    named = TypeIndirectionVisitor().find_modules(type_map.values()) | file.module_refs | imported
    if not any(_is_near(name, modules, vocabulary) for name in (file.fullname, *named)):
        return None
    tree = Tree(file, type_map, options, modules, Types(vocabulary))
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


def _loaded(symbol: n.SymbolTableNode) -> str | None:
    return None if symbol.unfixed else symbol.fullname
