"""What the gate asks of mypy about an app, and about a contract's fixtures."""

import json
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from mypy.build import BuildManager, State, process_graph
from mypy.modulefinder import BuildSource
from mypy.options import Options

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project.branches import reveal_skipped
from barbelic._checker.project.build import (
    BuildOutput,
    build,
    build_interfaces,
    direct,
)
from barbelic._checker.project.environment import Environment
from barbelic._checker.project.files import File, digest
from barbelic._checker.project.result_cache import cached_result
from barbelic._checker.project.settings import MypySettings, Weakening
from barbelic._checker.project.silencers import without_silencers
from barbelic._checker.project.sources import SourceFile
from barbelic._checker.vocabulary import Vocabulary
from barbelic._checker.workspace import workspace

if TYPE_CHECKING:
    from barbelic._checker.code import Module, Types

_FEW = 50  # an edit seldom reaches a build of so few files, so its whole result is kept


@dataclass(frozen=True)
class Scan:
    """The results of checking an app, and its imports. Each mapping is by module."""

    results: Mapping[str, str]  # empty for a module that has nothing to do with a contract
    imports: Mapping[str, Sequence[str]]
    meets: Mapping[str, Sequence[str]]  # its imports, and modules whose types come through them
    not_found: Mapping[str, Sequence[str]]
    paths: Mapping[str, str]  # of the sources, and of all that they import
    checked: Sequence[str] = ()  # the sources that the cache did not answer for


def scan(
    settings: MypySettings,
    sources: Sequence[SourceFile],
    vocabulary: Vocabulary,
    forbidden: Mapping[int, Sequence[tuple[str, ...]]],
    examine: "Callable[[Module, SourceFile], str]",
    stamp: Callable[[SourceFile], str],
    shared: Sequence[SourceFile] = (),
) -> Scan:
    """Checks the sources with nothing silenced, and examines each that has changed.

    `forbidden` has, for each contract, the names in each error that a fixture expects.
    `stamp` stands for all that `examine` depends on, besides the module and its text.
    The `shared` files have been scanned, and mean the same to these sources if they import them.
    """
    by_module = {source.module: source for source in sources}
    name_sets = {home: [*map(frozenset, each)] for home, each in forbidden.items()}
    contracts = digest(f"{vocabulary.digest} {forbidden}".encode())

    @lru_cache(1)
    def types_of(manager: BuildManager) -> "Types":
        from barbelic._checker.code import Promises, Types

        written = {home for home, names in forbidden.items() if names}
        return Types(Promises(vocabulary, manager.modules, written))

    def inspect(state: State) -> str:
        from barbelic._checker.code import Module

        assert state.tree
        if state.tree.ignored_lines:
            line = min(state.tree.ignored_lines)
            raise CannotCheck(f"{state.path}:{line}: cannot see behind this ignore comment")
        source = by_module[state.id]
        return examine(Module(state, source.text, types_of(state.manager), name_sets), source)

    files = [
        File(
            str(source.path),
            source.module,
            str(source.base),
            f"{contracts} {stamp(source)}\n".encode() + source.data,
            partial(bare_text, source, settings.environment),
            is_source=source.module in by_module,
        )
        for source in (*sources, *shared)
    ]
    checked: list[str] = []

    def run(looked_at: set[str]) -> Scan:
        options = settings.unsilenced(sources, shared)
        built = run_mypy(settings, options, files, inspect, vocabulary.is_defined_in)
        checked.extend(built.checked)
        return Scan(
            built.results,
            {name: direct(built.graph[name], built.graph[name].dependencies) for name in by_module},
            {name: built.graph[name].dependencies for name in by_module},
            {name: _not_found(built, name) for name in by_module},
            {name: state.xpath for name, state in built.graph.items()},
        )

    if len(sources) > _FEW:
        return replace(run(set()), checked=checked)
    key = [(x.path, x.module, x.base, digest(x.version)) for x in files if x.is_source]
    return replace(cached_result((key, settings.identity()), run), checked=checked)


def diagnose(
    settings: MypySettings,
    programs: Mapping[str, str],
    weakenings: Collection[Weakening],
    near: SourceFile,
    sections: Mapping[str, Mapping[str, object]],
) -> dict[str, list[tuple[int, str, str]]]:
    """Checks programs as if they lay beside `near`, under the app's weaker settings and `sections`.

    Returns the line, code and message of each error, by module.
    """
    if any(each.option in ("ignore_errors", "semantic_analysis_only") for each in weakenings):
        return {}
    options = settings.weakened(weakenings, programs, sections)
    # A folder for each set of settings keeps the results of all of them.
    said = repr([(each.option, each.value) for each in weakenings])
    with workspace(f"programs {said}") as home:
        files = []
        for module, text in programs.items():
            (path := home / f"{module}.py").touch()
            files.append(File(str(path), module, str(near.base), text.encode(), text.encode))
        built = run_mypy(settings, options, files, _errors, programs.__contains__)
    return {module: json.loads(errors) for module, errors in built.results.items()}


def diagnose_strictly(
    settings: MypySettings,
    programs: Mapping[str, str],
    sections: Mapping[str, Mapping[str, object]],
) -> dict[str, list[tuple[int, str, str]]]:
    """As `diagnose`, but the programs and `settings.packages` get the settings as they are.

    Other libraries keep the gate's options, so that one reading of them serves all of its builds.
    """
    plain = MypySettings(None, settings.environment, settings.roots, ())
    options, own = plain.unsilenced(), settings.strictness()
    options.per_module_options = {
        **{f"{top}.*": own for top in settings.packages},
        **{name: own | {"cache_dir": os.devnull} for name in programs},
        **{glob: {**own, **section} for glob, section in sections.items()},
    }
    sources = [BuildSource(f"{name}.py", name, text) for name, text in programs.items()]
    graph = build_interfaces(sources, options, {}, process_graph)
    return {name: json.loads(_errors(graph[name])) for name in programs}


def run_mypy(
    settings: MypySettings,
    options: Options,
    files: Sequence[File],
    inspect: Callable[[State], str],
    matters: Callable[[str], bool],
    label: str = "",
) -> BuildOutput:
    """Builds with the app's plugins. Builds with another `label` keep their own cache."""
    plugins, versions = settings.load_plugins(options)
    built = build(files, options, inspect, matters, plugins, f"{versions or ''}{label}")
    settings.note_plugin_code()
    return built


def bare_text(source: SourceFile, environment: Environment) -> bytes:
    return reveal_skipped(without_silencers(source.text), environment).encode()


def _not_found(built: BuildOutput, module: str) -> list[str]:
    state = built.graph[module]
    skipped = state.manager.options.clone_for_module
    return sorted(
        name for name in direct(state, state.suppressed) if skipped(name).follow_imports != "skip"
    )


def _errors(state: State) -> str:
    errors = state.manager.errors.error_info_map.get(state.xpath, [])
    found = {(e.line, e.code.code, e.message) for e in errors if e.code and e.severity == "error"}
    return json.dumps(sorted(found))
