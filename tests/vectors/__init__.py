"""Generates contracts/vectors. Run `python -m tests.vectors` after a change.

Each function in `GROUPS` gives the vectors of one file, and a vector is named `function/case`.
"""

import json

from tests.vectors import commands, content, extra, ids, legacy, limits, text, time

GROUPS = (
    commands.lines,
    commands.commands,
    commands.deps,
    ids.ids,
    ids.revisions,
    time.time,
    content.content,
    content.numbers,
    extra.extra,
    text.text,
    text.surrogates,
    limits.limits,
    legacy.legacy,
)


def vector_files() -> dict[str, str]:
    """Returns each file's text. It is all ASCII, so that no editor can change what it means."""
    files = {}
    for group in GROUPS:
        named = (each | {"name": f"{group.__name__}/{each['name']}"} for each in group())
        files[f"{group.__name__}.jsonl"] = "".join(f"{json.dumps(each)}\n" for each in named)
    return files
