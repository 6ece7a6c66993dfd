"""A request cannot be parted from its hash, and an honest copy of one is as good as the first."""

import copy
import hashlib
import pickle
from dataclasses import fields, replace

import pytest

from barbelic import (
    Deps,
    StandardIdentity,
    adopt_receipt,
    encode_stored_row,
    prepare_command,
    prepare_plan_create,
    request_json,
)
from barbelic._save.codec.identity import canonical_bytes
from barbelic._save.codec.wire import fields_json
from barbelic._save.prepare.seal import canonical_of, under_key
from barbelic_contracts import PlanCreateIntent, Receipt, SavePreparationFailure
from barbelic_contracts._replies import ExerciseReceipt
from tests.support.samples import (
    COMMAND_NAMES,
    KEY,
    NOW,
    OTHER_USER,
    RECORD,
    USER,
    command,
    content_json,
    plan,
    session,
    uid,
)


class Salted(StandardIdentity):
    def request_hash_of(self, canonical):
        return hashlib.sha256(b"salt" + canonical).hexdigest()


@pytest.fixture(params=[StandardIdentity, Salted])
def identity(request):
    return request.param()


def prepared(name, identity, **given):
    return prepare_command(command(name, **given), Deps(identity=identity)).unwrap()


def every_request(identity):
    saves = [prepared(name, identity) for name in COMMAND_NAMES]
    return [getattr(save, "request", save) for save in saves]


def rebuilt(request, **changes):
    return type(request)(**{f.name: getattr(request, f.name) for f in fields(request)} | changes)


def forced(request, reach, **changes):
    """A deep copy, changed in place in spite of `frozen`."""
    request = copy.deepcopy(request)
    for name, value in changes.items():
        object.__setattr__(reach(request), name, value)
    return request


def with_payload(request, **changes):
    return replace(request, payload=replace(request.payload, **changes))


def other():
    return prepared("update", StandardIdentity(), session=content_json(note="other")).request


def first_set(request):
    return request.payload.session.exercises[0].sets[0]


HONEST = {
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda request: pickle.loads(pickle.dumps(request)),
    "replace": replace,
    "a copied payload": lambda request: replace(request, payload=copy.deepcopy(request.payload)),
    "rebuilt": rebuilt,
}
IDENTITY_CHANGES = {
    "user": lambda r: replace(r, user_id=OTHER_USER),
    "source": lambda r: replace(r, source_ref="local:other"),
    "hash": lambda r: replace(r, request_hash="0" * 64),
    "key": lambda r: replace(r, client_mutation_id=uid(7)),
    "forced user": lambda r: forced(r, lambda r: r, user_id=OTHER_USER),
}
CONTENT_CHANGES = {
    "another request's payload": lambda r: replace(r, payload=other().payload),
    "new content": lambda r: with_payload(r, session=session(reps=6)),
    "rebuilt": lambda r: rebuilt(r, payload=replace(r.payload, session=session(reps=6))),
    "forced payload": lambda r: forced(r, lambda r: r.payload, session=session(reps=6)),
}
FORCED_DEEP_INSIDE = {
    "forced note": lambda r: forced(r, lambda r: r.payload.session, note="later"),
    "forced reps": lambda r: forced(r, first_set, reps=6),
}


def receipt_of(request):
    return Receipt(
        kind=request.kind,
        client_mutation_id=request.client_mutation_id,
        request_hash=request.request_hash,
        session_id=RECORD,
        source_ref=request.source_ref,
        revision=4,
        updated_at=NOW,
        stats_generation=1,
        exercises=(ExerciseReceipt(id=uid(1), set_ids=(uid(2),)),),
    )


def assert_refused(request, identity):
    with pytest.raises(SavePreparationFailure, match="changed after it was prepared"):
        canonical_of(request, identity)


@pytest.mark.parametrize("way", HONEST)
def test_an_honest_copy_needs_no_identity(way, identity):
    for request in every_request(identity):
        assert canonical_of(HONEST[way](request)) == canonical_of(request)


@pytest.mark.parametrize("change", IDENTITY_CHANGES)
def test_a_changed_identity_is_refused(change, identity):
    for request in every_request(identity):
        assert_refused(IDENTITY_CHANGES[change](request), identity)


@pytest.mark.parametrize("name", ["create", "update"])
@pytest.mark.parametrize("change", CONTENT_CHANGES | FORCED_DEEP_INSIDE)
def test_changed_content_is_refused_wherever_a_request_is_taken(name, change, identity):
    save = prepared(name, identity)
    assert adopt_receipt(save.request, receipt_of(save.request)).unwrap().revision == 4
    changed = (CONTENT_CHANGES | FORCED_DEEP_INSIDE)[change](save.request)
    if change in FORCED_DEEP_INSIDE:  # the outbox queues the bytes that were hashed
        assert canonical_of(changed, identity) == canonical_of(save.request)
    else:
        assert_refused(changed, identity)
    with pytest.raises(SavePreparationFailure):
        request_json(changed)
    with pytest.raises(SavePreparationFailure):
        encode_stored_row(replace(save, request=changed))
    assert adopt_receipt(changed, receipt_of(changed)).error.path == "requestHash"


def test_a_hand_built_request_holds_until_its_list_is_changed(identity):
    content = session()
    request = with_payload(prepared("update", identity).request, session=content)
    assert request_json(request, identity=identity)["requestHash"] == request.request_hash
    content.exercises.append(content.exercises[0])
    assert_refused(request, identity)


def test_a_new_hash_needs_its_own_key(identity):
    request = with_payload(prepared("update", identity).request, expected_revision=4)
    payload = fields_json(request.payload)
    digest = identity.request_hash_of(canonical_bytes(request.kind, USER, "local:a", payload))
    assert_refused(replace(request, request_hash=digest), identity)
    for key in (identity.client_mutation_id_from_hash(digest), KEY):
        rehashed = replace(request, request_hash=digest, client_mutation_id=key)
        assert request_json(rehashed, identity=identity)["payload"] == payload


def test_a_new_plan_changes_its_key_only_through_under_key(identity):
    request = prepare_plan_create(
        user_id=USER, plan=plan(), intent=PlanCreateIntent(), deps=Deps(identity=identity)
    ).unwrap()
    moved = under_key(request, KEY)
    assert request_json(moved) == request_json(request) | {"clientMutationId": KEY}
