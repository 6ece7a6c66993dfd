"""The contracts that a project is held to, each with its fixtures."""

import importlib.util
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from barbelic._checker.contract import Contract, builtin_contract
from barbelic._gate.cases import Case, fixture_folder, load_cases


@dataclass(eq=False)
class Suite:
    contract: Contract
    is_own: bool  # the project's, not the one that ships with Barbelic

    @cached_property
    def cases(self) -> list[Case]:
        """Empty for a project that has written no fixtures yet."""
        folder = fixture_folder(self.contract)
        return [] if self.is_own and not folder.exists() else load_cases(folder)

    @cached_property
    def probes(self) -> list[Case]:
        """The cases to try an app's mypy settings on."""
        fixtures = [case for case in self.cases if not case.ordinary]
        return fixtures or load_cases(Path(__file__).parent / "plain_types")

    @cached_property
    def homes(self) -> list[Path]:
        """The folders in which the proof finds the contract's packages."""
        if self.is_own:
            return self.contract.source_roots
        specs = filter(None, map(importlib.util.find_spec, self.contract.packages))
        return [Path(spec.origin).parents[1] for spec in specs if spec.origin]


def builtin_suite() -> Suite:
    return Suite(builtin_contract(), is_own=False)
