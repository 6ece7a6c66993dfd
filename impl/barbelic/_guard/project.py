"""Which contracts the guard judges."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from barbelic._checker import CannotCheck, project as finder, read_contract
from barbelic._checker.project import SAVE_CONTRACT, Project, is_checkout
from barbelic._guard.git import Repository, Tree


def find_project(python: str | None = None) -> Project:
    """Finds the contract around the current folder, or else the save contract."""
    return _of_its_contract(finder.find_project(Path.cwd(), python))


def find_projects(python: str | None = None) -> list[Project]:
    """Finds the same as `find_project` and, at a workspace's root, each member's contract."""
    here, *members = finder.find_projects(Path.cwd(), python)
    if here.is_builtin and is_checkout(here.root):
        members = []
    for each in (here, *members):
        finder.require_description(each)
    own = {
        each.contract: _of_its_contract(each) for each in (here, *members) if not each.is_builtin
    }
    return list(own.values()) or [_of_its_contract(here)]


def _of_its_contract(project: Project) -> Project:
    """Returns the project whose root is where the contract is described."""
    if not project.is_builtin:
        return finder.find_project(project.contract.file, project.named_python)
    checkout = next(filter(is_checkout, (Path.cwd(), *Path.cwd().parents)), None)
    contract = (checkout and read_contract(checkout / SAVE_CONTRACT)) or project.contract
    return replace(project, contract=contract, root=contract.file.parents[1])


def require_still_described(projects: Sequence[Project], ref: str) -> None:
    """Refuses a project below the current folder that had a description at the ref, and lost it."""
    repository, here = Repository.around(Path.cwd()), Path.cwd().resolve()
    tree = Tree(repository, repository.branch_point(ref) or repository.commit(ref))
    described = {each.contract.file.resolve() for each in projects}
    for file in tree.files(here):
        if file.name == "pyproject.toml" and file not in described and file.exists():
            had = b"[tool.barbelic.contract]" in (tree.read(file) or b"")
            if had and not read_contract(file):
                raise CannotCheck(f"{file} had a [tool.barbelic.contract] at {ref}; restore it")
