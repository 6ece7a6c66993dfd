"""Most of the stock collector's time goes on parsing YAML in Python, and on checking its own schema
once for each file. These do the same faster, and leave any file with a fault to the stock code."""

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
