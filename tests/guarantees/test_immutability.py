"""A prepared request is frozen all the way down, and so is a base."""

from dataclasses import FrozenInstanceError, fields, is_dataclass
from datetime import date

import pytest

from barbelic_contracts import PlanEditIntent, WriteBase
from tests.support.samples import RECORD


def assert_frozen(value):
    if is_dataclass(value):
        for field in fields(value):
            with pytest.raises(FrozenInstanceError):
                setattr(value, field.name, None)
            assert_frozen(getattr(value, field.name))
    elif isinstance(value, tuple):
        for item in value:
            assert_frozen(item)
    else:
        assert value is None or isinstance(value, str | int | float | date)


def test_nothing_in_a_request_can_be_changed(prepared):
    assert_frozen(tuple(prepared.values()))


def test_nothing_in_a_base_can_be_changed():
    target = {"session_id": RECORD, "source_ref": "local:a", "expected_revision": 3}
    assert_frozen((WriteBase(**target, write_source="detail"), PlanEditIntent(**target)))
