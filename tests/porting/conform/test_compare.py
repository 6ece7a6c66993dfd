import copy
import hashlib
import json

import pytest

from barbelic._porting.conform.cases import reference_case
from barbelic._porting.conform.compare import compare
from tests.support import samples

SESSION = samples.content_json(note="x" * 50 + "\u00e9/<")
RIGHT = reference_case("", samples.command("create", session=SESSION)).answer
REFUSAL = reference_case("", samples.command("delete", userId="me")).answer
HASHED = {"contractVersion": 1} | {
    name: RIGHT["value"][name] for name in ("kind", "userId", "sourceRef", "payload")
}
TEXT = json.dumps(HASHED, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def changed(path, value):
    answer = holder = copy.deepcopy(RIGHT)
    *parents, last = ["value", *path]
    for step in parents:
        holder = holder[step]
    holder[last] = value
    return answer


def hashing(text):
    return changed(["requestHash"], hashlib.sha256(text.encode()).hexdigest())


SET = ["payload", "session", "exercises", 0, "sets", 0]


def test_an_answers_own_spelling_is_free():
    assert compare(RIGHT, changed([*SET, "weight"], 100.0)) == []


@pytest.mark.parametrize(
    ("path", "value", "why"),
    [
        ([*SET, "reps"], 6, "payload.session.exercises[0].sets[0].reps: expected 5, got 6"),
        ([*SET, "rpe"], None, "sets[0].rpe: expected no such field, got null"),
        (SET[:-1], [], "sets: expected a list of 1, got one of 0"),
        (["payload"], {}, "payload.plannedSessionId: expected null, got no such field"),
        (["attempt", "count"], False, "attempt.count: expected 0, got false"),
        (["attempt"], None, "attempt: expected an object, got null"),
        (["clientMutationId"], "1", f'clientMutationId: expected "{samples.KEY}", got "1"'),
        (
            ["payload", "session", "note"],
            "x" * 50 + "e\u0301/<",
            'note, from character 50: expected "\\u00e9/<", got "e\\u0301/<"',
        ),
    ],
)
def test_the_first_field_that_differs_is_named(path, value, why):
    [line] = compare(RIGHT, changed(path, value))
    assert line.endswith(why)


@pytest.mark.parametrize(
    ("right", "wrong", "habit"),
    [
        ("\u00e9", "\\u00e9", "escapes characters that are not ASCII"),
        ("/", "\\/", "escapes /"),
        ("<", "\\u003c", "escapes characters for HTML"),
        (',"weightUnit"', '.0,"weightUnit"', "writes a whole number with .0"),
    ],
)
def test_a_known_habit_is_recognised_from_the_hash_alone(right, wrong, habit):
    lead, where = compare(RIGHT, hashing(TEXT.replace(right, wrong)))
    assert lead.endswith(f"the port {habit}")
    assert where.startswith(f"byte {TEXT.encode().index(right.encode())}: ")


def test_any_other_wrong_byte_is_found_in_the_ports_own_text():
    theirs = TEXT.replace('Version":1', 'Version":2')
    assert '"canonical"' in compare(RIGHT, hashing(theirs))[-1]
    assert compare(RIGHT, hashing(theirs) | {"canonical": theirs})[1].startswith("byte 19: ")
    assert "the text is right too" in compare(RIGHT, hashing(theirs) | {"canonical": TEXT})[0]


@pytest.mark.parametrize("field", ["kind", "code", "path", "missing", "message"])
def test_all_of_an_error_but_its_message_is_compared(field):
    other = {"ok": False, "error": REFUSAL["error"] | {field: "other"}}
    assert bool(compare(REFUSAL, other)) == (field != "message")
