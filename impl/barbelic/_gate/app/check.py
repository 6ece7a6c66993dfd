"""Gates the code under some paths."""

import contextlib
import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from barbelic._checker import CannotCheck, Vocabulary
from barbelic._checker.project import (
    Project,
    Scan,
    Settings,
    Source,
    find_config,
    find_sources,
    folders_up_from,
    ignores,
    no_type_checks,
    own_code,
    scan,
    vocabulary_for,
    without_clashes,
)
from barbelic._gate.app.accepted import unaccepted
from barbelic._gate.app.switched_off import find_excluded, find_switched_off, opt_in_hints
from barbelic._gate.findings import Finding
from barbelic._gate.suites import Suite

if TYPE_CHECKING:
    from barbelic._checker.code import Module

_MOST_NAMES = 5


@dataclass
class AppReport:
    findings: list[Finding] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    configs: list[Path | None] = field(default_factory=list)
    switched_off: set[tuple[Path, str]] = field(default_factory=set)  # contract file, guarantee
    files: int = 0
    files_using_contract: int = 0
    allowed: int = 0  # findings that an allowance or an exception accepts
    checked: list[Path] = field(default_factory=list)  # files that the cache did not answer for


def check_app(
    project: Project,
    paths: Sequence[Path],
    suites: Sequence[Suite],
    config: Path | None = None,
) -> AppReport:
    """Each path is checked under its own mypy configuration, unless `config` names one."""
    groups: dict[Path | None, list[Path]] = {}
    for path in paths:
        if not path.exists():
            raise CannotCheck(f"{path}: no such file or folder")
        if path.is_file() and path.suffix not in (".py", ".pyi"):
            raise CannotCheck(f"{path}: not a Python file")
        groups.setdefault(config or find_config(folders_up_from(path)), []).append(path)
    packages = [package for suite in suites for package in suite.contract.packages]
    run = _Run(project, suites)
    for own_config, own_paths in groups.items():
        # A configuration's relative paths count from where mypy is run, which is beside it.
        environment = project.environment_under(own_config)
        with contextlib.chdir(own_config.parent if own_config and not config else "."):
            settings = Settings(own_config, environment, project.import_roots, packages)
            run.check(settings, find_sources(own_paths, settings.options, settings.roots, packages))
    return run.finish()


class _Run:
    def __init__(self, project: Project, suites: Sequence[Suite]) -> None:
        self._project, self._suites = project, suites
        self._report = AppReport()
        self._sources: dict[Path, Source] = {}
        self._findings: set[Finding] = set()
        self._summaries: dict[Path, str] = {}
        self._not_found: set[str] = set()

    def check(self, settings: Settings, sources: Sequence[Source]) -> None:
        vocabulary = self._vocabulary(settings)
        for group in without_clashes(sources):
            scanned = scan(settings, group, vocabulary, self._examine, self._stamp)
            using = {source for source in group if self._take(source, scanned)}
            users = {suite: _users(suite, group, using, scanned) for suite in self._suites}
            for suite in filter(users.get, self._suites):
                self._judge_settings(suite, settings, scanned, group, users[suite])
            all_users = {source for sources in users.values() for source in sources}
            self._not_found.update(n for each in all_users for n in scanned.not_found[each.module])
            self._report.files_using_contract += len(all_users)
            self._report.checked += [each.path for each in group if each.module in scanned.checked]
        self._report.configs.append(settings.config)

    def finish(self) -> AppReport:
        report = self._report
        if any(self._summaries.values()):
            from barbelic._gate.rules import link

            self._findings.update(link(dict(sorted(self._summaries.items()))))
        left = unaccepted(self._findings, self._project, self._sources, report.configs)
        report.findings = sorted(set(left))
        report.allowed = len(self._findings.difference(left))
        report.files = len(self._sources)
        if names := sorted({name.partition(".")[0] for name in self._not_found}):
            more = ", ..." if names[_MOST_NAMES:] else ""
            report.hints.append(
                f"mypy finds no types for {', '.join(names[:_MOST_NAMES])}{more}, so it cannot "
                "follow a value through them; --python names the app's environment"
            )
        return report

    def _vocabulary(self, settings: Settings) -> Vocabulary:
        contracts = [suite.contract for suite in self._suites]
        try:
            return vocabulary_for(contracts, settings.search_path)
        except CannotCheck:
            ours = [home for suite in self._suites if not suite.is_own for home in suite.homes]
            vocabulary = vocabulary_for(contracts, [*ours, *settings.search_path])
        self._report.hints.append(
            "the app's copy of the save contract lacks names that the gate knows, so some rules "
            "may miss its types; use the same release of Barbelic for both"
        )
        return vocabulary

    def _examine(self, module: "Module", source: Source) -> str:
        from barbelic._gate.rules import examine

        found = examine(
            module,
            source.path,
            ignores=ignores(source.text),
            no_type_checks=no_type_checks(source.text),
            is_maker=self._is_maker(source),
        )
        findings = [
            (f.line, f.kind, f.message, f.fix, f.guarantees, f.rule) for f in found.findings
        ]
        return json.dumps([found.uses_contract, found.summary, findings])

    def _stamp(self, source: Source) -> str:
        return f"{own_code()} {self._is_maker(source)}"

    def _take(self, source: Source, scanned: Scan) -> bool:
        """Notes what `_examine` found, in this run or an earlier one. Is a contract used?"""
        uses, summary, findings = json.loads(scanned.results[source.module] or '[false, "", []]')
        self._sources[source.path] = source
        if summary:
            self._summaries[source.path] = summary
        for line, kind, message, fix, names, rule in findings:
            self._findings.add(Finding(source.path, line, kind, message, fix, tuple(names), rule))
        return bool(uses)

    def _judge_settings(
        self,
        suite: Suite,
        settings: Settings,
        scanned: Scan,
        sources: Sequence[Source],
        users: Sequence[Source],
    ) -> None:
        _require_installed(suite, settings, scanned, users)
        users = [u for u in users if not self._project.exempts("switched-off", u.module, u.path)]
        found = [
            *find_switched_off(suite, settings, scanned, sources, users),
            *find_excluded(suite, settings, scanned, users),
        ]
        self._findings.update(found)
        self._report.switched_off |= {(suite.contract.file, g) for f in found for g in f.guarantees}
        self._report.hints += opt_in_hints(suite, settings, users)

    def _is_maker(self, source: Source) -> bool:
        return self._project.matches(self._project.makers, source.module, source.path)


def _users(
    suite: Suite, sources: Sequence[Source], using: Collection[Source], scanned: Scan
) -> list[Source]:
    """The sources that import the contract, or that meet its types through other modules."""
    owns = suite.contract.owns
    owned = set(filter(owns, scanned.paths))
    return [
        source
        for source in sources
        if owned.intersection(
            (scanned.meets if source in using else scanned.imports)[source.module]
        )
        or any(map(owns, scanned.not_found[source.module]))
    ]


def _require_installed(
    suite: Suite, settings: Settings, scanned: Scan, users: Sequence[Source]
) -> None:
    absent = tuple(f"{name}." for name in suite.contract.packages if name not in scanned.paths)
    for source in users:
        for name in scanned.not_found[source.module]:
            if f"{name}.".startswith(absent):
                raise CannotCheck(
                    f"{source.path} imports {name}, which mypy does not find for "
                    f"{settings.environment.python}; install it there, or name the app's "
                    "environment with --python"
                )
