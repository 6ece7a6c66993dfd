"""Converts a row from an app's own store to an outbox row, and keeps its identity and JSON."""

import json
from collections.abc import Mapping
from contextlib import suppress

import orjson

from barbelic._save.codec import decode_stored_row
from barbelic._save.outbox.model import IDENTITY, NO_RECORD, Row, row_of_json
from barbelic_contracts import (
    LegacyPlanRow,
    Ok,
    PreparedRow,
    parse_session_id,
    parse_user_id,
)


def imported_row(value: str | Mapping[str, object]) -> Row:
    stored = decode_stored_row(value)
    original = stored.original.encode(errors="surrogatepass")
    digest = IDENTITY.request_hash_of(original)
    if isinstance(stored, LegacyPlanRow):
        plan_id, key = stored.session_id, stored.client_mutation_id.lower()
        row = Row(stored.user_id, plan_id, plan_id, stored.kind, key, digest, original=original)
        content = row.readable_content()
        return row._replace(day=content.date.isoformat() if content else None)
    if isinstance(stored, PreparedRow):
        try:
            return _replayed(stored)._replace(original=original)
        except (orjson.JSONEncodeError, orjson.JSONDecodeError):
            reason = "it holds text or a number that no server can store"
    else:
        reason = stored.reason
    key = IDENTITY.client_mutation_id_from_hash(digest)
    owner, record = _names(stored.original)
    record = record or NO_RECORD + key
    return Row(
        owner,
        record,
        record,
        None,
        key,
        digest,
        original=original,
        parked="unreadable",
        message=reason,
    )


def _replayed(stored: PreparedRow) -> Row:
    payload = orjson.loads(stored.payload_json)
    identity = stored.client_mutation_id, stored.request_hash
    return row_of_json(stored.kind, stored.user_id, stored.source_ref, payload, *identity)


def _names(original: str) -> tuple[str, str]:
    """Returns the owner and the record of an unreadable row, as far as it names them."""
    owner = record = ""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        request = json.loads(original)["request"]
        if isinstance(user := parse_user_id(request["userId"]), Ok):
            owner = user.value
            named = parse_session_id(request.get("sessionId") or request["intent"]["sessionId"])
            record = named.value if isinstance(named, Ok) else ""
    return owner, record
