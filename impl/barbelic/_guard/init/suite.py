"""Writes the fixture files: one case for each public module and guarantee.

A file's first line holds a digest of the rest. A file that still matches it is rewritten freely,
unless that would drop a promise which the contract has broken. Any other file is a person's, and
is only read, for the promises that it holds. Renaming a guarantee is no edit, and the name stays.
"""

import tempfile
import textwrap
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.batch import Setup
from barbelic._gate import is_generated, load_cases, signed, try_cases
from barbelic._guard.init.programs import program
from barbelic._guard.init.spelling import snake_case
from barbelic._guard.init.twins import Proposer, TwinLines
from barbelic._guard.init.verify import Refusal, verified_twins
from barbelic._guard.promises import (
    PROMISE_MARK,
    Promise,
    Promises,
    titles_held,
    titles_in,
    variables_at,
)


@dataclass
class SuitePlan:
    files: dict[Path, str] = field(default_factory=dict)
    outdated: list[Path] = field(default_factory=list)  # of ours, and no longer needed
    broken: dict[Path, list[str]] = field(default_factory=dict)  # ours, with promises now gone
    refused: dict[Promise, Refusal] = field(default_factory=dict)


def plan_suite(promises: Promises, folder: Path, target: Path, setup: Setup) -> SuitePlan:
    """Plans what to write into `target`, given the cases in and below `folder`."""
    proposer = Proposer(promises)
    outcomes = verified_twins(proposer, setup)
    suite = SuitePlan(
        refused={p: each for p, each in outcomes.items() if isinstance(each, Refusal)}
    )
    twins = {promise: each for promise, each in outcomes.items() if isinstance(each, TwinLines)}
    for promise, refusal in suite.refused.items():
        if promise.kind == "disjoint" and promise.part and refusal.is_unenforced:
            raise CannotCheck(f"the types under `disjoint` overlap: {refusal.reason}")

    cases = load_cases(folder) if any(folder.rglob("*.y*ml")) else []
    ours = [case for case in cases if is_generated(case.file)]
    titles = {promise.title for promise in twins}
    gone = {c.file: [t for t in titles_in(c.source) if t not in titles] for c in ours}
    for trial in try_cases([case for case in ours if gone[case.file]], setup):
        if trial.failures:
            suite.broken[trial.case.file] = gone[trial.case.file]
    kept = [case for case in cases if case not in ours or case.file in suite.broken]
    held = {title for case in kept for title in titles_held(case.source)}
    twins = {promise: each for promise, each in twins.items() if promise.title not in held}

    taken = {name.lower() for case in kept for name in (case.name, case.file.stem[len("test_") :])}
    while True:
        texts = _case_files(twins, proposer, taken, {case.name: case.guarantee for case in ours})
        failing = _failing(texts, setup)
        if not failing:
            break
        for promise in [each for each in twins if each.title in failing]:
            suite.refused[promise] = Refusal(failing[promise.title])
            del twins[promise]
    suite.files = {target / name: text for name, text in texts.items()}
    suite.outdated = [c.file for c in cases if c not in kept and c.file not in suite.files]
    return suite


def _case_files(
    twins: Mapping[Promise, TwinLines],
    proposer: Proposer,
    taken: set[str],
    renamed: Mapping[str, str],
) -> dict[str, str]:
    groups, homes = defaultdict(list), _homes(proposer.promises)
    for promise in twins:
        home = homes[promise.subject.name]
        groups[home, _guarantee(promise, proposer.promises)].append(promise)
    files = {}
    for (module, guarantee), group in sorted(groups.items()):
        name = first = snake_case(f"{module} {guarantee}")
        number = 1
        while name in taken or f"test_{name}.yml" in files:
            number += 1
            name = f"{first}_{number}"
        functions = _functions({each: twins[each] for each in group}, proposer)
        source = program(functions, proposer.spell)
        case = f"- case: {name}\n  guarantee: {renamed.get(name, guarantee)}\n  main: |\n"
        files[f"test_{name}.yml"] = signed(case + textwrap.indent(source, "    "))
    return files


def _functions(twins: Mapping[Promise, TwinLines], proposer: Proposer) -> dict[str, list[str]]:
    """Returns a function for each class or function.

    Its lines share an accepted twin where they can.
    """
    functions: dict[str, list[str]] = defaultdict(list)
    last_accepted: dict[str, str] = {}
    for promise, (accepted, forbidden) in twins.items():
        name = f"use_{snake_case(proposer.promises.title(promise.subject))}"
        name += "_" if name in proposer.spell.origins else ""
        functions[name].append(PROMISE_MARK + promise.title)
        functions[name] += (
            [forbidden] if last_accepted.get(name) == accepted else [accepted, forbidden]
        )
        last_accepted[name] = accepted
    return functions


def _homes(promises: Promises) -> dict[str, str]:
    """Returns for each definition the public module that offers it or its neighbours."""
    public = promises.api.public_names
    modules = {s.name: s.name.removesuffix(f".{promises.title(s)}") for s in promises.definitions}
    homes = {name: public[name][0].rpartition(".")[0] for name in modules if name in public}
    near = {modules[name]: home for name, home in reversed(homes.items())}
    return {name: near.get(module, module) for name, module in modules.items()} | homes


def _guarantee(promise: Promise, promises: Promises) -> str:
    core = None
    if promise.kind == "typed" and promise.slot and promise.part:
        core = promises.guarded_member(promise.part, variables_at(promise.slot))
    if promise.kind == "id" or (core and promises.id_base(core)):
        return "Ids"
    if promise.kind == "disjoint" or (core and core.name in promises.disjoint):
        return "Disjoint errors"
    return {"frozen": "Immutability", "bound": "Bounds"}.get(promise.kind, "Closed sets")


def _failing(files: Mapping[str, str], setup: Setup) -> dict[str, str]:
    """Twins that hold alone may fail among others, since an assignment narrows a type."""
    if not files:
        return {}
    with tempfile.TemporaryDirectory(prefix="barbelic-") as temporary:
        for name, text in files.items():
            Path(temporary, name).write_text(text, "utf-8")
        trials = list(try_cases(load_cases(Path(temporary)), setup))
    failing = {}
    for failure in (each for trial in trials for each in trial.failures):
        above = titles_in("\n".join(failure.case.source.split("\n")[: failure.line]))
        problem = f"for `{failure.text}` mypy gives {failure.got}"
        if not above:
            raise CannotCheck(f"the case {failure.case.name} cannot be written: {problem}")
        failing[above[-1]] = problem
    return failing
