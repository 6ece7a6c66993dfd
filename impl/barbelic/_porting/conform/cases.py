"""A case is a line for the port and the answer that it must give."""

import json
from dataclasses import dataclass

from barbelic._files import shipped
from barbelic._porting.kit import expand, json_text
from barbelic._save.codec import Json, result_json
from barbelic._save.prepare import prepare_command


@dataclass(frozen=True)
class Case:
    name: str
    line: str
    answer: Json


def load_vectors() -> list[Case]:
    return [
        vector_case(json.loads(line))
        for path in sorted(shipped("contracts/vectors").glob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]


def vector_case(vector: Json) -> Case:
    repeats = vector.get("repeat", [])
    line = expand(vector["input"], repeats)
    if "error" in vector:
        return Case(vector["name"], line, {"ok": False, "error": vector["error"]})
    value = json.loads(expand(vector["canonical"], repeats))
    del value["contractVersion"]
    for name in ("requestHash", "clientMutationId", "attempt", "baseUpdatedAt"):
        if name in vector:
            value[name] = vector[name]
    return Case(vector["name"], line, {"ok": True, "value": value})


def reference_case(name: str, command: object) -> Case:
    line = json_text(command)
    return Case(name, line, result_json(prepare_command(json.loads(line))))
