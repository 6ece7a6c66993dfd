"""Classifies a reply by the rules of `reply_table`, without I/O."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import orjson

from barbelic._save.codec import decode_receipt
from barbelic._save.dispatch.reply_table import Meaning, meaning_of
from barbelic._save.outbox import PENDING, Park as Park, Row
from barbelic_contracts import (
    Answered,
    Failed,
    FlushStop,
    NoReply,
    Ok,
    Receipt,
    Reply,
    Waiting,
    parse_revision,
    parse_session_id,
    printable,
)

_LONGEST_MESSAGE = 500
_NO_REPLY = "the server could not be reached"
_LEADS: dict[Meaning, str] = {
    "blocked": "the server does not allow this",
    "gone": "the server does not have this record",
    "rejected": "the server refused this request",
    "recheck_owner": "the server refuses the sign-in",
    "upgrade_required": "the app or the server needs an upgrade",
}


@dataclass(frozen=True)
class Answer:
    value: Any
    body: bytes


@dataclass(frozen=True)
class ServerRestored:
    """The server has gone back to an earlier state."""


@dataclass(frozen=True)
class RowFailure:
    """A row failed for what may be its own reason. It backs off, and the flush goes on."""

    row: Waiting
    retry_in: float


@dataclass(frozen=True)
class Conflict:
    session_id: str


@dataclass(frozen=True)
class Stop:
    stop: FlushStop
    message: str
    retry_after: float | None = None
    reached_server: bool = True
    may_be_the_row: bool = False
    code: str = ""

    @property
    def is_refusal(self) -> bool:
        """The server refused this call and set no time to wait, so it may take another kind."""
        return self.stop == "transient" and self.reached_server and self.retry_after is None

    @property
    def is_about_the_server(self) -> bool:
        """Nothing can be sent to this server, until someone upgrades it or adopts it."""
        return self.stop in ("upgrade_required", "other_server")


OTHER_SERVER = Stop(
    "other_server",
    "this store belongs to another server, so nothing is sent to this one; to move the store here,"
    " call client.adopt_server() or run barbelic sync --adopt-server",
    code="LG412",
)


@dataclass(frozen=True)
class AuthFailure:
    if_repeated: Stop


ReplyMeaning: TypeAlias = Answer | Park | Conflict | ServerRestored | Stop | AuthFailure


def classify(reply: Reply) -> ReplyMeaning:
    if isinstance(reply, NoReply):
        return Stop("transient", _text(_NO_REPLY, reply.message), reached_server=False)
    if isinstance(reply, Answered):
        try:
            return Answer(orjson.loads(reply.body), reply.body)
        except orjson.JSONDecodeError:
            return Stop("transient", "the reply is not JSON; a network may be asking for a login")
    code, status, wait = reply.code or "", reply.status, reply.retry_after
    meaning, label = meaning_of(code, status), code or (f"HTTP {status}" if status else "")
    words = reply.message.removeprefix(label).strip(": ")
    message = _text(_LEADS.get(meaning, "the server cannot take this just now"), words)
    # A server that says how long to wait says it for all rows.
    all_wait = Stop("transient", message, wait, code=label)
    row_waits = Stop("transient", message, wait, may_be_the_row=wait is None, code=label)
    match meaning:
        case "blocked" | "gone" | "rejected":
            return Park(meaning, message, code=label)
        case "conflict":
            return _conflict(reply) or all_wait  # with no revision it is a lost serialisation race
        case "restored":
            return ServerRestored()
        case "recheck_owner":
            return AuthFailure(Stop("auth_unavailable", message, wait, code=label))
        case "recheck_owner_or_row_waits":
            return AuthFailure(row_waits) if wait is None else row_waits
        case "other_server":
            return OTHER_SERVER
        case "upgrade_required":
            return Stop(meaning, message, code=label)
        case "all_wait":
            return all_wait
        case "row_waits":
            return row_waits


def receipt_for(row: Row, answer: Answer) -> Receipt | Park | Stop:
    """Returns the receipt in the answer, if it is for this very request."""
    if not (isinstance(answer.value, dict) and "clientMutationId" in answer.value):
        message = "the reply is no receipt; a gateway may be answering for the server"
        return Stop("transient", message, may_be_the_row=True)
    decoded = decode_receipt(answer.value)
    if isinstance(decoded, Ok):
        receipt = decoded.value
        by_source = row.target.startswith(PENDING)
        target = (
            receipt.source_ref == row.source_ref if by_source else receipt.session_id == row.target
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


def _text(lead: str, words: str) -> str:
    """Joins what happened with the server's or the transport's own words."""
    return f"{lead} ({printable(words[:_LONGEST_MESSAGE])})" if words else lead
