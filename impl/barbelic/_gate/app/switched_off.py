"""Finds the settings under which an app's own mypy no longer keeps a contract's guarantees.

Most apps have no setting that could do so. Where one has, the fixtures are run under it.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from barbelic._checker.project import (
    MypySettings,
    Project,
    Scan,
    SourceFile,
    Weakening,
    cached_result,
    diagnose,
    setting_line,
)
from barbelic._gate.findings import Finding
from barbelic._gate.suites import FixtureSuite

_Miss = tuple[str, list[str]]  # a guarantee, and the codes of the errors that did not come

_FIX = "remove it, or keep it to modules that do not use the contract"
_STAND_IN = "see that neither mypy_path, a stub nor a plugin stands in for the contract"
_FIXES = {
    "python_version": "the contract needs 3.11 or later",
    "semantic_analysis_only": "remove it: with it, mypy checks no types",
    "no_site_packages": "remove it, so that mypy finds the installed contract",
    "plugins": _STAND_IN,
    "mypy_path": _STAND_IN,
}


def find_switched_off(
    suite: FixtureSuite,
    project: Project,
    settings: MypySettings,
    scan: Scan,
    sources: Sequence[SourceFile],
    users: Sequence[SourceFile],
) -> Iterator[Finding]:
    """`users` are the sources that use this contract."""
    given = {source.module for source in sources}
    followed = tuple(filter(suite.contract.owns, sorted(scan.paths.keys() - given)))
    elsewhere = _found_elsewhere(suite, scan)
    has_guarantees = _has_guarantees(suite)
    misses: dict[tuple[Weakening, ...], list[_Miss]] = {}
    lost: dict[tuple[Path, int, str, str, str], set[str]] = {}
    for source in users:
        weakenings = tuple(
            each
            for each in settings.weakenings(source, followed)
            if each.option != "disable_error_code" or each.value in suite.outline.codes
            if has_guarantees or not each.is_for_some
        )
        if not (weakenings or elsewhere):
            continue
        if weakenings not in misses:
            misses[weakenings] = _misses(suite, project, settings, scan, weakenings, source)
        for guarantee, codes in misses[weakenings]:
            able = (w for w in weakenings if w.option != "disable_error_code" or w.value in codes)
            if cause := next(able, None):
                fix, shared = _FIXES.get(cause.option, _FIX), cause.option if suite.is_own else ""
                place = (cause.path, cause.line, cause.text, fix, shared)
            else:
                fix = f"{_STAND_IN}, and that the gate is of the same release as the contract"
                place = (settings.config or source.path, 1, f"the contract in {elsewhere}", fix, "")
            lost.setdefault(place, set()).add(guarantee)
    for (path, line, setting, fix, shared), names in lost.items():
        guarantees = tuple(name for name in suite.outline.guarantees if name in names)
        message = f"{setting} switches off: {', '.join(guarantees)}"
        yield Finding(path, line, "switched-off", message, fix, guarantees, cause=shared)


def find_excluded(
    suite: FixtureSuite, settings: MypySettings, scan: Scan, users: Sequence[SourceFile]
) -> Iterator[Finding]:
    if not _has_guarantees(suite):
        return
    # A contract leaves out its own generated or vendored modules on purpose.
    for source in (each for each in users if not suite.contract.owns(each.module)):
        if source.excluded_by and settings.config and not _is_reached(source, settings, scan):
            yield Finding(
                settings.config,
                setting_line(settings.config, source.excluded_by),
                "switched-off",
                f"{source.excluded_by} switches off every guarantee for {source.module}",
                "narrow it to files that do not use the contract",
                suite.outline.guarantees,
                cause=f"{settings.config} {source.excluded_by}",
            )


def opt_in_hints(
    suite: FixtureSuite, settings: MypySettings, users: Sequence[SourceFile]
) -> Iterator[str]:
    for setting, guarantee in suite.outline.opt_ins:
        if not all(settings.has(setting, source) for source in users):
            yield f"with {setting}, mypy would catch more under {guarantee}"


def _has_guarantees(suite: FixtureSuite) -> bool:
    """Without any, a module that is kept from mypy breaks no promise: the gate still reads it."""
    return not suite.is_own or bool(suite.fixtures)


def _misses(
    suite: FixtureSuite,
    project: Project,
    settings: MypySettings,
    scan: Scan,
    weakenings: Sequence[Weakening],
    near: SourceFile,
) -> list[_Miss]:
    def missed(sections: Mapping[str, Mapping[str, object]]) -> list[_Miss]:
        from barbelic._gate.judge import judge_cases

        cases = [case for case in suite.probes if not case.needs]
        programs = {case.module: case.source for case in cases}
        errors = diagnose(settings, programs, weakenings, near, sections)
        return [
            (miss.case.guarantee, [x.code for x in miss.case.expectations if x.line == miss.line])
            for miss in judge_cases(cases, errors)
            if miss.kind != "unexpected"  # an error too many takes no guarantee away
        ]

    def run(looked_at: set[str]) -> list[_Miss]:
        looked_at.update(suite.fixtures)
        # A plugin may read any module. A miss is confirmed with every module, as a failure is.
        few = {} if settings.options.plugins else suite.skipping_the_rest(project)
        return [] if few and not missed(few) else missed({})

    said = [(each.option, each.value, each.modules) for each in weakenings]
    found = [scan.paths.get(package) for package in suite.contract.packages]
    return cached_result(
        (suite.folder, suite.fixtures, said, found, near.base, settings.identity()), run
    )


def _is_reached(source: SourceFile, settings: MypySettings, scan: Scan) -> bool:
    """mypy checks an excluded file all the same when it follows an import to it."""
    is_imported = any(source.module in names for names in scan.imports.values())
    return is_imported and settings.follow_imports(source.module) == "normal"


def _found_elsewhere(suite: FixtureSuite, scan: Scan) -> Path | None:
    """A file that mypy took for the contract's, and that the fixtures were not proven on."""
    for package in suite.contract.packages:
        if package in scan.paths:
            found = Path(scan.paths[package])
            stem = found.parent if found.stem == "__init__" else found.with_suffix("")
            if stem not in (home.joinpath(*package.split(".")) for home in suite.homes):
                return found
    return None
