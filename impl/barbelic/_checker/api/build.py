"""One run of mypy over a package, kept so that it can be asked about types afterwards."""

import io
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from mypy import build
from mypy.errors import CompileError
from mypy.modulefinder import BuildSource
from mypy.modules_state import modules_state
from mypy.nodes import SymbolNode
from mypy.options import Options
from mypy.plugin import Plugin, ReportConfigContext
from mypy.types import instance_cache

from barbelic._checker.contract import CannotCheck
from barbelic._checker.workspace import workspace


class Build:
    def __init__(
        self, modules: Mapping[str, Path], roots: Sequence[Path], python: Path | None
    ) -> None:
        self._sources = [BuildSource(str(file.absolute()), name) for name, file in modules.items()]
        self._roots, self._python = roots, python
        self._tops = {name.partition(".")[0] for name in modules}
        self._run()

    def owns(self, dotted_name: str) -> bool:
        return dotted_name.partition(".")[0] in self._tops

    def resume(self) -> None:
        """mypy reads its cache lazily, through globals that a later run has since replaced."""
        if modules_state.node_fixer is not self._fixer:
            modules_state.modules, modules_state.node_fixer = self.modules, self._fixer
            instance_cache.reset()

    def defines(self, dotted_name: str) -> bool:
        self.resume()
        return self.find(dotted_name) is not None

    def find(self, dotted_name: str) -> SymbolNode | None:
        parts = dotted_name.split(".")
        for cut in range(len(parts) - 1, 0, -1):
            node: SymbolNode | None = self.modules.get(".".join(parts[:cut]))
            for part in parts[cut:]:
                entry = getattr(node, "names", {}).get(part)
                node = entry.node if entry else None
            if node:
                return node
        return None

    def load(self, dotted_names: set[str]) -> None:
        """Runs again if one of these is from a library that the package does not import."""
        missing = {n.rpartition(".")[0] for n in dotted_names if not (self.owns(n) or self.find(n))}
        asked = {each.module for each in self._sources}
        if wanted := {m for m in missing if m and f"_load_{m.replace('.', '_')}" not in asked}:
            for module in wanted:
                name = f"_load_{module.replace('.', '_')}"
                self._sources.append(BuildSource(None, name, f"import {module}"))
            self._run()

    def _run(self) -> None:
        options = Options()
        options.mypy_path = [str(root.absolute()) for root in self._roots]
        options.python_executable = str(self._python or sys.executable)
        options.ignore_errors = options.ignore_missing_imports = True
        # The trees are kept for their lines and values, but no function's body is checked.
        options.preserve_asts = True
        options.per_module_options = {"*.*": {"preserve_asts": False}}
        quiet = io.StringIO()
        with workspace("api") as folder:
            options.cache_dir = str(folder)
            try:
                result = build.build(
                    self._sources,
                    options,
                    alt_lib_path=str(folder),  # or else the current folder is searched
                    stdout=quiet,
                    stderr=quiet,
                    extra_plugins=[_ReadAfresh(options, self)],
                )
            except CompileError as fault:
                reasons = "\n".join(fault.messages[:4])
                raise CannotCheck(f"the contract cannot be read:\n{reasons}") from None
        self.modules, self._fixer = result.files, modules_state.node_fixer


class _ReadAfresh(Plugin):
    """mypy's cache holds no lines or defaults, so the package's own modules never come from it."""

    def __init__(self, options: Options, owner: Build) -> None:
        super().__init__(options)
        self._owns = owner.owns

    def report_config_data(self, ctx: ReportConfigContext) -> str | None:
        return os.urandom(8).hex() if self._owns(ctx.id) else None
