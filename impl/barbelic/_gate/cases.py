"""The cases of a folder of fixtures.

A fixture is a pytest-mypy-plugins case, with a `guarantee`, in the narrower form that
docs/fixtures.md describes. A case without that key is an ordinary one, and is read as it stands.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from barbelic._checker import CannotCheck
from barbelic._checker.project import FIXTURES, fingerprint, load_result, store_result
from barbelic._files import shipped
from barbelic._gate.ordinary import Ordinary

OTHER_CHECKERS = ("basedpyright", "ty", "pyrefly", "zuban")
OTHER_CASES = "Other cases"  # stands for the guarantee of an ordinary case


@dataclass(frozen=True)
class Expectation:
    """An error that a line must get: its code, and whole words of its message, in order."""

    line: int
    code: str
    names: tuple[str, ...]
    span: range  # the lines of its statement, on any of which another checker may report it

    def __str__(self) -> str:
        return f"[{self.code}] naming {', '.join(self.names)}"


@dataclass(frozen=True)
class FixtureCase:
    name: str
    guarantee: str
    source: str
    file: Path
    offset: int  # line n of the source is line offset + n of the file
    expectations: tuple[Expectation, ...] = ()
    gaps: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # who gets a line wrong
    needs: str | None = None  # an opt-in mypy setting, without which an app gets only a hint
    runtime: str | None = None  # the test that covers its gaps at run time
    ordinary: Ordinary | None = None  # in place of expectations

    @property
    def forbidden_lines(self) -> int:
        if self.ordinary:
            return self.ordinary.forbidden_lines
        return len({each.line for each in self.expectations})

    @property
    def module(self) -> str:
        return f"barbelic_case_{self.name}"

    def code_on(self, line: int) -> str:
        return "".join(self.source.split("\n")[line - 1 : line]).split(" # ")[0].strip()


def load_cases(folder: Path | None = None) -> list[FixtureCase]:
    """Loads every case in or below the folder, which is the shipped fixtures by default."""
    folder = folder or shipped(FIXTURES)
    files = sorted(folder.rglob("*.y*ml"), key=lambda file: (len(file.parts), file))
    cases = _read_cached(files, folder)
    named: dict[str, FixtureCase] = {}
    for case in cases:
        if not case.ordinary and (first := named.setdefault(case.name.lower(), case)) is not case:
            raise CannotCheck(f"{case.file}: the name {case.name} is taken, in {first.file}")
    if not cases:
        raise CannotCheck(f"{folder} holds no fixture, so nothing was proved")
    return cases


def write_cases(cases: Iterable[FixtureCase], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    sources = {folder / f"{case.module}.py": case.source for case in cases}
    for path, source in sources.items():
        path.write_bytes(source.encode())
    return list(sources)


def _read_cached(files: list[Path], folder: Path) -> list[FixtureCase]:
    """Reads the cases through the cache, since parsing takes a third of a warm gate's time."""
    key = ("cases", folder.absolute(), files)
    if kept := load_result(key):
        return list(kept[1])

    from barbelic._gate.case_files import read_file

    inputs = {
        f"content {file}": fingerprint("content", str(file)) for file in map(Path.absolute, files)
    }
    read = [case for file in files for case in read_file(file, folder)]
    cases = [case for case in read if case]
    # What an ordinary case means, and whether it is skipped, can depend on other things.
    if all(case and not case.ordinary for case in read):
        store_result(key, inputs, cases)
    return cases
