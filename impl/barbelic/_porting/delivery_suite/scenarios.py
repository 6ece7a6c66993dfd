"""The shipped scenarios. Each file is one rule, and the scenarios that hold a port to it."""

import json
from functools import cache
from typing import Any, NamedTuple

import yaml

from barbelic._files import shipped
from barbelic._save.codec import Json

EXPECTATIONS = ("outcome", "sends", "stop", "queue", "retryIn", "server", "requests")


class Scenario(NamedTuple):
    rule: str
    rule_text: str
    steps: list[Json]
    played_once: bool  # not a second time, with restarts


def scenario_files() -> dict[str, str]:
    paths = sorted(shipped("contracts/scenarios").glob("*.yml"))
    return {path.name: path.read_text("utf-8") for path in paths}


@cache
def scenarios() -> dict[str, Scenario]:
    """All of them, by `rule/name`."""
    found = {}
    for file_name, text in scenario_files().items():
        rule = file_name.removesuffix(".yml")
        file = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for name, steps in file["scenarios"].items():
            once = name in file.get("playedOnce", ())
            found[f"{rule}/{name}"] = Scenario(rule, file["rule"], _expanded(steps), once)
    return found


def rule_text(rule: str) -> str:
    return next(each.rule_text for each in scenarios().values() if each.rule == rule)


def actions(step: Json) -> Json:
    """The step without its expectations."""
    return {name: step[name] for name in step if name not in EXPECTATIONS}


def step_text(step: Json) -> str:
    """The step as it would stand in a scenario."""
    unshared = json.loads(json.dumps(step))  # YAML writes a repeated object as an alias
    return yaml.safe_dump(unshared, default_flow_style=True, sort_keys=False, width=2**20).strip()


def _expanded(value: Any) -> Any:
    """Writes out each `{each, repeat}` in a list, with the number or word in the place of `$`."""
    if isinstance(value, dict):
        return {name: _expanded(part) for name, part in value.items()}
    if not isinstance(value, list):
        return value
    items = []
    for item in value:
        if isinstance(item, dict) and "each" in item:
            each, text = item["each"], json.dumps(_expanded(item["repeat"]))
            for word in range(1, each + 1) if isinstance(each, int) else each:
                items += json.loads(text.replace("$", str(word)))
        else:
            items.append(_expanded(item))
    return items
