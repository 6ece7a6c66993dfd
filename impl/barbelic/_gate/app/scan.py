"""Checks an app with nothing silenced, and reports what concerns the contract."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from mypy import nodes as n
from mypy.modulefinder import BuildSource
from mypy.options import Options

from barbelic._gate import GateError
from barbelic._gate.app.bypasses import find_bypasses, how_to_get, id_parsers
from barbelic._gate.app.contract_types import PACKAGES, guarded_name
from barbelic._gate.app.flows import find_flows
from barbelic._gate.app.payloads import without_payloads
from barbelic._gate.app.project import Project
from barbelic._gate.app.silencers import PLAIN_REPORTING, Silencers
from barbelic._gate.app.tree import TypedModule
from barbelic._gate.app.violations import find_violations
from barbelic._gate.findings import Finding
from barbelic._gate.judge import Diagnostic
from barbelic._gate.run_mypy import cache_key, run
from barbelic._gate.workspace import workspace

_NOTHING_SILENCED = PLAIN_REPORTING | {"strict_optional": True}
_NONLOCAL = re.compile(r"\bnonlocal\b")
_FIX = "give the contract the type that it asks for"
_FIXES = {
    "union-attr": "narrow it first, with isinstance or match",
    "attr-defined": "use a name that the contract has",
    "call-arg": "pass the arguments that the contract asks for",
    "exhaustive-match": "add a case for each kind",
    "misc": "the contract's values are frozen and its classes final; make a new value instead",
}


@dataclass(frozen=True)
class Scan:
    findings: list[Finding]
    users: list[BuildSource]  # the modules that use the contract
    imported: set[str]  # the modules that another one imports


def scan(
    project: Project,
    sources: list[BuildSource],
    silencers: Mapping[str, Silencers],
    options: Options,
) -> Scan:
    bare = [
        BuildSource(s.path, s.module, silencers[s.module].bare_text, s.base_dir) for s in sources
    ]
    options = _unsilenced(options, silencers)
    # An id that comes through an import which mypy cannot find would be Any, and go unseen.
    options.mypy_path = [*options.mypy_path, *map(str, project.import_roots)]
    with workspace(f"app {cache_key(options)}") as folder:
        result, diagnostics = run(bare, options, folder / "cache")
    errors: dict[Path, list[Diagnostic]] = {}
    for each in diagnostics:
        errors.setdefault(Path(each.path).absolute(), []).append(each)
    parsers = id_parsers(result.files.get(PACKAGES[0]))
    findings: list[Finding] = []
    users = []
    for source in sources:
        path, module = Path(source.path or ""), TypedModule(source.module, result)
        if module.file.ignored_lines:
            line = min(module.file.ignored_lines)
            raise GateError(f"{path}:{line}: cannot see behind this ignore comment")
        if module.uses_contract:
            users.append(source)
            may_make = project.may_make_sources(source)
            said = silencers[source.module]
            findings += _findings(path, module, errors.get(path, []), said, parsers, may_make)
    imported = {name for state in result.graph.values() for name in state.dependencies}
    return Scan(findings, users, imported)


def _unsilenced(options: Options, silencers: Mapping[str, Silencers]) -> Options:
    sections = {glob: dict(section) for glob, section in options.per_module_options.items()}
    for module, said in silencers.items():
        if said.settings:
            sections.setdefault(module, {}).update(said.settings)
    sections = {
        glob: {key: value for key, value in section.items() if key not in _NOTHING_SILENCED}
        for glob, section in sections.items()
        if glob.partition(".")[0] not in PACKAGES
    }
    for module, said in silencers.items():
        if _NONLOCAL.search(said.bare_text):  # mypy would widen the variable, unseen by its readers
            sections.setdefault(module, {})["allow_redefinition"] = False
    changed = options.apply_changes(
        _NOTHING_SILENCED | {"follow_imports": "normal", "per_module_options": sections}
    )
    changed.disabled_error_codes = set()
    changed.export_types = changed.preserve_asts = True
    changed.build_per_module_cache()
    return changed


def _findings(
    path: Path,
    module: TypedModule,
    errors: list[Diagnostic],
    said: Silencers,
    parsers: dict[str, str],
    may_make_sources: bool,
) -> Iterator[Finding]:
    flows = without_payloads(module, find_flows(module))
    wanted = {flow.value: flow.wanted for flow in flows}
    broken = set()
    reported = set()  # mypy rejects `**options` once for each parameter that it might fill
    for error, node in find_violations(module, flows, errors):
        if (fault := (node, error.line, error.extent, error.code)) in reported:
            continue
        reported.add(fault)
        broken.add(error.line)
        name = guarded_name(wanted.get(node)) if isinstance(node, n.Expression) else None
        fix = _FIXES.get(error.code, _FIX)
        if name and error.code not in _FIXES:
            fix = f"pass a real {name}: {how_to_get(name, parsers)}"
        if hider := _hider(module, node, error, said):
            message = f"{hider} hides this from mypy: {error}"
            yield Finding(path, error.line, "hidden", message, fix)
        else:
            yield Finding(path, error.line, "violation", str(error), fix)
    for node, kind, message, fix in find_bypasses(
        module, flows, parsers, may_make_sources=may_make_sources
    ):
        # mypy has said it already, or has turned what it rejected into Any.
        if kind not in ("any", "violation") or node.line not in broken:
            yield Finding(path, node.line, kind, message, fix)


def _hider(module: TypedModule, node: n.Node, error: Diagnostic, said: Silencers) -> str | None:
    outwards = [node, *module.ancestors(node)]
    statement = next(each for each in outwards if isinstance(each, n.Statement))
    last_line = error.extent[1] if error.extent else None
    for line in range(statement.line, (last_line or error.line) + 1):
        if line in said.ignores and error.code in (said.ignores[line] or (error.code,)):
            return "# type: ignore"
    for each in outwards:
        if isinstance(each, n.Decorator) and any(
            decorator.line in said.no_type_checks for decorator in each.original_decorators
        ):
            return "@no_type_check"
    return None
