"""Only the five durable requests become a prepared mutation or a stored row."""

from dataclasses import replace
from typing import get_args

import pytest

from barbelic import decode_stored_row, encode_stored_row, prepare_plan_edit
from barbelic_contracts import DurableKind, PlanCreateIntent, PreparedMutation
from tests.support.samples import USER, plan


def test_the_assemblers_wrap_exactly_the_durable_kinds(prepared):
    saves = [value for value in prepared.values() if isinstance(value, PreparedMutation)]
    bare = [value for value in prepared.values() if not isinstance(value, PreparedMutation)]
    assert {save.request.kind for save in saves} == set(get_args(DurableKind))
    assert {request.kind for request in bare} == {"pending_edit", "pending_delete", "create_plan"}


def test_a_create_intent_is_no_plan_edit():
    result = prepare_plan_edit(user_id=USER, plan=plan(), intent=PlanCreateIntent())
    assert result.error.code == "plan_intent_not_edit"


@pytest.mark.parametrize("name", ["plan_create", "pending_edit", "pending_delete"])
def test_no_other_kind_has_a_stored_row(prepared, name):
    with pytest.raises(TypeError, match="not durable"):
        encode_stored_row(replace(prepared["plan_edit"], request=prepared[name]))
    row = encode_stored_row(prepared["plan_edit"])
    assert decode_stored_row(row).status == "prepared"
    assert decode_stored_row(row | {"kind": prepared[name].kind}).status == "unreadable"
