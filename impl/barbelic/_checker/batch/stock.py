"""How pytest-mypy-plugins starts mypy, for a batch that must say the same."""

import os
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from barbelic._checker.batch.programs import FOLDER, Files

STOCK_ARGUMENTS = ("--show-traceback", "--no-error-summary", "--no-pretty", "--hide-error-context")


def config_of(write: Callable[[Path], str | None]) -> tuple[Files, tuple[str, ...]]:
    """Returns the configuration file that `write` makes, if any, and the argument that names it."""
    with tempfile.TemporaryDirectory() as folder:
        if not (written := write(Path(folder))):
            return (), ()
        name = os.path.relpath(written, folder)
        return ((name, Path(written).read_text()),), (f"--config-file={FOLDER}{os.sep}{name}",)


def stays_in_folder(files: Mapping[str, str]) -> bool:
    return not any(os.path.isabs(path) or ".." in Path(path).parts for path in files)
