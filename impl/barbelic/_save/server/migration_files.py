"""The shipped migrations. Each file notes its own version in `barbelic.migrations`.

A released file never changes: a change to the server is a new file.
"""

import os
import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

_STAMP = "%Y%m%d%H%M%S"


@dataclass(frozen=True)
class Migration:
    version: int
    name: str
    sql: bytes


def migrations() -> list[Migration]:
    files = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
    return [Migration(int(file.name.split("_")[0]), file.name, file.read_bytes()) for file in files]


def export(folder: str | os.PathLike[str]) -> list[Path]:
    """Writes the migrations that the folder lacks, named as Supabase names its own.

    Supabase applies files in the order of their time stamps, so these come after every other.
    """
    target = Path(folder)
    target.mkdir(parents=True, exist_ok=True)
    present = [file.name for file in target.iterdir()]
    stamp = max([datetime.now(UTC), *filter(None, map(_stamp_of, present))])
    written = []
    for migration in migrations():
        if not any(name.endswith(migration.name) for name in present):
            stamp += timedelta(seconds=1)
            path = target / f"{stamp:{_STAMP}}_{migration.name}"
            partial = path.with_suffix(".partial")  # half a file must not count as present
            partial.write_bytes(migration.sql)
            written.append(partial.replace(path))
    return written


def _stamp_of(name: str) -> datetime | None:
    if not re.match("[0-9]{14}_", name):
        return None
    try:
        return datetime.strptime(name[:14], _STAMP).replace(tzinfo=UTC)
    except ValueError:
        return None
