"""Gives a checked payload its hash, key and time, and checks whatever `deps` returns."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any, TypeVar

from barbelic._save.codec import (
    STANDARD_IDENTITY,
    Codes,
    Json,
    StandardIdentity,
    canonical_bytes,
    checked_bytes,
    fields_json,
    put_seal,
    refusal,
    sealed_bytes,
    to_instant,
)
from barbelic._save.prepare.deps import Deps
from barbelic_contracts import (
    MAX_HASHED_BYTES,
    UUID_LENGTH,
    AnyRequest,
    Attempt,
    ClientMutationId,
    CreatePlanRequest,
    DurableRequest,
    IdentityUnavailable,
    InvalidInput,
    MutationIdentity,
    Ok,
    OperationId,
    PreparedMutation,
    RequestHash,
    Result,
    SavePreparationFailure,
    SourceRef,
    UserId,
    describe,
    parse_client_mutation_id,
    parse_operation_id,
    parse_request_hash,
    parse_source_ref,
)

_Request = TypeVar("_Request", bound=AnyRequest)
_Durable = TypeVar("_Durable", bound=DurableRequest)
_Value = TypeVar("_Value")


def seal(
    request_class: type[_Request],
    user_id: UserId,
    source_ref: SourceRef,
    payload: Any,
    deps: Deps,
    codes: Codes,
    content: Json | None = None,
    key: ClientMutationId | None = None,
) -> _Request:
    """Builds the request and hashes it. Without `key`, the key comes from the hash."""
    canonical = canonical_bytes(
        request_class.kind, user_id, source_ref, fields_json(payload, content)
    )
    if len(canonical) > MAX_HASHED_BYTES:
        problem = (
            f"expected a request of at most {MAX_HASHED_BYTES:,} bytes, got {len(canonical):,}"
        )
        raise refusal(codes.size, None, problem)
    digest, key = _identify(canonical, key, deps.identity)
    request = _without_init(
        request_class,
        user_id=user_id,
        source_ref=source_ref,
        client_mutation_id=key,
        request_hash=digest,
        kind=request_class.kind,
        payload=payload,
    )
    put_seal(request, canonical)
    return request


def canonical_of(request: AnyRequest, identity: MutationIdentity = STANDARD_IDENTITY) -> bytes:
    """Returns the hashed bytes. Raises `SavePreparationFailure` if the request was changed."""
    return sealed_bytes(request) or checked_bytes(request, fields_json(request.payload), identity)


def under_key(request: CreatePlanRequest, key: ClientMutationId) -> CreatePlanRequest:
    """Returns the same new plan under another key."""
    moved = replace(request, client_mutation_id=key, payload=replace(request.payload))
    put_seal(moved, canonical_of(request))
    return moved


def with_attempt(
    request: _Durable, deps: Deps, base_updated_at: datetime | None = None
) -> Ok[PreparedMutation[_Durable]]:
    try:
        now = deps.clock.now()
        instant = to_instant(now)
    except Exception as fault:
        raise unavailable(f"the clock raised {type(fault).__name__}") from fault
    if instant is None:
        raise unavailable(f"the clock: expected an aware instant, got {describe(now)}")
    attempt = Attempt(enqueued_at=instant)
    return Ok(
        _without_init(
            PreparedMutation, request=request, attempt=attempt, base_updated_at=base_updated_at
        )
    )


def random_key(deps: Deps) -> ClientMutationId:
    return _checked_answer(
        "a random UUID", parse_client_mutation_id, lambda: deps.identity.random_client_mutation_id()
    )


def draft_identity(
    operation_id: OperationId | None, source_ref: SourceRef | None, prefix: str, deps: Deps
) -> tuple[ClientMutationId, SourceRef]:
    """Returns a new record's key and sourceRef.

    The key is the UUID that ends the operation id, so a retried draft is the same save.
    """
    if operation_id is None:
        operation_id = OperationId(f"{prefix}:{random_key(deps)}")
    operation = parse_operation_id(operation_id).unwrap()
    key = ClientMutationId(operation[-UUID_LENGTH:])
    if source_ref is None:
        return key, SourceRef(f"local:{operation}")
    return key, parse_source_ref(source_ref).unwrap()


def unavailable(message: str) -> SavePreparationFailure:
    return SavePreparationFailure(IdentityUnavailable(message=message))


def _without_init(cls: type[_Value], **fields: object) -> _Value:
    """Builds a frozen dataclass, in a third of the time that its `__init__` takes."""
    value = object.__new__(cls)
    value.__dict__.update(fields)
    return value


def _identify(
    canonical: bytes, key: ClientMutationId | None, identity: MutationIdentity
) -> tuple[RequestHash, ClientMutationId]:
    if type(identity) is StandardIdentity:  # its answers need no checking
        digest = identity.request_hash_of(canonical)
        return digest, key or identity.client_mutation_id_from_hash(digest)
    digest = _checked_answer(
        "the hash", parse_request_hash, lambda: identity.request_hash_of(canonical)
    )
    return digest, key or _checked_answer(
        "the key", parse_client_mutation_id, lambda: identity.client_mutation_id_from_hash(digest)
    )


def _checked_answer(
    what: str, parse: Callable[[str, str], Result[_Value, InvalidInput]], call: Callable[[], str]
) -> _Value:
    try:
        parsed = parse(call(), what)
    except SavePreparationFailure as failure:
        raise unavailable(failure.error.message) from failure
    except Exception as fault:
        raise unavailable(
            f"asked for {what}, the identity raised {type(fault).__name__}"
        ) from fault
    if isinstance(parsed, Ok):
        return parsed.value
    raise unavailable(parsed.error.message)
