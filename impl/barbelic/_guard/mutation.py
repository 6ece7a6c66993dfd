"""Requires a fixture to notice every mutant that is valid and not excused."""

import multiprocessing
import os
import tempfile
import tomllib
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

from barbelic._gate import GateError
from barbelic._gate.cases import load_cases
from barbelic._guard.checkout import Project
from barbelic._guard.lockfile import CannotJudge
from barbelic._guard.mutant_bench import Bench, Outcome, copy_packages
from barbelic._guard.mutants import Mutant, derive_mutants

EXCUSES_PATH = "typecheck_fixtures/signatures/excuses.toml"
_MOST_WORKERS = 8
_MUTANTS_WORTH_A_WORKER = 10

_Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
_benches: list[Bench] = []  # a worker's own, made for its first mutant


@dataclass(frozen=True)
class MutationReport:
    outcomes: list[Outcome]
    stale_excuses: Mapping[str, str]  # name: why it is stale

    def having(self, status: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == status]

    @property
    def passed(self) -> bool:
        return not (self.having("survived") or self.stale_excuses)


def try_mutants(project: Project, named: str, progress: _Progress) -> MutationReport:
    """Tries the mutants whose name holds `named`."""
    excuses = _read_excuses(project.root / EXCUSES_PATH)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="barbelic-mutants-") as temporary:
        # One snapshot serves the whole run, so an edit in the meantime cannot spoil a mutant.
        folder = Path(temporary).resolve()
        packages = copy_packages(project.packages(), folder)
        derived = derive_mutants(packages)
        chosen = [mutant for mutant in derived if named in mutant.name]
        if not chosen:
            raise CannotJudge(f"no mutant has {named!r} in its name")
        workers = min(_cores(), _MOST_WORKERS, 1 + len(chosen) // _MUTANTS_WORTH_A_WORKER)
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        try:
            with progress("Trying mutants", len(chosen)) as advance:
                for outcome in pool.map(partial(_attempt, project, packages, folder), chosen):
                    outcomes.append(outcome)
                    advance(1)
        except (GateError, BrokenProcessPool) as fault:
            raise CannotJudge(str(fault)) from None
        finally:
            pool.shutdown(cancel_futures=True)
    if all(outcome.status == "invalid" for outcome in outcomes):
        raise CannotJudge(f"no mutant was valid, so nothing was proved: {outcomes[0].detail}")
    return _with_excuses(outcomes, excuses, {mutant.name for mutant in derived})


def _with_excuses(
    outcomes: list[Outcome], excuses: Mapping[str, str], names: set[str]
) -> MutationReport:
    stale = {name: "no mutant has this name" for name in excuses if name not in names}
    judged = []
    for outcome in outcomes:
        name = outcome.mutant.name
        if name in excuses and outcome.status == "survived":
            outcome = replace(outcome, status="excused", detail=excuses[name])
        elif name in excuses:
            stale[name] = f"the mutant is {outcome.status} ({outcome.detail})"
        judged.append(outcome)
    return MutationReport(judged, stale)


def _attempt(
    project: Project, packages: Mapping[str, Path], folder: Path, mutant: Mutant
) -> Outcome:
    if not _benches:
        cases = load_cases(project.root / "typecheck_fixtures")
        _benches.append(Bench(packages, cases, Path(tempfile.mkdtemp(dir=folder))))
    return _benches[0].attempt(mutant)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _read_excuses(file: Path) -> dict[str, str]:
    try:
        excuses = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except ValueError as fault:
        raise CannotJudge(f"{EXCUSES_PATH} is not UTF-8 TOML: {fault}") from None
    for name, reason in excuses.items():
        if not (isinstance(reason, str) and reason.strip()):
            raise CannotJudge(f'{EXCUSES_PATH}: expected "mutant name" = "reason", at {name!r}')
    return excuses
