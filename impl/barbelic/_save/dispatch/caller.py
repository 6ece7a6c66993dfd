"""Calls the server as one owner, and re-checks that owner when the server doubts the token."""

import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

import orjson

from barbelic._save.dispatch.replies import (
    Answer,
    AuthFailure,
    Conflict,
    Park,
    ReplyMeaning,
    ServerRestored,
    Stop,
    classify,
)
from barbelic._save.kinds import RecordType
from barbelic._secrets import hide
from barbelic_contracts import (
    Answered,
    Auth,
    Credentials,
    NoReply,
    PlanCopy,
    RpcName,
    SavePreparationFailure,
    SessionCopy,
    Transport,
)

DEADLINE_SECONDS = 10.0
_BYTES_PER_DEADLINE = 100_000  # a large save gets longer, or a slow link would never carry it
_LONGEST_TEXT = 2_000
SIGNED_OUT = Stop("signed_out", "the owner of these saves is not signed in")
_HELD = Stop("transient", "the server has asked to wait", retry_after=0)


def check_wiring(transport: Transport | None, auth: Auth, deadline: float) -> None:
    """Raises for a wrong argument, which would later look like being offline or signed out."""
    if transport is not None and not callable(getattr(transport, "call", None)):
        raise TypeError("transport: expected a Transport, such as connect(url_or_dsn)")
    if not callable(getattr(auth, "current", None)):
        raise TypeError("auth: expected an Auth, such as FixedAuth(user_id)")
    if not 0 < deadline <= threading.TIMEOUT_MAX:
        raise ValueError(f"deadline: expected a positive number of seconds, got {deadline}")


@dataclass(frozen=True)
class Detail:
    copy: SessionCopy[Literal["detail"]] | PlanCopy[Literal["detail"]]
    body: bytes


@dataclass
class ServerFacts:
    id: str | None = None  # set while it has passed a check
    on_restore: Callable[[], object] = bool  # it was found to have lost a save
    cached_ids: Callable[[str], Collection[str]] = lambda owner: ()  # of records read earlier
    asks_to_wait: Callable[[], bool] = bool  # a `Retry-After` is running, whichever call heard it
    on_retry_after: Callable[[str, float], None] = lambda owner, seconds: None


@dataclass(frozen=True)
class Caller:
    transport: Transport
    auth: Auth
    deadline: float = DEADLINE_SECONDS
    server: ServerFacts = field(default_factory=ServerFacts)

    def credentials(self, owner: str) -> Credentials | Stop:
        try:
            return _of_owner(self.auth.current(), owner)
        except Exception as fault:
            return Stop("auth_unavailable", f"reading the sign-in raised {type(fault).__name__}")

    def call(
        self, owner: str, function: RpcName, arguments: bytes, size: int = 0
    ) -> Answer | Park | Conflict | ServerRestored | Stop:
        """Calls a function, and classifies the reply. `size` is the reply's likely length."""
        verdict = self._call(owner, function, arguments, size)
        if isinstance(verdict, Stop) and verdict.retry_after:
            self.server.on_retry_after(owner, verdict.retry_after)
        if isinstance(verdict, Stop) and verdict.is_about_the_server:
            self.server.id = None
        return verdict

    def read(
        self, owner: str, function: RpcName, size: int = 0, **arguments: object
    ) -> Answer | Park | Stop:
        verdict = self.call(owner, function, orjson.dumps(arguments), size)
        if isinstance(verdict, Conflict | ServerRestored):
            return Stop("transient", "a read lost a race")
        return verdict

    def detail(
        self, owner: str, session_id: str, record_type: RecordType, *, size: int = 0
    ) -> Detail | Park | Stop:
        answer = self.read(owner, record_type.detail_function, size, p_session_id=session_id)
        if not isinstance(answer, Answer):
            return answer
        with suppress(SavePreparationFailure):
            source: Literal["detail"] = "detail"
            copy = record_type.read_copy(answer.value, source)
            if copy.session_id == session_id:
                return Detail(copy, answer.body)
        return Park("blocked", "the server answered, but not with this record's detail")

    def _call(
        self, owner: str, function: RpcName, arguments: bytes, size: int
    ) -> Answer | Park | Conflict | ServerRestored | Stop:
        deadlines = 1 + (len(arguments) + size) // _BYTES_PER_DEADLINE
        timeout = min(self.deadline * deadlines, threading.TIMEOUT_MAX)
        verdict = self._send(function, arguments, self.credentials(owner), timeout)
        if not isinstance(verdict, AuthFailure):
            return verdict
        credentials = self._recheck(owner)
        if isinstance(credentials, Stop) and credentials.stop == "auth_unavailable":
            return verdict.if_repeated if verdict.if_repeated.may_be_the_row else credentials
        verdict = self._send(function, arguments, credentials, timeout)
        return verdict.if_repeated if isinstance(verdict, AuthFailure) else verdict

    def _send(
        self, function: RpcName, arguments: bytes, credentials: Credentials | Stop, timeout: float
    ) -> ReplyMeaning:
        if isinstance(credentials, Stop):
            return credentials
        if self.server.asks_to_wait():
            return _HELD
        try:
            reply = self.transport.call(function, arguments, credentials, timeout=timeout)
        except Exception as fault:  # only its type: the text of an app's own fault may hold a token
            reply = NoReply(message=f"the transport raised {type(fault).__name__}")
        if not isinstance(reply, Answered):
            reply = replace(reply, message=hide(reply.message[:_LONGEST_TEXT], credentials.token))
        return classify(reply)

    def _recheck(self, owner: str) -> Credentials | Stop:
        try:
            # One empty answer may be a refresh in progress; two mean signed out.
            return _of_owner(self._refresh() or self._refresh(), owner)
        except Exception as fault:
            return Stop("auth_unavailable", f"checking the sign-in failed: {type(fault).__name__}")

    def _refresh(self) -> Credentials | None:
        answer: Future[Credentials | None] = Future()

        def ask() -> None:
            try:
                answer.set_result(self.auth.refresh())
            except Exception as fault:
                answer.set_exception(fault)

        # A daemon, so that a provider that hangs cannot keep the process from ending.
        threading.Thread(target=ask, name="barbelic-auth", daemon=True).start()
        return answer.result(self.deadline)


def _of_owner(credentials: Credentials | None, owner: str) -> Credentials | Stop:
    return credentials if credentials and credentials.user_id.lower() == owner else SIGNED_OUT
