"""Run time tells ids apart wherever their shapes differ. It cannot tell one UUID from another."""

import pytest

from barbelic import prepare_command
from tests.support.samples import KEY, RECORD, command


@pytest.mark.parametrize(
    ("name", "field", "value", "code"),
    [
        ("delete", "sessionId", f"pending:{KEY}", "id_not_uuid"),
        ("plan_delete", "sessionId", f"pending:{KEY}", "id_not_uuid"),
        ("pending_delete", "pendingSessionId", RECORD, "pending_id_invalid"),
        ("delete", "userId", f"local-workout:{KEY}", "id_not_uuid"),
        ("delete", "userId", "local:a", "id_not_uuid"),
        ("delete", "sessionId", "ab" * 32, "id_not_uuid"),
        ("delete", "sessionId", 3, "id_not_uuid"),
        ("delete", "sourceRef", 3, "source_ref_invalid"),
    ],
)
def test_an_id_of_another_shape_is_refused(name, field, value, code):
    error = prepare_command(command(name, **{field: value})).error
    assert (error.code, error.path) == (code, field)


def test_an_id_is_no_revision():
    error = prepare_command(command("delete", expectedRevision=RECORD)).error
    assert (error.kind, error.value) == ("revision_missing", RECORD)
