"""Has each of a project's modules examined by the rules, and gathers the findings."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from barbelic._checker import CannotCheck, Vocabulary, read_vocabulary
from barbelic._checker.project import (
    UNPARSED,
    MypySettings,
    Project,
    Scan,
    SourceFile,
    UnreadableSource,
    depends_on,
    find_delegates,
    find_sources,
    importers,
    other_targets,
    own_code,
    scan,
    without_clashes,
)
from barbelic._gate.app.accepted import unaccepted
from barbelic._gate.app.report import AppReport
from barbelic._gate.app.switched_off import find_excluded, find_switched_off, opt_in_hints
from barbelic._gate.app.tests import AppTests
from barbelic._gate.findings import Finding
from barbelic._gate.suites import FixtureSuite

if TYPE_CHECKING:
    from barbelic._checker.code import Module

_MOST_NAMES = 5


class AppScan:
    def __init__(
        self, project: Project, suites: Sequence[FixtureSuite], members: Sequence[Path]
    ) -> None:
        self._project, self._suites, self._members = project, suites, members
        self._packages = [package for suite in suites for package in suite.contract.packages]
        self._report = AppReport()
        self._sources: dict[Path, SourceFile] = {}
        self._findings: set[Finding] = set()
        self._summaries: dict[Path, str] = {}
        self._branches: list[tuple[dict[Path, str], Mapping[Path, Collection[int]]]] = []
        self._used: set[FixtureSuite] = set()
        self._tests = AppTests(project.root)
        self._is_lenient = cache(self._is_a_lenient_test)
        self._not_found: set[str] = set()

    def check(self, config: Path | None, paths: Sequence[Path], run_in: Path | None) -> None:
        environment = self._project.environment_under(config)
        with contextlib.chdir(run_in or "."):
            settings = MypySettings(config, environment, self._project.import_roots, self._packages)
            depends_on(*settings.search_path, Path(environment.python).parents[1] / "pyvenv.cfg")
            listing = find_sources(
                paths, self._members, settings.options, settings.search_path, self._packages
            )
            self._report.left_out |= listing.left_out
            groups = without_clashes(listing.sources)
            imports: Mapping[str, Sequence[str]] = {}  # those of the first group
            delegates_to = cache(partial(find_delegates, listing.sources))
            for group in groups:
                vocabulary = self._vocabulary(settings)
                vocabulary = replace(vocabulary, delegates=delegates_to(vocabulary.stores))
                changed = importers(imports, {each.module for each in group}.__contains__)
                shared = [each for each in groups[0] if imports and each.module not in changed]
                scanned = self._scan(settings, group, vocabulary, shared)
                imports = imports or scanned.imports
                self._read_group(settings, group, scanned)
                self._check_branches(settings, group, vocabulary)
        self._report.configs.append(config)

    def finish(self) -> AppReport:
        report = self._report
        findings, unproven = _link(self._summaries)
        self._findings.update(findings)
        if count := len({(x.path, x.line) for x in unproven if self._project.selects(x.rule)}):
            report.hints.append(
                f"unproven values are left to your own mypy, on {count} of the app's lines; "
                "barbelic explain violation says why"
            )
        for summaries, lines in self._branches:
            found, _ = _link(self._summaries | summaries)
            self._findings.update(f for f in found if f.line in lines.get(f.path, ()))
        self._findings = {each for each in self._findings if self._project.selects(each.rule)}
        left = unaccepted(self._findings, self._project, self._sources, report.configs)
        report.findings = sorted(set(left))
        report.allowed = len(self._findings.difference(left))
        report.contracts = [each.contract for each in self._suites if each in self._used]
        report.files = len(self._sources)
        report.tests = sum(map(self._is_lenient, self._sources.values()))
        if names := sorted({name.partition(".")[0] for name in self._not_found}):
            more = ", ..." if names[_MOST_NAMES:] else ""
            report.hints.append(
                f"mypy finds no types for {', '.join(names[:_MOST_NAMES])}{more}, so it cannot "
                "follow a value through them; --python names the app's environment"
            )
        return report

    def _read_group(self, settings: MypySettings, group: list[SourceFile], scanned: Scan) -> None:
        using = set()
        for source in group:
            uses, self._summaries[source.path] = _read(source, scanned)
            self._sources[source.path] = source
            using |= {source} if uses else set()
        for suite in self._suites:
            if users := _users(suite, group, using, scanned):
                self._judge_settings(suite, settings, scanned, group, users)
                self._not_found.update(n for each in users for n in scanned.not_found[each.module])
                self._used.add(suite)

    def _check_branches(
        self, settings: MypySettings, group: list[SourceFile], vocabulary: Vocabulary
    ) -> None:
        """Checks the definitions that only another platform or version of Python has."""
        texts = {s.path: s.text for s in group if s.path.suffix == ".py" and b"sys." in s.data}
        for target, added in other_targets(texts, settings.environment).items():
            there = MypySettings(settings.config, target, settings.roots, settings.packages)
            sources, summaries = [each for each in group if each.path in added], {}
            scanned = self._scan(there, sources, vocabulary)
            for source in sources:
                uses, summaries[source.path] = _read(source, scanned)
                if uses:
                    self._report.targets.add(
                        "Python {}.{} on {}".format(*target.version, target.platform)
                    )
                    self._used |= {
                        s for s in self._suites if _users(s, [source], [source], scanned)
                    }
            if any(summaries.values()):
                self._branches.append((summaries, added))

    def _scan(
        self,
        settings: MypySettings,
        sources: list[SourceFile],
        vocabulary: Vocabulary,
        shared: Sequence[SourceFile] = (),
    ) -> Scan:
        """Takes out of `sources` each excluded file that mypy cannot read, as mypy would."""
        forbidden = {
            home: sorted(suite.outline.forbidden)
            for suite in self._suites
            if (home := vocabulary.contract_of(suite.contract.packages[0])) is not None
        }
        while True:
            try:
                scanned = scan(
                    settings, sources, vocabulary, forbidden, self._examine, self._stamp, shared
                )
            except UnreadableSource as fault:
                unread = [each for each in sources if each.excluded_by and each.path in fault.paths]
                if not unread:
                    raise
                self._report.left_out |= {each.path: UNPARSED for each in unread}
                sources[:] = [each for each in sources if each not in unread]
            else:
                self._report.checked += [s.path for s in sources if s.module in scanned.checked]
                return scanned

    def _vocabulary(self, settings: MypySettings) -> Vocabulary:
        # Reading the save contract takes seconds, which an app that lacks it need not spend.
        has_it = any((each / "barbelic_contracts").is_dir() for each in settings.search_path)
        own = [suite.contract for suite in self._suites if suite.is_own]
        contracts = own if own and not has_it else [suite.contract for suite in self._suites]
        try:
            # A path with a configuration of its own may not see the project's `mypy_path`.
            folders = [*settings.search_path, *(self._project.roots if own else ())]
            return read_vocabulary(contracts, folders, settings.environment)
        except CannotCheck:
            if contracts is own:
                raise
            ours = [home for suite in self._suites if not suite.is_own for home in suite.homes]
            vocabulary = read_vocabulary(
                contracts, [*ours, *settings.search_path], settings.environment
            )
        self._report.hints.append(
            "the app's copy of the save contract lacks names that the gate knows, so some rules "
            "may miss its types; use the same release of Barbelic for both"
        )
        return vocabulary

    def _examine(self, module: "Module", source: SourceFile) -> str:
        from barbelic._gate.rules import examine

        is_maker, is_lenient = self._is_maker(source), self._is_lenient(source)
        summary = examine(module, is_maker=is_maker, only_mix_ups=is_lenient)
        return f"{module.uses_contract:d}{summary}"

    def _stamp(self, source: SourceFile) -> str:
        return f"{own_code()} {self._is_maker(source)} {self._is_lenient(source)}"

    def _is_a_lenient_test(self, source: SourceFile) -> bool:
        return not self._project.strict_tests and self._tests.include(source.path, source.data)

    def _judge_settings(
        self,
        suite: FixtureSuite,
        settings: MypySettings,
        scanned: Scan,
        sources: Sequence[SourceFile],
        users: Sequence[SourceFile],
    ) -> None:
        _require_installed(suite, settings, scanned, users)
        users = [u for u in users if not self._project.exempts("switched-off", u.module, u.path)]
        if suite.is_own:  # a project keeps mypy off its tests on purpose
            users = [each for each in users if not self._is_lenient(each)]
        found = [
            *find_switched_off(suite, self._project, settings, scanned, sources, users),
            *find_excluded(suite, settings, scanned, users),
        ]
        self._findings.update(found)
        self._report.switched_off |= {(suite.contract.file, g) for f in found for g in f.guarantees}
        self._report.hints += opt_in_hints(suite, settings, users)

    def _is_maker(self, source: SourceFile) -> bool:
        return self._project.matches(self._project.makers, source.module, source.path)


def _read(source: SourceFile, scanned: Scan) -> tuple[bool, str]:
    """What `_examine` found, in this run or an earlier one."""
    result = scanned.results[source.module]
    return result[:1] == "1", result[1:]


def _link(summaries: Mapping[Path, str]) -> tuple[list[Finding], list[Finding]]:
    from barbelic._gate.rules import link

    return link({path: summaries[path] for path in sorted(summaries) if summaries[path]})


def _users(
    suite: FixtureSuite, sources: Sequence[SourceFile], using: Collection[SourceFile], scanned: Scan
) -> list[SourceFile]:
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
    suite: FixtureSuite, settings: MypySettings, scanned: Scan, users: Sequence[SourceFile]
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
