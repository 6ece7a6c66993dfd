"""Runs the fixtures under the mypy settings that an app's modules get."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mypy.modulefinder import BuildSource
from mypy.options import PER_MODULE_OPTIONS, Options

from barbelic._gate.app.contract_types import PACKAGES
from barbelic._gate.app.project import setting_line
from barbelic._gate.app.silencers import PLAIN_REPORTING, Silencers
from barbelic._gate.cases import Case
from barbelic._gate.findings import Finding
from barbelic._gate.judge import Failure, judge
from barbelic._gate.run_mypy import cache_key, case_sources, run
from barbelic._gate.workspace import workspace

_CODE_SETS = ("disabled_error_codes", "enabled_error_codes")
_OLDEST_PYTHON = (3, 11)
_FIXES = {"python_version": "the contract needs {}.{} or later".format(*_OLDEST_PYTHON)}
_UNKNOWN = "the way that mypy is set up, or finds the contract,"


@dataclass(frozen=True)
class _Cause:
    """A setting, and where it is made."""

    path: Path
    line: int
    setting: str
    fix: str = "remove it, or keep it to modules that do not use the contract"


def find_switched_off(
    cases: Sequence[Case],
    options: Options,
    users: Sequence[BuildSource],
    silencers: Mapping[str, Silencers],
) -> tuple[list[Finding], list[str]]:
    """The findings, and a hint for each guarantee that an opt-in setting would strengthen."""
    runs: dict[str, list[Failure]] = {}
    lost: dict[_Cause, dict[str, None]] = {}
    hints: dict[str, None] = {}
    modules: list[BuildSource | None] = [*users] or [None]
    for source in modules:
        said = silencers[source.module] if source else None
        settings = options.clone_for_module(source.module) if source else options
        settings = settings.apply_changes(said.settings) if said and said.settings else settings
        key = cache_key(settings)
        if key not in runs:
            runs[key] = _missed(cases, options, settings, source)
        for failure in runs[key]:
            cause = _cause(failure, options, settings, source, said)
            if not failure.case.needs:
                lost.setdefault(cause, {})[failure.case.guarantee] = None
            elif cause.setting == _UNKNOWN:
                hint = f"with {failure.case.needs}, mypy would catch more under"
                hints[f"{hint} {failure.case.guarantee}"] = None
    findings = [
        Finding(
            cause.path,
            cause.line,
            "switched-off",
            f"{cause.setting} switches off: {', '.join(names)}",
            cause.fix,
            tuple(names),
        )
        for cause, names in lost.items()
    ]
    return findings, list(hints)


def _missed(
    cases: Sequence[Case], options: Options, settings: Options, source: BuildSource | None
) -> list[Failure]:
    section = {key: getattr(settings, key) for key in PER_MODULE_OPTIONS if key not in _CODE_SETS}
    section["disable_error_code"] = sorted(code.code for code in settings.disabled_error_codes)
    section["enable_error_code"] = sorted(code.code for code in settings.enabled_error_codes)
    # Under names of their own, the cases stay cached for each set of settings.
    suffix = hashlib.sha256(cache_key(settings).encode()).hexdigest()[:12]
    cases = [replace(case, name=f"{case.name}_{suffix}") for case in cases]
    sections = options.per_module_options | {case.module: section for case in cases}
    # How other modules report errors is beside the point, so they share the scan's cache.
    options = options.apply_changes(PLAIN_REPORTING | {"per_module_options": sections})
    options.disabled_error_codes = set()
    options.build_per_module_cache()
    with workspace(f"app {cache_key(options)}") as folder:
        sources = case_sources(cases, folder)
        for each in sources:  # so that they find the contract where the app's module does
            each.base_dir = source.base_dir if source else None
        diagnostics = run(sources, options, folder / "cache")[1]
    # Errors that the app's own strictness adds take no guarantee away.
    return [failure for failure in judge(cases, diagnostics) if failure.kind != "unexpected"]


def _cause(
    failure: Failure,
    options: Options,
    settings: Options,
    source: BuildSource | None,
    said: Silencers | None,
) -> _Cause:
    own_file = Path(source.path or "") if source else Path.cwd()
    config = Path(options.config_file).absolute() if options.config_file else None
    for key, value, module in _suspects(failure, options, settings, source):
        if said and said.settings.get(key) not in (None, []):
            word = value if key == "disable_error_code" else key.split("_")[0]
            line, comment = next((c for c in said.comments if word in c[1]), said.comments[0])
            return _Cause(own_file, line, comment)
        if config:
            glob = _section_that_sets(key, module, options)
            setting = f"{key} = {value}" + (f" for {glob}" if glob else "")
            return _Cause(
                config, setting_line(config, key, glob), setting, _FIXES.get(key, _Cause.fix)
            )
    fix = "see that neither mypy_path, a stub nor a plugin stands in for the installed contract"
    return _Cause(config or own_file, 1, _UNKNOWN, fix)


def _suspects(
    failure: Failure, options: Options, settings: Options, source: BuildSource | None
) -> Iterator[tuple[str, str, str]]:
    """The settings that would explain a miss, with their values and the module they are set for."""
    module = source.module if source else ""
    if settings.ignore_errors:
        yield "ignore_errors", "True", module
    wanted = {each.code for each in failure.case.expectations if each.line == failure.line}
    for code in sorted(wanted & {code.code for code in settings.disabled_error_codes}):
        yield "disable_error_code", code, module
    for name in (*PACKAGES, *(f"{package}._private" for package in PACKAGES)):
        if (follow := options.clone_for_module(name).follow_imports) in ("skip", "error"):
            yield "follow_imports", follow, name
    if options.python_version < _OLDEST_PYTHON:
        yield "python_version", "{}.{}".format(*options.python_version), ""
    if options.no_site_packages:
        yield "no_site_packages", "True", ""
    if not settings.strict_optional and not failure.case.needs:
        yield "strict_optional", "False", module


def _section_that_sets(key: str, module: str, options: Options) -> str | None:
    matching = [
        glob
        for glob, section in options.per_module_options.items()
        if module
        and section.get(key) not in (None, [])
        and options.compile_glob(glob).match(module)
    ]
    return max(matching, key=lambda glob: ("*" not in glob, len(glob)), default=None)
