"""SARIF 2.1.0, which code-scanning services read."""

import os
from collections.abc import Mapping, Sequence
from urllib.parse import quote

from barbelic._cli.formats.record import Record, checkout, relative
from barbelic._cli.terminal import say_json

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def say_sarif(tool: str, records: Sequence[Record], reasons: Mapping[str, str]) -> None:
    """`reasons` says, for each rule that it names, why the rule exists."""
    from importlib.metadata import version  # it would be a fifth of a warm gate's time

    names = sorted({record.rule for record in records})
    rules = [{"id": name, "shortDescription": {"text": reasons.get(name, name)}} for name in names]
    driver = {"name": tool, "version": version("barbelic"), "rules": rules}
    results = [_result(record) | {"ruleIndex": names.index(record.rule)} for record in records]
    run = {"tool": {"driver": driver}, "results": results}
    say_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(record: Record) -> dict[str, object]:
    path = relative(record.path, checkout())
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(record.line, 1)}}
    return {
        "ruleId": record.rule,
        "level": record.level,
        "message": {"text": record.text},
        "locations": [{"physicalLocation": place}],
    }
