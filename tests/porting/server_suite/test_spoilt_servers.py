"""The suite bites: a server that is spoilt in one way fails the check that is there for it."""

import json
import time
import unicodedata
import uuid
from dataclasses import replace

import pytest

from barbelic import ReferenceServer, connect
from barbelic._porting.server_suite.suite import CHECKS, ServerSuite
from barbelic_contracts import Answered, Credentials, Failed
from tests.support.postgres import sql

USERS = tuple(Credentials(user_id=str(uuid.UUID(int=n))) for n in (1, 2))


class Spoilt:
    """The reference server behind `spoil(call, arguments, user)`, which works on parsed JSON."""

    def __init__(self, spoil):
        self.spoil, self.server, self.memory = spoil, ReferenceServer(), {}

    def call(self, function, arguments, credentials, *, timeout):
        def call(named, user=credentials):
            reply = self.server.call(function, json.dumps(named).encode(), user, timeout=timeout)
            return json.loads(reply.body) if isinstance(reply, Answered) else reply

        call.memory, call.user = self.memory, credentials
        reply = self.spoil(call, json.loads(arguments))
        return reply if isinstance(reply, Failed) else Answered(body=json.dumps(reply).encode())


def on_request(change):
    def spoil(call, named):
        if "p_request" in named:
            named["p_request"] |= change(named["p_request"])
        return call(named)

    return spoil


def on_reply(field, change):
    def spoil(call, named):
        reply = call(named)
        return reply | change(reply) if isinstance(reply, dict) and field in reply else reply

    return spoil


def on_error(code, instead):
    def spoil(call, named):
        reply = call(named)
        return instead(reply, call, named) if getattr(reply, "code", None) == code else reply

    return spoil


def on_text(change):
    return lambda call, named: call(json.loads(change(json.dumps(named, ensure_ascii=False))))


def on_the_current_revision(reply, call, named):
    named["p_request"]["payload"]["expectedRevision"] = json.loads(reply.details)["currentRevision"]
    return call(named)


def refusals_use_up_the_key(call, named):
    key = named.get("p_request", {}).get("clientMutationId")
    reply = call.memory.get(key) or call(named)
    if key and isinstance(reply, Failed):
        call.memory[key] = reply
    return reply


def receipts_are_shared(call, named):
    key = named.get("p_request", {}).get("clientMutationId")
    return call.memory.setdefault(key, call(named)) if key else call(named)


def looks_before_it_locks(call, named):
    """Only the first of several callers who saw no receipt gets one."""
    request = named.get("p_request")
    if request and request["clientMutationId"] not in call.memory:
        time.sleep(0.02)
        if call.memory.setdefault(request["clientMutationId"], call) is not call:
            request["clientMutationId"] = str(uuid.uuid4())
    return call(named)


def no_limit_on(message):
    return on_error("LG422", lambda reply, *_: {} if message in reply.message else reply)


def rounded(reply):
    text = json.dumps(reply["session"])
    return {"session": json.loads(text, parse_float=lambda each: float(f"{float(each):.15g}"))}


def with_new_child_ids(request):
    text = json.dumps(request["payload"])
    kept = lambda fields: {n: v for n, v in fields.items() if not n.startswith("existing")}  # noqa: E731
    return {"payload": json.loads(text, object_hook=kept)}


def without_the_plans_time(request):
    return {"payload": {n: v for n, v in request["payload"].items() if n != "expectedUpdatedAt"}}


def refuses(is_refused):
    refusal = Failed(code="LG422")
    return lambda call, named: refusal if is_refused(named.get("p_request", {})) else call(named)


def one_large_page(call, named):
    page = call(named)
    if "p_after" in named and page["more"]:
        rest = call(named | {"p_after": page["next"]})
        return rest | {"items": page["items"] + rest["items"]}
    return page


def lists_everyone(call, named):
    if "p_after" not in named:
        return call(named)
    return call(named) | {"items": [item for each in USERS for item in call(named, each)["items"]]}


SPOILT = {
    "writes/receipt": on_reply("exercises", lambda r: {"updatedAt": r["updatedAt"][:19] + "Z"}),
    "writes/replay": on_request(lambda _: {"clientMutationId": str(uuid.uuid4())}),
    "writes/key_with_another_hash": on_request(lambda _: {"requestHash": "a" * 64}),
    "writes/letter_case": on_request(
        lambda r: {"requestHash": "".join("0" if c.isupper() else c for c in r["requestHash"])}
    ),
    "writes/refusal_keeps_the_key": refusals_use_up_the_key,
    "writes/revisions": on_reply("exercises", lambda _: {"statsGeneration": 1}),
    "writes/stale_revision": on_error("LG409", on_the_current_revision),
    "writes/stale_plan_time": on_request(without_the_plans_time),
    "writes/second_create": on_request(lambda r: {"sourceRef": r["clientMutationId"]}),
    "writes/delete": on_error("LG404", lambda *_: {}),
    "writes/unknown_record": on_error("LG404", lambda reply, *_: replace(reply, code="P0002")),
    "writes/child_ids": on_request(with_new_child_ids),
    "writes/missing_plan": refuses(lambda r: "plannedSessionId" in r.get("payload", {})),
    "writes/fields_beside_the_payload": refuses(lambda request: len(request) > 6),
    "content/detail": on_reply("plan", lambda _: {"revision": 1}),
    "content/normal_form": on_text(lambda text: text.replace("+09:00", "Z")),
    "content/numbers": on_reply("session", rounded),
    "content/text": on_text(lambda text: unicodedata.normalize("NFC", text)),
    "content/extra": on_text(lambda text: text.replace('"done": false', '"done": 0')),
    "content/limits": no_limit_on("rpe"),
    "content/size": refuses(lambda request: len(str(request)) > 10**6),
    "content/malformed": on_text(lambda text: text.replace('"wieght": 100', "")),
    "feed/order": on_reply(
        "items", lambda page: {"items": sorted(page["items"], key=lambda i: -i["revision"])}
    ),
    "feed/deletes": on_reply("items", lambda _: {"deleted": []}),
    "feed/pages": on_reply("items", lambda page: {"next": page["next"] + page["more"]}),
    "feed/end": on_reply("items", lambda page: {"next": page["next"] * bool(page["items"])}),
    "feed/large_pages": one_large_page,
    "feed/bad_arguments": no_limit_on("p_limit"),
    "owners/acting_for_another": lambda call, named: call(
        named, Credentials(user_id=named.get("p_request", {}).get("userId", call.user.user_id))
    ),
    "owners/anothers_record": on_error("LG404", lambda _, call, named: call(named, USERS[1])),
    "owners/anothers_key": receipts_are_shared,
    "owners/anothers_feed": lists_everyone,
    "restores/last_receipt": on_request(lambda _: {"lastReceipt": None}),
    "restores/base_time": on_request(lambda _: {"baseUpdatedAt": None}),
    "restores/marks": on_reply("items", lambda _: {"mark": "same", "nextMark": "same"}),
    "restores/head": on_reply("items", lambda page: {"head": page["next"]}),
    "restores/identity": on_request(lambda _: {"serverId": None}),
    "versions/replaces": on_reply("exercises", lambda r: {"replaces": r["replaces"][::-1]}),
    "versions/absent": on_request(lambda _: {"putBack": None}),
    "versions/ahead": on_request(lambda r: {"putBack": r.get("putBack") and {"replaces": []}}),
    "versions/behind": on_request(lambda _: {"putBack": None}),
    "versions/diverged": on_error("LG409", lambda *_: {}),
    "versions/deleted": on_error("LG404", lambda *_: {}),
    "versions/anothers_id": on_error("LG404", lambda *_: {}),
    "versions/delete_by_source_ref": on_error("LG409", on_the_current_revision),
    "versions/equal_edits": on_request(lambda _: {"saveId": None}),
    "races/one_key": looks_before_it_locks,
    "races/one_revision": on_error("LG409", on_the_current_revision),
    "races/one_source_ref": on_error("LG409", lambda reply, *_: replace(reply, code="23505")),
    "races/many_records": on_reply(
        "exercises", lambda receipt: {"statsGeneration": receipt["statsGeneration"] // 2}
    ),
}


def verdict(server, name):
    (result,) = ServerSuite(server, USERS, 30).run([name], lambda _: None).vectors
    assert "another shape" not in str(result.why)
    return result.verdict


@pytest.mark.parametrize("name", CHECKS | SPOILT)
def test_each_check_fails_on_a_server_that_breaks_its_rule(name):
    assert verdict(Spoilt(lambda call, named: call(named)), name) == "passed"
    assert verdict(Spoilt(SPOILT[name]), name) == "wrong"


def test_our_sql_fails_once_it_no_longer_locks_the_owner(dsn):
    (source,) = sql(dsn, "select pg_get_functiondef('barbelic.write_core'::regproc)")[0]
    assert " for update" in source
    slow = source.replace("  if not found then", "  perform pg_sleep(0.02); if not found then")
    sql(dsn, slow.replace(" for update", ""))
    assert verdict(connect(dsn), "races/one_key") == "wrong"
