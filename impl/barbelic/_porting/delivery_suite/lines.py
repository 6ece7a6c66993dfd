"""Formats requests, rows and records as the short lines that scenarios expect.

A request that breaks a general rule gets extra words, such as "with a wrong hash". No scenario
expects those words, so every scenario checks these rules.
"""

from dataclasses import dataclass, field as default

import orjson

from barbelic._porting.delivery_suite import samples
from barbelic._porting.delivery_suite.contents import ContentNames
from barbelic._porting.delivery_suite.protocol import field
from barbelic._porting.delivery_suite.samples import USERS
from barbelic._porting.delivery_suite.server import ACTIONS
from barbelic._save.codec import STANDARD_IDENTITY, Json, canonical_bytes

_NULL = type(None)
_USER_NAMES = {user_id: name for name, user_id in USERS.items()}
_ACTIONS = ACTIONS | {"pending_edit": "edit", "pending_delete": "delete"}
_TEXT_FIELDS = ("kind", "userId", "sourceRef", "clientMutationId", "requestHash")


def request_in(arguments: Json) -> Json:
    """Returns a request's identity and payload, without the fields beside them."""
    given = field(arguments, "p_request", dict)
    texts = {name: field(given, name, str) for name in _TEXT_FIELDS}
    texts |= {name: texts[name].lower() for name in ("clientMutationId", "requestHash")}
    return texts | {"payload": field(given, "payload", dict)}


@dataclass
class LineFormatter:
    names: dict[str, str]
    contents: ContentNames = default(default_factory=ContentNames)
    imported: dict[str, Json | None] = default(default_factory=dict)  # by key; None has no hash
    originals: set[str] = default(default_factory=set)
    _sent: dict[str, Json] = default(default_factory=dict)

    def sent(self, request: Json, given: Json) -> str:
        """Formats a request, as `edit w B on 2 again`. `given` is the whole `p_request`."""
        payload, key = request["payload"], request["clientMutationId"]
        source = samples.source_key(request)
        record = self._name(field(payload, "sessionId", str, _NULL) or source)
        action, base = _ACTIONS.get(request["kind"], request["kind"]), "expectedRevision"
        earlier, self._sent[key] = self._sent.get(key), request
        puts_back = given.get("putBack") is not None
        return _joined(
            "put back" if puts_back else action,
            record,
            self.contents.name(payload.get("session") or payload.get("plan")),
            payload.get("plannedSessionId") and "planned",
            puts_back and action == "delete" and "deleted",
            base in payload and f"{'at' if puts_back else 'on'} {payload[base]}",
            given.get("bySourceRef") is True and "by sourceRef",
            _owner(request["userId"]),
            self.names.get(source) != record and "with a wrong sourceRef",
            "again" if earlier == request else self._identity(request, record, puts_back),
            earlier not in (None, request) and "under a used key",
        )

    def row(self, row: object) -> str:
        """Formats a listed row, as `edit w B (conflict with X at 2; discard or keep_mine)`."""
        record = self.record_of(row)
        owner = _owner(field(row, "userId", str, _NULL))
        if field(row, "kind", str) == "waiting":
            state = "(failing)" if field(row, "failures", int) else ""
        else:
            reason, choices = field(row, "reason", str), field(row, "choices", list)
            if theirs := field(row, "theirs", dict, _NULL):
                reason += f" with {self._version(theirs)}"
            state = f"({reason}; {' or '.join(sorted(map(str, choices)))})"
            if reason == "unreadable":
                lost = field(row, "original", str, _NULL) not in self.originals
                return _joined("row", record, owner, lost and "without its text", state)
        kind = field(row, "requestKind", str)
        mine = self.contents.name(field(row, "mine", dict, _NULL))
        return _joined(_ACTIONS.get(kind, kind), record, mine, owner, state)

    def record_of(self, row: object) -> str | None:
        record_id = field(row, "recordId", str, _NULL)
        return record_id and self._name(record_id)

    def held(self, detail: Json, user: str) -> str:
        """Formats a record on the server, as `w B at 2`."""
        record, link = self._name(detail["sessionId"]), "plannedSessionId" in detail and "planned"
        return _joined(record, self._version(detail), link, _owner(USERS[user]))

    def _version(self, detail: Json) -> str:
        content = detail.get("session") or detail.get("plan")
        name = self.contents.name(content, child_ids_matter=False)
        return f"{name} at {field(detail, 'revision', int)}"

    def _name(self, identifier: str) -> str:
        return self.names.get(identifier, identifier)

    def _identity(self, request: Json, record: str, puts_back: bool) -> str:
        key = request["clientMutationId"]
        if self.imported.get(key) == request:
            return "as imported"
        try:
            hashed = canonical_bytes(
                request["kind"], request["userId"], request["sourceRef"], request["payload"]
            )
        except orjson.JSONEncodeError:
            hashed = b""
        digest = STANDARD_IDENTITY.request_hash_of(hashed)
        if request["requestHash"] != digest:
            return "with a wrong hash"
        if puts_back:
            return ""
        if key in self.imported:
            return "under its imported key"
        if request["kind"] == "save_workout":
            return "" if key == samples.uuid_of(record) else "under a new key"
        if request["kind"] == "create_plan" and key == samples.uuid_of(record):
            return ""
        derived = STANDARD_IDENTITY.client_mutation_id_from_hash(digest)
        return "" if key == derived else "with a key that is not from its hash"


def _joined(*words: object) -> str:
    return " ".join(str(word) for word in words if word)


def _owner(user_id: str | None) -> str:
    name = _USER_NAMES.get(user_id or "", user_id or "nobody")
    return "" if name == "ann" else f"for {name}"
