"""Loads the shipped scenarios. Each file states one rule, and has the scenarios that test it."""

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


@cache
def scenarios() -> dict[str, Scenario]:
    """Returns all scenarios, by `rule/name`."""
    found = {}
    for path in sorted(shipped("contracts/scenarios").glob("*.yml")):
        rule, text = path.stem, path.read_text("utf-8")
        file = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        for name, steps in file["scenarios"].items():
            once = name in file.get("playedOnce", ())
            found[f"{rule}/{name}"] = Scenario(rule, file["rule"], _expanded(steps), once)
    return found


def rule_text(rule: str) -> str:
    return next(each.rule_text for each in scenarios().values() if each.rule == rule)


def actions(step: Json) -> Json:
    """Returns the step without its expectations."""
    return {name: step[name] for name in step if name not in EXPECTATIONS}


def step_text(step: Json) -> str:
    """Formats a step as it is written in a scenario."""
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
