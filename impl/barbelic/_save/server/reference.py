"""The server in process: the embedded default, and what an app's tests talk to.

It answers as the SQL functions do, and one behaviour suite holds the two together.
"""

import os
import sqlite3
import uuid
from collections.abc import Callable
from typing import Any, assert_never, final

import orjson

from barbelic._save.codec import Json, instant_text
from barbelic._save.kinds import PLANS, RECORD_TYPES, kind_of
from barbelic._save.prepare import SystemClock
from barbelic._save.server.limits import DEFAULT_PAGE_RECORDS, MAX_PAGE_BYTES, MAX_PAGE_RECORDS
from barbelic._save.server.request import (
    RequestIdentity,
    SqlError,
    WriteRequest,
    jsonb_bytes,
    read_arguments,
    read_change,
    read_identity,
    read_integer,
    read_last_receipt,
    read_request,
)
from barbelic._save.server.tables import ServerRecord, Tables
from barbelic._save.versions import compare
from barbelic_contracts import (
    Answered,
    Credentials,
    Failed,
    NoReply,
    Ok,
    PreparationClock,
    Reply,
    RpcName,
    SavePreparationFailure,
    parse_session_id,
    parse_user_id,
)

_WRITES = ("save_session_v5", "delete_session_v5")
_RETIRED = ("save_workout_v4", "update_completed_session_v4", "delete_completed_session_v4")
_DETAILS: dict[str, str] = {each.detail_function: each.name for each in RECORD_TYPES}


@final
class ReferenceServer:
    """A `Transport` that is its own server. It trusts `credentials.user_id`.

    Without a path its state lives in memory for as long as the object does. With one it is
    durable, and processes may share the file. A file that it cannot use raises `ValueError`.
    Each has an identity of its own, unless `server_id` gives it that of another.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        clock: PreparationClock | None = None,
        new_id: Callable[[], uuid.UUID] = uuid.uuid4,
        server_id: uuid.UUID | None = None,
    ) -> None:
        self._path = None if path is None else os.path.abspath(path)
        self._clock = SystemClock() if clock is None else clock
        self._new_id = new_id
        self._tables = Tables(self._path)
        try:
            with self._tables.transaction(writes=False):
                self._server_id = str(server_id or self._tables.server_id())
        except (OSError, sqlite3.Error) as fault:
            raise ValueError(f"cannot open {self._path}: {fault}") from fault

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        """Runs one server function in a transaction of its own, as `Transport.call` asks."""
        try:
            with self._tables.transaction(timeout, writes=function in _WRITES):
                return Answered(body=self._run(function, read_arguments(arguments), credentials))
        except TimeoutError:
            return NoReply(message=f"no reply within {timeout:g} s")
        except SqlError as refusal:
            return Failed(code=refusal.code, message=refusal.message, details=refusal.details)
        except SavePreparationFailure as failure:
            return Failed(code="LG422", message=failure.error.message)
        except Exception as fault:  # a locked or full disk, or an injected function that raised
            return NoReply(message=f"the reference server failed: {fault!r}")

    def close(self) -> None:
        """Lets go of the file. Nothing is forgotten, and a later call opens it again."""
        self._tables.disconnect()

    def _run(self, function: str, named: Json, credentials: Credentials) -> bytes:
        names = named.keys()
        if function in _WRITES and names == {"p_request"}:
            return self._write(function, named["p_request"], _caller(credentials))
        if function in _DETAILS and names == {"p_session_id"}:
            return self._read(_DETAILS[function], named["p_session_id"], _caller(credentials))
        if function == "list_sessions_v5" and names <= {"p_after", "p_limit"}:
            after = read_integer(named.get("p_after", 0), "p_after", 64)
            limit = read_integer(named.get("p_limit", DEFAULT_PAGE_RECORDS), "p_limit", 32)
            return self._list(after, limit, _caller(credentials))
        if function in _RETIRED and names <= {"p_request"}:
            raise SqlError("LG426", "this app is too old to save: upgrade it")
        raise SqlError("42883", f"function {function}({', '.join(names)}) does not exist")

    def _write(self, function: str, given: object, caller: str) -> bytes:
        request = read_request(given, caller, self._server_id)
        if function == "save_session_v5" and request.get("kind") == "check_server":
            self._check_last_receipt(request, caller)
            return orjson.dumps({"serverId": self._server_id})
        identity = read_identity(function, request)
        self._check_last_receipt(request, caller)
        if stored := self._tables.receipt(caller, identity.key):
            return self._replay(identity, *stored, caller)
        change = read_change(identity, request)
        apply = self._put_back if change.put_back else self._apply
        record, exercises = apply(kind_of(identity.kind).record_type.name, change, caller)
        fields = {
            "kind": identity.kind,
            "clientMutationId": identity.key,
            "requestHash": identity.request_hash,
            **_version(record),
            "statsGeneration": record.generation,
            "exercises": exercises,
            "guarded": True,
        }
        optional = {"saveId": identity.save_id, "putBack": bool(change.put_back)}
        receipt = orjson.dumps(fields | {name: value for name, value in optional.items() if value})
        self._tables.keep_receipt(caller, identity.key, identity.request_hash, receipt)
        return receipt

    def _check_last_receipt(self, request: Json, caller: str) -> None:
        if named := read_last_receipt(request):
            last = self._tables.receipt(caller, named[0])
            if last is None or orjson.loads(last[1])["updatedAt"] != named[1]:
                raise SqlError("LG410", "the server does not have lastReceipt: it was restored")

    def _replay(
        self, identity: RequestIdentity, request_hash: str, stored: bytes, caller: str
    ) -> bytes:
        """Gives a used key's receipt, unless it is an equal edit's that was overtaken."""
        if request_hash != identity.request_hash:
            raise SqlError("LG001", "this clientMutationId was used for another request")
        receipt = orjson.loads(stored)
        kind = kind_of(receipt["kind"])
        if kind.action == "edit" and identity.save_id not in (None, receipt.get("saveId")):
            record = self._tables.by_id(caller, kind.record_type.name, receipt["sessionId"])
            if record and record.revision > receipt["revision"]:
                raise _refusal(record)
        return stored

    def _apply(
        self, kind: str, change: WriteRequest, caller: str
    ) -> tuple[ServerRecord, list[Json]]:
        """Makes an ordinary write. Gives the record and its child ids."""
        if change.session_id is None:
            record = self._tables.by_source_ref(caller, kind, change.source_ref)
        elif (record := self._tables.by_id(caller, kind, change.session_id)) is None:
            raise _not_found()
        now = instant_text(self._clock.now())
        if record is None:
            plan = self._tables.by_id(caller, PLANS.name, change.planned_session_id)
            link = plan.id if plan and plan.content else None
            revision, new_id = 1 if change.content else 2, str(self._new_id())
            record = ServerRecord(
                new_id, caller, kind, change.source_ref, revision, now, 0, link, None
            )
        elif record.content is None and change.content is None:
            return record, []  # deleting a deleted record changes nothing
        else:
            times = {change.expected_updated_at, change.base_updated_at} - {None, record.updated_at}
            if record.content is None or change.expected_revision != record.revision or times:
                raise _refusal(record)
            record = record.at(record.version().successor(now))
        record, child_ids = self._with_content(record, change.content)
        return self._tables.put(record), child_ids

    def _put_back(
        self, kind: str, change: WriteRequest, caller: str
    ) -> tuple[ServerRecord, list[Json]]:
        """Takes a version that a device holds. Gives that version and its child ids."""
        assert change.session_id and change.put_back
        link = change.planned_session_id  # not checked, because its plan may be put back later
        given = ServerRecord(
            change.session_id, caller, kind, change.source_ref, 0, "", 0, link, None
        )
        given, child_ids = self._with_content(given.at(change.put_back), change.content)
        stored = self._tables.by_id(caller, kind, given.id)
        stored = stored or self._tables.by_source_ref(caller, kind, given.source_ref)
        if stored is None and self._tables.has_id(given.id):
            raise _not_found()  # the id is another user's, or of the other kind
        is_another = stored and stored.id != given.id
        match "diverged" if is_another else compare(change.put_back, stored and stored.version()):
            case "absent" | "ahead":
                kept = given
            case "same" | "behind":
                kept = stored or given
            case "diverged" | "unknown":
                kept = stored or given
                if kept.content or given.content:  # two deletes agree
                    raise _refusal(kept)
            case relation:
                assert_never(relation)
        return given._replace(generation=self._tables.put(kept).generation), child_ids

    def _with_content(
        self, record: ServerRecord, content: Json | None
    ) -> tuple[ServerRecord, list[Json]]:
        if content is None:
            return record._replace(content=None), []
        child_ids = self._give_child_ids(content)
        return record._replace(content=jsonb_bytes(content)), child_ids

    def _give_child_ids(self, content: Json) -> list[Json]:
        return [
            {
                "id": self._child_id(exercise, "existingExerciseId"),
                "setIds": [self._child_id(each, "existingSetId") for each in exercise["sets"]],
            }
            for exercise in content["exercises"]
        ]

    def _child_id(self, child: Json, name: str) -> object:
        if name not in child:
            child[name] = str(self._new_id())
        return child[name]

    def _read(self, kind: str, session_id: Any, caller: str) -> bytes:
        if session_id is None:
            raise _not_found()
        parsed = parse_session_id(session_id, "p_session_id")
        if not isinstance(parsed, Ok):
            raise SqlError("22P02", parsed.error.message)
        record = self._tables.by_id(caller, kind, parsed.value)
        if record is None or record.content is None:
            raise _not_found()
        return orjson.dumps(_detail(record, record.content))

    def _list(self, after: int | None, limit: int | None, caller: str) -> bytes:
        if after is None or after < 0:
            raise SqlError("LG422", f"p_after: expected 0 or a page's next, got {after}")
        if limit is None or not 1 <= limit <= MAX_PAGE_RECORDS:
            raise SqlError("LG422", f"p_limit: expected 1 to {MAX_PAGE_RECORDS}, got {limit}")
        page: Json = {"items": [], "deleted": [], "next": after, "more": False}
        size = 0
        for count, record in enumerate(self._tables.written_after(caller, after)):
            size += len(record.content or b"")
            if count == limit or size > MAX_PAGE_BYTES:
                page["more"] = True
                break
            if record.content is None:
                page["deleted"].append(_version(record) | {"kind": record.kind})
            else:
                page["items"].append(_detail(record, record.content))
            page["next"] = record.generation
        page |= {"head": self._tables.generation(caller), "serverId": self._server_id}
        places = {"mark": after, "nextMark": page["next"], "headMark": page["head"]}
        return orjson.dumps(page | {name: self._mark(caller, at) for name, at in places.items()})

    def _versions(self) -> list[tuple[str, Json]]:
        """Returns the detail of every record that is not deleted, each with its owner."""
        with self._tables.transaction(writes=False):
            found = [(x.user_id, _detail(x, x.content)) for x in self._tables.all() if x.content]
        return [(owner, orjson.loads(orjson.dumps(detail))) for owner, detail in found]

    def _mark(self, caller: str, generation: int) -> str | None:
        if (stored := self._tables.receipt_at(caller, generation)) is None:
            return None
        receipt = orjson.loads(stored)
        # A repeated delete shares the first one's generation and time, but not its key.
        by_record = kind_of(receipt["kind"]).action == "delete" and "putBack" not in receipt
        return f"{receipt['updatedAt']} {receipt['sessionId' if by_record else 'clientMutationId']}"


def _caller(credentials: Credentials) -> str:
    parsed = parse_user_id(credentials.user_id)
    if not isinstance(parsed, Ok):
        raise SqlError("42501", "nobody is signed in")
    return parsed.value


def _not_found() -> SqlError:
    return SqlError("LG404", "no such record")


def _refusal(record: ServerRecord) -> SqlError:
    if record.content is None:
        return _not_found()
    details = jsonb_bytes({"sessionId": record.id, "currentRevision": record.revision})
    return SqlError("LG409", "the record has changed on the server", details.decode())


def _version(record: ServerRecord) -> Json:
    link = {"plannedSessionId": record.planned_session_id} if record.planned_session_id else {}
    return {
        "sessionId": record.id,
        "sourceRef": record.source_ref,
        "revision": record.revision,
        "updatedAt": record.updated_at,
        "replaces": orjson.Fragment(record.replaces),
        **link,
    }


def _detail(record: ServerRecord, content: bytes) -> Json:
    return _version(record) | {record.kind: orjson.Fragment(content)}
