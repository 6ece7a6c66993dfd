"""JSON Schemas for a file of scenarios, and for each side of the protocol."""

from typing import get_args

from barbelic._porting.delivery_suite import USERS
from barbelic._porting.kit.schema_types import NULL, any_of, list_of, record
from barbelic._save.codec import Json
from barbelic_contracts import Choice, EnqueueOutcome, FlushStop, ParkReason, RpcName

_TEXT, _OBJECT = {"type": "string"}, {"type": "object"}
_WHOLE, _NUMBER, _FLAG = {"type": "integer"}, {"type": "number"}, {"type": "boolean"}


def _one_of(*words: str) -> Json:
    return {"enum": list(words)}


_CHOICE, _STOP = _one_of(*get_args(Choice)), _one_of(*get_args(FlushStop))
_OUTCOME = _one_of(
    *get_args(EnqueueOutcome), "identity_conflict", "target_deleted", "done", "refused"
)


def delivery_schemas() -> dict[str, Json]:
    described = {
        "delivery-scenarios": ("A file of delivery scenarios", _scenario_file()),
        "delivery-runner-line": ("A line from the runner to a port of delivery", _runner_line()),
        "delivery-port-line": ("A line from a port of delivery to the runner", _port_line()),
    }
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {
        name: {"$schema": dialect, "title": title, **schema}
        for name, (title, schema) in described.items()
    }


def _scenario_file() -> Json:
    anyone = _one_of(*USERS, "nobody")
    error = {"status": _WHOLE, "code": _TEXT, "retryAfter": _NUMBER}
    reply = any_of(
        _one_of("ok", "lost", "unreached", "crash"),
        record(error, error),
        record({"body": _TEXT}),
        record({"receiptWith": _OBJECT}),
        record({"thenSignIn": anyone}),
    )
    fields = {
        "record": _TEXT,
        "text": _TEXT,
        "user": anyone,
        "base": _WHOLE,
        "planned": _FLAG,
        "childIds": _FLAG,
        "sourceOf": _TEXT,
        "action": _one_of("save", "edit", "delete", "put_back"),
        "form": _one_of("hashed", "unhashed", "unknown_kind", "junk"),
        "applied": _FLAG,
        "upperCase": _FLAG,
        "replies": _repeating(reply),
        "reads": reply,
        "checks": reply,
        "refreshes": list_of(_one_of(*USERS, "nobody", "fault")),
        "choice": _CHOICE,
        "as": _TEXT,
        "stale": _FLAG,
        "of": _one_of("store", "server"),
        "outcome": _OUTCOME,
        "stop": _STOP,
        "retryIn": any_of(list_of(_NUMBER) | {"minItems": 2, "maxItems": 2}, NULL),
        **dict.fromkeys(("sends", "queue", "server"), _repeating(_TEXT)),
    }
    needs = {
        "save": ["record", "text"],
        "edit": ["record", "text"],
        "delete": ["record"],
        "import": [],
        "flush": [],
        "choose": ["choice"],
        "look": [],
        "sign_in": ["user"],
        "elsewhere": ["action", "record"],
        "restart": [],
        "replace_server": [],
        "adopt": [],
        "backup": ["of"],
        "restore": ["of"],
    }
    step = record({"do": _one_of(*needs), **fields}, fields) | any_of(
        *({"properties": {"do": {"const": do}}, "required": names} for do, names in needs.items())
    )
    scenarios = _OBJECT | {"additionalProperties": _repeating({"$ref": "#/$defs/Step"})}
    file = {"rule": _TEXT, "playedOnce": list_of(_TEXT), "scenarios": scenarios}
    return record(file, ["playedOnce"]) | {"$defs": {"Step": step}}


def _repeating(item: Json) -> Json:
    repeated = record({"each": any_of(_WHOLE, list_of(_TEXT)), "repeat": list_of(item)})
    return list_of({"anyOf": [item, repeated]})


def _runner_line() -> Json:
    credentials = _or_null(record({"userId": _TEXT, "token": _TEXT}))
    command = _OBJECT | {"description": "As in command.json"}
    failed = {
        "kind": {"const": "failed"},
        "status": _or_null(_WHOLE),
        "code": _or_null(_TEXT),
        "message": _TEXT,
        "details": _or_null(_TEXT),
        "retryAfter": _or_null(_NUMBER),
    }
    reply = any_of(
        record({"kind": {"const": "answered"}, "body": _TEXT}),
        record(failed),
        record({"kind": {"const": "no_reply"}, "message": _TEXT}),
    )
    stamp = _or_null(_TEXT)
    lines: list[Json] = [
        {"do": {"const": "open"}, "folder": _TEXT},
        {"do": {"const": "rows"}},
        {"do": {"const": "enqueue"}, "command": command, "baseUpdatedAt": stamp, "uuid": _TEXT},
        {"do": {"const": "import"}, "row": _TEXT},
        {"do": _one_of("flush", "adopt"), "userId": _TEXT},
        {"do": {"const": "choose"}, "row": _OBJECT, "choice": _CHOICE, "uuid": _TEXT},
        {"reply": reply},
        {"credentials": credentials},
        {"fault": _TEXT},
    ]
    return any_of(*(record(line | {"signedIn": credentials}) for line in lines))


def _port_line() -> Json:
    of_any_row = {
        **dict.fromkeys(("userId", "recordId", "requestKind"), _or_null(_TEXT)),
        "mine": _or_null(_OBJECT),
    }
    nullable = {"theirs": _or_null(_OBJECT), "original": _or_null(_TEXT), **of_any_row}
    waiting = {"kind": {"const": "waiting"}, "failures": _WHOLE, **of_any_row}
    parked = {
        "kind": {"const": "parked"},
        "reason": _one_of(*get_args(ParkReason)),
        "choices": list_of(_CHOICE),
        **nullable,
    }
    row = any_of(record(waiting, ["mine"], closed=False), record(parked, nullable, closed=False))
    answer = {
        "rows": list_of(row),
        "outcome": _OUTCOME,
        "stop": _STOP,
        "retryIn": _or_null(_NUMBER),
    }
    call = {"function": _one_of(*get_args(RpcName)), "arguments": _OBJECT, "token": _TEXT}
    return any_of(
        record({"ask": {"const": "call"}, **call}, closed=False),
        record({"ask": {"const": "refresh"}}, closed=False),
        record(answer, answer, closed=False) | {"not": {"required": ["ask"]}},
    )


def _or_null(schema: Json) -> Json:
    return any_of(schema, NULL)
