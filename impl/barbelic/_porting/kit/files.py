"""The kit as files, by their paths in its folder."""

import json

from barbelic._porting.delivery_suite import scenario_files
from barbelic._porting.kit.cases import GROUPS
from barbelic._porting.kit.delivery_schemas import delivery_schemas
from barbelic._porting.kit.schemas import all_schemas
from barbelic._porting.types_suite import guarantees_text


def kit_files() -> dict[str, str]:
    """All ASCII, so that no editor or line reader can change what a vector means."""
    files = {
        f"schemas/{name}.json": json.dumps(schema, indent=2) + "\n"
        for name, schema in (all_schemas() | delivery_schemas()).items()
    }
    for group in GROUPS:
        named = (each | {"name": f"{group.__name__}/{each['name']}"} for each in group())
        files[f"vectors/{group.__name__}.jsonl"] = "".join(f"{json.dumps(v)}\n" for v in named)
    files["guarantees.json"] = guarantees_text()
    return files | {f"scenarios/{name}": text for name, text in scenario_files().items()}
