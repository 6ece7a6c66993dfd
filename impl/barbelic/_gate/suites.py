"""The contracts that a project is held to, each with its fixtures.

Reading the fixtures takes longer than the rest of a warm run, so their outline is cached.
"""

import importlib.util
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from barbelic._checker import Contract, builtin_contract
from barbelic._checker.project import Environment, cached_result, paths_below
from barbelic._files import shipped
from barbelic._gate.findings import Finding

if TYPE_CHECKING:
    from barbelic._gate.cases import FixtureCase
    from barbelic._gate.prove import KnownGap

_FIXTURES = "typecheck_fixtures"
_PLAIN_TYPES = Path(__file__).parent / "plain_types"


class Outline(NamedTuple):
    """What the app's check needs to know of a suite's cases, without loading them."""

    guarantees: tuple[str, ...]
    codes: frozenset[str]  # of the errors that they expect
    opt_ins: tuple[tuple[str, str], ...]  # a setting, and a guarantee that it strengthens
    forbidden: frozenset[tuple[str, ...]]  # the names of the contract's in each of those errors


def _forbidden(case: "FixtureCase", names: Sequence[str]) -> tuple[str, ...]:
    """Leaves out the names that the fixture defines for itself."""
    own = re.findall(r"\b(?:def|class) (\w+)", case.source)
    return tuple(name for name in names if name not in own)


@dataclass(frozen=True)
class ProofSummary:
    rows: Sequence[tuple[str, int, dict[str, str]]]  # guarantee, forbidden lines, each verdict
    gaps: "Sequence[KnownGap]" = ()
    findings: Sequence[Finding] = ()


@dataclass(eq=False)
class FixtureSuite:
    contract: Contract
    is_own: bool  # the project's, not the one that ships with Barbelic

    @cached_property
    def folder(self) -> Path:
        return self.contract.file.parent / _FIXTURES if self.is_own else shipped(_FIXTURES)

    @cached_property
    def cases(self) -> "list[FixtureCase]":
        """Loads the cases. A project may have written none yet."""
        from barbelic._gate.cases import load_cases

        return [] if self.is_own and not self.folder.exists() else load_cases(self.folder)

    @cached_property
    def probes(self) -> "list[FixtureCase]":
        """Picks the cases on which to try an app's mypy settings."""
        from barbelic._gate.cases import load_cases

        return [case for case in self.cases if not case.ordinary] or load_cases(_PLAIN_TYPES)

    @cached_property
    def outline(self) -> Outline:
        def read(looked_at: set[str]) -> tuple[object, ...]:
            looked_at.update(self.fixtures)
            return (
                tuple(dict.fromkeys(case.guarantee for case in self.probes)),
                frozenset(e.code for c in self.probes if not c.needs for e in c.expectations),
                tuple(dict.fromkeys((c.needs, c.guarantee) for c in self.probes if c.needs)),
                frozenset(_forbidden(c, e.names) for c in self.cases for e in c.expectations),
            )

        return Outline._make(cached_result(("outline", self.folder, self.fixtures), read))

    @cached_property
    def homes(self) -> list[Path]:
        """Lists the folders in which the proof finds the contract's packages."""
        if self.is_own:
            return self.contract.source_roots
        specs = filter(None, map(importlib.util.find_spec, self.contract.packages))
        return [Path(spec.origin).parents[1] for spec in specs if spec.origin]

    @property
    def fixtures(self) -> list[str]:
        """Lists the fixtures' files. In a cache key, they show a file that comes or goes."""
        return list(paths_below(self.folder))

    def prove(
        self, others: Sequence[str], environment: Environment | None, advance: Callable[[int], None]
    ) -> ProofSummary:
        """Runs the cases under mypy and the other checkers, in this environment."""
        if self.is_own or others:
            return self._prove(others, environment, advance)
        afresh: list[ProofSummary] = []

        def passed(looked_at: set[str]) -> Sequence[tuple[str, int, dict[str, str]]]:
            # The built-in contract's proof rests on this install alone, mypy included.
            looked_at.update(self.fixtures, installed, [str(shipped("mypy.ini"))])
            for home, package in zip(self.homes, self.contract.packages, strict=False):
                looked_at.update(paths_below(home / package))
            afresh.append(self._prove((), None, advance))
            return [] if afresh[0].findings else afresh[0].rows

        installed = sys.path if sys.flags.safe_path else sys.path[1:]  # as mypy reads it
        rows = cached_result(("proof", installed, self.fixtures), passed)
        return (
            afresh[0] if afresh else ProofSummary(rows) if rows else self._prove((), None, advance)
        )

    def _prove(
        self, others: Sequence[str], environment: Environment | None, advance: Callable[[int], None]
    ) -> ProofSummary:
        from barbelic._gate.prove import fixture_setup, prove

        setup = fixture_setup(self.contract, environment)
        proof = prove(self.cases, others, advance, setup)
        rows = [(g.name, g.forbidden_lines, dict[str, str](g.verdicts)) for g in proof.guarantees]
        return ProofSummary(rows, proof.gaps, proof.findings)


def builtin_suite() -> FixtureSuite:
    return FixtureSuite(builtin_contract(), is_own=False)
