"""A caller with no types still cannot edit from a display copy."""

from dataclasses import replace

import pytest

from barbelic import (
    decode_plan_detail,
    decode_session_detail,
    prepare_command,
    prepare_completed_session_update,
)
from barbelic_contracts import (
    Ok,
    SavePreparationFailure,
    WriteBaseNotWritable,
    base_of,
    intent_of,
)
from tests.support.samples import NOW_TEXT, RECORD, USER, command, content_json, session

DETAIL = {"sessionId": RECORD, "sourceRef": "local:a", "revision": 3, "updatedAt": NOW_TEXT}
COPY = decode_session_detail(DETAIL | {"session": content_json()}).unwrap()


def update(base):
    return prepare_completed_session_update(user_id=USER, session=session(), base=base)


def test_a_base_replaced_with_display_is_refused():
    base = base_of(COPY)
    assert isinstance(update(replace(base, write_source="receipt")), Ok)
    assert update(replace(base, write_source="display")).error == WriteBaseNotWritable(
        write_source="display", path="base.writeSource"
    )


@pytest.mark.parametrize("source", ["display", "Detail", "", None, True])
def test_a_command_needs_a_writable_source(source):
    edit = command("update")
    edit["base"]["writeSource"] = source
    assert prepare_command(edit).error.kind == "write_base_not_writable"


def test_the_base_of_a_display_copy_and_no_base_are_refused():
    assert update(base_of(replace(COPY, write_source="display"))).error.write_source == "display"
    assert update(None).error.kind == "write_base_not_writable"


def test_a_display_plan_gives_no_intent():
    copy = decode_plan_detail(DETAIL | {"plan": content_json()}).unwrap()
    assert intent_of(copy).expected_revision == 3
    with pytest.raises(SavePreparationFailure, match="write_base_not_writable"):
        intent_of(replace(copy, write_source="display"))
