"""What a contract is judged against: its lock, or its source at a git ref."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from barbelic._checker import CannotCheck, Contract, read_contract
from barbelic._checker.api import Api, public_modules
from barbelic._checker.project import Project, find_project
from barbelic._guard.allowed import read_comments, source_files
from barbelic._guard.comparison import ContractVersion
from barbelic._guard.description import description_facts, loosenings
from barbelic._guard.earlier_formats import upgraded
from barbelic._guard.git import Repository, Tree
from barbelic._guard.locked import LockedContract
from barbelic._guard.lockfile import FORMAT, Facts, Lock, damaged, parse_lock
from barbelic._guard.series import UNKNOWN, release_of, series_of

_COPIED = (".py", ".pyi", "py.typed", ".toml", "mypy.ini", "setup.cfg", "contract.lock")


class NotAtRef(CannotCheck):
    """The ref has none of the contract's packages."""


@dataclass(frozen=True)
class Current:
    """A contract as it is in the working tree."""

    project: Project
    roots: Sequence[Path]  # its own, then those of the packages beside it
    api: Api  # as the project's own environment sees it
    version: ContractVersion


@dataclass(frozen=True)
class Baseline:
    origin: str
    api: Api
    version: ContractVersion
    roots: list[Path]  # its source or its stubs
    series: str
    allowances: list[str]
    lock: Lock  # for the facts that are not types
    description: Facts  # empty for a lock that holds none
    dropped: Sequence[str]  # the packages that still exist, but are no longer described
    latest_series: str = UNKNOWN  # at the tip of a ref that has moved on
    notes: list[str] = field(default_factory=list)


def from_lock(data: bytes, latest: bytes, current: Current, folder: Path) -> Baseline:
    """Writes the lock's stubs below `folder`. `latest` is the lock that would be written today."""
    project, origin = current.project, current.project.lock_name
    lock = parse_lock(data, origin)
    try:
        lock = lock if lock["lock"]["format"] == FORMAT else upgraded(lock)
        locked = LockedContract(lock, folder, parse_lock(latest, origin))
        roots = [locked.root(project.environment)]
        packages, dropped = _still_described(lock["lock"]["packages"].split(", "), project, roots)
        version = locked.version(packages, current.version)
        api = version.read(project.environment)
    except (LookupError, ValueError, SyntaxError, CannotCheck) as fault:
        raise damaged(origin, f"a fact is missing or malformed ({fault})") from fault
    series, allowances = lock["lock"]["series"], list(lock.get("allowances", {}).values())
    description = lock.get("description", {})
    return Baseline(origin, api, version, roots, series, allowances, lock, description, dropped)


def from_ref(ref: str, current: Current, folder: Path) -> Baseline:
    """Copies the ref's source to `folder`. Its own table counts, so a change cannot shrink it."""
    project, repository = current.project, Repository.around(current.project.root)
    tip, start = repository.commit(ref), repository.branch_point(ref)
    copy = _Copy(Tree(repository, start or tip), folder)
    copy.add(project.root, *current.roots)
    then = _described_at(ref, project, copy)
    roots = [copy.of(each) for each in current.roots] if project.is_builtin else then.roots
    copy.add(*map(copy.original, roots))
    roots = list(dict.fromkeys([*roots, *(copy.of(each) for each in current.roots)]))
    _require_whole(ref, current, copy, repository)
    described = [each for each in then.contract.packages if _exists(each, roots)]
    if not described:
        names = " or ".join(then.contract.packages)
        raise NotAtRef(f"{ref} has no {names}, so there is nothing to compare with")
    libraries = list(map(Path, project.environment.search_path))
    installed = [
        each
        for each in then.contract.packages
        if each not in described and not _exists(each, current.roots) and _exists(each, libraries)
    ]
    packages, dropped = _still_described([*described, *installed], project, roots)
    try:
        version = ContractVersion.of_source(packages, roots, project.environment, current.version)
        api = version.read(project.environment)
    except CannotCheck as fault:
        raise CannotCheck(f"at {ref}, {str(fault).replace(f'{folder}{os.sep}', '')}") from fault
    lock = (
        parse_lock(then.lock_file.read_bytes(), f"{ref}:{project.lock_name}")
        if project.is_builtin
        else {}
    )
    notes = [f"{each} is installed, so only the lock can show a change to it" for each in installed]
    if start is None:
        notes.append(
            f"git cannot tell where this branch left {ref}, so what {ref} has gained since "
            "counts as removed; fetch more history"
        )
    elif start != tip:
        notes.append(
            f"{ref} has moved on, so this compares with {start[:10]}, where the branch left it"
        )
    return Baseline(
        ref,
        api,
        version,
        roots,
        lock["lock"]["series"] if lock else series_of(release_of(project, copy.tree)),
        [each.text for each in read_comments(api, then.contract.file)],
        lock,
        description_facts(then.contract),
        dropped,
        series_of(release_of(project, Tree(repository, tip))) if start != tip else UNKNOWN,
        [*notes, *(() if project.is_builtin else loosenings(then, project))],
    )


class _Copy:
    """The folders of a commit that are needed, laid out as in the repository."""

    def __init__(self, tree: Tree, folder: Path) -> None:
        self.tree, self._folder = tree, folder
        self._added: list[Path] = []
        (folder / ".git").mkdir(parents=True)  # which ends the search for settings

    def of(self, path: Path) -> Path:
        """A path outside the repository is the same for both versions."""
        name = self.tree.name(path)
        return path if name == ".." else self._folder / name

    def original(self, path: Path) -> Path:
        is_ours = path.is_relative_to(self._folder)
        return self.tree.top / path.relative_to(self._folder) if is_ours else path

    def add(self, *folders: Path, endings: tuple[str, ...] = _COPIED) -> None:
        for folder in folders:
            if endings != _COPIED or not any(map(folder.is_relative_to, self._added)):
                self.tree.copy(folder, endings, self._folder)
                self._added.append(folder)


def _described_at(ref: str, project: Project, copy: _Copy) -> Project:
    """Where the ref has no description yet, today's stands in."""
    copy.add(*filter(None, [project.mypy_config]))
    root, file = copy.of(project.root), copy.of(project.contract.file)
    root.mkdir(parents=True, exist_ok=True)
    contract: Contract | None = read_contract(file) if file.is_file() else None
    if contract and not project.is_builtin:
        then = find_project(root)
        copy.add(copy.original(then.baseline), endings=("",))
        return then
    then = replace(project, contract=contract or replace(project.contract, file=file), root=root)
    if project.is_builtin and not then.lock_file.exists():
        raise CannotCheck(
            f"{ref} has no {project.lock_name}, so there is nothing to compare with\n"
            "Name a later commit, or leave out --against for the change that adds the lock."
        )
    return then


def _require_whole(ref: str, current: Current, copy: _Copy, repository: Repository) -> None:
    """Refuses a part of the contract that git cannot give, since all of it would look new."""
    files = source_files(current.api)
    tops = {package.partition(".")[0] for package in current.project.contract.packages}
    homes = [copy.original(copy.of(root / top)) for root in current.roots for top in tops]
    for submodule, problem in copy.tree.absent.items():
        if any(map(submodule.is_relative_to, homes)) or any(
            f.resolve().is_relative_to(submodule) for f in files
        ):
            raise CannotCheck(
                f"the submodule {submodule} cannot be read at {ref}: {problem}\n"
                "Run `git submodule update --init --recursive`, and `git fetch` inside it."
            )
    for file in sorted(files):
        is_local = (
            any(map(file.is_relative_to, current.roots)) and "site-packages" not in file.parts
        )
        if is_local and not copy.of(file).exists() and repository.ignores(file):
            if file.stem.strip("_") not in ("version", "about"):
                raise CannotCheck(
                    f"{file} is part of the contract, but git ignores it or it lies outside the "
                    f"repository, so {ref} cannot have it\n"
                    "Commit it, or judge by a lock: run `barbelic guard` without --against."
                )
            if copy.of(file).parent.is_dir():  # a build writes it, and its names stay the same
                copy.of(file).write_bytes(file.read_bytes())


def _still_described(
    old: Sequence[str], project: Project, old_roots: Sequence[Path]
) -> tuple[list[str], list[str]]:
    """The old packages to compare, and those that the description has dropped.

    A package that was deleted is compared, so that its names are reported as removed.
    """
    contract = project.contract
    places = [*project.roots, *map(Path, project.environment.search_path)]
    dropped = [each for each in old if not contract.owns(each) and _exists(each, places)]
    narrowed = filter(replace(contract, packages=tuple(dropped)).owns, contract.packages)
    kept = [
        *(each for each in old if each not in dropped),
        *(p for p in narrowed if _exists(p, old_roots)),
    ]
    return kept or list(old), dropped


def _exists(package: str, roots: Sequence[Path]) -> bool:
    try:
        return bool(public_modules(package, roots))
    except CannotCheck:
        return False
