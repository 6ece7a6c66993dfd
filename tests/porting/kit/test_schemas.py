import json
import re
from contextlib import closing
from functools import cache

import pytest
from jsonschema import Draft202012Validator

import barbelic
from barbelic._porting.conform.cases import load_vectors, reference_case
from barbelic._porting.conform.generate import generate, slots
from barbelic._save.codec.wire import result_json
from barbelic._save.server.reference import ReferenceServer
from barbelic._save.transport.connect import connect
from barbelic_contracts import (
    Answered,
    Credentials,
    PlanCreateIntent,
    PreparedMutation,
    UnreadableRow,
)
from tests.support import samples
from tests.support.cli import ROOT, as_lines, barbelic as cli, json_lines

FOLDER = ROOT / "contracts" / "schemas"
SMALL = 20_000
VECTORS = [case for case in load_vectors() if case.line.lstrip().endswith("}")]
GENERATED = [reference_case(f"fuzz/{n}", generate(1, n)) for n in range(1_500)]
# The rules that docs/porting-prepare.md lists as beyond a schema, by the reference's message.
BEYOND_A_SCHEMA = re.compile(
    "not before startedAt|used only once|sets in all|a request of at most|in the catalog"
    "|does not record|a UUID to draw|the row's key"
)
CALENDAR_VECTORS = {
    *(f"time/day-{day}" for day in ("0000-01-01", "1500-02-29", "2100-02-29", "2026-02-29")),
    *(f"time/day-{day}" for day in ("2026-04-31", "2026-13-01", "2026-00-01", "2026-03-00")),
    *(f"time/instant-{name}" for name in ("february-30", "year-0-in-utc", "year-10000-in-utc")),
    "time/plan-day-2026-02-29",
}


@cache
def validator(name):
    return Draft202012Validator(json.loads((FOLDER / f"{name}.json").read_text()))


def fits(name, value):
    """Stops at each branch's first error, which `anyOf` itself does not."""
    whole = validator(name)
    branches = whole.schema.get("anyOf", [whole.schema])
    return any(whole.evolve(schema=branch).is_valid(value) for branch in branches)


def prepared(command):
    return barbelic.prepare_command(command).unwrap()


def new_plan():
    fields = {"user_id": samples.USER, "plan": samples.plan(), "intent": PlanCreateIntent()}
    return barbelic.request_json(barbelic.prepare_plan_create(**fields).unwrap())


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.name)
def test_each_file_is_a_schema_that_the_docs_list(path):
    Draft202012Validator.check_schema(json.loads(path.read_text()))
    assert any(f"{path.name}`" in page.read_text("utf-8") for page in ROOT.glob("docs/porting*.md"))


def test_the_command_schema_agrees_with_the_validator():
    for case in VECTORS + GENERATED:
        command = json.loads(case.line)
        answer = result_json(barbelic.prepare_command(command))
        if answer["ok"] == fits("command", command):
            continue
        assert not answer["ok"], f"{case.name} is accepted, but not by the schema"
        message = answer["error"].get("message", "")
        unreal = case.name.startswith("fuzz/") and re.search(r'got "\d{4}-\d\d-\d\d', message)
        assert (
            BEYOND_A_SCHEMA.search(message)
            or case.name.startswith("surrogates/")
            or case.name in CALENDAR_VECTORS
            or unreal
        ), f"{case.name} fits the schema, but is refused: {answer}"


def test_every_answer_fits_the_result_schema():
    for case in VECTORS:
        if len(case.line) < SMALL:
            answer = result_json(barbelic.prepare_command(json.loads(case.line)))
            assert fits("result", answer), case.name
            assert answer["ok"] or fits("save-result", answer), case.name


@pytest.mark.parametrize(
    "change",
    [
        lambda value: value.pop("attempt"),
        lambda value: value["payload"].pop("plannedSessionId"),
        lambda value: value.update(userId="AAAAAAAA-1111-4111-8111-111111111111"),
        lambda value: value["attempt"].update(enqueuedAt="2026-03-01T09:30:00Z"),
        lambda value: value["payload"]["session"].update(note=""),
        lambda value: value["payload"]["session"].update(note=None),
        lambda value: value["payload"]["session"]["exercises"][0]["sets"][0].pop("type"),
        lambda value: value["payload"]["session"]["exercises"][0]["sets"][0].pop("weight"),
        lambda value: value["payload"]["session"]["exercises"][0].update(
            existingExerciseId=samples.KEY
        ),
    ],
)
def test_the_result_schema_allows_the_written_form_only(change):
    answer = result_json(barbelic.prepare_command(samples.command("create")))
    assert fits("result", answer)
    change(answer["value"])
    assert not fits("result", answer)


def test_requests_fit_unless_they_are_carriers():
    for name in samples.COMMAND_NAMES:
        value = result_json(barbelic.prepare_command(samples.command(name)))["value"]
        durable = value.pop("attempt", None) is not None
        assert fits("rpc-request", value) == durable, name
    assert fits("rpc-request", new_plan())


def test_what_the_dispatcher_really_sends_fits(tmp_path):
    sent = []

    class Watched:
        def call(self, function, arguments, credentials, *, timeout):
            sent.extend(json.loads(arguments).values() if function == "save_session_v5" else ())
            return server.call(function, arguments, credentials, timeout=timeout)

    with closing(ReferenceServer()) as server, barbelic.Outbox(tmp_path) as outbox:
        dispatcher = barbelic.Dispatcher(outbox, Watched(), barbelic.FixedAuth(samples.USER))
        for number in (1, 2):
            create = samples.command("create", operationId=samples.uid(number), sourceRef=None)
            outbox.enqueue(prepared(create)).unwrap()
            dispatcher.flush(samples.USER)
    assert "lastReceipt" in sent[-1] and all(fits("rpc-request", each) for each in sent)


def spoilt(document):
    """The document itself, then with each field in turn absent, null or of another type."""
    yield document
    for holder, key in list(slots(document)):
        if isinstance(holder, dict):
            kept = holder.pop(key)
            yield document
            for holder[key] in (None, True, "?", 0):
                yield document
            holder[key] = kept


def test_the_stored_row_schema_agrees_with_the_decoder():
    saves = [prepared(samples.command(name)) for name in samples.COMMAND_NAMES]
    rows = [barbelic.encode_stored_row(s) for s in saves if isinstance(s, PreparedMutation)]
    for row in [*rows, samples.command("legacy_plan_row")["row"]]:
        assert fits("stored-row", row)
        for each in spoilt(row):
            readable = not isinstance(barbelic.decode_stored_row(each), UnreadableRow)
            assert fits("stored-row", each) == readable, each


@pytest.fixture(params=["reference", "postgres"])
def call(request):
    on_postgres = request.param == "postgres"
    server = connect(request.getfixturevalue("dsn")) if on_postgres else ReferenceServer()

    def call(function, **arguments):
        who = Credentials(user_id=samples.USER)
        reply = server.call(function, json.dumps(arguments).encode(), who, timeout=60)
        return json.loads(reply.body) if isinstance(reply, Answered) else None

    with closing(server):
        yield call


def test_the_servers_replies_fit_and_what_fits_can_be_decoded(call):
    create = barbelic.request_json(prepared(samples.command("create")).request)
    workout = call("save_session_v5", p_request=create)
    plan = call("save_session_v5", p_request=new_plan())
    workout_detail = call("get_completed_session_detail", p_session_id=workout["sessionId"])
    plan_detail = call("get_planned_session_detail", p_session_id=plan["sessionId"])
    target = {name: workout[name] for name in ("sessionId", "sourceRef")}
    delete = prepared(samples.command("delete", expectedRevision=1, **target)).request
    deleted = call("delete_session_v5", p_request=barbelic.request_json(delete))
    page = call("list_sessions_v5")
    assert page["items"] and page["deleted"] and fits("rpc-list-page", page)
    assert not fits("rpc-list-page", page | {"items": page["deleted"]})
    for schema, reply, decode in [
        *(("rpc-receipt", each, barbelic.decode_receipt) for each in (workout, plan, deleted)),
        ("rpc-detail", workout_detail, barbelic.decode_session_detail),
        ("rpc-detail", plan_detail, barbelic.decode_plan_detail),
    ]:
        assert fits(schema, reply | {"addedLater": 1})
        for each in spoilt(reply):
            if fits(schema, each):
                decode(each).unwrap()


def test_the_list_arguments_schema_agrees_with_the_servers(call):
    limits = [{"p_limit": limit} for limit in (0, 1, 500, 501, None)]
    cursors = [{"p_after": after} for after in (-1, 0, 7, None)]
    for arguments in [{}, {"p_page": 1}, *limits, *cursors]:
        answered = call("list_sessions_v5", **arguments) is not None
        assert fits("rpc-list-arguments", arguments) == answered, arguments


def test_what_save_sync_and_outbox_print_fits(tmp_path):
    store = ["--store", tmp_path, "--json"]

    def printed(schema, *words, stdin=()):
        lines = json_lines(cli(*words, *store, stdin=as_lines(stdin)).stdout)
        assert lines and all(fits(schema, line) for line in lines), lines
        assert not any(fits(schema, dict(list(line.items())[1:])) for line in lines)
        return lines

    sync = ["sync", "--server", "embedded", "--user", samples.USER]
    create = samples.command("create", sourceRef="local:b")
    commands = [
        create,
        samples.command("plan_edit"),
        {},
        samples.command("pending_delete", pendingSessionId=f"pending:{samples.uid(1)}"),
    ]
    saved = printed("save-result", "save", stdin=commands)
    assert [line["ok"] or line["error"]["kind"] for line in saved] == [
        True,
        True,
        "invalid_input",
        "target_deleted",
    ]
    assert {row["kind"] for row in printed("outbox-row", "outbox")} == {"waiting"}
    printed("sync-report", *sync)

    with closing(ReferenceServer(tmp_path / "embedded-server.sqlite3")) as server:
        reply = server.call(
            "list_sessions_v5", b"{}", Credentials(user_id=samples.USER), timeout=60
        )
    target = {"sessionId": json.loads(reply.body)["items"][0]["sessionId"], "sourceRef": "local:b"}
    printed("save-result", "save", stdin=[samples.command("update_resend", **target)])
    printed("save-result", "save", "--stored-rows", stdin=[{"kind": "unknown"}])
    printed("sync-report", *sync)
    parked = printed("outbox-row", "outbox")
    assert [row["reason"] for row in parked] == ["gone", "conflict", "unreadable"]
    assert parked[1]["theirs"]
