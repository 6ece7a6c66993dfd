"""Defines a request's identity: which bytes are hashed, and how a hash becomes a key."""

import hashlib
import uuid
from typing import Final

import orjson

from barbelic_contracts import REQUEST_HASH_CONTRACT_VERSION, ClientMutationId, RequestHash


def canonical_bytes(kind: str, user_id: str, source_ref: str, payload: object) -> bytes:
    """Returns the RFC 8785 bytes of a request.

    Sorted orjson gives the same, because keys are ASCII and no number needs an exponent.
    """
    envelope = {
        "contractVersion": REQUEST_HASH_CONTRACT_VERSION,
        "kind": kind,
        "userId": user_id,
        "sourceRef": source_ref,
        "payload": payload,
    }
    return orjson.dumps(envelope, option=orjson.OPT_SORT_KEYS)


def request_bytes(key: str, request_hash: str, canonical: bytes) -> bytes:
    """Returns the `p_request`: the hashed bytes, with key and hash in the version's place."""
    identity = orjson.dumps({"clientMutationId": key, "requestHash": request_hash})
    return identity[:-1] + canonical[canonical.index(b",") :]


class StandardIdentity:
    """The contract's identity. Override `random_client_mutation_id` for repeatable keys."""

    def request_hash_of(self, canonical: bytes, /) -> RequestHash:
        """Returns the SHA-256 of the request's bytes, in lower-case hex."""
        return RequestHash(hashlib.sha256(canonical).hexdigest())

    def client_mutation_id_from_hash(self, request_hash: RequestHash, /) -> ClientMutationId:
        """Returns the first 16 bytes as a UUID, with version 5 and variant bits `10`."""
        h = request_hash
        variant = "89ab"[int(h[16], 16) & 3]
        return ClientMutationId(f"{h[:8]}-{h[8:12]}-5{h[13:16]}-{variant}{h[17:20]}-{h[20:32]}")

    def random_client_mutation_id(self) -> ClientMutationId:
        """Returns a random UUID, of version 4."""
        return ClientMutationId(str(uuid.uuid4()))


STANDARD_IDENTITY: Final = StandardIdentity()
