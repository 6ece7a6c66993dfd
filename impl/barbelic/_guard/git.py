"""Reads a commit's files, without touching the working tree or the index."""

import io
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from barbelic._checker import CannotCheck

_WANTED = (b".py", b".pyi", b".toml", b"contract.lock", b"py.typed")
_LINK = b"120000"


def commit_of(ref: str, folder: Path) -> str:
    if _git(folder, "rev-parse", "--git-dir") is None:
        raise CannotCheck(f"--against needs a git repository, and {folder} is not in one")
    commit = _git(folder, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
    if commit is None:
        raise CannotCheck(f"git knows no commit {ref!r}; in a shallow clone, fetch it first")
    return commit.decode().strip()


def copy_source(commit: str, folder: Path, target: Path) -> None:
    """The source and settings under `folder`, as they were. `git archive` would leave some out."""
    files, links = {}, {}
    for entry in (_git(folder, "ls-tree", "-r", "-z", commit) or b"").split(b"\0"):
        about, _, name = entry.partition(b"\t")
        is_file = about.startswith(b"100") and name.endswith(_WANTED)
        if (is_file or about.startswith(_LINK)) and b".." not in name.split(b"/"):
            files[target / os.fsdecode(name)] = about.split()
    wanted = b"".join(blob + b"\n" for _, _, blob in files.values())
    stream = io.BytesIO(_git(folder, "cat-file", "--batch", given=wanted) or b"")
    for file, (mode, _, _) in files.items():
        size = stream.readline().rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise CannotCheck(f"git cannot give {file.relative_to(target)} at {commit}")
        file.parent.mkdir(parents=True, exist_ok=True)
        content = stream.read(int(size) + 1)[:-1]
        if mode == _LINK:
            links[file] = os.fsdecode(content)
        else:
            file.write_bytes(content)
    # Links come last, so that nothing is written through one. None may lead out of the copy.
    for link, to in links.items():
        with suppress(OSError):
            link.symlink_to(to)
    for link in links:
        if not Path(os.path.realpath(link)).is_relative_to(target.resolve()):
            link.unlink()


def nearest_tag(commit: str, folder: Path) -> str | None:
    tag = _git(folder, "describe", "--tags", "--abbrev=0", "--match=*[0-9].[0-9]*", commit)
    return tag.decode(errors="replace").strip() if tag else None


def _git(folder: Path, *words: str, given: bytes = b"") -> bytes | None:
    try:
        done = subprocess.run(["git", *words], cwd=folder, input=given, capture_output=True)
    except FileNotFoundError:  # git is not installed
        return None
    return None if done.returncode else done.stdout
