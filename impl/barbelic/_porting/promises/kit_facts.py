"""The lock's sections for the porting kit: a line for each schema property and each vector."""

import hashlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from barbelic._checker import CannotCheck
from barbelic._guard import Facts, Lock
from barbelic._porting.kit import PRINTED, all_schemas

SAME_AS = "as in "
NAMED_SCHEMAS = ("properties", "patternProperties", "dependentSchemas", "$defs")
_DATA = ("const", "enum", "default")
_PROSE = ("description", "title", "examples", "$comment", "deprecated")
_INPUT = ("input", "repeat")
_IDENTITY = ("canonical", "requestHash", "clientMutationId")


def read(root: Path) -> Lock:
    """Reads the schemas and vectors. Adds an `output` section where a schema file is outdated."""
    files = schema_sections(root / "contracts/schemas")
    outputs = {
        f"output {name}.json": facts
        for name, schema in all_schemas().items()
        if name in PRINTED
        and (facts := _facts(schema)) != _facts_in(root / f"contracts/schemas/{name}.json")
    }
    return files | outputs | vector_sections(root / "contracts/vectors")


def _facts_in(file: Path) -> Facts | None:
    return _facts(_object(file.read_bytes(), file.name)) if file.exists() else None


def _facts(schema: dict[str, Any]) -> Facts:
    return _sections({"": schema})["schema "]


def schema_sections(folder: Path) -> Lock:
    files = sorted(folder.glob("*.json"), key=lambda file: file.name)
    return _sections({quote(file.name): _object(file.read_bytes(), file.name) for file in files})


def _sections(by_file: dict[str, dict[str, Any]]) -> Lock:
    """Makes a section for each schema. A repeated definition refers to its first file."""
    sections: Lock = {}
    first_home: dict[str, str] = {}
    for file, whole in by_file.items():
        schema = _without_prose(whole)
        definitions = schema.pop("$defs", {})
        facts = sections[f"schema {file}"] = _lines("$", schema)
        for name, definition in definitions.items():
            lines = _lines(_word(name), definition)
            home = first_home.setdefault(repr(lines), file)
            facts |= lines if home == file else {_word(name): SAME_AS + home}
    return sections


def vector_sections(folder: Path) -> Lock:
    sections: Lock = {}
    for file in sorted(folder.glob("*.jsonl"), key=lambda file: file.name):
        facts: Facts = {}
        for number, line in enumerate(file.read_bytes().split(b"\n"), 1):
            if not line.strip():
                continue
            vector = _object(line, f"{file.name}:{number}")
            name = vector.pop("name", None)
            if not (name and isinstance(name, str)) or _escaped(name) in facts:
                raise CannotCheck(f"{file.name}:{number}: a vector needs a name of its own")
            facts[_escaped(name)] = _vector(vector)
        sections[f"vectors {quote(file.name)}"] = dict(sorted(facts.items()))
    return sections


def _vector(vector: dict[str, Any]) -> str:
    """Summarises a vector: its input's digest, its outcome, and its result's digests."""
    given = digest([vector.pop(field, None) for field in _INPUT])
    if isinstance(error := vector.get("error"), dict):
        return f"{given} {quote(str(error.get('code') or error.get('kind')))} {digest(vector)}"
    identity = digest([vector.pop(field, None) for field in _IDENTITY])
    return f"{given} ok {identity} {digest(vector)}"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def _object(data: bytes, place: str) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except ValueError as fault:
        raise CannotCheck(f"{place}: not JSON: {fault}") from None
    if not isinstance(value, dict):
        raise CannotCheck(f"{place}: expected a JSON object")
    return value


def _without_prose(schema: Any) -> Any:
    """Drops a schema's descriptions, and sorts it wherever order means nothing."""
    if isinstance(schema, list):
        return [_without_prose(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for word, value in sorted(schema.items()):
        if word in NAMED_SCHEMAS:
            value = {name: _without_prose(each) for name, each in sorted(value.items())}
        elif word not in _DATA:
            value = _without_prose(value)
        if word in ("required", "enum", "type", "anyOf", "oneOf") and isinstance(value, list):
            value = sorted(value, key=json.dumps)
        if word not in _PROSE and (word, value) != ("required", []):
            kept[word] = value
    return kept


def _lines(path: str, schema: Any) -> Facts:
    properties = schema.pop("properties", {}) if isinstance(schema, dict) else {}
    facts = {path: json.dumps(schema)}
    for name, each in properties.items():
        facts |= _lines(f"{path}.{_word(name)}", each)
    return facts


def _escaped(name: str) -> str:
    """Escapes spaces and colons, at which the lock's lines are split."""
    return quote(name, safe="/+=@,'()*")


def _word(name: str) -> str:
    return _escaped(name).replace(".", "%2E")
