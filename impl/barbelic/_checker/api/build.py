"""One run of mypy over a package, kept so that it can be asked about names and types afterwards."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path

from mypy.build import Graph
from mypy.modulefinder import BuildSource, get_search_dirs
from mypy.modules_state import modules_state
from mypy.nodes import MypyFile, SymbolNode, TypeInfo
from mypy.options import Options
from mypy.types import instance_cache

from barbelic._checker.api.graphs import load_all, without
from barbelic._checker.api.modules import is_installed
from barbelic._checker.api.source import ParsedModule
from barbelic._checker.contract import CannotCheck
from barbelic._checker.project import OWN_VALUES, Environment, UnreadableSource, build_interfaces

_IMPORTER = "_barbelic_reader"


class Build:
    def __init__(
        self,
        modules: Mapping[str, Path],
        roots: Sequence[Path],
        environment: Environment,
        beside: "Build | None" = None,
        sections: Mapping[str, Mapping[str, object]] = {},
    ) -> None:
        """It shares the libraries that another version, `beside`, has loaded."""
        self._is_second, self._sections = beside is not None, sections
        self._files, self._imported = modules, set(modules)
        self._roots, self.environment = [root.absolute() for root in roots], environment
        self._tops = {name.partition(".")[0] for name in modules}
        self.sources: dict[str, ParsedModule] = {}  # those that have been parsed so far
        self._run(beside._libraries(self) if beside and beside.environment == environment else {})

    def owns(self, dotted_name: str) -> bool:
        """Tells whether it is in a top-level package that was asked for."""
        return dotted_name.partition(".")[0] in self._tops

    def is_local(self, dotted_name: str) -> bool:
        """Tells whether it is from the contract or a package beside it, and not a library's."""
        return dotted_name.partition(".")[0] in self._local_tops

    def resume(self) -> None:
        """Points mypy's globals back at this build, since mypy loads lazily through them."""
        if modules_state.node_fixer is not self._fixer:
            modules_state.modules, modules_state.node_fixer = self.modules, self._fixer
            instance_cache.reset()

    def find(self, dotted_name: str) -> SymbolNode | None:
        self.resume()
        parts = dotted_name.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            node: SymbolNode | None = self.modules.get(".".join(parts[:cut]))
            for part in parts[cut:]:
                node = node and self.member(node, part)
            if node:
                return node
        return self.modules.get(dotted_name)

    def member(self, holder: SymbolNode, name: str) -> SymbolNode | None:
        """Looks up a name in a module or a class."""
        if isinstance(holder, MypyFile):
            entry = holder.names.get(name)
            return entry.node if entry else self.modules.get(f"{holder.fullname}.{name}")
        entry = holder.get(name) if isinstance(holder, TypeInfo) else None
        return entry.node if entry else None

    def module_of(self, fullname: str) -> str:
        """Returns the module that holds a definition, or empty."""
        module = fullname.rpartition(".")[0]
        while module and module not in self.modules:
            module = module.rpartition(".")[0]
        return module

    @cached_property
    def defined_names(self) -> Counter[str]:
        """For each name, how many of the project's modules define it."""
        own = (tree for name, tree in self.modules.items() if self.is_local(name))
        return Counter(
            name
            for tree in own
            for name, entry in tree.names.items()
            if entry.fullname == f"{tree.fullname}.{name}"
        )

    def source(self, module: str) -> ParsedModule:
        """Returns a module's statements. No module, or one without an `__init__`, has none."""
        if module not in self.sources:
            file = Path(self.modules[module].path if module else "")
            text = "" if file.is_dir() else None
            self.sources[module] = ParsedModule(module, file, self.options, text)
        return self.sources[module]

    def locate(self, fullname: str) -> tuple[ParsedModule, str]:
        """Returns the source that holds a definition, and the definition's name in it."""
        if fullname not in self._located:
            module = self.module_of(fullname)
            self._located[fullname] = self.source(module), fullname.removeprefix(f"{module}.")
        return self._located[fullname]

    def load(self, dotted_names: Iterable[str]) -> None:
        """Runs again if one of these is from a module that the package does not import."""
        lacking = (each for each in dotted_names if not self.find(each))
        holders = {n.rsplit(".", cut + 1)[0] for n in lacking for cut in range(n.count("."))}
        names = (each for each in holders if all(map(str.isidentifier, each.split("."))))
        wanted = {each for each in names if not self.find(each)}
        if wanted - self._imported:
            self._imported |= wanted
            self._run(self._unedited())

    def errors(self, programs: Sequence[str]) -> list[tuple[int, str] | None]:
        """Type-checks each program as a module, and returns its first error's line and message."""
        sources = [
            BuildSource(f"_barbelic_{number}.py", f"_barbelic_{number}", f"{text}\n")
            for number, text in enumerate(programs)
        ]
        found = self._build(sources, self._unedited())[sources[0].module].manager.errors
        errors = (found.error_info_map.get(each.path or "", ()) for each in sources)
        return [
            min(((e.line, e.message) for e in each if e.severity == "error"), default=None)
            for each in errors
        ]

    def _libraries(self, other: "Build") -> Graph:
        """Returns the modules that mean the same to both, since neither's roots can affect them."""
        found = (path for root in (*self._roots, *other._roots) for path in root.glob("*"))
        tops = {path.stem.removesuffix("-stubs") for path in found} | self._tops | other._tops
        return without(self._graph, lambda name: name.partition(".")[0] in tops)

    def _unedited(self) -> Graph:
        edited = {name for name, was in self._stamps.items() if was != self._stamp(name)}
        return without(self._graph, edited.__contains__)

    def _stamp(self, module: str) -> tuple[int, int]:
        status = os.stat(self.modules[module].path)
        return status.st_size, status.st_mtime_ns

    def _build(self, programs: Sequence[BuildSource], known: Graph) -> Graph:
        # With the gate's options for libraries, either of the two finds them in the other's cache.
        options = self.options = Options().apply_changes(OWN_VALUES)
        options.process_strict_bytes()
        others, libraries = get_search_dirs(self.environment.python)
        # A .pth file may add another environment's packages, as with `uv run --with`.
        libraries = [*libraries, *(each for each in others if is_installed(each))]
        options.mypy_path = [  # mypy refuses any folder within a library's, by its own spelling
            str(root) for root in self._roots if not any(map(root.is_relative_to, libraries))
        ]
        options.python_executable = self.environment.python
        options.python_version = self.environment.version
        options.platform = self.environment.platform
        own = {"ignore_errors": True, "follow_untyped_imports": True, "allow_redefinition": False}
        once = {"allow_redefinition": False, "cache_dir": os.devnull}
        changes = own | once if self._is_second else own  # the cache keeps the first version
        options.per_module_options = {f"{top}.*": {**changes} for top in sorted(self._tops)}
        for glob, section in self._sections.items():
            options.per_module_options.setdefault(glob, {}).update(section)
        options.per_module_options |= {each.module: {**once} for each in programs}
        sources = [BuildSource(str(file.absolute()), name) for name, file in self._files.items()]
        try:
            return build_interfaces([*sources, *programs], options, known, partial(load_all, known))
        except UnreadableSource as fault:
            reasons = "\n".join(str(fault).split("\n")[1:5])
            raise CannotCheck(f"the contract cannot be read:\n{reasons}") from None

    def _run(self, known: Graph) -> None:
        imports = "".join(f"import {module}\n" for module in sorted(self._imported))
        graph = self._graph = self._build([BuildSource(None, _IMPORTER, imports)], known)
        self.modules, self._fixer = graph.pop(_IMPORTER).manager.modules, modules_state.node_fixer
        del self.modules[_IMPORTER]
        self._located: dict[str, tuple[ParsedModule, str]] = {}
        self.constants: dict[tuple[str, int], str] = {}  # as `Values` wrote them, at each depth
        for name, tree in self.modules.items():  # the cache has where a like file was before
            tree.path = graph[name].xpath
        self._local_tops = self._tops | {
            name.partition(".")[0]
            for name, tree in self.modules.items()
            if not is_installed(file := Path(tree.path))
            and any(map(file.is_relative_to, self._roots))
        }
        self._stamps = {name: self._stamp(name) for name in graph if self.is_local(name)}
