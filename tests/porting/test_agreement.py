"""The SQL check and the TypeScript port are written apart from the content classes.

Each gets values on both sides of every field's rules, and must answer as the description does.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import psycopg
import pytest

from barbelic import prepare_command
from barbelic._save.codec.description import CONTENT_CLASSES, fields_of
from barbelic._save.codec.wire import result_json
from barbelic_contracts import Exercise, Plan, Session, WorkoutSet
from tests.support.samples import NOW_TEXT, command, uid

pytestmark = pytest.mark.slow

PORT = Path(__file__).parents[2] / "examples/typescript"
SQL_FUNCTIONS = {WorkoutSet: "read_set", Exercise: "read_exercises"}
PORT_FUNCTIONS = {WorkoutSet: "readSet", Exercise: "readExercise", Session: "readSession"}
# How each of them reads a kind of field.
READS = {
    "whole": ("read_number({value}, {path}, {most}, true)", "whole"),
    "amount": ("read_number({value}, {path}, {most}, false)", "amount"),
    "text": ("read_text({value}, {path}, {most})", "text"),
    "exercise_id": ("read_text({value}, {path}, {most})", "text"),
    "choice": ("read_choice({value}, {path}, '{{{choices}}}', null)", "oneOf"),
    "day": ("read_day({value}, {path})", "day"),
    "instant": ("instant_text(barbelic.read_instant({value}, {path}))", "instant"),
    "child_id": ("read_uuid({value}, {path})", "ids"),
    "extra": ("read_extra({value}, {path})", "extra"),
    "parts": ("read_list({value}, {path}, {most})", "items"),
}


def values_for(field):
    most = field.at_most
    item = {"exerciseId": "row", "sets": [{}]} if field.part is Exercise else {}
    numbers = [1, 0, 0.0009, 0.001, 1.5, most, most + 1, -1, "1"]
    texts = ["a", "", "é" * most, "é" * (most + 1), 1]
    by_kind = {
        "whole": numbers,
        "amount": numbers,
        "text": texts,
        "exercise_id": texts,
        "choice": [*field.choices, "other"],
        "day": ["2026-03-01", "2026-02-30", "1999-01-01"],
        "instant": ["2026-03-01T18:30:00.0009+09:00", "1999-01-01T00:00:00Z", "2026-03-01"],
        "child_id": [uid(10).upper(), "1"],
        "extra": [
            *({"a": each} for each in (*numbers, *texts, "é" * 10_001, False, None, [], {})),
            *({"a": sign * each} for sign in (1, -1) for each in (0.0009, 0.3, 2**53 - 1, 2**53)),
            *({name: 1} for name in ("", "1", "_a", "é", "a\n", "a.B-9_", "a" * 64, "a" * 65)),
            *({f"n{n}": n for n in range(count)} for count in (0, 32, 33)),
            [],
        ],
        "parts": [[item], [], [item] * most, [item] * (most + 1)],
    }
    return [*by_kind[field.kind], None, True]


def command_with(cls, fields):
    root = "plan" if cls is Plan else "session"
    given = command("plan_edit" if cls is Plan else "update")
    [exercise] = given[root]["exercises"]
    {Exercise: exercise, WorkoutSet: exercise["sets"][0]}.get(cls, given[root]).update(fields)
    return root, given


def probes():
    for cls in CONTENT_CLASSES:
        by_name = {field.name: field for field in fields_of(cls)}
        for field in by_name.values():
            other = by_name.get(field.rule.not_before or field.rule.written_with)
            beside = [{other.json_name: v} for v in (values_for(other)[0], None)] if other else [{}]
            for value in values_for(field):
                for more in beside:
                    yield cls, field, value, *command_with(cls, more | {field.json_name: value})


def content_of(answer, root):
    return answer["value"]["payload"][root] if answer["ok"] else None


def disagreements(answers, advice):
    """`answers` holds the content that each probe gave, or `None` where it was refused."""
    found = {}
    for (cls, field, value, root, given), theirs in zip(probes(), answers, strict=True):
        ours = content_of(result_json(prepare_command(given)), root)
        if theirs != ours:
            did = "refuses" if theirs is None else "accepts" if ours is None else "miswrites"
            problem = f"{did} {json.dumps(value)[:40]} as {cls.__name__}.{field.name}"
            found.setdefault((cls, field.name), f"{problem}. {advice(cls, field)}")
    return list(found.values())


def sql_advice(cls, field):
    name = field.json_name
    read = READS[field.kind][0].format(
        value=f"{'exercise' if cls is Exercise else 'given'} -> '{name}'",
        path=f"path || '.{name}'",
        most=field.at_most,
        choices=", ".join(field.choices),
    )
    return (
        f"In a new migration, replace barbelic.{SQL_FUNCTIONS.get(cls, 'read_content')}: "
        f"add {name} to its known fields, and to its result: '{name}', barbelic.{read}"
    )


def port_advice(cls, field):
    limit = f" (at most {field.at_most:,})" if field.at_most else ""
    return (
        f"In {PORT_FUNCTIONS.get(cls, 'readPlan')} of examples/typescript/src/content.ts, add "
        f'"{field.json_name}" to fields(...), and read it with {READS[field.kind][1]}{limit}.'
    )


def read_in_sql(db, root, given):
    query = "select barbelic.read_content(%s::jsonb, %s, false)"
    try:
        return db.execute(query, (json.dumps(given[root]), root)).fetchone()[0], ""
    except psycopg.Error as error:
        assert error.sqlstate == "LG422", error
        return None, error.diag.message_primary


def test_the_sql_check_agrees_with_the_description(dsn):
    with psycopg.connect(dsn, autocommit=True) as db:
        answers = [read_in_sql(db, root, given)[0] for *_, root, given in probes()]
        problems = disagreements(answers, sql_advice)
        for cls in CONTENT_CLASSES:
            _, message = read_in_sql(db, *command_with(cls, {"unheardOf": 1}))
            known = set(message.partition("unknown field; expected ")[2].split(", "))
            for name in known - {field.json_name for field in fields_of(cls)}:
                problems.append(f"knows {name!r}. Add it to {cls.__name__}, or drop it from SQL")
    assert not problems, "".join(f"\nThe SQL check {problem}" for problem in problems)


def test_the_typescript_port_agrees_with_the_description(tmp_path):
    compiler = PORT / "node_modules/.bin/tsc"
    if not compiler.exists():
        missing = "the port needs Node: npm --prefix examples/typescript install"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)
    subprocess.run([compiler, "--project", PORT, "--outDir", tmp_path], check=True)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    cases = [(root, given | {"deps": {"now": NOW_TEXT}}) for *_, root, given in probes()]
    lines = "".join(json.dumps(given) + "\n" for _, given in cases).encode()
    output = subprocess.check_output(["node", tmp_path / "main.js"], input=lines).splitlines()
    answers = [content_of(json.loads(a), root) for a, (root, _) in zip(output, cases, strict=True)]
    problems = disagreements(answers, port_advice)
    assert not problems, "".join(f"\nThe TypeScript port {problem}" for problem in problems)


def declared_in_port(name):
    pattern = rf"(?s)interface {name}<[^>]*>(?: extends (\w+)<Ids>)? {{(.*?)\n}}"
    base, body = re.search(pattern, (PORT / "src/contract.ts").read_text()).groups()
    return set(re.findall(r"readonly (\w+\??):", body)) | (
        declared_in_port(base) if base else set()
    )


@pytest.mark.parametrize("cls", CONTENT_CLASSES)
def test_the_typescript_types_have_the_same_fields(cls):
    described = {field.json_name + "?" * (not field.required) for field in fields_of(cls)}
    declared = declared_in_port(cls.__name__)
    assert declared == described, (
        f"In interface {cls.__name__} of examples/typescript/src/contract.ts, "
        f"add {sorted(described - declared)} and remove {sorted(declared - described)}"
    )
