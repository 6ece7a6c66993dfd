"""A port of the wrong shape is a typed error, and a request cannot go to the wrong port."""

from datetime import date, datetime
from types import SimpleNamespace

import pytest

from barbelic import Deps, prepare_completed_session_create, request_json
from tests.support.samples import NOW, NOW_TEXT, USER, session


def create(**deps):
    return prepare_completed_session_create(user_id=USER, session=session(), deps=Deps(**deps))


def test_a_clock_of_the_right_shape_is_read():
    assert create(clock=SimpleNamespace(now=lambda: NOW)).value.attempt.enqueued_at == NOW


@pytest.mark.parametrize(
    "deps",
    [
        {"clock": SimpleNamespace(now=lambda: date(2026, 3, 1))},
        {"clock": SimpleNamespace(now=lambda: datetime(2026, 3, 1))},
        {"clock": lambda: NOW},
        {"identity": SimpleNamespace()},
        {"identity": SimpleNamespace(random_client_mutation_id=lambda: NOW_TEXT)},
    ],
)
def test_a_clock_or_identity_of_the_wrong_shape_is_unavailable(deps):
    assert create(**deps).error.kind == "identity_unavailable"


@pytest.mark.parametrize("name", ["pending_edit", "pending_delete"])
def test_a_carrier_never_goes_to_the_server(prepared, name):
    assert request_json(prepared["plan_create"])["kind"] == "create_plan"
    with pytest.raises(TypeError, match="outbox only"):
        request_json(prepared[name])
