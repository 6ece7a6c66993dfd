"""SARIF 2.1.0, with the fields that GitHub's code scanning requires."""

import hashlib
import linecache
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from barbelic._cli.formats.record import Location, ReportEntry, relative, repository_root
from barbelic._cli.terminal import say_json

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def say_sarif(tool: str, records: Sequence[ReportEntry], reasons: Mapping[str, str]) -> None:
    """Prints the log. `reasons` says, for each rule that it names, why the rule exists."""
    from importlib.metadata import version  # it would be a fifth of a warm gate's time

    names, root = sorted({record.rule for record in records}), repository_root()
    rules = [_rule(name, reasons.get(name, name)) for name in names]
    driver = {"name": tool, "version": version("barbelic"), "rules": rules}
    results = [
        _result(record, root)
        | {
            "ruleIndex": names.index(record.rule),
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        }
        for record, fingerprint in zip(records, _fingerprints(records, root), strict=True)
    ]
    run = {"tool": {"driver": driver}, "results": results}
    say_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(name: str, reason: str) -> dict[str, object]:
    text = {"text": reason}
    return {"id": name, "shortDescription": text, "fullDescription": text, "help": text}


def _result(record: ReportEntry, root: Path) -> dict[str, object]:
    result: dict[str, object] = {
        "ruleId": record.rule,
        "level": record.level,
        "message": {"text": record.text},
        "locations": [_location(Location(record.path, record.line), root)],
    }
    if record.related:
        related = enumerate(record.related, 1)
        result["relatedLocations"] = [_location(each, root) | {"id": n} for n, each in related]
    if record.steps:
        steps = [{"location": _location(each, root)} for each in record.steps]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    return result


def _location(location: Location, root: Path) -> dict[str, object]:
    path, line = relative(location.path, root), max(location.line, 1)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    end = len(_source_line(location.path, line)) + 1
    region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": end}
    message = {"message": {"text": location.text}} if location.text else {}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}, **message}


def _fingerprints(records: Sequence[ReportEntry], root: Path) -> Iterator[str]:
    """Names each finding without line numbers or layout, so that its alert survives a move."""
    seen: Counter[str] = Counter()
    for record in records:
        file, code = relative(record.path, root).as_posix(), _source_line(record.path, record.line)
        summary = re.sub(r"\d", "", record.message.partition("\n")[0])
        key = ascii((file, record.rule, "".join(code.split()), summary))
        seen[key] += 1
        yield f"{hashlib.sha256(key.encode()).hexdigest()[:16]}:{seen[key]}"


def _source_line(path: Path, line: int) -> str:
    return linecache.getline(os.path.abspath(path), line).rstrip()
