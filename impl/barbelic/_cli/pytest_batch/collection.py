"""Speeds up the stock collector, which parses YAML in Python and checks its schema for each file.

A file with a fault is left to the stock code, so that the message stays the same.
"""

import json
from types import SimpleNamespace
from typing import Any

import jsonschema  # type: ignore[import-untyped]
import pytest
import yaml
from pytest_mypy_plugins import collect


def speed_up(patch: pytest.MonkeyPatch) -> None:
    if yaml.__with_libyaml__:
        patch.setattr(collect, "yaml", SimpleNamespace(**vars(yaml) | {"load": _load}))
    validators: dict[str, Any] = {}

    def validate(instance: object, schema: dict[str, Any]) -> None:
        key = json.dumps(schema)
        if key not in validators:
            validators[key] = jsonschema.validators.validator_for(schema)(schema)
        if not validators[key].is_valid(instance):
            jsonschema.validate(instance, schema)

    patch.setattr(collect, "jsonschema", SimpleNamespace(validate=validate))


def _load(stream: str, Loader: type[yaml.SafeLoader]) -> object:
    if "\t" not in stream:  # libyaml lets a few tabs pass that PyYAML refuses
        try:
            root = yaml.compose(stream, yaml.CSafeLoader)
            return root and Loader("").construct_document(root)
        except yaml.YAMLError:
            pass
    return yaml.load(stream, Loader)
