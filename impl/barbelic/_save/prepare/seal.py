"""Gives a checked payload its identity and attempt, trusting nothing that `deps` returns."""

from collections.abc import Callable
from typing import Any, TypeVar

from barbelic._save.codec.identity import canonical_bytes
from barbelic._save.codec.instants import to_instant
from barbelic._save.codec.refusal import Codes, refusal
from barbelic._save.codec.wire import AnyRequest, Json, fields_json
from barbelic._save.prepare.deps import Deps
from barbelic_contracts import (
    Attempt,
    ClientMutationId,
    DurableRequest,
    IdentityUnavailable,
    InvalidInput,
    Ok,
    OperationId,
    PreparedMutation,
    Result,
    SavePreparationFailure,
    SourceRef,
    UserId,
    parse_client_mutation_id,
    parse_operation_id,
    parse_request_hash,
    parse_source_ref,
)
from barbelic_contracts._describe import describe
from barbelic_contracts._limits import MAX_HASHED_BYTES
from barbelic_contracts._parsers import UUID_LENGTH

_Request = TypeVar("_Request", bound=AnyRequest)
_Durable = TypeVar("_Durable", bound=DurableRequest)
_Id = TypeVar("_Id")
_CANONICAL = "_canonical_bytes"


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
    """Without `key`, the key comes from the hash."""
    canonical = canonical_bytes(
        request_class.kind, user_id, source_ref, fields_json(payload, content)
    )
    if len(canonical) > MAX_HASHED_BYTES:
        problem = (
            f"expected a request of at most {MAX_HASHED_BYTES:,} bytes, got {len(canonical):,}"
        )
        raise refusal(codes.size, None, problem)
    digest = _ask("the hash", parse_request_hash, lambda: deps.identity.request_hash_of(canonical))
    key = key or _ask(
        "the key",
        parse_client_mutation_id,
        lambda: deps.identity.client_mutation_id_from_hash(digest),
    )
    build: Callable[..., _Request] = request_class
    request = build(
        user_id=user_id,
        source_ref=source_ref,
        client_mutation_id=key,
        request_hash=digest,
        payload=payload,
    )
    vars(request)[_CANONICAL] = canonical
    return request


def canonical_of(request: AnyRequest) -> bytes:
    """`seal` keeps them beside the fields, where `replace` and a hand-made request have none."""
    kept: bytes | None = vars(request).get(_CANONICAL)
    return kept or canonical_bytes(
        request.kind, request.user_id, request.source_ref, fields_json(request.payload)
    )


def with_attempt(request: _Durable, deps: Deps) -> Ok[PreparedMutation[_Durable]]:
    try:
        now = deps.clock.now()
        instant = to_instant(now)
    except Exception as fault:
        raise unavailable(f"the clock raised {type(fault).__name__}") from fault
    if instant is None:
        raise unavailable(f"the clock: expected an aware instant, got {describe(now)}")
    return Ok(PreparedMutation(request=request, attempt=Attempt(enqueued_at=instant)))


def random_key(deps: Deps) -> ClientMutationId:
    return _ask(
        "a random UUID", parse_client_mutation_id, lambda: deps.identity.random_client_mutation_id()
    )


def draft_identity(
    operation_id: OperationId | None, source_ref: SourceRef | None, prefix: str, deps: Deps
) -> tuple[ClientMutationId, SourceRef]:
    """A new record's key is its operationId's UUID tail, so a retried draft is the same save."""
    if operation_id is None:
        operation_id = OperationId(f"{prefix}:{random_key(deps)}")
    operation = parse_operation_id(operation_id).unwrap()
    source = parse_source_ref(f"local:{operation}" if source_ref is None else source_ref)
    return ClientMutationId(operation[-UUID_LENGTH:]), source.unwrap()


def unavailable(message: str) -> SavePreparationFailure:
    return SavePreparationFailure(IdentityUnavailable(message=message))


def _ask(
    what: str, parse: Callable[[str, str], Result[_Id, InvalidInput]], call: Callable[[], str]
) -> _Id:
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
