"""A project: its contract, its `[tool.barbelic]` settings and its environment."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from barbelic._checker.contract import Contract
from barbelic._checker.project.config import find_config, folders_up_from, mypy_path
from barbelic._checker.project.environment import Environment, find_environment

BASELINE_NAME = "barbelic-baseline.json"
FIXTURES = "typecheck_fixtures"
SAVE_CONTRACT = Path("contracts/contract.toml")
_CHECKOUT_ROOTS = ("contracts", "impl")


@dataclass(frozen=True)
class Exemption:
    """One of `[[tool.barbelic.exceptions]]`: these rules do not hold in these modules."""

    modules: tuple[str, ...]
    rules: tuple[str, ...]


@dataclass(frozen=True)
class Project:
    contract: Contract  # its own, or else the save contract
    root: Path  # the folder of its table, or else of its pyproject.toml or its repository
    import_roots: tuple[Path, ...] = ()  # where the app's own imports count from
    named_python: str | None = None  # by --python, or else by the table
    paths: tuple[Path, ...] = ()
    named_baseline: Path | None = None
    select: tuple[str, ...] = ()  # empty for every rule
    ignore: tuple[str, ...] = ()
    exceptions: tuple[Exemption, ...] = ()
    strict_tests: bool = False  # every rule holds in test files too
    makers: tuple[str, ...] = ()  # the modules that may make a writable source by hand

    @property
    def is_builtin(self) -> bool:
        """Says whether the project describes no contract, and so has the save contract."""
        return self.contract.file.name == SAVE_CONTRACT.name

    @property
    def is_installed(self) -> bool:
        """Says whether its contract is the save contract of a wheel, not of a checkout."""
        return self.is_builtin and not is_checkout(self.contract.file.parents[1])

    @property
    def roots(self) -> list[Path]:
        """Lists where the contract's source is looked up, before the installed packages."""
        if not self.is_builtin:
            config = self.mypy_config
            return list(dict.fromkeys([*self.contract.source_roots, *mypy_path(config)]))
        checkout = self.contract.file.parents[1]
        return [] if self.is_installed else [checkout / each for each in _CHECKOUT_ROOTS]

    @property
    def fixtures(self) -> Path:
        return (self.root if self.is_builtin else self.contract.file.parent) / FIXTURES

    @property
    def lock_file(self) -> Path:
        return self.contract.file.with_name("contract.lock")

    @property
    def lock_name(self) -> str:
        return self.lock_file.relative_to(self.root).as_posix()

    @property
    def baseline(self) -> Path:
        return self.named_baseline or self.root / BASELINE_NAME

    @cached_property
    def mypy_config(self) -> Path | None:
        return find_config(folders_up_from(self.root))

    @cached_property
    def environment(self) -> Environment:
        return self.environment_under(self.mypy_config)

    @property
    def python(self) -> Path:
        return Path(self.environment.python)

    def environment_under(self, mypy_config: Path | None) -> Environment:
        """Finds the environment of a part of the project with its own mypy configuration."""
        return find_environment(self.named_python, mypy_config, self.root)

    def selects(self, rule: str) -> bool:
        return rule not in self.ignore and (not self.select or rule in self.select)

    def exempts(self, rule: str, module: str, path: Path) -> bool:
        """Says whether a rule is off in a module, for the whole project or by an exception."""
        return not self.selects(rule) or any(
            self.matches(each.modules, module, path)
            for each in self.exceptions
            if rule in each.rules
        )

    def matches(self, patterns: Sequence[str], module: str, path: Path) -> bool:
        """Matches a module as mypy does: `app.*` is `app` and all below it."""
        if not patterns:
            return False
        # A folder with no `__init__.py` is not in the module's name, so the path is tried too.
        roots = filter(path.is_relative_to, self.import_roots)
        names = [module, *(".".join(path.with_suffix("").relative_to(r).parts) for r in roots)]
        return any(fnmatchcase(name, p) or p == f"{name}.*" for name in names for p in patterns)


def is_checkout(folder: Path) -> bool:
    """Says whether the folder holds Barbelic's own source."""
    return (folder / SAVE_CONTRACT).is_file() and (folder / "impl/barbelic").is_dir()
