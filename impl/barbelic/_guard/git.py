"""Reads a repository's history, without touching the working tree or the index."""

import io
import os
import posixpath
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from barbelic._checker import CannotCheck

_LINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 8  # in a row, which ends a circle of them
# A hook sets these for its own repository and folder.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class Repository:
    top: Path

    @staticmethod
    def around(folder: Path) -> "Repository":
        try:
            return Repository(Path(_line(folder, "rev-parse", "--show-toplevel")).resolve())
        except CannotCheck as fault:
            raise CannotCheck(f"--against needs a git repository at {folder}\n{fault}") from None

    def commit(self, ref: str) -> str:
        try:
            return _line(self.top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        except CannotCheck as fault:
            advice = "in a shallow clone, fetch it first"
            raise CannotCheck(f"git knows no commit {ref!r}; {advice}\n{fault}") from None

    def branch_point(self, ref: str) -> str | None:
        """Finds the last commit of the ref that the working tree has, or None if git cannot.

        A tag names a release, so it is used as it is.
        """
        commit = self.commit(ref)
        name = _line(
            self.top,
            "rev-parse",
            "--symbolic-full-name",
            "--verify",
            "--end-of-options",
            ref,
            may_fail=True,
        )
        if name.startswith("refs/tags/"):
            return commit
        merging = _line(self.top, "rev-parse", "--verify", "-q", "MERGE_HEAD", may_fail=True)
        return (
            _line(self.top, "merge-base", commit, "HEAD", *merging.split(), may_fail=True) or None
        )

    def ignores(self, file: Path) -> bool:
        """Says whether no commit can hold the file: git ignores it, or it lies outside."""
        file = file.resolve()
        if not file.is_relative_to(self.top):
            return True
        inner = [
            each for each in file.parents if self.top in each.parents and (each / ".git").exists()
        ]
        asked = (
            _git(p.parent, "check-ignore", f"./{p.name}", may_fail=True) for p in (file, *inner)
        )
        return any(asked)


def tags_before(commit: str, folder: Path) -> list[str]:
    """Lists the tags in the commit's history. Outside a repository there is none."""
    return _line(folder, "tag", "--merged", commit, may_fail=True).split()


@dataclass(frozen=True)
class _Entry:
    mode: str
    blob: str
    repository: Path


class Tree:
    """A commit's files, with those of its submodules, and with its links followed."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self.top, self.commit = repository.top, commit
        self.absent: dict[Path, str] = {}  # each submodule that git cannot give, with its message

    def read(self, file: Path) -> bytes | None:
        """Returns the commit's version of a file. Each method takes working-tree paths."""
        entry = self._entries.get(self._followed(self.name(file)))
        return next(_contents(entry.repository, [entry.blob])) if entry else None

    def files(self, folder: Path) -> list[Path]:
        return [self.top / name for name, _ in self._below(self.name(folder))]

    def copy(self, folder: Path, endings: tuple[str, ...], target: Path) -> None:
        """Writes the files with these endings to `target`, which stands for the repository."""
        wanted: dict[Path, dict[str, str]] = {}
        for name, entry in self._below(self.name(folder)):
            if name.endswith(endings) and ".." not in Path(name).parts:
                wanted.setdefault(entry.repository, {})[name] = entry.blob
        for repository, blobs in wanted.items():
            for name, content in zip(blobs, _contents(repository, blobs.values()), strict=True):
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                (target / name).write_bytes(content)

    def name(self, path: Path) -> str:
        """Returns the path from the top, or `..` outside. Links inside are not resolved."""
        above = next(
            (each for each in (*reversed(path.parents), path) if each.resolve() == self.top), None
        )
        return path.relative_to(above).as_posix() if above else ".."

    def _below(self, name: str, within: tuple[str, ...] = ()) -> Iterator[tuple[str, _Entry]]:
        real = self._followed(name)
        if real in self._entries:
            yield name, self._entries[real]
        elif not any(f"{each}/".startswith(f"{real}/") or real == "." for each in within):
            prefix = "" if real == "." else f"{real}/"
            for inner in (each for each in self._entries if each.startswith(prefix)):
                shown = posixpath.normpath(f"{name}/{inner.removeprefix(prefix)}")
                if inner in self._links:
                    yield from self._below(shown, (*within, inner))
                else:
                    yield shown, self._entries[inner]

    def _followed(self, name: str) -> str:
        for _ in range(_MOST_LINKS):
            link = next((each for each in self._links if f"{name}/".startswith(f"{each}/")), None)
            if link is None:
                return name
            name = posixpath.normpath(self._links[link] + name.removeprefix(link))
        return ".."

    @cached_property
    def _links(self) -> dict[str, str]:
        links: dict[Path, dict[str, str]] = {}
        for name, entry in self._entries.items():
            if entry.mode == _LINK:
                links.setdefault(entry.repository, {})[name] = entry.blob
        return {
            name: posixpath.join(posixpath.dirname(name), os.fsdecode(to))
            for repository, blobs in links.items()
            for name, to in zip(blobs, _contents(repository, blobs.values()), strict=True)
        }

    @cached_property
    def _entries(self) -> dict[str, _Entry]:
        return dict(self._listed(self.top, self.commit))

    def _listed(self, repository: Path, commit: str) -> Iterator[tuple[str, _Entry]]:
        prefix = repository.relative_to(self.top).as_posix()
        for line in _git(repository, "ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            about, _, path = os.fsdecode(line).partition("\t")
            mode, _, blob = about.split()
            if mode != _SUBMODULE:
                yield posixpath.normpath(f"{prefix}/{path}"), _Entry(mode, blob, repository)
            elif not (repository / path / ".git").exists():
                self.absent[repository / path] = "it is not checked out"
            else:
                try:
                    yield from self._listed(repository / path, blob)
                except CannotCheck as fault:
                    self.absent[repository / path] = str(fault)


def _contents(repository: Path, blobs: Iterable[str]) -> Iterator[bytes]:
    """Yields each blob. `git archive` would leave out what `export-ignore` names."""
    asked = "".join(f"{blob}\n" for blob in blobs).encode()
    stream = io.BytesIO(_git(repository, "cat-file", "--batch", given=asked))
    while head := stream.readline():
        if not (size := head.split()[-1]).isdigit():
            raise CannotCheck(f"git cannot give a file of {repository}: {head.decode().strip()}")
        yield stream.read(int(size) + 1)[:-1]


def _line(folder: Path, *words: str, may_fail: bool = False) -> str:
    return os.fsdecode(_git(folder, *words, may_fail=may_fail)).rstrip("\r\n")


def _git(folder: Path, *words: str, given: bytes = b"", may_fail: bool = False) -> bytes:
    """Runs git. A failure raises git's own message or, with `may_fail`, gives no output."""
    variables = {key: value for key, value in os.environ.items() if key not in _OF_A_HOOK}
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, env=variables, input=given, capture_output=True
        )
    except OSError as fault:
        problem = f"git cannot be run: {fault.strerror}"
    else:
        if not done.returncode:
            return done.stdout
        problem = f"git {words[0]}: {done.stderr.decode(errors='replace').strip()}"
    if may_fail:
        return b""
    raise CannotCheck(problem)
