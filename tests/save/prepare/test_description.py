"""A line added to a content class is all that a new field needs."""

import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import make_dataclass
from pathlib import Path
from typing import Annotated

import pytest
from jsonschema import Draft202012Validator

import barbelic_contracts
from barbelic import prepare_command
from barbelic._save.codec.description import fields_of
from barbelic._save.codec.wire import result_json
from barbelic_contracts._limits import Rule
from tests.support.samples import COMMAND_NAMES, KEY, NOW_TEXT, command, uid

# By JSON name: the declaration, a value as given and as written, and a bad value with its code.
NEW = {
    "restPauses": ("rest_pauses: Whole | None = None", 2.0, 2, 2.5, "CONTRACT"),
    "laps": ("laps: int | None = None", 0, 0, 10**7, "VALUE_LIMIT"),
    "rounds": ("rounds: Annotated[Whole, Rule(at_most=9)] = 1", 9, 9, 10, "VALUE_LIMIT"),
    "height": ("height: Amount | None = None", 1.5, 1.5, "1", "CONTRACT"),
    "effort": ("effort: Rpe | None = None", 10.0, 10, 10.5, "VALUE_LIMIT"),
    "gym": ("gym: Title | None = None", "é", "é", "g" * 201, "TEXT_LIMIT"),
    "value": ("value: str | None = None", "v", "v", "\0", "CONTRACT"),
    "side": ('side: Literal["left", "right"] | None = None', "left", "left", "up", "CONTRACT"),
    "barUnit": ('bar_unit: WeightUnit = "kg"', "lb", "lb", "st", "CONTRACT"),
    "insteadOf": ("instead_of: ExerciseId | None = None", "row", "row", "", "CONTRACT"),
    "due": ("due: dt.date | None = None", "2026-03-02", "2026-03-02", "2026-02-30", "CONTRACT"),
    "at": ("at: dt.datetime | None = None", "2026-03-01T18:30:00+09:00", NOW_TEXT, 1, "CONTRACT"),
}
WARM_UPS = "warm_ups: Sequence[WorkoutSet[SetRow_co]] = ()"
TWIN = "twin_id: SetRow_co | None = None"
PLACES = {
    "Session": ("update", "session"),
    "Plan": ("plan_edit", "plan"),
    "Exercise": ("update", "session.exercises[0]"),
    "WorkoutSet": ("plan_edit", "plan.exercises[0].sets[0]"),
}
PROGRAM = """
import json, sys
import barbelic
from barbelic._porting.conform.generate import generate
from tests.vectors.writer import json_text
from barbelic._porting.kit.schemas import all_schemas
from barbelic._save.codec.wire import result_json
fuzzed = [json.loads(json_text(generate(0, index))) for index in range(60)]
answer = lambda commands: [result_json(barbelic.prepare_command(c)) for c in commands]
json.dump([answer(json.load(sys.stdin)), all_schemas(), fuzzed, answer(fuzzed)], sys.stdout)
"""
DEPS = {"now": NOW_TEXT, "randomUuids": [KEY]}


def run_with(folder, edit, arguments, text):
    package = folder / "barbelic_contracts"
    shutil.copytree(Path(barbelic_contracts.__file__).parent, package)
    source = package / "_content.py"
    source.write_text(edit(source.read_text()))
    environment = os.environ | {"PYTHONPATH": str(folder)}
    words = [sys.executable, *arguments]
    done = subprocess.run(words, input=text, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def at(value, path):
    for step in re.findall(r"\w+", path):
        value = value[int(step) if step.isdigit() else step]
    return value


def holding(cls, **fields):
    name, path = PLACES[cls]
    given = command(name)
    at(given, path).update(fields)
    return given


def test_one_line_under_reps_makes_prepare_carry_the_field(tmp_path):
    def edit(source):
        return re.sub(r"(?m)^    reps(: .*\n)", r"\g<0>    one_more_count\1", source)

    line = json.dumps(holding("WorkoutSet", oneMoreCount=2))
    answer = run_with(tmp_path, edit, ["-m", "barbelic", "prepare"], line)
    assert at(answer, "value.payload.plan.exercises[0].sets[0].oneMoreCount") == 2


def test_every_kind_of_field_can_be_added_to_every_class(tmp_path):
    def edit(source):
        for cls in PLACES:
            lines = (
                [line for line, *_ in NEW.values()] + [TWIN] + [WARM_UPS] * (cls != "WorkoutSet")
            )
            added = "".join(f"\n    {line}" for line in lines)
            source = re.sub(rf"(?s)class {cls}\(.*?(?=\n\n\n)", rf"\g<0>{added}", source, count=1)
        return source

    good = {name: (given, written) for name, (_, given, written, _, _) in NEW.items()}
    good |= {"twinId": (uid(10).upper(), uid(10)), "warmUps": ([{}], [{"type": "normal"}])}
    bad = {name: (value, code) for name, (*_, value, code) in NEW.items()}
    kept = [(c, name) for c in PLACES for name in good if (c, name) != ("WorkoutSet", "warmUps")]
    refused = [(cls, name) for cls in PLACES for name in bad]
    plain = [command(name, deps=DEPS) for name in COMMAND_NAMES]
    commands = [holding(cls, **{name: good[name][0]}) for cls, name in kept]
    commands += [holding(cls, **{name: bad[name][0]}) for cls, name in refused] + plain
    answers, schemas, fuzzed, fuzz_answers = run_with(
        tmp_path, edit, ["-c", PROGRAM], json.dumps(commands)
    )

    takes, gives = (Draft202012Validator(schemas[name]).is_valid for name in ("command", "result"))
    for (cls, name), given, answer in zip(kept, commands, answers, strict=False):
        written = at(answer, f"value.payload.{PLACES[cls][1]}.{name}")
        assert repr(written) == repr(good[name][1]), (cls, name)
        assert takes(given) and gives(answer), (cls, name)
    rest = zip(refused, commands[len(kept) :], answers[len(kept) :], strict=False)
    for (cls, name), given, answer in rest:
        assert answer["error"]["path"] == f"{PLACES[cls][1]}.{name}"
        assert answer["error"]["code"].endswith(bad[name][1])
        assert not takes(given) or name == "due", (cls, name)  # a schema knows no calendar
    assert answers[-len(plain) :] == [result_json(prepare_command(each)) for each in plain]
    accepted = json.dumps([c for c, a in zip(fuzzed, fuzz_answers, strict=True) if a["ok"]])
    assert [name for name in good if f'"{name}"' not in accepted] == []


@pytest.mark.parametrize(
    ("hint", "problem"),
    [
        (bool | None, "expected one of the types"),
        (int | str, "expected one of the types"),
        (Annotated[float, Rule(at_most=10**21)], "expected a limit below 2"),
        (Annotated[int, Rule(written_with="wieght")], "its rule names no field: wieght"),
    ],
)
def test_a_field_that_no_codec_could_serve_is_named(hint, problem):
    with pytest.raises(TypeError, match=f"Lap.extra: {problem}"):
        fields_of(make_dataclass("Lap", [("extra", hint, None)]))
