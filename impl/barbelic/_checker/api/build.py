"""One run of mypy over a package, kept so that it can be asked about names and types afterwards."""

import hashlib
import io
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mypy import build
from mypy.defaults import RECURSION_LIMIT
from mypy.errors import CompileError
from mypy.modulefinder import BuildSource, get_search_dirs
from mypy.modules_state import modules_state
from mypy.nodes import MypyFile, SymbolNode, TypeInfo
from mypy.options import Options
from mypy.plugin import Plugin, ReportConfigContext
from mypy.types import instance_cache

from barbelic._checker.api.modules import is_installed
from barbelic._checker.api.source import Source
from barbelic._checker.contract import CannotCheck
from barbelic._checker.project import Environment, depends_on
from barbelic._checker.workspace import workspace


class Build:
    def __init__(
        self, modules: Mapping[str, Path], roots: Sequence[Path], environment: Environment
    ) -> None:
        self._files, self._imported = modules, set(modules)
        self._roots, self.environment = [root.absolute() for root in roots], environment
        self._tops = {name.partition(".")[0] for name in modules}
        self.sources: dict[str, Source] = {}  # those that have been parsed so far
        self._run()

    def owns(self, dotted_name: str) -> bool:
        """Whether it is in a top-level package that was asked for."""
        return dotted_name.partition(".")[0] in self._tops

    def is_local(self, dotted_name: str) -> bool:
        """Whether it is ours, or from a package beside ours, which is no installed library."""
        return dotted_name.partition(".")[0] in self._local_tops

    def resume(self) -> None:
        """mypy reads its cache lazily, through globals that a later run has since replaced."""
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
        """Of a module or a class."""
        if isinstance(holder, MypyFile):
            entry = holder.names.get(name)
            return entry.node if entry else self.modules.get(f"{holder.fullname}.{name}")
        entry = holder.get(name) if isinstance(holder, TypeInfo) else None
        return entry.node if entry else None

    def module_of(self, fullname: str) -> str:
        """The module that holds a definition, or empty."""
        module = fullname.rpartition(".")[0]
        while module and module not in self.modules:
            module = module.rpartition(".")[0]
        return module

    def source(self, module: str) -> Source:
        if module not in self.sources:
            file = Path(self.modules[module].path)
            text = "" if file.is_dir() else None  # a package without an `__init__`
            self.sources[module] = Source(module, file, self.options, text)
        return self.sources[module]

    def locate(self, fullname: str) -> tuple[Source | None, str]:
        """The source that holds a definition, and the definition's name in it."""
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

    def _run(self) -> None:
        options = self.options = Options()
        libraries = get_search_dirs(self.environment.python)[1]
        options.mypy_path = [str(root) for root in self._roots if str(root) not in libraries]
        options.python_executable = self.environment.python
        options.python_version = self.environment.version
        options.platform = self.environment.platform
        options.ignore_errors = options.ignore_missing_imports = True
        options.per_module_options = {
            f"{top}.*": {"follow_untyped_imports": True} for top in sorted(self._tops)
        }
        sources = [BuildSource(str(file.absolute()), name) for name, file in self._files.items()]
        # mypy loads from its cache only what a module that it checks needs, and it checks any text.
        imports = "".join(f"import {module}\n" for module in sorted(self._imported))
        sources.append(BuildSource(None, "_barbelic_reader", imports))
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        quiet = io.StringIO()
        with workspace(f"api {self.environment}") as folder:
            options.cache_dir = str(folder)
            try:
                result = build.build(
                    sources,
                    options,
                    alt_lib_path=str(folder),  # or else the current folder is searched
                    stdout=quiet,
                    stderr=quiet,
                    extra_plugins=[_ByContent(options)],
                )
            except CompileError as fault:
                reasons = "\n".join(fault.messages[:4])
                raise CannotCheck(f"the contract cannot be read:\n{reasons}") from None
        self.modules, self._fixer = result.files, modules_state.node_fixer
        system = result.manager.fscache
        looked_for = (path for path in list(system.stat_or_none_cache) if not system.isdir(path))
        depends_on(*(path for path in looked_for if not path.startswith(str(folder))))
        for name, tree in self.modules.items():  # the cache has where a like file was before
            tree.path = result.graph[name].xpath
        self._local_tops = self._tops | {
            name.partition(".")[0]
            for name, tree in self.modules.items()
            if not is_installed(file := Path(tree.path))
            and any(map(file.is_relative_to, self._roots))
        }


class _ByContent(Plugin):
    """mypy trusts its cache for a file of the same size and whole-second time."""

    def report_config_data(self, ctx: ReportConfigContext) -> str | None:
        file = Path(ctx.path)
        return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
