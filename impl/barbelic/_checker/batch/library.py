"""The modules that a group of programs imports, analysed once, and a program checked against them.

The program is checked under its own name and path, by mypy's own steps. Before it starts, all that
mypy knew of an earlier program is dropped, and so is every module that this one does not reach.
"""

import hashlib
import importlib
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from librt.internal import WriteBuffer
from mypy import build
from mypy.modulefinder import BuildSource
from mypy.nodes import MypyFile
from mypy.semanal import SemanticAnalyzer
from mypy.typestate import reset_global_state

from barbelic._checker.batch.invocation import Invocation, write_files
from barbelic._checker.batch.plugin_state import PluginState
from barbelic._checker.batch.programs import MAIN, Output, Task, imports_of, top_name

_ROOT = "_barbelic_imports"


class CannotShare(Exception):
    """These programs need a start of mypy each, or smaller groups."""


class Library:
    def __init__(self, mypy: Invocation, tasks: Iterable[Task]) -> None:
        self._mypy = mypy
        self._warnings = mypy.take_text()  # about the configuration, which every program gets
        messages: dict[str | None, list[str]] = defaultdict(list)

        def keep(path: str | None, lines: list[str], serious: bool) -> None:
            messages[path] += lines

        write_files(((f"{_ROOT}.py", _import_statements(tasks)),))
        root = BuildSource(os.path.abspath(f"{_ROOT}.py"), _ROOT, base_dir=mypy.folder)
        with mypy.cache(wait=True):
            result = build.build([root], mypy.options, None, keep, mypy.files)
            self._manager, self._graph = result.manager, result.graph
            for number in self._manager.top_order:
                if number not in self._manager.done_sccs:
                    names = sorted(self._manager.scc_by_id[number].mod_ids)
                    build.process_fresh_modules(self._graph, names, self._manager)
        os.unlink(f"{_ROOT}.py")
        self.needs_warm_run = mypy.needs_warm_run(result)
        del self._graph[_ROOT], self._manager.modules[_ROOT]
        self._trees = dict(self._manager.modules)
        self._missing = dict(self._manager.missing_modules)
        self._own = {name for name, x in self._graph.items() if mypy.watcher.is_own(x.xpath)}
        simplify = self._manager.errors.simplify_path
        self._inherited = {
            name: lines
            for name, state in self._graph.items()
            if (lines := messages.get(simplify(state.xpath)))
        }
        self._messages: list[str] = []
        self._manager.flush_errors = lambda _path, lines, _serious: self._print(lines)
        self._manager.cache_enabled = False
        self._manager.source_set = build.BuildSourceSet(mypy.sources)
        if "main" in self._graph or "main" in self._missing or any(mypy.take_text()):
            raise CannotShare

    def __len__(self) -> int:
        return len(self._graph)

    def names_sought(self) -> set[str]:
        """Returns the top names under which a program's file would change the library."""
        paths = self._manager.search_paths
        inside = filter(self._mypy.watcher.is_own, (*paths.mypy_path, *paths.package_path))
        return set(map(top_name, (*self._graph, *self._missing, *map(os.path.relpath, inside))))

    def digest(self) -> bytes:
        """Hashes the options, and the library's symbols as mypy would cache them."""
        data = WriteBuffer()
        self._show_only(self._trees)
        for tree in self._trees.values():
            tree.write(data)
        options = repr(self._mypy.options.select_options_affecting_cache())
        return hashlib.sha256(data.getvalue() + options.encode()).digest()

    def plugin_state(self) -> PluginState:
        plugins = self._manager.plugin._plugins[:-1]  # the last is mypy's own
        return PluginState(plugins, self._mypy.watcher.plugin_modules, self._manager.modules)

    def check(self, task: Task) -> Output | Task:
        """Type-checks one program. Returns the task instead if it needs another batch."""
        manager, mypy = self._manager, self._mypy
        self._reset(task)
        graph, new = dict(self._graph), list[build.State]()
        build.load_graph(mypy.sources, manager, graph, new)
        if unforeseen := {x.id for x in new if not mypy.watcher.is_own(x.xpath)}:
            is_stuck = unforeseen <= task.imports
            return replace(task, imports=task.imports | unforeseen, alone=is_stuck)
        reached = _reached(graph, with_ancestors=True)
        own = {state.id for state in new}
        inherited = [x for name, lines in self._inherited.items() if name in reached for x in lines]
        if self._depends_on_group(reached) or (inherited and not mypy.options.output):
            return replace(task, alone=True)

        # Of the modules in its cache, mypy loads only those that something it analyses imports.
        loaded = reached if mypy.is_from_source else _reached(graph, with_ancestors=False, of=own)
        self._show_only(loaded, {name: manager.modules[name] for name in own})
        for name in reached - own:
            for missing in graph[name].suppressed_set & self._missing.keys():
                manager.missing_modules.setdefault(missing, self._missing[missing])
        for state in new:
            manager.import_map[state.id] = state.dependencies_set
            state.options.cache_dir = os.devnull
        printed_once = len(manager.errors.only_once_messages)
        os.write(1, self._warnings[0].encode())
        os.write(2, self._warnings[1].encode())
        self._print(inherited)
        for cycle in build.sorted_components_inner(graph, own, build.PRI_INDIRECT):
            build.process_stale_scc(graph, build.SCC(set(cycle)), manager)
        self._warn_of_unused_sections(reached)
        output = mypy.output(self._messages)

        # Which module gets a note that is printed once, and the number that a type variable is
        # given, follow from the order of all that is analysed.
        is_note_in_doubt = len(own) > 1 and len(manager.errors.only_once_messages) > printed_once
        is_number_in_doubt = (mypy.is_from_source or self._own) and re.search(r"`\d", output.stdout)
        return replace(task, alone=True) if is_note_in_doubt or is_number_in_doubt else output

    def _reset(self, task: Task) -> None:
        manager, mypy = self._manager, self._mypy
        mypy.take_text()  # whatever a program that died had printed
        write_files(tuple(task.own_files.items()))
        if task.own_files.keys() != {MAIN}:
            mypy.files.flush()
            manager.find_module_cache.clear()
            importlib.invalidate_caches()
        mypy.files.forget(os.path.join(mypy.folder, MAIN))
        self._show_only(self._trees)
        manager.ast_cache.clear()
        manager.missing_modules.clear()
        manager.errors.reset()
        self._messages.clear()
        manager.semantic_analyzer = SemanticAnalyzer(
            manager.modules,
            manager.missing_modules,
            manager.incomplete_namespaces,
            manager.errors,
            manager.plugin,
            manager.import_map,
        )
        reset_global_state()

    def _show_only(self, names: Iterable[str], own: Mapping[str, MypyFile] = {}) -> None:
        modules = self._manager.modules  # mypy and its plugins hold this very dict
        modules.clear()
        modules.update({name: self._trees[name] for name in names if name not in own}, **own)

    def _depends_on_group(self, reached: set[str]) -> bool:
        """Says whether the program's output could depend on what the other programs import.

        mypy finds an installed namespace package only after it has found a module inside.
        """
        ancestors = reached & self._manager.find_module_cache.ns_ancestors.keys()
        # mypy also lists an ordinary package there, once any name was imported from it.
        namespaces = [
            x for x in ancestors & self._trees.keys() if os.path.isdir(self._trees[x].path)
        ]
        return not self._own <= reached or not all(
            any(name.startswith(f"{namespace}.") for name in reached) for namespace in namespaces
        )

    def _warn_of_unused_sections(self, reached: set[str]) -> None:
        options = self._mypy.options
        if options.warn_unused_configs:
            options.build_per_module_cache()
            for name in (*reached, *self._manager.missing_modules):
                options.clone_for_module(name)
            build.warn_unused_configs(options, self._manager.flush_errors)

    def _print(self, lines: list[str]) -> None:
        self._messages += lines
        self._mypy.show(lines)


def _import_statements(tasks: Iterable[Task]) -> str:
    statements = {"import builtins"}
    for task in tasks:
        statements.update(imports_of(task.files, but={top_name(path) for path, _ in task.files}))
        statements.update(f"import {name}" for name in task.imports)
    return "\n".join(sorted(statements))


def _reached(
    graph: build.Graph, *, with_ancestors: bool, of: Iterable[str] = ("main",)
) -> set[str]:
    queue = list(of)
    reached = set(queue)
    for name in queue:
        state = graph[name]
        direct = [x for x in state.dependencies if state.priorities.get(x) != build.PRI_INDIRECT]
        for other in direct + (state.ancestors or []) if with_ancestors else direct:
            if other not in reached and other in graph:
                reached.add(other)
                queue.append(other)
    return reached
