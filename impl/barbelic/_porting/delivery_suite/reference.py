"""The reference port: the real outbox and dispatcher, behind the protocol's commands."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import TypeAlias

import orjson

from barbelic._porting.delivery_suite.protocol import Ask
from barbelic._porting.delivery_suite.samples import prepared
from barbelic._save.codec import Json, StandardIdentity, content_json, detail_json
from barbelic._save.dispatch import Dispatcher
from barbelic._save.outbox import Outbox, Store
from barbelic_contracts import (
    Answered,
    ClientMutationId,
    Credentials,
    Enqueued,
    Err,
    Failed,
    NoReply,
    OutboxEnqueueError,
    Parked,
    PreparedMutation,
    Reply,
    Result,
    RpcName,
    Waiting,
)

_Contents: TypeAlias = dict[str, list[tuple[object, ...]]]


class _Crash(BaseException):
    """Not an `Exception`, which the dispatcher would take for a fault of the transport."""


class _Outside(StandardIdentity):
    """The transport, the sign-in and the source of UUIDs, all played by the runner."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.command: Json = {}
        self.signed_in: Json | None = None

    def random_client_mutation_id(self) -> ClientMutationId:
        return ClientMutationId(self.command["uuid"])

    def current(self) -> Credentials | None:
        return _credentials(self.signed_in)

    def refresh(self) -> Credentials | None:
        heard = self._hear({"ask": "refresh"})
        if "fault" in heard:
            raise ConnectionError(heard["fault"])
        return _credentials(heard["credentials"])

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        named, token = orjson.loads(arguments), credentials.token
        question = {"ask": "call", "function": function, "arguments": named, "token": token}
        reply = self._hear(question)["reply"]
        if reply["kind"] == "answered":
            return Answered(body=reply["body"].encode())
        if reply["kind"] == "no_reply":
            return NoReply(message=reply["message"])
        fields = {name: reply[name] for name in ("status", "code", "message", "details")}
        return Failed(**fields, retry_after=reply["retryAfter"])

    def close(self) -> None:
        pass

    def _hear(self, question: Json) -> Json:
        heard = self._ask(question)
        self.signed_in = heard["signedIn"]
        return heard


class ReferenceDevice:
    """Its store is in memory, which halves the cost of a history. All else is lost in a restart."""

    def __init__(self) -> None:
        self._store = Store(None)
        self._empty = self._backup = self._contents()
        self._outside = _Outside(self._ask_or_crash)
        self._listed: list[Parked] = []
        self._left_by_crash: _Contents | None = None
        self._open()

    def do(self, command: Json, ask: Ask) -> Json:
        self._ask, self._left_by_crash = ask, None
        self._outside.command, self._outside.signed_in = command, command["signedIn"]
        answer: Json = {}
        with suppress(_Crash):
            answer = self._carry_out(command)
        if self._left_by_crash:  # undoes any clean-up on the way out
            self._open(self._left_by_crash)
        return answer | {"rows": [self._row_json(row) for row in self._outbox.rows()]}

    def abandon(self) -> None:
        pass

    def close(self) -> None:
        self._store.close()

    def _carry_out(self, command: Json) -> Json:
        match command["do"]:
            case "enqueue":
                save = prepared(command["command"])
                if (stamp := command["baseUpdatedAt"]) and isinstance(save, PreparedMutation):
                    save = replace(save, base_updated_at=datetime.fromisoformat(stamp))
                return _outcome(self._outbox.enqueue(save))
            case "import":
                return _outcome(self._outbox.import_rows([command["row"]])[0])
            case "flush":
                report = self._dispatcher.flush(command["userId"])
                return {"stop": report.stop, "retryIn": report.retry_in}
            case "choose":
                seen = self._listed[command["row"]["listed"]]
                done = self._dispatcher.resolve(seen, command["choice"])
                return {"outcome": "refused" if isinstance(done, Err) else "done"}
            case "reset":
                self._listed.clear()
                self._open(self._empty)
            case "restart":
                self._open()
            case "backup":
                self._backup = self._contents()
                self._open()
            case "restore":
                self._open(self._backup)
            case other:
                raise ValueError(f"no command is named {other}")
        return {}

    def _contents(self) -> _Contents:
        with self._store.transaction(write=False) as db:
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return {name: db.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables}

    def _open(self, contents: _Contents | None = None) -> None:
        with self._store.transaction() as db:
            for table, rows in (contents or {}).items():
                db.execute(f"DELETE FROM {table}")
                for row in rows:
                    db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        self._outbox = Outbox.__new__(Outbox)
        self._outbox._begin(self._store, self._outside)
        self._dispatcher = Dispatcher(self._outbox, self._outside, self._outside, deadline=3_600)

    def _ask_or_crash(self, question: Json) -> Json:
        heard = self._ask(question)
        if heard.get("do") == "restart":
            self._left_by_crash = self._contents()
            raise _Crash
        return heard

    def _row_json(self, row: Waiting | Parked) -> Json:
        shown = {
            "kind": row.kind,
            "userId": row.user_id,
            "recordId": row.record_id,
            "requestKind": row.request_kind,
            "mine": row.mine and content_json(row.mine),
        }
        if isinstance(row, Waiting):
            return shown | {"failures": row.failures}
        self._listed.append(row)
        return shown | {
            "reason": row.reason,
            "choices": list(row.choices),
            "theirs": row.theirs and detail_json(row.theirs),
            "original": row.original,
            "listed": len(self._listed) - 1,
        }


def _credentials(given: Json | None) -> Credentials | None:
    return Credentials(user_id=given["userId"], token=given["token"]) if given else None


def _outcome(result: Result[Enqueued, OutboxEnqueueError]) -> Json:
    return {"outcome": result.error.kind if isinstance(result, Err) else result.value.outcome}
