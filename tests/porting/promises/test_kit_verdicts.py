"""Verdicts on schemas and vectors."""

import copy as copying
import json

import pytest

from barbelic._checker.contract import CannotCheck
from barbelic._guard.lockfile import lock_text, parse_lock, section
from barbelic._porting.promises.kit_facts import schema_sections, vector_sections
from barbelic._porting.promises.kit_verdicts import schema_findings, vector_findings

HEAD = {"lock": {"format": "1", "series": "1"}, "versions": {}}
GONE = object()
SCHEMA = {
    "description": "A workout",
    "anyOf": [{"$ref": "#/$defs/Set"}, {"type": "null"}],
    "$defs": {
        "Set": {
            "type": "object",
            "additionalProperties": False,
            "required": ["reps", "unit"],
            "properties": {
                "reps": {"type": "integer", "minimum": 1, "maximum": 10},
                "unit": {"enum": ["kg", "lb"]},
                "title": {"anyOf": [{"type": "string", "maxLength": 5}, {"type": "null"}]},
                "tags": {"items": {"properties": {"a.b: c": {"const": 1}}}},
            },
        }
    },
}
ACCEPTED = {"name": "a/ok", "input": "{}", "canonical": "{}", "requestHash": "1", "attempt": {}}
REFUSED = {"name": "a/no: #1", "input": "[]", "error": {"kind": "invalid_input", "code": "A"}}


def through_the_lock(sections, word):
    return section(parse_lock(lock_text(HEAD | sections).encode(), "test"), word)


@pytest.fixture
def schemas(tmp_path):
    def read(**files):
        for stale in tmp_path.iterdir():
            stale.unlink()
        for name, schema in files.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(schema))
        return through_the_lock(schema_sections(tmp_path), "schema")

    return read


@pytest.fixture
def vectors(tmp_path):
    def read(*lines):
        (tmp_path / "a.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return through_the_lock(vector_sections(tmp_path), "vectors")

    return read


def changed(path, value):
    schema = level = copying.deepcopy(SCHEMA)
    *parents, last = path.replace("Set/", "$defs/Set/").replace("~", "properties/").split("/")
    for parent in parents:
        level = level[int(parent) if parent.isdigit() else parent]
    level.pop(last) if value is GONE else level.update({last: value})
    return schema


@pytest.mark.parametrize(
    ("verdict", "path", "value"),
    [
        (None, "description", "Other words"),
        (None, "Set/~reps/description", "Whole"),
        (None, "Set/required", ["unit", "reps"]),
        (None, "Set/~unit/enum", ["lb", "kg"]),
        (None, "anyOf", SCHEMA["anyOf"][::-1]),
        ("compatible", "Set/~tempo", {"type": "string", "maxLength": 4}),
        ("compatible", "Set/~tags/items/~more", {"type": "string"}),
        ("compatible", "$defs/Other", {"required": ["a"]}),
        ("compatible", "Set/~reps/maximum", 11),
        ("compatible", "Set/~title/anyOf/0/maxLength", 6),
        ("breaking", "Set/~title/anyOf/0/maxLength", 4),
        ("breaking", "Set/~reps/minimum", 2),
        ("breaking", "Set/~reps/multipleOf", 2),
        ("breaking", "Set/~reps/type", "string"),
        ("breaking", "Set/~title", GONE),
        ("breaking", "Set/required", ["reps", "unit", "title"]),
        ("breaking", "Set/~unit/enum", ["kg"]),
        ("breaking", "Set/~tags/items/~a.b: c/const", True),
        ("breaking", "anyOf", SCHEMA["anyOf"][:1]),
        ("weakened", "anyOf", [*SCHEMA["anyOf"], {"type": "string"}]),
        ("weakened", "Set/required", ["reps"]),
        ("weakened", "Set/~unit/enum", ["kg", "lb", "stone"]),
        ("weakened", "Set/~reps/maximum", GONE),
        ("weakened", "Set/additionalProperties", True),
    ],
)
def test_a_change_to_a_schema_gets_its_verdict(schemas, verdict, path, value):
    old, new = schemas(a=SCHEMA), schemas(a=changed(path, value))
    verdicts = [finding.verdict for finding in schema_findings(old, new)]
    assert verdicts == ([verdict] if verdict else [])
    assert (old == new) == (verdict is None)


def test_a_shared_definition_is_locked_once_and_judged_in_each_file(schemas):
    old = schemas(a=SCHEMA, b=SCHEMA)
    assert old["b.json"]["Set"] == "as in a.json"
    new = schemas(b=changed("Set/~reps/minimum", 2), c=SCHEMA)
    assert [(each.verdict, each.subject) for each in schema_findings(old, new)] == [
        ("breaking", "a.json"),
        ("compatible", "c.json"),
        ("breaking", "Set.reps in b.json"),
    ]
    both = changed("Set/~reps/minimum", 2)
    (finding,) = schema_findings(old, schemas(a=both, b=both))
    assert finding.subject == "Set.reps in a.json, b.json"


@pytest.mark.parametrize(
    ("verdict", "old", "new"),
    [
        (None, [ACCEPTED, REFUSED], [REFUSED, dict(reversed(ACCEPTED.items()))]),
        ("compatible", [ACCEPTED], [ACCEPTED, REFUSED]),
        ("weakened", [ACCEPTED, REFUSED], [ACCEPTED]),
        ("weakened", [ACCEPTED], [ACCEPTED | {"input": "{ }"}]),
        ("weakened", [ACCEPTED], [ACCEPTED | {"repeat": []}]),
        ("weakened", [REFUSED], [REFUSED | {"error": None}]),
        ("identity changed", [ACCEPTED], [ACCEPTED | {"requestHash": "2"}]),
        ("breaking", [ACCEPTED], [ACCEPTED | {"attempt": {"count": 1}}]),
        ("breaking", [ACCEPTED], [ACCEPTED | {"error": REFUSED["error"]}]),
        ("breaking", [REFUSED], [REFUSED | {"error": REFUSED["error"] | {"path": "a"}}]),
    ],
)
def test_a_change_to_a_vector_gets_its_verdict(vectors, verdict, old, new):
    verdicts = [each.verdict for each in vector_findings(vectors(*old), vectors(*new), False)]
    assert verdicts == ([verdict] if verdict else [])


def test_many_vectors_that_change_alike_are_one_finding(vectors):
    many = vectors(*(ACCEPTED | {"name": f"n{number}"} for number in range(9)))
    (finding,) = vector_findings(many, vectors(), False)
    assert finding.subject == "vector n0, n1, n2 and 6 more"


@pytest.mark.parametrize("lines", [[ACCEPTED, ACCEPTED], [ACCEPTED, {}], [ACCEPTED, []]])
def test_a_vector_without_a_name_of_its_own_is_refused(vectors, lines):
    with pytest.raises(CannotCheck, match=r"a\.jsonl:2"):
        vectors(*lines)


def test_a_vector_may_follow_a_moved_rule(vectors):
    old, new = vectors(REFUSED), vectors(REFUSED | {"input": "[1]"})
    assert [each.verdict for each in vector_findings(old, new, True)] == ["compatible"]


@pytest.mark.parametrize(("units", "verdicts"), [(["lb", "kg"], []), (["kg"], ["breaking"])])
def test_a_reference_is_only_a_spelling(schemas, units, verdicts):
    moved = changed("Set/~unit", {"$ref": "#/$defs/Unit"})
    moved["$defs"]["Unit"] = {"enum": units}
    inline, behind = schemas(a=SCHEMA), schemas(a=moved)
    assert [each.verdict for each in schema_findings(inline, behind)] == verdicts
    assert len(list(schema_findings(behind, inline))) == len(verdicts)


@pytest.mark.parametrize(
    ("file", "gaining", "losing"),
    [("sync-report.json", "compatible", "breaking"), ("command.json", "breaking", "weakened")],
)
def test_a_required_field_helps_the_readers_of_what_commands_print(file, gaining, losing):
    optional, required = ({file: {"$": text}} for text in ("{}", '{"required": ["left"]}'))
    assert [each.verdict for each in schema_findings(optional, required)] == [gaining]
    assert [each.verdict for each in schema_findings(required, optional)] == [losing]
