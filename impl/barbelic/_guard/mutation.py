"""Requires a fixture to notice every mutant that is valid and not excused."""

import multiprocessing
import os
import tempfile
import tomllib
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from barbelic._gate import GateError
from barbelic._gate.cases import load_cases

from .checkout import Project
from .lockfile import CannotJudge
from .mutants import Mutant
from .trial import Bench, Outcome

EXCUSES_PATH = "typecheck_fixtures/signatures/excuses.toml"
_MOST_WORKERS = 8
_MUTANTS_WORTH_A_WORKER = 10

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


def try_mutants(
    project: Project, derived: Sequence[Mutant], chosen: Sequence[Mutant], tick: Callable[[], None]
) -> MutationReport:
    excuses = _read_excuses(project.root / EXCUSES_PATH)
    names = {mutant.name for mutant in derived}
    stale = {name: "no mutant has this name" for name in excuses if name not in names}
    workers = min(_cores(), _MOST_WORKERS, 1 + len(chosen) // _MUTANTS_WORTH_A_WORKER)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="barbelic-mutants-") as folder:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        try:
            for outcome in pool.map(partial(_attempt, project, Path(folder).resolve()), chosen):
                name = outcome.mutant.name
                if name in excuses and outcome.status == "survived":
                    outcome = replace(outcome, status="excused", detail=excuses[name])
                elif name in excuses:
                    stale[name] = f"the mutant is {outcome.status} ({outcome.detail})"
                outcomes.append(outcome)
                tick()
        except (GateError, BrokenProcessPool) as fault:
            raise CannotJudge(str(fault)) from None
        finally:
            pool.shutdown(cancel_futures=True)
    if all(outcome.status == "invalid" for outcome in outcomes):
        raise CannotJudge(f"no mutant was valid, so nothing was proved: {outcomes[0].detail}")
    return MutationReport(outcomes, stale)


def _attempt(project: Project, folder: Path, mutant: Mutant) -> Outcome:
    if not _benches:
        cases = load_cases(project.root / "typecheck_fixtures")
        _benches.append(Bench(project.packages(), cases, Path(tempfile.mkdtemp(dir=folder))))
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
