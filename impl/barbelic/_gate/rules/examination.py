"""Applies the rules: to each module as it is checked, and then to the flows between modules."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from barbelic._checker.code import UNKNOWN, Diagnostic, Frame, Graph, Module, Origins, Reach
from barbelic._gate.findings import Finding
from barbelic._gate.rules.catalogue import RULES
from barbelic._gate.rules.rule import Hit, Question, Rule, short

_DEEPEST_CALLER = 4


@dataclass(frozen=True)
class Examined:
    findings: list[Finding]
    uses_contract: bool
    summary: str  # for `link`


def examine(
    module: Module,
    path: Path,
    *,
    ignores: Mapping[int, tuple[str, ...]],
    no_type_checks: Collection[int],
    is_maker: bool,
) -> Examined:
    """`ignores` gives the codes of each line's `# type: ignore`, where none means all."""
    diagnostics = [
        replace(each, hidden_by=_hider(each, ignores, no_type_checks))
        for each in module.diagnostics
    ]
    module = replace(module, diagnostics=diagnostics, is_maker=is_maker)
    findings, questions = set(), []
    for rule in RULES.values():
        for found in rule.find(module) if rule.find else ():
            if isinstance(found, Hit):
                findings.add(_finding(rule, path, found))
            else:
                questions.append((rule.name, asdict(found)))
    summary = ""
    if module.uses_contract:
        kept = {"graph": vars(module.graph()), "questions": questions}
        summary = json.dumps(kept, separators=(",", ":"))
    return Examined(sorted(findings), module.uses_contract, summary)


def link(summaries: Mapping[Path, str]) -> list[Finding]:
    """The findings that depend on more than one function."""
    kept = {path: json.loads(summaries[path]) for path in sorted(summaries) if summaries[path]}
    origins = Origins({path: Graph(**each["graph"]) for path, each in kept.items()})
    return sorted(
        {
            finding
            for path, each in kept.items()
            for name, question in each["questions"]
            for finding in _answers(RULES[name], Question(**question), path, origins)
        }
    )


def _answers(
    rule: Rule, question: Question, home: Path, origins: Origins[Path]
) -> Iterator[Finding]:
    """Where a parameter decides it, the fault is reported at each call that gives a bad value."""
    waiting: list[tuple[Path, int, str, tuple[Frame, ...]]]
    waiting = [(home, question.line, question.function, ())]
    while waiting and rule.answer:
        path, line, function, calls = waiting.pop()
        labels = _Labels(origins, home, calls)
        if hit := rule.answer(question, labels):
            where = f", in {short(question.function)}" if calls else ""
            yield _finding(rule, path, Hit(line, hit.message + where, hit.fix))
        elif labels.met_a_parameter and len(calls) < _DEEPEST_CALLER:
            for path, line, caller, call in origins.callers(function):
                waiting += [] if call in calls else [(path, line, caller, (*calls, call))]


@dataclass
class _Labels:
    origins: Origins[Path]
    home: Path
    calls: tuple[Frame, ...]
    met_a_parameter: bool = False

    def __call__(self, step: int, reach: Reach, sort: str) -> set[str]:
        found = self.origins.labels(self.home, step, reach, sort, self.calls, any_caller=False)
        self.met_a_parameter |= UNKNOWN in found
        return found - {UNKNOWN}

    def from_any_caller(self, step: int, sort: str) -> set[str]:
        found = self.origins.labels(self.home, step, "kept", sort, self.calls, any_caller=True)
        self.met_a_parameter |= UNKNOWN in found
        return found


def _finding(rule: Rule, path: Path, hit: Hit) -> Finding:
    return Finding(path, hit.line, rule.kind, hit.message, hit.fix, rule=rule.name)


def _hider(
    error: Diagnostic, ignores: Mapping[int, tuple[str, ...]], no_type_checks: Collection[int]
) -> str | None:
    for line in error.ignorable_on:
        if line in ignores and error.code in (ignores[line] or (error.code,)):
            return "# type: ignore"
    return None if error.decorator_lines.isdisjoint(no_type_checks) else "@no_type_check"
