"""The server that the runner plays: the reference server, with a fixed clock and fixed ids."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

import orjson

from barbelic._porting.delivery_suite import samples
from barbelic._porting.delivery_suite.contents import content
from barbelic._porting.delivery_suite.samples import USERS, ServerVersion, is_plan, source_key
from barbelic._save.codec import STANDARD_IDENTITY, Json, canonical_bytes
from barbelic._save.server import ReferenceServer
from barbelic_contracts import Answered, Credentials, Failed, UserId

WRITES = ("save_session_v5", "delete_session_v5")
_START = datetime.fromisoformat(samples.NOW)
_KINDS = {
    "save": ("save_workout", "create_plan"),
    "edit": ("update_completed_session", "save_plan"),
    "delete": ("delete_completed_session", "delete_planned_session"),
}
ACTIONS = {kind: action for action, kinds in _KINDS.items() for kind in kinds}


class _Write(NamedTuple):
    tick: int
    function: Any
    arguments: bytes
    user: str


def function_for(kind: str) -> str:
    return WRITES[ACTIONS.get(kind) == "delete"]


def is_check(arguments: Json) -> bool:
    request = arguments.get("p_request")
    return isinstance(request, dict) and request.get("kind") == "check_server"


class ScriptedServer:
    def __init__(self) -> None:
        self.names: dict[str, str] = {}  # by each id and each `source_key`
        self._versions: dict[str, dict[int, ServerVersion]] = {}
        self._put_backs: dict[ServerVersion, Json] = {}  # the request that puts each version back
        self._writes = self._tick = self._ids = 0
        self._log: dict[bytes, _Write] = {}  # by receipt
        self._backup: dict[bytes, _Write] = {}
        self._identity = self._backup_identity = 1
        self._start()

    def now(self) -> datetime:
        return _START + timedelta(milliseconds=self._tick)

    def learn(self, record: str) -> None:
        create = {"kind": _KINDS["save"][is_plan(record)], "sourceRef": samples.source_ref(record)}
        self.names[source_key(create)] = self.names[samples.pending_id(record)] = record

    def newest(self, record: str) -> int:
        """Returns the highest revision that the record has had, or 0."""
        return max(self._versions.get(record, ()), default=0)

    def version(self, record: str, revision: int) -> ServerVersion | None:
        """Returns the latest version that had this revision, even if a restore has lost it."""
        return self._versions.get(record, {}).get(revision)

    def call(self, function: Any, arguments: Json, user: str) -> Answered | Failed:
        call = _Write(self._writes + 1, function, orjson.dumps(arguments), user)
        reply = self._apply(call)
        if function in WRITES and isinstance(reply, Answered) and not is_check(arguments):
            receipt = orjson.loads(reply.body)
            if reply.body not in self._log:  # a replay changes nothing
                self._log[reply.body] = call
                self._note(arguments["p_request"], receipt)
        return reply

    def send(self, request: Json, user: str) -> None:
        self.call(function_for(request["kind"]), {"p_request": request}, user)

    def change(self, step: Json, user: str) -> None:
        """Does what another of the user's devices does, on the revision that the server holds."""
        if request := self._request_for(step, user):
            source_ref = samples.source_ref(step["record"])
            hashed = canonical_bytes(request["kind"], USERS[user], source_ref, request["payload"])
            digest = STANDARD_IDENTITY.request_hash_of(hashed)
            key = own = samples.uuid_of(f"elsewhere {self._writes}")
            if step["action"] == "edit":  # so that an equal edit of the port's has the same key
                key = STANDARD_IDENTITY.client_mutation_id_from_hash(digest)
            names = {"userId": USERS[user], "sourceRef": source_ref, "saveId": own}
            self.send(request | names | {"clientMutationId": key, "requestHash": digest}, user)

    def _request_for(self, step: Json, user: str) -> Json | None:
        record, action = step["record"], step["action"]
        if action == "put_back":
            return self._put_backs[self._versions[record][step["base"]]]
        plan = is_plan(record)
        payload: Json = {}
        if action != "delete":
            payload["plan" if plan else "session"] = content(step["text"], plan=plan)
        if action != "save":
            held = [each for each in self.details(user) if self.names[each["sessionId"]] == record]
            if not held:
                return None
            payload |= {"sessionId": held[0]["sessionId"], "expectedRevision": held[0]["revision"]}
        elif not plan:
            payload["plannedSessionId"] = None
        return {"kind": _KINDS[action][plan], "payload": payload}

    def is_valid_put_back(self, put_back: Json) -> bool:
        """Tests that a put-back names a version that was written, with its ancestors and plan."""
        payload, given = put_back["payload"], put_back.get("putBack")
        named = payload.get("sessionId"), put_back["sourceRef"], payload.get("expectedRevision")
        for version, request in self._put_backs.items():
            if version == (*named, put_back.get("baseUpdatedAt")) and isinstance(given, dict):
                return bool(request["putBack"] == {n: v for n, v in given.items() if v is not None})
        return False

    def details(self, user: str) -> list[Json]:
        items: list[Json] = []
        page: Json = {"next": 0, "more": True}
        while page["more"]:
            reply = self.call("list_sessions_v5", {"p_after": page["next"], "p_limit": 500}, user)
            assert isinstance(reply, Answered)
            page = orjson.loads(reply.body)
            items += page["items"]
        for item in items:
            self.names.setdefault(item["sessionId"], item["sourceRef"])
        return items

    def back_up(self) -> None:
        self._backup, self._backup_identity = dict(self._log), self._identity

    def restore(self) -> None:
        """Goes back to the backup, or to nothing. The clock and the ids go on."""
        self._log, self._identity = dict(self._backup), self._backup_identity
        self._start()

    def replace(self) -> None:
        """Becomes another server, which is empty."""
        self._log, self._identity = {}, self._identity + 1
        self._start()

    def _start(self) -> None:
        identity = UUID(samples.uuid_of(f"server {self._identity}"))
        self._server = ReferenceServer(clock=self, new_id=self._new_id, server_id=identity)
        for write in self._log.values():
            self._apply(write)

    def _note(self, request: Json, receipt: Json) -> None:
        self._writes += 1
        fields = ("sessionId", "sourceRef", "revision", "updatedAt")
        version = ServerVersion._make(receipt[name] for name in fields)
        if record := self.names.get(source_key(receipt)):
            self.names[version.session_id] = record
            self._versions.setdefault(record, {})[version.revision] = version
            self._put_backs[version] = _put_back_of(request, receipt)

    def _apply(self, call: _Write) -> Answered | Failed:
        self._tick, self._ids = call.tick, 0
        caller = Credentials(user_id=UserId(USERS[call.user]))
        reply = self._server.call(call.function, call.arguments, caller, timeout=60)
        assert isinstance(reply, Answered | Failed), reply
        return reply

    def _new_id(self) -> UUID:
        self._ids += 1
        return UUID(samples.uuid_of(f"id {self._ids} of write {self._tick}"))


def _put_back_of(request: Json, receipt: Json) -> Json:
    """Returns the fields of a request that puts the receipt's version back."""
    held = {name: request["payload"][name] for name in {"session", "plan"} & {*request["payload"]}}
    named = {"sessionId": receipt["sessionId"], "expectedRevision": receipt["revision"]}
    return {
        "kind": _KINDS["edit" if held else "delete"]["plan" in request["kind"]],
        "payload": named | held,
        "baseUpdatedAt": receipt["updatedAt"],
        "putBack": {name: receipt[name] for name in {"replaces", "plannedSessionId"} & {*receipt}},
    }
