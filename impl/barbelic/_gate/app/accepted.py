"""Takes out the findings that an allowance or an exception accepts, and adds faulty allowances."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from barbelic._checker import did_you_mean
from barbelic._checker.project import Project, SourceFile, config_text
from barbelic._gate.allowances import FORM, Allowance, read_allowances, read_setting_allowances
from barbelic._gate.findings import Finding

_OF_THE_GUARD = ("breaking", "weakened", "identity-changed")


def unaccepted(
    findings: Collection[Finding],
    project: Project,
    sources: Mapping[Path, SourceFile],
    configs: Collection[Path | None],
) -> list[Finding]:
    by_path: dict[Path, list[Finding]] = {path: [] for path in (*sources, *configs) if path}
    for finding in sorted(findings):
        by_path.setdefault(finding.path, []).append(finding)
    left: list[Finding] = []
    for path, found in by_path.items():
        if source := sources.get(path):
            found = _without_allowed(path, read_allowances(source.text), found, project.selects)
            found = [f for f in found if not project.exempts(f.rule, source.module, path)]
        elif path in configs:  # which also holds for code outside this run's paths
            allowances = read_setting_allowances(config_text(path))
            found = _without_allowed(path, allowances, found, lambda rule: False)

        left += found
    return [each for each in left if project.selects(each.rule)]


def _without_allowed(
    path: Path,
    allowances: Sequence[Allowance],
    findings: Sequence[Finding],
    is_complete: Callable[[str], bool],
) -> list[Finding]:
    """What is left of one file's findings. An allowance is unused only if this run has all of its
    rule's findings, which `is_complete` tells."""
    if not allowances:
        return list(findings)
    from barbelic._gate.rules import RULES

    left = list(findings)
    faults = [each for allowance in allowances for each in _faults(path, allowance, RULES)]
    unused = [(each, rule) for each in allowances if not each.fault for rule in each.rules]
    # Each takes its own line first, so that one further off cannot take that line from it.
    for exact in (True, False):
        for allowance, rule in list(unused):
            reach = [allowance.target] if exact else allowance.statement
            of_rule = [f for f in left if rule == f.rule and f.line in reach]
            if of_rule:
                line = min((f.line for f in of_rule), key=lambda n: abs(n - allowance.target))
                left = [f for f in left if f not in of_rule or f.line != line]
                unused.remove((allowance, rule))
    faults += [
        _finding(path, allowance, f"allow[{rule}] accepts no finding", "delete it")
        for allowance, rule in unused
        if rule in RULES and is_complete(rule)
    ]
    return left + faults


def _faults(path: Path, allowance: Allowance, known: Collection[str]) -> Iterator[Finding]:
    if allowance.fault:
        yield _finding(path, allowance, allowance.fault, f"write it as {FORM}")
    for rule in allowance.rules:
        if rule not in known and rule not in _OF_THE_GUARD:
            message = f"there is no rule {rule}{did_you_mean(rule, known)}"
            yield _finding(path, allowance, message, "`barbelic explain` lists the rules")


def _finding(path: Path, allowance: Allowance, message: str, fix: str) -> Finding:
    return Finding(path, allowance.line, "allowance", message, fix)
