"""Detects a request that was changed after it got its hash and key.

With another payload under the old hash, a request would pass for a repeat, and the edit would be
lost. So every function that takes a request checks it here first.

An assembler stores a *seal* on the payload: a record of the request as it was made. `replace`,
`copy` and `pickle` all keep it. With the seal, a hash of any `MutationIdentity` is accepted
without computing it again. A request without a matching seal must hold the hash of its own bytes.
"""

from typing import Any

from barbelic._save.codec.identity import STANDARD_IDENTITY, canonical_bytes
from barbelic._save.codec.refusal import PLAN, WORKOUT, refusal
from barbelic_contracts import (
    AnyRequest,
    CreatePlanRequest,
    CreateRequest,
    MutationIdentity,
    RequestHash,
    SavePreparationFailure,
)

SEAL = "_seal"
_NO_SEAL = (None, None, None, None)
_UUID_VERSION = slice(14, 15)


def put_seal(request: AnyRequest, canonical: bytes) -> None:
    seal = _fields(request), canonical, request.request_hash, request.client_mutation_id
    vars(request.payload)[SEAL] = seal


def sealed_bytes(request: AnyRequest) -> bytes | None:
    """Returns the hashed bytes, if the request still has the fields that it was made with.

    Content is frozen at every depth, so the same object is the same content.
    """
    fields, canonical, _, _ = vars(request.payload).get(SEAL, _NO_SEAL)
    return canonical if _fields(request) == fields else None


def checked_bytes(
    request: AnyRequest, payload: dict[str, Any], identity: MutationIdentity
) -> bytes:
    """Computes the request's bytes. Raises if its hash or key does not match them."""
    canonical = canonical_bytes(request.kind, request.user_id, request.source_ref, payload)
    digest, key = RequestHash(request.request_hash.lower()), request.client_mutation_id.lower()
    _, sealed, sealed_digest, sealed_key = vars(request.payload).get(SEAL, _NO_SEAL)
    if (canonical, digest) == (sealed, sealed_digest):
        if key != sealed_key and not isinstance(request, CreatePlanRequest):
            raise _changed_request(request, "clientMutationId", "the key that it was prepared with")
    else:
        makers = (identity, STANDARD_IDENTITY)
        if not any(maker.request_hash_of(canonical).lower() == digest for maker in makers):
            raise _changed_request(
                request, "requestHash", "the hash of its kind, user, source and payload"
            )
        derived = (maker.client_mutation_id_from_hash(digest).lower() for maker in makers)
        if _is_derived(request, key) and key not in derived:
            raise _changed_request(request, "clientMutationId", "the key that its hash gives")
    return canonical


def _fields(request: AnyRequest) -> tuple[object, ...]:
    return {**vars(request), "payload": None}, {**vars(request.payload), SEAL: None}


def _is_derived(request: AnyRequest, key: str) -> bool:
    """Says whether the key comes from the hash. A create's and an old row's do not."""
    return key[_UUID_VERSION] == "5" and not isinstance(request, CreateRequest | CreatePlanRequest)


def _changed_request(request: AnyRequest, path: str, wanted: str) -> SavePreparationFailure:
    problem = (
        f"expected {wanted}, but this {request.kind} request was changed after it was prepared; "
        "change the input and prepare it again"
    )
    return refusal((PLAN if "plan" in request.kind else WORKOUT).contract, path, problem)
