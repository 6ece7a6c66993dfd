"""Works through mypy's graph of modules for their symbols, with as little work as those need."""

import gc
import os
from collections.abc import Callable

from mypy import build, nodes, types
from mypy.build import BuildManager, Graph

from barbelic._checker.project import importers


def load_all(known: Graph, graph: Graph, manager: BuildManager) -> None:
    """Does what mypy's `process_graph` does, but leaves the `known` modules as they are."""
    manager.modules |= {name: state.tree for name, state in known.items() if state.tree}
    for cycle in build.sorted_components(graph):
        manager.scc_by_id[cycle.id] = cycle
        manager.scc_by_mod_id |= dict.fromkeys(cycle.mod_ids, cycle)
        if cycle.mod_ids <= known.keys():
            pass
        elif build.find_stale_sccs([cycle], graph, manager)[0]:
            _analyse(cycle, graph, manager)
        else:
            build.process_fresh_modules(graph, sorted(cycle.mod_ids), manager)
        manager.done_sccs.add(cycle.id)
        gc.freeze()  # as mypy does: all that it has made is in use, so collecting it is in vain
        gc.unfreeze()


def _analyse(cycle: build.SCC, graph: Graph, manager: BuildManager) -> None:
    states = [graph[name] for name in sorted(cycle.mod_ids)]
    manager.parse_all(states, post_parse=False)
    for state in states:
        for each in state.tree.defs if state.tree and state.options.ignore_errors else ():
            _empty_table(each)
    build.process_stale_scc(graph, cycle, manager)
    for state in states:
        if state.options.cache_dir == os.devnull:  # mypy hashes only what it writes
            state.interface_hash = os.urandom(16)


def _empty_table(statement: nodes.Statement) -> None:
    """Spares mypy the items of `NAMES: list[str] = [...]`, since its type is declared."""
    match statement:
        case nodes.AssignmentStmt(
            lvalues=[nodes.NameExpr(name=name)],
            rvalue=nodes.DictExpr() | nodes.ListExpr() | nodes.SetExpr() as table,
            type=types.UnboundType(args=[_, *_]),
        ) if name != "__all__":
            table.items = []
        case _:
            pass


def without(graph: Graph, is_dropped: Callable[[str], bool]) -> Graph:
    """Leaves out some modules, and each that depends on one or has looked for one in vain."""
    uses = {n: [*x.dependencies, *x.suppressed, *(x.ancestors or ())] for n, x in graph.items()}
    return {name: graph[name] for name in graph.keys() - importers(uses, is_dropped)}
