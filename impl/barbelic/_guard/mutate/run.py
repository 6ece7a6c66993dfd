"""Requires a fixture to notice every mutant that is valid and not excused."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from typing import TypeAlias

from barbelic._checker import CannotCheck, cache_home, name_for
from barbelic._checker.api import Api, read_api
from barbelic._checker.batch import Setup
from barbelic._checker.project import Project
from barbelic._gate import FixtureCase, fixture_setup, load_cases
from barbelic._guard.mutate.excuses import BY_INIT, excuses_file, meant_by, read_excuses
from barbelic._guard.mutate.mutants import Mutant, derive_mutants
from barbelic._guard.mutate.runner import MutantOutcome, MutantRunner
from barbelic._guard.promises import Promises

_MOST_WORKERS = 8
_MUTANTS_WORTH_A_WORKER = 20

_Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True)
class MutationReport:
    outcomes: list[MutantOutcome]
    stale_excuses: Mapping[str, str]  # name: why it is stale
    excuses_file: Path

    def having(self, status: str) -> list[MutantOutcome]:
        return [outcome for outcome in self.outcomes if outcome.status == status]

    @property
    def passed(self) -> bool:
        return not (self.having("survived") or self.stale_excuses)


def promises_of(project: Project) -> Promises:
    if any(package.partition(".")[0] == "main" for package in project.contract.packages):
        raise CannotCheck("a fixture is checked as `main`, so it cannot import a contract so named")
    contract = project.contract
    return Promises(read_api(contract.packages, project.roots, project.environment), contract)


def try_mutants(project: Project, named: str, progress: _Progress) -> MutationReport:
    """Tries the mutants whose name holds `named`."""
    folder = project.fixtures
    excuses = read_excuses(excuses_file(folder))
    promises = promises_of(project)
    derived = derive_mutants(promises)
    chosen = [mutant for mutant in derived if named in mutant.name]
    if not derived:
        raise CannotCheck("the contract has no id, closed set, bound or frozen class to weaken")
    if not chosen:
        raise CannotCheck(f"no mutant has {named!r} in its name")
    if not any(folder.rglob("*.y*ml")):
        raise CannotCheck(f"{folder} holds no fixture; `barbelic init` writes them")
    outcomes = attempts(chosen, promises.api, load_cases(folder), fixture_setup(project), progress)
    if all(outcome.status == "invalid" for outcome in outcomes):
        raise CannotCheck(f"no mutant was valid, so nothing was proved: {outcomes[0].detail}")
    names = {mutant.name for mutant in derived}
    excuses = {meant_by(name, names): reason for name, reason in excuses.items()}
    stale = {name: "no mutant has this name" for name in excuses if name not in names}
    for index, outcome in enumerate(outcomes):
        name = outcome.mutant.name
        if name in excuses and outcome.status == "survived":
            outcomes[index] = replace(outcome, status="excused", detail=excuses[name])
        elif name in excuses and not excuses[name].startswith(BY_INIT):  # which tries no mutant
            stale[name] = f"the mutant is {outcome.status} ({outcome.detail})"
    return MutationReport(outcomes, stale, excuses_file(folder))


def attempts(
    mutants: Sequence[Mutant],
    api: Api,
    cases: Sequence[FixtureCase],
    setup: Setup,
    progress: _Progress = lambda label, total: nullcontext(lambda amount: None),
) -> list[MutantOutcome]:
    """Tries the mutants, and keeps their order. The threads only wait for mypy's processes."""
    workers = min(_cores(), _MOST_WORKERS, 1 + len(mutants) // _MUTANTS_WORTH_A_WORKER)
    idle = SimpleQueue[MutantRunner]()

    def attempt(mutant: Mutant) -> MutantOutcome:
        runner = idle.get()
        try:
            return runner.attempt(mutant)
        finally:
            idle.put(runner)

    with tempfile.TemporaryDirectory(prefix="barbelic-mutants-") as temporary:
        runners = []
        for number in range(workers):
            own = replace(setup, cache=cache_home() / name_for(f"mutants {number}"))
            runners.append(MutantRunner(api, cases, own, Path(temporary, str(number)).resolve()))
        for runner in runners:
            idle.put(runner)
        pool, outcomes = ThreadPoolExecutor(workers), []
        try:
            with progress("Trying mutants", len(mutants)) as advance:
                runners[0].require_sound_fixtures()
                for outcome in pool.map(attempt, mutants):
                    outcomes.append(outcome)
                    advance(1)
        finally:
            pool.shutdown(cancel_futures=True)
    return outcomes


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
