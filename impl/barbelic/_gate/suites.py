"""The contracts that a project is held to, each with its fixtures.

Reading the fixtures takes longer than the rest of a warm run, so their outline is cached.
"""

import ast
import importlib.util
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from barbelic._checker import CannotCheck, Contract, builtin_contract, skipping_all_but
from barbelic._checker.project import FIXTURES, Project, cached_result, paths_below
from barbelic._files import shipped
from barbelic._gate.findings import Finding
from barbelic._gate.generated import is_generated

if TYPE_CHECKING:
    from barbelic._gate.cases import FixtureCase

GuaranteeStatus: TypeAlias = Literal["holds", "gaps", "fails"]

_PLAIN_TYPES = Path(__file__).parent / "plain_types"
_SEARCHED = ("MYPYPATH", "PYTHONPATH")


class Outline(NamedTuple):
    """What a run needs to know of a suite's cases, without loading them."""

    guarantees: tuple[str, ...]
    codes: frozenset[str]  # of the errors that they expect
    opt_ins: tuple[tuple[str, str], ...]  # a setting, and a guarantee that it strengthens
    forbidden: frozenset[tuple[str, ...]]  # the names of the contract's in each of those errors
    imports: tuple[str, ...]  # the dotted names that they import


def _imports(case: "FixtureCase") -> Iterator[str]:
    for node in () if case.ordinary else ast.walk(ast.parse(case.source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((start + each.name).removesuffix(".*") for each in node.names)


def _forbidden(case: "FixtureCase") -> list[tuple[str, ...]]:
    """Lists the names in each expected error, without those that the fixture defines itself."""
    own = set(re.findall(r"\b(?:def|class) (\w+)", case.source))
    return [tuple(name for name in each.names if name not in own) for each in case.expectations]


@dataclass(frozen=True)
class KnownGap:
    """A line that some checkers are known to get wrong, and the test that covers it."""

    guarantee: str
    checkers: tuple[str, ...]
    code: str
    runtime_test: str | None


@dataclass(frozen=True)
class Proof:
    # Each guarantee, its number of forbidden lines, and each checker's verdict.
    rows: Sequence[tuple[str, int, Mapping[str, GuaranteeStatus]]]
    gaps: Sequence[KnownGap]
    findings: Sequence[Finding]


@dataclass(eq=False)
class FixtureSuite:
    contract: Contract
    is_own: bool  # the project's, not the one that ships with Barbelic

    @cached_property
    def folder(self) -> Path:
        return self.contract.file.parent / FIXTURES if self.is_own else shipped(FIXTURES)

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
        def read(looked_at: set[str]) -> Outline:
            looked_at.update(self.fixtures)
            # What `init` wrote for a project only restates its types. Ours are all meant.
            written = [x for x in self.cases if not (self.is_own and is_generated(x.file))]
            return Outline(
                tuple(dict.fromkeys(case.guarantee for case in self.probes)),
                frozenset(e.code for c in self.probes if not c.needs for e in c.expectations),
                tuple(dict.fromkeys((c.needs, c.guarantee) for c in self.probes if c.needs)),
                frozenset(names for case in written for names in _forbidden(case)),
                tuple(sorted({name for case in self.cases for name in _imports(case)})),
            )

        return cached_result(("outline", self.folder, self.fixtures), read)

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

    def skipping_the_rest(self, project: Project) -> Mapping[str, Mapping[str, object]]:
        """Has mypy skip the modules that no case needs, so that no edit to them counts."""
        names = self.outline.imports if self.is_own else ()
        return skipping_all_but(names, project.roots, project.environment)

    def passes_at_once(self, project: Project) -> bool:
        """Tries the fixtures in one build, which shares the gate's libraries and so its thread.

        Only a pass counts. Any other result is left to `prove`, which reads every module.
        """

        def run(looked_at: set[str]) -> bool:
            from barbelic._checker.project import MypySettings, diagnose_strictly
            from barbelic._gate.judge import judge_cases

            looked_at.update(self.fixtures, [str(config)], project.environment.search_path)
            if not (sections := self.skipping_the_rest(project)):
                return False
            tops = {name.partition(".")[0] for name in self.outline.imports}
            packages = sorted(tops - sys.stdlib_module_names)
            settings = MypySettings(config, project.environment, project.roots, packages)
            cases = [case for case in self.cases if not case.ordinary]
            with suppress(CannotCheck):
                errors = diagnose_strictly(settings, {x.module: x.source for x in cases}, sections)
                return not any(judge_cases(cases, errors))
            return False

        config = shipped("mypy.ini")
        # The proof ignores these variables, and a build in this process cannot.
        named = (x for key in _SEARCHED for x in os.environ.get(key, "").split(os.pathsep) if x)
        elsewhere = {Path(each).absolute() for each in named}.difference(project.roots)
        if elsewhere or (self.folder / "mypy.ini").is_file():
            return False
        key = ("passes", self.fixtures, project.roots, project.environment, sys.path)
        return cached_result(key, run)

    def prove(
        self,
        others: Sequence[str],
        project: Project | None,
        advance: Callable[[int], None],
        *,
        has_passed: bool = False,
    ) -> Proof:
        """Runs the cases under mypy and the other checkers. The save contract's need no project."""

        def run() -> Proof:
            from barbelic._gate.prove import fixture_setup, prove

            return prove(self.cases, others, advance, fixture_setup(project), has_passed=has_passed)

        def on_this_install(looked_at: set[str]) -> Proof:
            looked_at.update(self.fixtures, installed, [str(shipped("mypy.ini"))])
            for home, package in zip(self.homes, self.contract.packages, strict=False):
                looked_at.update(paths_below(home / package))
            return run()

        if self.is_own or others:
            return run()
        installed = sys.path if sys.flags.safe_path else sys.path[1:]  # as mypy reads it
        proof = cached_result(("proof", installed, self.fixtures), on_this_install)
        return run() if proof.findings else proof  # a failure may have another cause


def builtin_suite() -> FixtureSuite:
    return FixtureSuite(builtin_contract(), is_own=False)
