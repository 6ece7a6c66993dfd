"""Builds the schema of each JSON document from the contract's types."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, get_args, get_type_hints

import barbelic_contracts as contract
from barbelic._porting.kit import outputs
from barbelic._porting.kit.output_schemas import output_schema
from barbelic._porting.kit.schema_types import (
    NULL,
    SchemaBuilder,
    any_of,
    is_nullable,
    list_of,
    record,
)
from barbelic._save.codec import PAYLOAD_FIELDS, Json
from barbelic._save.prepare import COMMANDS
from barbelic._save.server import DEFAULT_PAGE_RECORDS, MAX_PAGE_RECORDS, MAX_REPLACED

_DURABLE = get_args(contract.DurableRequest)
_CARRIERS = (contract.PendingEditRequest, contract.PendingDeleteRequest)
_DETAIL = contract.SessionCopy[Any] | contract.PlanCopy[Any]
_OBJECT = {"type": "object"}
PRINTED = ("save-result", "sync-report", "outbox-row", "outbox-choice", *outputs.DOCUMENTS)


def all_schemas() -> dict[str, Json]:
    return {
        "command": _file("A command that can be prepared", _command, given=True),
        "result": _file("An answer of barbelic prepare, or of a port", _result),
        "stored-row": _file("A stored row that can be read", _stored_row, given=True),
        "rpc-request": _file("p_request of save_session_v5 and delete_session_v5", _rpc_request),
        "rpc-receipt": _file("What save_session_v5 and delete_session_v5 return", _rpc_receipt),
        "rpc-detail": _file(
            "What get_completed_session_detail and get_planned_session_detail return",
            _rpc_detail,
        ),
        "rpc-list-arguments": _file("The arguments of list_sessions_v5", _list_arguments),
        "rpc-list-page": _file("What list_sessions_v5 returns", _list_page),
        "save-result": _file("A line of barbelic save --json", _save_result),
        "sync-report": _file("The output of barbelic sync --json", _sync_report),
        "outbox-row": _file(
            "A line of barbelic outbox --json",
            lambda types: types.of(contract.Waiting | contract.Parked),
        ),
        "outbox-choice": _file("A line of barbelic outbox --json with a choice", _outbox_choice),
        **{
            name: _file(cls.__doc__ or "", partial(output_schema, cls))
            for name, cls in outputs.DOCUMENTS.items()
        },
    }


def _file(title: str, build: Callable[[SchemaBuilder], Json], *, given: bool = False) -> Json:
    types = SchemaBuilder(given=given)
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title}
    schema |= build(types)
    return schema | {"$defs": dict(sorted(types.defs.items()))} if types.defs else schema


def _command(types: SchemaBuilder) -> Json:
    catalog = _OBJECT | {"additionalProperties": list_of(types.of(contract.Measure))}
    injected = {
        "now": types.of(datetime | None),
        "randomUuids": any_of(list_of(types.of(contract.ClientMutationId)), NULL),
        "catalog": any_of(catalog, NULL),
    }
    deps = any_of(types.named("Deps", record(injected, injected)), NULL)
    commands = []
    for name, known in COMMANDS.items():
        if name == "legacy_plan_row":
            fields, rules = _old_row_fields(types)
        else:
            fields, rules = types.fields(known.assemble, without={"deps", "return"}), {}
        fields = {"command": {"const": name}, **fields, "deps": deps}
        optional = [field for field, schema in fields.items() if is_nullable(schema)]
        title = f"{name.title().replace('_', '')}Command"
        commands.append(types.named(title, record(fields, optional) | rules))
    return any_of(*commands)


def _old_row_fields(types: SchemaBuilder) -> tuple[Json, Json]:
    """Describes `row` and `base`, and the rule that the base gives what the row lacks."""
    spare = types.fields(contract.LegacyPlanBase)
    rules = []
    for name, nullable in spare.items():
        value = record({name: nullable["anyOf"][0]}, closed=False)
        absent = {"properties": {name: NULL}}
        in_row, not_in_row = ({"properties": {"request": each}} for each in (value, absent))
        ways = [{"row": in_row}, {"row": not_in_row, "base": value}]
        choices = [record(way, closed=False) for way in ways]
        if name == "expectedUpdatedAt":
            delete = {
                "properties": {"kind": {"const": "delete_planned_session"}, "request": absent}
            }
            choices.append({"properties": {"row": delete, "base": absent}})
        rules.append(any_of(*choices))
    base = record(dict.fromkeys(spare, True), spare)
    row = _unhashed_rows(types, types.of(contract.PlanWithIds))
    return {"row": row, "base": any_of(base, NULL)}, {"allOf": rules}


def _stored_row(types: SchemaBuilder) -> Json:
    rows = []
    for cls in _DURABLE:
        body = {
            "sourceRef": types.of(contract.SourceRef),
            "requestHash": types.of(contract.RequestHash),
        }
        # The rest replays as stored, so today's rules for content do not apply to it.
        checked = {"sessionId": contract.SessionId, "expectedRevision": contract.Revision}
        for name in PAYLOAD_FIELDS[cls.kind]:
            if name in checked:
                body[name] = types.of(checked[name])
            elif name in ("session", "plan"):
                body[name] = _OBJECT
        rows.append(_row(types, cls.kind, body))
    prepared = types.named("PreparedRow", any_of(*rows))
    return any_of(prepared, types.named("LegacyPlanRow", _unhashed_rows(types, _OBJECT)))


def _unhashed_rows(types: SchemaBuilder, plan: Json) -> Json:
    body = {"sessionId": types.of(contract.PlannedSessionId), "requestHash": NULL}
    edit = _row(types, "save_plan", body | {"plan": plan})
    return any_of(edit, _row(types, "delete_planned_session", body))


def _row(types: SchemaBuilder, kind: str, body: Json) -> Json:
    key = types.of(contract.ClientMutationId)
    body = {"userId": types.of(contract.UserId), "clientMutationId": any_of(key, NULL), **body}
    if kind == "save_plan":
        intent = {"kind": {"const": "edit"}, "sessionId": body.pop("sessionId")}
        body["intent"] = record(intent, closed=False)
    optional = [name for name, schema in body.items() if schema == NULL or is_nullable(schema)]
    row = {
        "kind": {"const": kind},
        "clientMutationId": key,
        "enqueuedAt": types.of(datetime),
        "request": record(body, optional, closed=False),
    }
    return record(row, closed=False)


def _result(types: SchemaBuilder) -> Json:
    attempt = {"attempt": types.of(contract.Attempt)}
    durable = [
        types.named(f"Prepared{cls.__name__}", record(types.fields(cls) | attempt))
        for cls in _DURABLE
    ]
    types.defs["PreparedUpdateRequest"]["properties"]["baseUpdatedAt"] = types.of(datetime)
    value = any_of(*durable, *map(types.of, _CARRIERS))
    canonical = {"canonical": types.of(str)}
    return _ok_or_error(types, {"value": value, **canonical}, contract.SavePreparationError)


def _save_result(types: SchemaBuilder) -> Json:
    errors = contract.SavePreparationError | contract.OutboxEnqueueError
    return _ok_or_error(types, {"value": types.of(contract.Enqueued)}, errors)


def _ok_or_error(types: SchemaBuilder, success: Json, errors: object) -> Json:
    members = []
    for cls in get_args(errors):
        fields = types.fields(cls)
        optional = ["path"] if is_nullable(fields.get("path", {})) else []
        members.append(types.named(cls.__name__, record(fields, optional)))
    return any_of(
        record({"ok": {"const": True}, **success}, ["canonical"]),
        record({"ok": {"const": False}, "error": any_of(*members)}),
    )


def _rpc_request(types: SchemaBuilder) -> Json:
    requests = contract.DurableRequest | contract.CreatePlanRequest
    writes, instant = types.of(requests), types.of(datetime)
    uuid = types.named("Uuid", types.defs["UserId"])
    last = {"clientMutationId": types.of(contract.ClientMutationId), "updatedAt": instant}
    guards = {"serverId": uuid, "lastReceipt": types.named("LastReceipt", record(last))}
    put_back = types.named("PutBack", record(_ancestry(types), ["plannedSessionId"]))
    for cls in get_args(requests):
        fields = types.defs[cls.__name__]["properties"]
        fields |= guards | {"baseUpdatedAt": instant}
        if cls not in (contract.CreateRequest, contract.CreatePlanRequest):
            fields |= {"saveId": uuid, "putBack": put_back}
    by_source = types.fields(contract.DeleteRequest) | guards | {"bySourceRef": {"const": True}}
    by_source["payload"] = record({"expectedRevision": types.of(contract.Revision)})
    check = {"kind": {"const": "check_server"}, "userId": types.of(contract.UserId), **guards}
    others = {"DeleteBySourceRequest": by_source, "CheckRequest": check}
    return any_of(writes, *(types.named(name, record(others[name], guards)) for name in others))


def _ancestry(types: SchemaBuilder) -> Json:
    """Describes a version's ancestors and its plan, which migration 5 added."""
    return {
        "replaces": list_of(types.of(str), maxItems=MAX_REPLACED),
        "plannedSessionId": types.of(contract.PlannedSessionId),
    }


def _rpc_receipt(types: SchemaBuilder) -> Json:
    schema = types.of(contract.Receipt)
    flags = dict.fromkeys(("guarded", "putBack"), types.of(bool))
    types.defs["Receipt"]["properties"] |= _ancestry(types) | flags | {"saveId": types.of(str)}
    return schema


def _rpc_detail(types: SchemaBuilder) -> Json:
    schema = types.of(_DETAIL)
    for name in ("SessionDetail", "PlanDetail"):
        types.defs[name]["properties"] |= _ancestry(types)
    return schema


def _list_arguments(types: SchemaBuilder) -> Json:
    whole = types.of(int)
    size = {"minimum": 1, "maximum": MAX_PAGE_RECORDS, "default": DEFAULT_PAGE_RECORDS}
    arguments = {"p_after": whole | {"minimum": 0, "default": 0}, "p_limit": whole | size}
    return record(arguments, arguments)


def _list_page(types: SchemaBuilder) -> Json:
    session_id = get_type_hints(contract.Receipt)["session_id"]
    marker = {"sessionId": types.of(session_id), "revision": types.of(contract.Revision)}
    version = _ancestry(types) | {
        "kind": {"enum": ["session", "plan"]},
        "sourceRef": types.of(contract.SourceRef),
        "updatedAt": types.of(datetime),
    }
    page = {
        "items": list_of(_rpc_detail(types)),
        "deleted": list_of(record(marker | version, version, closed=False)),
        "next": types.of(int),
        "more": types.of(bool),
    }
    added = dict.fromkeys(("mark", "nextMark", "headMark"), types.of(str | None))
    added |= {"head": types.of(int), "serverId": types.of(str)}
    return record(page | added, added, closed=False)


def _sync_report(types: SchemaBuilder) -> Json:
    return record(types.fields(contract.FlushReport) | types.fields(outputs.Backlog), closed=False)


def _outbox_choice(types: SchemaBuilder) -> Json:
    errors = contract.Unavailable | contract.StorageFailure
    return _ok_or_error(types, {"value": output_schema(outputs.ChoiceResult, types)}, errors)
