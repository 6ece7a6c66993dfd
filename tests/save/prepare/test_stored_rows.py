"""The v0.16 and v0.17 rows here are reconstructed from the row format; none came from a device."""

import copy
import json
from pathlib import Path

import pytest
from hypothesis import given

from barbelic import (
    decode_stored_row,
    encode_stored_row,
    prepare_command,
    prepare_legacy_plan_row,
    request_json,
)
from barbelic_contracts import LegacyPlanBase
from tests.support.samples import NOW, command
from tests.support.strategies import any_json

LINES = Path(__file__).with_name("reconstructed_rows.jsonl").read_text("utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]
BASE = LegacyPlanBase(source_ref="from-server", expected_revision=9, expected_updated_at=NOW)


def rows(*statuses):
    chosen = [pytest.param(c["row"], id=c["name"]) for c in CASES if c["status"] in statuses]
    return pytest.mark.parametrize("row", chosen)


def named(name):
    return copy.deepcopy(next(case["row"] for case in CASES if case["name"].endswith(name)))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_decoding_keeps_the_row_and_its_json_unchanged(case):
    text = json.dumps(case["row"], indent=1, ensure_ascii=False)
    before = repr(case["row"])
    decoded = decode_stored_row(case["row"])
    assert decoded.status == case["status"]
    assert repr(json.loads(decoded.original)) == before == repr(case["row"])
    assert decode_stored_row(text).original == text


@rows("prepared")
def test_a_prepared_row_replays_its_own_identity_and_content(row):
    decoded, body = decode_stored_row(row), row["request"]
    assert decoded.client_mutation_id == row["clientMutationId"]
    assert decoded.request_hash == body["requestHash"]
    payload = json.loads(decoded.payload_json)
    assert repr(payload) == repr({name: body.get(name) for name in payload})


@rows("needs_preparation")
def test_an_old_plan_row_keeps_its_key_and_time(row):
    prepared = prepare_legacy_plan_row(row=decode_stored_row(row), base=BASE).unwrap()
    stored = encode_stored_row(prepared)
    assert [stored[name] for name in ("kind", "clientMutationId", "enqueuedAt")] == [
        row[name] for name in ("kind", "clientMutationId", "enqueuedAt")
    ]


@rows("prepared", "unreadable")
def test_only_an_old_plan_row_can_be_prepared(row):
    error = prepare_legacy_plan_row(row=decode_stored_row(row), base=BASE).error
    assert (error.code, error.path) == ("LG_PLAN_CONTRACT", "row")


def test_what_only_the_server_knows_is_asked_for_and_never_guessed():
    def missing(name, base=None):
        return prepare_legacy_plan_row(row=decode_stored_row(named(name)), base=base).error.missing

    assert missing("no base") == ("sourceRef", "expectedRevision", "expectedUpdatedAt")
    assert missing("no base", LegacyPlanBase(expected_revision=1)) == (
        "sourceRef",
        "expectedUpdatedAt",
    )
    assert missing("names only its plan") == ("sourceRef", "expectedRevision")


def test_the_rows_own_base_wins_over_the_servers():
    row = decode_stored_row(named("v0.17 plan delete"))
    request = prepare_legacy_plan_row(row=row, base=BASE).unwrap().request
    assert (request.source_ref, request.payload.expected_revision) == ("local-plan:7", 4)


@pytest.mark.parametrize("name", ["create", "update", "delete", "plan_edit", "plan_delete"])
def test_a_new_row_decodes_to_the_request_that_made_it(name):
    prepared = prepare_command(command(name)).unwrap()
    decoded, sent = decode_stored_row(encode_stored_row(prepared)), request_json(prepared.request)
    assert json.loads(decoded.payload_json) == sent["payload"]
    assert (decoded.kind, decoded.client_mutation_id, decoded.request_hash) == (
        sent["kind"],
        sent["clientMutationId"],
        sent["requestHash"],
    )


@pytest.mark.parametrize(
    ("name", "old_fields"),
    [
        ("plan_edit", ["userId", "intent", "plan"]),
        (
            "plan_delete",
            ["userId", "sessionId", "sourceRef", "expectedRevision", "expectedUpdatedAt"],
        ),
    ],
)
def test_a_new_plan_row_still_reads_as_an_old_one(name, old_fields):
    given_command = command(name)
    given_command.get("intent", given_command)["expectedUpdatedAt"] = NOW
    prepared = prepare_command(given_command).unwrap()
    row = encode_stored_row(prepared)
    old = decode_stored_row(
        row | {"request": {field: row["request"][field] for field in old_fields}}
    )
    base = LegacyPlanBase(source_ref="local:a", expected_revision=3, expected_updated_at=NOW)
    assert prepare_legacy_plan_row(row=old, base=base).unwrap() == prepared


def test_a_row_with_two_different_keys_is_unreadable():
    row = named("v0.16 delete")
    row["request"]["clientMutationId"] = row["request"]["sessionId"]
    assert "clientMutationId" in decode_stored_row(row).reason


@given(any_json)
def test_anything_else_is_unreadable_and_kept(value):
    decoded = decode_stored_row(json.dumps(value))
    assert (decoded.status, decoded.original) == ("unreadable", json.dumps(value))
