"""What one run of the gate covers: the projects, their paths, and the contracts of each."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from barbelic._checker import CannotCheck, Contract, did_you_mean
from barbelic._checker.project import (
    Project,
    find_project,
    find_projects,
    folders_up_from,
    nested_projects,
    require_description,
    workspace_root,
)


@dataclass(frozen=True, kw_only=True)
class Request:
    """What the command line asks for. Paths count from the working directory."""

    paths: Sequence[Path] = ()
    wants_app: bool = False  # with no paths given or configured, gate the working directory
    config: Path | None = None
    python: str | None = None
    baseline: Path | None = None
    write_baseline: bool = False
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    other_checkers: Sequence[str] = ()


@dataclass(frozen=True)
class Scope:
    """One project's share of a run."""

    project: Project
    paths: Sequence[Path]  # empty if only its fixtures are run
    members: Sequence[Path]  # the folders below those that are other projects'
    contracts: Sequence[Contract]  # its own if it has one, then those of its workspace


def find_scopes(request: Request) -> list[Scope]:
    paths = _paths(request)
    members: dict[Project, list[Path]] = {}
    for folder in [path for own in paths.values() for path in own if path.is_dir()]:
        for member in nested_projects(folder, request.python):
            paths.setdefault(member, []).append(member.root)
    for project in paths:
        require_description(project)
        below = (each.root for each in paths if project.root in each.root.parents)
        members[project] = list(below)
    roots = dict.fromkeys(filter(None, map(workspace_root, paths)))
    known = [*paths, *(each for root in roots for each in find_projects(root, request.python))]
    scopes = []
    for project, own in paths.items():
        shared = _shared_contracts(project, known)
        roots = dict.fromkeys([*project.import_roots, *(r for c in shared for r in c.source_roots)])
        scopes.append(
            Scope(
                _with_rules(replace(project, import_roots=tuple(roots)), request),
                list(dict.fromkeys(own)),
                members[project],
                shared if project.is_builtin else [project.contract, *shared],
            )
        )
    return scopes


def _paths(request: Request) -> dict[Project, list[Path]]:
    paths: dict[Project, list[Path]] = {}
    for path in (Path(os.path.abspath(path)) for path in request.paths):
        paths.setdefault(find_project(path, request.python), []).append(path)
    if paths:
        return paths
    here, *members = find_projects(Path.cwd(), request.python)
    for project, folder in ((here, Path.cwd()), *((each, each.root) for each in members)):
        # With neither paths nor fixtures, a pass would say nothing of the project.
        is_bare = not (project.is_builtin or project.fixtures.exists())
        paths[project] = [*project.paths] or ([folder] if request.wants_app or is_bare else [])
    if request.config and not any(paths.values()):
        raise CannotCheck("--config-file is for an app, so give a PATH too")
    return paths


def _shared_contracts(project: Project, known: Iterable[Project]) -> list[Contract]:
    """Lists the repository's other contracts, except those whose names the project also uses."""
    top = list(folders_up_from(project.root))[-1]
    taken = set(() if project.is_builtin else project.contract.packages)
    shared = []
    for other in known:
        packages = other.contract.packages
        if other.is_builtin or not other.root.is_relative_to(top) or taken.intersection(packages):
            continue
        roots = [root for root in project.import_roots if root not in other.contract.source_roots]
        places = [root.joinpath(*name.split(".")) for root in roots for name in packages]
        if not any(p.with_suffix(".py").exists() or (p / "__init__.py").exists() for p in places):
            shared.append(other.contract)
            taken.update(packages)
    return shared


def _with_rules(project: Project, request: Request) -> Project:
    """Applies `--select`, which replaces the table's choice of rules, and `--ignore`."""
    if request.select:
        project = replace(project, select=tuple(request.select), ignore=())
    project = replace(project, ignore=(*project.ignore, *request.ignore))
    excepted = (rule for each in project.exceptions for rule in each.rules)
    for rule in (*project.select, *project.ignore, *excepted):
        from barbelic._gate.rules import RULES

        if rule not in RULES:
            advice = did_you_mean(rule, RULES) or "; `barbelic explain` lists them"
            raise CannotCheck(f"there is no rule {rule}{advice}")
    if "fixture" in project.ignore:
        raise CannotCheck("a fixture that fails cannot be ignored; mend it or delete it")
    return project
