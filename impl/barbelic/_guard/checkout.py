"""Which contract is judged: the checkout around the current folder, else the installed one."""

import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import barbelic
import barbelic_contracts
from barbelic._files import shipped
from barbelic._guard.lockfile import CannotJudge, Lock, parse_lock

LOCK_PATH = "contracts/contract.lock"
PACKAGES = {"barbelic_contracts": "contracts/barbelic_contracts", "barbelic": "impl/barbelic"}


@dataclass(frozen=True)
class Project:
    """`root` holds `contracts/` and `typecheck_fixtures/`, in a checkout and in a wheel alike."""

    root: Path

    @property
    def is_checkout(self) -> bool:
        return all((self.root / path).exists() for path in (*PACKAGES.values(), "pyproject.toml"))

    @property
    def lock_file(self) -> Path:
        return self.root / LOCK_PATH

    def packages(self) -> dict[str, Path]:
        if self.is_checkout:
            return {name: self.root / path for name, path in PACKAGES.items()}
        return {each.__name__: Path(each.__path__[0]) for each in (barbelic_contracts, barbelic)}

    def version(self) -> str:
        """An editable install's metadata lags behind pyproject.toml."""
        if not self.is_checkout:
            return version("barbelic")
        try:
            project = tomllib.loads((self.root / "pyproject.toml").read_text("utf-8-sig"))
            return str(project["project"]["version"])
        except (ValueError, KeyError) as fault:
            raise CannotJudge(f"pyproject.toml gives no project.version: {fault}") from fault

    def current_lock(self) -> bytes:
        """Read in a process of its own, since this one may have imported another copy."""
        folders = [str(path.parent) for path in self.packages().values()]
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.snapshot", self.root, self.version()],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(folders)},
            capture_output=True,
        )
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip().splitlines()[-4:]
            raise CannotJudge("\n".join(["the contract cannot be read:", *reason]))
        return done.stdout

    def lock_at(self, ref: str) -> Lock:
        if self._git("rev-parse", "--git-dir") is None:
            raise CannotJudge(f"--against needs a git repository, and {self.root} is not in one")
        commit = self._git("rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        if commit is None:
            raise CannotJudge(f"git knows no commit {ref!r}; in a shallow clone, fetch it first")
        data = self._git("show", f"{commit.decode().strip()}:./{LOCK_PATH}")
        if data is None:
            raise CannotJudge(
                f"{ref} has no {LOCK_PATH}, so there is nothing to compare with\n"
                "Name a later commit, or leave out --against for the change that adds the lock."
            )
        return parse_lock(data, f"{ref}:{LOCK_PATH}")

    def _git(self, *words: str) -> bytes | None:
        done = subprocess.run(["git", *words], cwd=self.root, capture_output=True)
        return None if done.returncode else done.stdout


def find_project() -> Project:
    around = (Project(folder) for folder in (Path.cwd(), *Path.cwd().parents))
    return next((each for each in around if each.is_checkout), Project(shipped("")))
