"""`barbelic kit`: writes the files for a port's own tests to a folder, or checks a copy."""

import argparse
import shlex
from pathlib import Path

from barbelic._cli.terminal import CannotRun, say, say_json
from barbelic._porting.kit import kit_files, outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="gets the kit's files; other files are kept"
    )
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file is missing or differs"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    if folder.exists() and not folder.is_dir():
        raise CannotRun(f"{folder} is not a folder")
    files = kit_files()
    stale = [name for name, text in files.items() if not _holds(folder / name, text)]
    if not arguments.check:
        for name in stale:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(files[name].encode())
    failed = arguments.check and bool(stale)
    if arguments.json:
        lacking, written = (stale, None) if arguments.check else (None, stale)
        say_json(outputs.as_json(outputs.KitReport(not failed, list(files), lacking, written)))
    elif not stale:
        say(f"all {len(files)} files in {folder} are up to date", "good")
    elif failed:
        for name in stale:
            say(f"{folder / name}: {'differs' if (folder / name).exists() else 'missing'}", "bad")
        say(f"to mend, run: barbelic kit {shlex.quote(str(folder))}")
    else:
        say(f"wrote {len(stale)} of the kit's {len(files)} files to {folder}")
    return 1 if failed else 0


def _holds(path: Path, text: str) -> bool:
    """Compares a file with the text, ignoring a BOM and CRLF line ends."""
    return path.is_file() and path.read_text("utf-8-sig", "replace") == text
