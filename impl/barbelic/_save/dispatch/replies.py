"""What a reply means: by its error code first, and by its HTTP status second. Pure."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import orjson

from barbelic._save.codec.copies import decode_receipt
from barbelic._save.outbox.model import Row
from barbelic_contracts import (
    Answered,
    Failed,
    NoReply,
    Ok,
    Receipt,
    Reply,
    SessionId,
    parse_revision,
    parse_session_id,
)
from barbelic_contracts._delivery import FlushStop, ParkReason
from barbelic_contracts._describe import printable

_SQLSTATE = re.compile("(?=.*[0-9])[0-9A-Z]{5}")
_TRANSIENT_CLASSES = ("08", "25", "40", "53", "55", "57")
_OUTDATED = ("LG426", "PGRST202", "42883")  # a retired function, or an unknown one
_PARKING_CODES: dict[str, ParkReason] = {
    "42501": "blocked",
    "LG404": "gone",
    "PGRST102": "rejected",  # the body itself was refused, so a replay can never succeed
}
_LONGEST_MESSAGE = 500


@dataclass(frozen=True)
class Answer:
    value: Any
    body: bytes


@dataclass(frozen=True)
class Park:
    reason: ParkReason
    message: str
    theirs: bytes | None = None
    code: str = ""


@dataclass(frozen=True)
class Conflict:
    session_id: SessionId


@dataclass(frozen=True)
class Stop:
    stop: FlushStop
    message: str
    retry_after: float | None = None
    reached_server: bool = True


@dataclass(frozen=True)
class Unauthorised:
    message: str


ReplyMeaning: TypeAlias = Answer | Park | Conflict | Stop | Unauthorised


def classify(reply: Reply) -> ReplyMeaning:
    if isinstance(reply, NoReply):
        return Stop("transient", _text(reply.message), reached_server=False)
    if isinstance(reply, Answered):
        try:
            return Answer(orjson.loads(reply.body), reply.body)
        except orjson.JSONDecodeError:
            return Stop("transient", "the reply is not JSON; a network may be asking for a login")
    code, status = reply.code or "", reply.status
    message = _text(f"{code or f'HTTP {status}'}: {reply.message}".removesuffix(": "))
    transient = Stop("transient", message, reply.retry_after)
    rejected = Park("rejected", message, code=code)
    if code in _PARKING_CODES:
        return Park(_PARKING_CODES[code], message)
    if code in _OUTDATED:
        return Stop("upgrade_required", message)
    if code == "LG409":
        return _conflict(reply) or transient  # with no revision it is a lost serialisation race
    if _SQLSTATE.fullmatch(code):
        return transient if code.startswith(_TRANSIENT_CLASSES) else rejected
    if status in (401, 403):
        return Unauthorised(message)
    return rejected if status == 413 else transient


def receipt_for(row: Row, answer: Answer) -> Receipt | Park:
    """Only a receipt for this very request lets a row leave."""
    decoded = decode_receipt(answer.value)
    if isinstance(decoded, Ok):
        receipt = decoded.value
        creates = row.base is None
        target = (
            receipt.source_ref == row.source_ref if creates else receipt.session_id == row.target
        )
        identity = (receipt.kind, receipt.client_mutation_id, receipt.request_hash)
        if target and identity == (row.kind, row.key, row.hash):
            return receipt
    return Park("blocked", "the server answered, but not with this save's receipt")


def _conflict(reply: Failed) -> Conflict | None:
    with suppress(ValueError, LookupError, TypeError):
        detail = orjson.loads(reply.details or "")
        session_id = parse_session_id(detail["sessionId"])
        if isinstance(parse_revision(detail["currentRevision"]), Ok) and isinstance(session_id, Ok):
            return Conflict(session_id.value)
    return None


def _text(message: str) -> str:
    return printable(message[:_LONGEST_MESSAGE])
