"""One run of mypy over a package, kept so that it can be asked about names and types afterwards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from mypy.build import Graph
from mypy.modulefinder import BuildSource, get_search_dirs
from mypy.modules_state import modules_state
from mypy.nodes import MypyFile, SymbolNode, TypeInfo
from mypy.options import Options
from mypy.types import instance_cache

from barbelic._checker.api.modules import is_installed
from barbelic._checker.api.source import ParsedModule
from barbelic._checker.contract import CannotCheck
from barbelic._checker.project import OWN_VALUES, Environment, UnreadableSource, build_interfaces


class Build:
    def __init__(
        self, modules: Mapping[str, Path], roots: Sequence[Path], environment: Environment
    ) -> None:
        self._files, self._imported = modules, set(modules)
        self._roots, self.environment = [root.absolute() for root in roots], environment
        self._tops = {name.partition(".")[0] for name in modules}
        self.sources: dict[str, ParsedModule] = {}  # those that have been parsed so far
        self._run()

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
        if module not in self.sources:
            file = Path(self.modules[module].path)
            text = "" if file.is_dir() else None  # a package without an `__init__`
            self.sources[module] = ParsedModule(module, file, self.options, text)
        return self.sources[module]

    def locate(self, fullname: str) -> tuple[ParsedModule | None, str]:
        """Returns the source that holds a definition, and the definition's name in it."""
        module = self.module_of(fullname)
        return self.source(module) if module else None, fullname.removeprefix(f"{module}.")

    def load(self, dotted_names: set[str]) -> None:
        """Runs again if one of these is from a module that the package does not import."""
        holders = set()
        for name in (each for each in dotted_names if not self.find(each)):
            parts = name.split(".")
            holders |= {".".join(parts[:cut]) for cut in range(1, len(parts))}
        wanted = {
            m for m in holders if all(map(str.isidentifier, m.split("."))) and not self.find(m)
        }
        if wanted - self._imported:
            self._imported |= wanted
            self._run()

    def errors(self, programs: Sequence[str]) -> list[tuple[int, str] | None]:
        """Type-checks each program as a module, and returns its first error's line and message."""
        sources = [
            BuildSource(f"_barbelic_{number}.py", f"_barbelic_{number}", f"{text}\n")
            for number, text in enumerate(programs)
        ]
        found = self._graph(sources)["builtins"].manager.errors.error_info_map
        errors = (found.get(each.path or "", ()) for each in sources)
        return [
            min(((e.line, e.message) for e in each if e.severity == "error"), default=None)
            for each in errors
        ]

    def _graph(self, programs: Sequence[BuildSource]) -> Graph:
        # With the gate's options for libraries, either of the two finds them in the other's cache.
        options = self.options = Options().apply_changes(OWN_VALUES)
        options.process_strict_bytes()
        others, libraries = get_search_dirs(self.environment.python)
        # A .pth file may add another environment's packages, as with `uv run --with`.
        libraries = [*libraries, *(each for each in others if is_installed(Path(each)))]
        options.mypy_path = [  # mypy refuses any folder within a library's, by its own spelling
            str(root) for root in self._roots if not any(map(root.is_relative_to, libraries))
        ]
        options.python_executable = self.environment.python
        options.python_version = self.environment.version
        options.platform = self.environment.platform
        own = {"ignore_errors": True, "follow_untyped_imports": True, "allow_redefinition": False}
        options.per_module_options = {f"{top}.*": {**own} for top in sorted(self._tops)}
        options.per_module_options |= {p.module: {"allow_redefinition": False} for p in programs}
        sources = [BuildSource(str(file.absolute()), name) for name, file in self._files.items()]
        try:
            return build_interfaces([*sources, *programs], options).graph
        except UnreadableSource as fault:
            reasons = "\n".join(str(fault).split("\n")[1:5])
            raise CannotCheck(f"the contract cannot be read:\n{reasons}") from None

    def _run(self) -> None:
        # mypy loads from its cache only what a module that it checks needs, and it checks any text.
        imports = "".join(f"import {module}\n" for module in sorted(self._imported))
        graph = self._graph([BuildSource(None, "_barbelic_reader", imports)])
        self.modules, self._fixer = graph["builtins"].manager.modules, modules_state.node_fixer
        for name, tree in self.modules.items():  # the cache has where a like file was before
            tree.path = graph[name].xpath
        self._local_tops = self._tops | {
            name.partition(".")[0]
            for name, tree in self.modules.items()
            if not is_installed(file := Path(tree.path))
            and any(map(file.is_relative_to, self._roots))
        }
