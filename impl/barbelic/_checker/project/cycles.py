"""Spares the modules of an import cycle that an edit has not reached.

mypy checks a whole cycle again after an edit to any part, and a cycle may be most of an app. But it
settles all the interfaces first. So the test that it applies between cycles serves within one too.
"""

from collections.abc import Iterable

from mypy.build import Graph, State


class Cycles:
    def __init__(self, graph: Graph, with_results: Iterable[str]) -> None:
        self._graph = graph
        self._used = {x: dict(graph[x].dep_hashes) for x in with_results if graph[x].is_fresh()}
        self._met: set[int] = set()
        self.spared: set[str] = set()

    def spare_beside(self, first: State) -> None:
        """Has mypy skip the functions of each such module in the cycle that it has begun."""
        cycle = first.manager.scc_by_mod_id[first.id]
        if cycle.id in self._met:
            return
        self._met.add(cycle.id)
        for state in (self._graph[name] for name in cycle.mod_ids if name in self._used):
            used = self._used[state.id]
            if state.tree and all(self._is_still(*each) for each in used.items()):
                _skip_functions(state)
                state.tree.module_refs.update(used)  # or else mypy forgets what the functions use
                self.spared.add(state.id)

    def _is_still(self, module: str, interface_hash: bytes) -> bool:
        state = self._graph[module]
        is_settled = state.manager.scc_by_mod_id[module].id in state.manager.done_sccs
        return is_settled and state.interface_hash == interface_hash


def _skip_functions(state: State) -> None:
    """A checker skips them if its file was ignored when it was made."""
    ignored = state.manager.errors.ignored_files
    ignored.add(state.xpath)
    state.free_state()
    state.type_checker()
    ignored.remove(state.xpath)
