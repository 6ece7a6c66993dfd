"""The reference port: the real outbox and dispatcher, behind the protocol's commands."""

from dataclasses import replace
from datetime import datetime
from uuid import uuid4

import orjson

from barbelic._porting.delivery_suite.protocol import Ask
from barbelic._save.codec import (
    Json,
    StandardIdentity,
    content_json,
    detail_json,
    plan_copy,
    read_plan,
    read_session,
    session_copy,
)
from barbelic._save.dispatch import Dispatcher
from barbelic._save.outbox import Outbox
from barbelic._save.prepare import prepare_command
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


class _RunnerPorts(StandardIdentity):
    """The transport, the sign-in and the source of UUIDs, all played by the runner."""

    def begin(self, command: Json, ask: Ask) -> None:
        self._ask, self._signed_in, self._uuid = ask, command["signedIn"], command.get("uuid")

    def random_client_mutation_id(self) -> ClientMutationId:
        return ClientMutationId(self._uuid or str(uuid4()))

    def current(self) -> Credentials | None:
        return _credentials(self._signed_in)

    def refresh(self) -> Credentials | None:
        heard = self._exchange({"ask": "refresh"})
        if "fault" in heard:
            raise ConnectionError(heard["fault"])
        return _credentials(heard["credentials"])

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        named, token = orjson.loads(arguments), credentials.token
        question = {"ask": "call", "function": function, "arguments": named, "token": token}
        reply = self._exchange(question)["reply"]
        if reply["kind"] == "answered":
            return Answered(body=reply["body"].encode())
        if reply["kind"] == "no_reply":
            return NoReply(message=reply["message"])
        fields = {name: reply[name] for name in ("status", "code", "message", "details")}
        return Failed(**fields, retry_after=reply["retryAfter"])

    def close(self) -> None:
        pass

    def _exchange(self, question: Json) -> Json:
        heard = self._ask(question)
        self._signed_in = heard["signedIn"]
        return heard


class ReferenceDevice:
    def __init__(self) -> None:
        self._ports = _RunnerPorts()
        self._outbox: Outbox | None = None

    def do(self, command: Json, ask: Ask) -> Json:
        self._ports.begin(command, ask)
        if command["do"] == "open":
            self._open(command["folder"])
            return {}
        if (outbox := self._outbox) is None:
            raise ValueError("no store is open")
        match command["do"]:
            case "rows":
                return {"rows": [_row_json(row) for row in outbox.rows()]}
            case "enqueue":
                save = prepare_command(command["command"]).unwrap()
                if (stamp := command["baseUpdatedAt"]) and isinstance(save, PreparedMutation):
                    save = replace(save, base_updated_at=datetime.fromisoformat(stamp))
                return _outcome(outbox.enqueue(save))
            case "import":
                return _outcome(outbox.import_rows([command["row"]])[0])
            case "flush":
                report = self._dispatcher.flush(command["userId"])
                return {"stop": report.stop, "retryIn": report.retry_in}
            case "adopt":
                adopted = self._dispatcher.adopt_server(command["userId"])
                return {"outcome": "refused" if isinstance(adopted, Err) else "done"}
            case "choose":
                done = self._dispatcher.resolve(_parked(command["row"]), command["choice"])
                return {"outcome": "refused" if isinstance(done, Err) else "done"}
            case other:
                raise ValueError(f"no command is named {other}")

    def kill(self) -> None:
        """Closes the store, so that a command which is under way can write nothing more."""
        if self._outbox:
            self._outbox.close()
        self._outbox = None

    def _open(self, folder: str) -> None:
        self.kill()
        self._outbox = Outbox(folder, identity=self._ports)
        self._outbox._database.never_sync()  # a kill loses nothing that was written
        self._dispatcher = Dispatcher(self._outbox, self._ports, self._ports, deadline=3_600)


def _row_json(row: Waiting | Parked) -> Json:
    shown = {
        "kind": row.kind,
        "userId": row.user_id,
        "recordId": row.record_id,
        "requestKind": row.request_kind,
        "mine": row.mine and content_json(row.mine),
    }
    if isinstance(row, Waiting):
        return shown | {"failures": row.failures}
    return shown | {
        "reason": row.reason,
        "choices": list(row.choices),
        "theirs": row.theirs and detail_json(row.theirs),
        "original": row.original,
        "sequence": row.sequence,
        "key": row.client_mutation_id,
    }


def _parked(row: Json) -> Parked:
    """Reads back a row that this port listed, perhaps in an earlier process."""
    is_plan = "plan" in (row["requestKind"] or "")
    read, copy = (read_plan, plan_copy) if is_plan else (read_session, session_copy)
    return Parked(
        sequence=row["sequence"],
        user_id=row["userId"],
        record_id=row["recordId"],
        client_mutation_id=row["key"],
        request_kind=row["requestKind"],
        mine=row["mine"] and read(row["mine"]),
        message="",
        reason=row["reason"],
        choices=tuple(row["choices"]),
        original=row["original"],
        theirs=row["theirs"] and copy(row["theirs"], "display"),
    )


def _credentials(given: Json | None) -> Credentials | None:
    return Credentials(user_id=given["userId"], token=given["token"]) if given else None


def _outcome(result: Result[Enqueued, OutboxEnqueueError]) -> Json:
    return {"outcome": result.error.kind if isinstance(result, Err) else result.value.outcome}
