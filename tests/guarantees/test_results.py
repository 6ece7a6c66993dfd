"""An error cannot be mistaken for a value."""

import pytest

from barbelic_contracts import (
    Err,
    OutboxFailure,
    SavePreparationFailure,
    StorageFailure,
    parse_user_id,
)
from tests.support.samples import USER


def test_each_side_has_only_its_own_field():
    assert parse_user_id(USER).value == USER
    assert not hasattr(parse_user_id(USER), "error")
    assert not hasattr(parse_user_id("me"), "value")


@pytest.mark.parametrize("text", [USER, "me"])
def test_a_result_has_no_truth_value(text):
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(parse_user_id(text))


def test_unwrap_raises_the_failure_of_the_side_at_fault():
    with pytest.raises(SavePreparationFailure, match="id_not_uuid"):
        parse_user_id("me").unwrap()
    with pytest.raises(OutboxFailure, match="full"):
        Err(StorageFailure(message="full")).unwrap()
