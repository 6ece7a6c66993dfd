"""The cases for `prepare`. Each is a line for the port, and the answer that it must give."""

import json
from dataclasses import dataclass

import orjson

from barbelic._files import shipped
from barbelic._save.codec import Json, result_json
from barbelic._save.prepare import prepare_command


@dataclass(frozen=True)
class PrepareCase:
    name: str
    line: str
    answer: Json


@dataclass(frozen=True)
class RawJson:
    """A number that is written with exactly this spelling, such as `1e2`."""

    text: str


def load_vectors() -> list[PrepareCase]:
    return [
        vector_case(json.loads(line))
        for path in sorted(shipped("contracts/vectors").glob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]


def vector_case(vector: Json) -> PrepareCase:
    repeats = vector.get("repeat", [])
    line = expand(vector["input"], repeats)
    if "error" in vector:
        return PrepareCase(vector["name"], line, {"ok": False, "error": vector["error"]})
    value = json.loads(expand(vector["canonical"], repeats))
    del value["contractVersion"]
    for name in ("requestHash", "clientMutationId", "attempt", "baseUpdatedAt"):
        if name in vector:
            value[name] = vector[name]
    return PrepareCase(vector["name"], line, {"ok": True, "value": value})


def expand(text: str, repeats: list[Json]) -> str:
    """Replaces each marker in a large vector with the text that it stands for."""
    for repeat in repeats:
        text = text.replace(repeat["marker"], repeat["text"] * repeat["times"])
    return text


def reference_case(name: str, command: object) -> PrepareCase:
    """Makes a case that expects the reference's answer to the command."""
    line = orjson.dumps(
        command, lambda raw: orjson.Fragment(raw.text), orjson.OPT_PASSTHROUGH_DATACLASS
    ).decode()
    return PrepareCase(name, line, result_json(prepare_command(json.loads(line))))
