"""Which contract is judged, and where its source and its lock lie."""

from dataclasses import dataclass
from pathlib import Path

from barbelic._checker import Contract, builtin_contract, find_contract, read_contract

_BUILTIN = Path("contracts/contract.toml")
_BUILTIN_ROOTS = ("contracts", "impl")


@dataclass(frozen=True)
class Project:
    contract: Contract

    @property
    def is_builtin(self) -> bool:
        """Barbelic's own contract, in a checkout or in a wheel."""
        return self.contract.file.name == _BUILTIN.name

    @property
    def is_installed(self) -> bool:
        return self.is_builtin and not _is_checkout(self.root)

    @property
    def root(self) -> Path:
        return self.contract.file.parents[self.is_builtin]

    @property
    def roots(self) -> list[Path]:
        """Where the source is. An installed contract is found as any installed package is."""
        if not self.is_builtin:
            return self.contract.source_roots
        return [] if self.is_installed else [self.root / each for each in _BUILTIN_ROOTS]

    @property
    def lock_file(self) -> Path:
        return self.contract.file.with_name("contract.lock")

    @property
    def lock_name(self) -> str:
        return self.lock_file.relative_to(self.root).as_posix()


def find_project() -> Project:
    """The table around the current folder, else a checkout of Barbelic, else the installed one."""
    here = Path.cwd()
    contract = find_contract(here)
    if contract is None and (root := next(filter(_is_checkout, (here, *here.parents)), None)):
        contract = read_contract(root / _BUILTIN)
    return Project(contract or builtin_contract())


def _is_checkout(folder: Path) -> bool:
    return all((folder / each).exists() for each in (_BUILTIN, "impl/barbelic", "pyproject.toml"))
