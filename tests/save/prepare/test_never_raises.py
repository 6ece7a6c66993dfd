import dataclasses
import inspect
from datetime import datetime, tzinfo
from decimal import Decimal

import orjson
import pytest
from hypothesis import given, settings, strategies as st

from barbelic import Deps, StandardIdentity, prepare_command, prepare_plan_create
from barbelic._save.codec.wire import result_json
from barbelic._save.prepare.command import COMMANDS
from barbelic_contracts import Err, Ok, PlanCreateIntent
from tests.support.samples import COMMAND_NAMES, KEY, NOW_TEXT, USER, command, plan, session
from tests.support.strategies import any_json, any_text


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def assert_reportable(result):
    orjson.dumps(result_json(result))
    if isinstance(result, Err):
        assert result.error.message.isprintable()
        assert "raised" not in result.error.message  # JSON never needs the last-resort catch
        assert len(result.error.message) < 2000


@given(any_json)
def test_no_json_value_raises(value):
    result = prepare_command(value)
    assert isinstance(result, Err)
    assert_reportable(result)


@settings(max_examples=600)
@given(st.sampled_from(COMMAND_NAMES), st.data())
def test_no_json_value_at_any_place_in_a_command_raises(name, data):
    deps = {"now": NOW_TEXT, "randomUuids": [KEY], "catalog": {"squat": ["weight", "reps"]}}
    given_command = command(name, deps=deps)
    holder, key = data.draw(st.sampled_from(list(places(given_command))))
    if isinstance(holder, dict) and data.draw(st.booleans()):
        key = data.draw(any_text | st.sampled_from(["note", "startedAt", "rpe", "existingSetId"]))
    holder[key] = data.draw(any_json)
    assert_reportable(prepare_command(given_command))


class Hostile:
    def _raise(self, *arguments):
        raise RuntimeError

    __eq__ = __hash__ = __bool__ = __repr__ = __str__ = __len__ = __iter__ = __getattr__ = _raise


class BrokenZone(tzinfo):
    def utcoffset(self, instant):
        raise RuntimeError


CYCLE = []
CYCLE.append(CYCLE)
WRONG = [Hostile(), CYCLE, b"bytes", Decimal(1), {1: 2}, {3}, 10**5000, object, session(), plan()]
WRONG += [datetime(2026, 1, 1, tzinfo=BrokenZone()), datetime.min]
wrong_typed = any_json | st.integers(0, len(WRONG) - 1).map(lambda index: (index,))


def value_of(drawn):
    return WRONG[drawn[0]] if isinstance(drawn, tuple) else drawn


@settings(max_examples=400)
@given(st.sampled_from([*COMMAND_NAMES, "plan_create"]), wrong_typed, st.data())
def test_no_wrong_typed_argument_raises(name, drawn, data):
    if name == "plan_create":
        assemble = prepare_plan_create
        arguments = {"user_id": USER, "plan": plan(), "intent": PlanCreateIntent()}
    else:
        assemble, valid = COMMANDS[name].assemble, command(name)
        arguments = {python: valid.get(field) for field, python in COMMANDS[name].arguments.items()}
    arguments[data.draw(st.sampled_from(list(inspect.signature(assemble).parameters)))] = value_of(
        drawn
    )
    assert isinstance(assemble(**arguments), Ok | Err)


@settings(max_examples=300)
@given(wrong_typed, st.integers(0, 2), st.data())
def test_no_wrong_typed_field_of_typed_content_raises(drawn, depth, data):
    content = session()
    holder = [content, content.exercises[0], content.exercises[0].sets[0]][depth]
    field = data.draw(st.sampled_from([field.name for field in dataclasses.fields(holder)]))
    vars(holder)[field] = value_of(drawn)
    orjson.dumps(result_json(prepare_command(command("update", session=content))))


def fails(*arguments):
    raise OSError


@pytest.mark.parametrize("answer", [fails, lambda *_: "nonsense", lambda *_: None])
@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("delete", "request_hash_of"),
        ("delete", "client_mutation_id_from_hash"),
        ("merged_create", "random_client_mutation_id"),
        ("delete", "now"),
    ],
)
def test_a_port_that_raises_or_answers_nonsense_is_identity_unavailable(name, method, answer):
    port = type("Port", (StandardIdentity,), {method: answer})()
    deps = Deps(clock=port) if method == "now" else Deps(identity=port)
    assert prepare_command(command(name), deps).error.kind == "identity_unavailable"


def test_a_naive_clock_is_identity_unavailable():
    clock = type("Clock", (), {"now": lambda self: datetime(2026, 1, 1)})()
    assert (
        prepare_command(command("delete"), Deps(clock=clock)).error.kind == "identity_unavailable"
    )


def test_a_catalog_that_raises_is_named():
    catalog = type("Catalog", (), {"get": fails})()
    assert prepare_command(command("create"), Deps(catalog=catalog)).error.path == "deps.catalog"
