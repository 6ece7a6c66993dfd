"""What a contract is judged against: its lock, or its source at a git ref."""

from dataclasses import dataclass, replace
from pathlib import Path

from barbelic._checker import CannotCheck, read_contract
from barbelic._checker.api import Api, public_modules, read_api
from barbelic._checker.project import Environment, Project
from barbelic._guard.allowed import read_comments
from barbelic._guard.first_format import upgraded
from barbelic._guard.git import commit_of, copy_source
from barbelic._guard.lockfile import Lock, damaged, parse_lock
from barbelic._guard.series import series_of
from barbelic._guard.stubs import add_private_names, write_stubs


@dataclass(frozen=True)
class Baseline:
    origin: str
    api: Api
    roots: list[Path]  # its source or its stubs, for the witnesses
    series: str
    allowances: list[str]
    lock: Lock  # for the facts that are not types
    disjoint: tuple[tuple[str, ...], ...] = ()


def from_lock(
    data: bytes, origin: str, current: Api, folder: Path, environment: Environment | None
) -> Baseline:
    """Writes the lock's stubs to `folder`."""
    lock = parse_lock(data, origin)
    try:
        lock = upgraded(lock) if lock["lock"]["format"] == "1" else lock
        packages = lock["lock"]["packages"].split(", ")
        write_stubs(lock, packages, folder)
        api = read_api(packages, [folder], environment)
    except (LookupError, ValueError, SyntaxError, CannotCheck) as fault:
        raise damaged(origin, f"a fact is missing or malformed ({fault})") from fault
    add_private_names(api, current, folder)
    allowances = list(lock.get("allowances", {}).values())
    return Baseline(origin, api, [folder], lock["lock"]["series"], allowances, lock)


def from_ref(project: Project, ref: str, folder: Path, environment: Environment | None) -> Baseline:
    """Copies the ref's source to `folder`. Its own table counts, so a change cannot shrink it."""
    commit = commit_of(ref, project.root)
    folder.mkdir()
    copy_source(commit, project.root, folder)
    file = folder / project.contract.file.relative_to(project.root)
    contract = (read_contract(file) if file.is_file() else None) or replace(
        project.contract, file=file
    )
    then = replace(project, contract=contract, root=folder)
    lock: Lock = {}
    if project.is_builtin:
        if not then.lock_file.exists():
            raise CannotCheck(
                f"{ref} has no {project.lock_name}, so there is nothing to compare with\n"
                "Name a later commit, or leave out --against for the change that adds the lock."
            )
        lock = parse_lock(then.lock_file.read_bytes(), f"{ref}:{project.lock_name}")
    roots = (
        [folder / each.relative_to(project.root) for each in project.roots]
        if project.is_builtin
        else then.roots
    )
    packages = [each for each in contract.packages if _exists(each, roots)]
    if not packages:
        raise CannotCheck(
            f"{ref} has no {' or '.join(contract.packages)}, so there is nothing to compare with"
        )
    try:
        api = read_api(packages, roots, environment)
    except CannotCheck as fault:
        raise CannotCheck(f"at {ref}, {str(fault).replace(f'{folder}/', '')}") from fault
    series = lock["lock"]["series"] if lock else series_of(then, project.root, commit)
    allowances = [each.text for each in read_comments(api, file)]
    return Baseline(ref, api, roots, series, allowances, lock, contract.disjoint)


def _exists(package: str, roots: list[Path]) -> bool:
    try:
        return bool(public_modules(package, roots))
    except CannotCheck:
        return False
