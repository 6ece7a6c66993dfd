"""What goes into a batch, and what comes out."""

import ast
import os
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

CAN_FORK = hasattr(os, "fork")
MAIN = "main.py"
FOLDER = "<folder>"  # in settings and output, stands for the folder that a program is written to
Files = tuple[tuple[str, str], ...]  # each a relative path and its text


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How mypy is started, in the program's folder and with `main.py` as its one source."""

    arguments: tuple[str, ...] = ()
    environment: tuple[tuple[str, str], ...] = ()  # nothing else is inherited
    import_path: tuple[str, ...] | None = None  # sys.path, in place of the `mypy` command's own
    from_source: bool = False  # imported modules are analysed afresh, not read from mypy's cache
    warm_run: bool = True  # check again after filling the cache, so that cold and warm runs agree
    is_a_proof: bool = False  # it takes only libraries from mypy's cache, which can miss an edit
    cache: str | None = None  # a folder for mypy's cache, in place of the shared one
    base: str | None = None  # where the program's folder is made


@dataclass(frozen=True)
class Program:
    files: Files
    settings: Settings


@dataclass(frozen=True)
class Output:
    """What the `mypy` command would have printed, and its exit status."""

    status: int
    stdout: str = ""
    stderr: str = ""
    doubt: str = ""  # why the command itself might have said something else


@dataclass(frozen=True)
class Task:
    """A program, and what is known of the group that it can be checked in."""

    index: int
    files: Files
    shared: frozenset[str] = frozenset()  # top names of files that mypy needs from its start
    imports: frozenset[str] = frozenset()  # modules that it needs and does not plainly import
    half: str = ""  # which halves it fell in, of groups whose imports could not be loaded
    alone: bool = False

    @property
    def shared_files(self) -> Files:
        """Returns the files that a whole group must share. Any but Python may be configuration."""
        return tuple(
            (path, text)
            for path, text in self.files
            if top_name(path) in self.shared or not path.endswith((".py", ".pyi"))
        )

    @property
    def own_files(self) -> dict[str, str]:
        return dict(set(self.files) - set(self.shared_files))


@dataclass(frozen=True)
class Job:
    """A group of programs, for a worker."""

    settings: Settings
    tasks: tuple[Task, ...]
    cache_home: str


@dataclass(frozen=True)
class Reply:
    """A part of a worker's answer."""

    outputs: dict[int, Output] = field(default_factory=dict)  # by the task's index
    again: list[Task] = field(default_factory=list)  # to be tried in another group
    inputs: dict[str, str] | None = None  # all that the outputs depend on, if that is known

    def add(self, index: int, result: Output | Task) -> None:
        if isinstance(result, Task):
            self.again.append(result)
        else:
            self.outputs[index] = result


def top_name(path: str) -> str:
    """Returns the top-level module: `a` for `a.b`, `a/b.py` and `a-stubs/b.pyi`."""
    return os.path.normpath(path).partition(os.sep)[0].partition(".")[0].removesuffix("-stubs")


def imports_of(files: Files, but: Container[str]) -> Iterator[str]:
    """Yields an import statement for each name that the files import from outside themselves."""
    for path, text in files:
        try:
            statements = ast.parse(text).body if path.endswith((".py", ".pyi")) else []
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue  # mypy has its own parser, and says what else it needs
        for node in statements:
            if isinstance(node, ast.Import):
                yield from (f"import {x.name}" for x in node.names if top_name(x.name) not in but)
            elif isinstance(node, ast.ImportFrom):
                if node.module and not node.level and top_name(node.module) not in but:
                    yield f"import {node.module}"
                    if node.module != "__future__":  # any other name may be a submodule
                        names = (x.name for x in node.names if x.name != "*")
                        yield from (f"from {node.module} import {x} as _" for x in names)
            else:
                statements += getattr(node, "body", []) + getattr(node, "orelse", [])
