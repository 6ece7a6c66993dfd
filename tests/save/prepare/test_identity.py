import hashlib
import uuid

import pytest
import rfc8785
from hypothesis import assume, given

from barbelic import prepare_command, request_json
from tests.support.samples import COMMAND_NAMES, KEY, NOW_TEXT, RECORD, USER, command
from tests.support.strategies import normal_content


def request_of(given_command):
    prepared = prepare_command(given_command).unwrap()
    return getattr(prepared, "request", prepared)


def oracle_hash(kind, payload, source_ref="local:a"):
    envelope = {"contractVersion": 1, "kind": kind, "userId": USER, "sourceRef": source_ref}
    return hashlib.sha256(rfc8785.dumps(envelope | {"payload": payload})).hexdigest()


def test_the_worked_example_has_its_published_hash_and_key():
    request = request_of(command("delete"))
    assert (
        request.request_hash == "bf4f4b006185e486efd9245a33ee35ca043be42ea5c0723bcb32d0d032904c4f"
    )
    assert request.client_mutation_id == "bf4f4b00-6185-5486-afd9-245a33ee35ca"


@given(normal_content)
def test_the_hashed_bytes_are_those_of_the_rfc8785_package(content):
    request = request_of(command("update_resend", session=content))
    payload = {"sessionId": RECORD, "session": content, "expectedRevision": 3}
    digest = oracle_hash("update_completed_session", payload)
    assert request.request_hash == digest
    assert request.client_mutation_id == str(uuid.UUID(digest[:32], version=5))
    assert request_json(request)["payload"] == payload


@given(normal_content, normal_content)
def test_different_content_gives_a_different_key(one, other):
    assume(one != other)
    keys = [request_of(command("update", session=c)).client_mutation_id for c in (one, other)]
    assert keys[0] != keys[1]


@given(normal_content)
def test_the_typed_payload_prepares_to_the_same_request(content):
    request = request_of(command("update", session=content))
    assert request_of(command("update", session=request.payload.session)) == request


def test_a_create_takes_its_key_and_source_from_the_operation_id():
    request = request_of(command("create", operationId=f"Draft:{KEY.upper()}"))
    assert (request.client_mutation_id, request.source_ref) == (KEY, f"local:Draft:{KEY}")
    assert request.pending_session_id == f"pending:{KEY}"


def test_a_create_without_an_operation_id_draws_one_uuid():
    request = request_of(command("create", operationId=None, deps={"randomUuids": [RECORD]}))
    assert (request.client_mutation_id, request.source_ref) == (
        RECORD,
        f"local:local-workout:{RECORD}",
    )


def test_a_merged_create_has_a_new_key_each_time_and_the_same_hash():
    one, other = request_of(command("merged_create")), request_of(command("merged_create"))
    assert one.client_mutation_id != other.client_mutation_id
    assert one.request_hash == other.request_hash


@pytest.mark.parametrize("name", COMMAND_NAMES)
def test_the_clock_is_not_hashed(name):
    def at(now):
        return request_of(command(name, deps={"now": now, "randomUuids": [KEY]}))

    assert at(NOW_TEXT) == at("2031-01-01T00:00:00Z")
