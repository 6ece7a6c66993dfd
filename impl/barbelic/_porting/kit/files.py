"""The files that `barbelic kit` writes."""

import json

from barbelic._files import shipped
from barbelic._porting.kit.delivery_schemas import delivery_schemas
from barbelic._porting.kit.schemas import all_schemas

_COPIED = ("vectors/*.jsonl", "guarantees.json", "scenarios/*.yml")


def kit_files() -> dict[str, str]:
    """Returns the text of each file, by its path in the kit's folder."""
    files = {
        f"schemas/{name}.json": json.dumps(schema, indent=2) + "\n"
        for name, schema in (all_schemas() | delivery_schemas()).items()
    }
    root = shipped("contracts/vectors").parent
    for pattern in _COPIED:
        for path in sorted(root.glob(pattern)):
            files[path.relative_to(root).as_posix()] = path.read_text("utf-8")
    return files
