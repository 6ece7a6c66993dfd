"""The shipped scenarios. Each file is one rule, and the scenarios that hold a port to it."""

import json
from functools import cache
from typing import NamedTuple

import yaml

from barbelic._files import shipped
from barbelic._save.codec import Json

EXPECTATIONS = ("outcome", "sends", "stop", "queue", "retryIn", "server", "requests")


class Rule(NamedTuple):
    text: str
    scenarios: dict[str, list[Json]]


def scenario_files() -> dict[str, str]:
    paths = sorted(shipped("contracts/scenarios").glob("*.yml"))
    return {path.name: path.read_text("utf-8") for path in paths}


@cache
def rules() -> dict[str, Rule]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = {name: yaml.load(text, loader) for name, text in scenario_files().items()}
    return {
        name.removesuffix(".yml"): Rule(file["rule"], file["scenarios"])
        for name, file in files.items()
    }


def actions(step: Json) -> Json:
    """The step without its expectations."""
    return {name: step[name] for name in step if name not in EXPECTATIONS}


def step_text(step: Json) -> str:
    """As it would stand in a scenario."""
    unshared = json.loads(json.dumps(step))  # YAML writes a repeated object as an alias
    return yaml.safe_dump(unshared, default_flow_style=True, sort_keys=False, width=2**20).strip()
