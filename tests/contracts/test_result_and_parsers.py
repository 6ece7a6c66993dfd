import pickle
import uuid

import pytest

import barbelic_contracts as contracts
from barbelic_contracts import (
    Err,
    IdentityUnavailable,
    Ok,
    OutboxFailure,
    SavePreparationFailure,
    TargetDeleted,
)

UUID = "0a1b2c3d-0000-0000-0000-00000000ffff"
UUID_PARSERS = [
    contracts.parse_user_id,
    contracts.parse_session_id,
    contracts.parse_planned_session_id,
    contracts.parse_client_mutation_id,
    contracts.parse_exercise_row_id,
    contracts.parse_set_row_id,
    contracts.parse_operation_id,
]


@pytest.mark.parametrize("parse", UUID_PARSERS)
def test_a_uuid_of_any_version_and_case_is_written_in_lower_case(parse):
    assert parse(UUID.upper()) == parse(uuid.UUID(UUID)) == Ok(UUID)


@pytest.mark.parametrize("parse", UUID_PARSERS)
@pytest.mark.parametrize("text", [UUID.replace("-", ""), f"{{{UUID}}}", UUID + "\n", "", None, 7])
def test_any_other_spelling_of_a_uuid_is_refused(parse, text):
    assert parse(text).error.code == "id_not_uuid"


@pytest.mark.parametrize(
    ("parse", "accepted", "written", "refused", "code"),
    [
        (
            "pending_session_id",
            f"pending:{UUID.upper()}",
            f"pending:{UUID}",
            UUID,
            "pending_id_invalid",
        ),
        ("source_ref", " A ", " A ", "a" * 257, "source_ref_invalid"),
        ("exercise_id", "x" * 200, "x" * 200, "x" * 201, "LG_WORKOUT_TEXT_LIMIT"),
        ("request_hash", "A" * 64, "a" * 64, "a" * 63, "LG_WORKOUT_CONTRACT"),
        ("revision", 3.0, 3, True, "revision_missing"),
    ],
)
def test_each_other_id_has_its_own_rule(parse, accepted, written, refused, code):
    parse = getattr(contracts, f"parse_{parse}")
    assert repr(parse(accepted).unwrap()) == repr(written)
    with pytest.raises(SavePreparationFailure) as raised:
        parse(refused).unwrap()
    assert raised.value.code == code


@pytest.mark.parametrize("result", [Ok(1), Err(1)])
def test_a_result_is_neither_true_nor_false(result):
    with pytest.raises(TypeError, match="isinstance"):
        bool(result)


@pytest.mark.parametrize(
    ("error", "failure"),
    [
        (IdentityUnavailable(message="no clock"), SavePreparationFailure),
        (TargetDeleted(message="gone"), OutboxFailure),
    ],
)
def test_unwrap_raises_the_failure_of_the_errors_own_union(error, failure):
    with pytest.raises(failure) as raised:
        Err(error).unwrap()
    revived = pickle.loads(pickle.dumps(raised.value))
    assert (revived.error, revived.code) == (error, error.kind)
