"""A test user's calls to the server, as plain JSON, and the assertions that checks use."""

import json
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import Literal, TypeAlias

from barbelic._save.codec import Json
from barbelic_contracts import Answered, Credentials, Failed, NoReply, RpcName, Transport

ContentKind: TypeAlias = Literal["session", "plan"]
KINDS: tuple[ContentKind, ContentKind] = ("session", "plan")
_CREATE = {"session": "save_workout", "plan": "create_plan"}
_EDIT = {"session": "update_completed_session", "plan": "save_plan"}
_DELETE = {"session": "delete_completed_session", "plan": "delete_planned_session"}
_TRIES, _LONGEST_PAUSE = 8, 5.0


class RuleViolation(Exception):
    """The server broke the rule that the check states."""


class NoAnswer(Exception):
    """The server gave no answer, so the rule was not tested."""


def expect(got: object, wanted: object, what: str) -> None:
    if got != wanted:
        raise RuleViolation(f"{what}: expected {_shown(wanted)}, got {_shown(got)}")


def answer(reply: Answered | Failed) -> Json:
    if isinstance(reply, Failed):
        raise RuleViolation(
            f"expected a success, got {reply.code or reply.status}: {reply.message}"
        )
    try:
        return dict(json.loads(reply.body))
    except (ValueError, TypeError, RecursionError):
        raise RuleViolation(f"expected a JSON object, got {reply.body[:100]!r}") from None


def outcome(reply: Answered | Failed) -> str:
    return "a success" if isinstance(reply, Answered) else reply.code or f"HTTP {reply.status}"


def expect_conflict(reply: Answered | Failed, current: Json) -> None:
    expect(outcome(reply), "LG409", "a write that is not on the current revision")
    assert isinstance(reply, Failed)
    details = json.loads(reply.details or "{}")
    named = [details.get("sessionId"), details.get("currentRevision")]
    expect(named, [current["sessionId"], current["revision"]], "its sessionId and currentRevision")


def content(*sets: Json, **fields: object) -> Json:
    exercise = {"exerciseId": "squat", "sets": list(sets) or [{"reps": 5}, {"reps": 3}]}
    return {"date": "2026-03-01", "exercises": [exercise], **fields}


def new_id() -> str:
    return str(uuid.uuid4())


class ApiUser:
    """Calls the server as one user. The sourceRef of each record it makes starts with `mark`."""

    def __init__(
        self, transport: Transport, credentials: Credentials, mark: str, timeout: float
    ) -> None:
        self.user_id = credentials.user_id
        self.mark = mark
        self.made: dict[str, tuple[ContentKind, Json]] = {}
        self.last_calls: deque[str] = deque(maxlen=1)
        self._transport, self._credentials, self._timeout = transport, credentials, timeout
        self._cursor = 0

    def call(self, function: RpcName, **named: object) -> Answered | Failed:
        """Calls a function. If the server is busy or has lost a race, it tries again."""
        arguments = json.dumps(named)
        self.last_calls.append(f"{function} {arguments}")
        for attempt in range(_TRIES):
            reply = self._ask(function, arguments.encode())
            if isinstance(reply, Answered) or not _asks_for_retry(reply):
                break
            time.sleep(min(reply.retry_after or 0.01 * 2**attempt, _LONGEST_PAUSE))
        if isinstance(reply, Failed) and (reply.status == 401 or _is_busy(reply)):
            raise NoAnswer(f"{outcome(reply)}: {reply.message}")
        return reply

    def send(self, request: Json) -> Answered | Failed:
        is_delete = request["kind"] in _DELETE.values()
        reply = self.call(
            "delete_session_v5" if is_delete else "save_session_v5", p_request=request
        )
        if isinstance(reply, Answered) and (receipt := answer(reply)).get("sessionId"):
            self.made[receipt["sessionId"]] = (
                "plan" if "plan" in request["kind"] else "session",
                receipt,
            )
        return reply

    def save(self, request: Json) -> Json:
        return answer(self.send(request))

    def send_at_once(self, requests: Sequence[Json]) -> list[Answered | Failed]:
        start = Barrier(len(requests))

        def send(request: Json) -> Answered | Failed:
            start.wait()
            return self.send(request)

        with ThreadPoolExecutor(len(requests)) as pool:
            return list(pool.map(send, requests))

    def detail(self, receipt: Json, kind: ContentKind = "session") -> Answered | Failed:
        if kind == "plan":
            return self.call("get_planned_session_detail", p_session_id=receipt["sessionId"])
        return self.call("get_completed_session_detail", p_session_id=receipt["sessionId"])

    def page(self, after: int, limit: int = 500) -> Json:
        return answer(self.call("list_sessions_v5", p_after=after, p_limit=limit))

    def pages(self, after: int, limit: int = 500) -> Iterator[Json]:
        while True:
            yield (page := self.page(after, limit))
            if not page["more"]:
                return
            expect(page["next"] > after, True, "next moves on while there is more")
            after = page["next"]

    def feed_end(self) -> int:
        """Returns the cursor at the feed's end, so that a check skips earlier records."""
        for page in self.pages(self._cursor):
            self._cursor = page["next"]
        return self._cursor

    def listed_after(self, after: int) -> list[Json]:
        return [item for page in self.pages(after) for item in page["items"]]

    def create(
        self, kind: ContentKind = "session", value: Json | None = None, **payload: object
    ) -> Json:
        source_ref = f"{self.mark}{new_id()}"
        return self._request(_CREATE[kind], source_ref, {kind: value or content(), **payload})

    def edit(
        self,
        base: Json,
        kind: ContentKind = "session",
        value: Json | None = None,
        **payload: object,
    ) -> Json:
        fields = {**_target(base), kind: value or content(note="edited"), **payload}
        return self._request(_EDIT[kind], base["sourceRef"], fields)

    def delete(self, base: Json, kind: ContentKind = "session", **payload: object) -> Json:
        return self._request(_DELETE[kind], base["sourceRef"], {**_target(base), **payload})

    def put_back(
        self, version: Json, kind: ContentKind = "session", *, deleted: bool = False
    ) -> Json:
        """Builds a put-back. `version` is a receipt, or has the version fields of one."""
        request = self.delete(version, kind) if deleted else self.edit(version, kind)
        guards = {"baseUpdatedAt": version["updatedAt"]}
        return request | guards | {"putBack": {"replaces": version["replaces"]}}

    def check_server(self, **guards: object) -> Answered | Failed:
        request = {"kind": "check_server", "userId": self.user_id, **guards}
        return self.call("save_session_v5", p_request=request)

    def _ask(self, function: RpcName, arguments: bytes) -> Answered | Failed:
        reply = self._transport.call(function, arguments, self._credentials, timeout=self._timeout)
        if isinstance(reply, NoReply):
            raise NoAnswer(reply.message)
        return reply

    def _request(self, kind: str, source_ref: str, payload: Json) -> Json:
        """Builds a request with a random hash, since a server never recomputes one."""
        return {
            "kind": kind,
            "userId": self.user_id,
            "sourceRef": source_ref,
            "clientMutationId": new_id(),
            "requestHash": uuid.uuid4().hex * 2,
            "payload": payload,
        }


def _target(base: Json) -> Json:
    return {"sessionId": base["sessionId"], "expectedRevision": base["revision"]}


def _is_busy(reply: Failed) -> bool:
    return reply.status in (429, 502, 503, 504)


def _asks_for_retry(reply: Failed) -> bool:
    is_race = reply.code in ("40001", "40P01") or (reply.code == "LG409" and not reply.details)
    return is_race or _is_busy(reply)


def _shown(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)
    return text if len(text) <= 300 else f"{text[:300]}..."
