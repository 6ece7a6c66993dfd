import json
from collections import Counter
from typing import get_args

import pytest

from barbelic import prepare_command
from barbelic._porting.conform.cases import reference_case
from barbelic._porting.conform.compare import compare
from barbelic._porting.conform.fuzz import fuzz
from barbelic._porting.conform.generate import generate
from barbelic._porting.conform.runner import BatchRunner
from barbelic._save.codec.wire import result_json
from barbelic._save.prepare.command import COMMANDS
from barbelic_contracts import SavePreparationError

pytestmark = pytest.mark.slow


class Trimming:
    """A port, in this process, that trims each set's note."""

    def run(self, lines, take):
        for line in lines:
            take(result_json(prepare_command(json.loads(line, object_hook=self.trim))))

    def trim(self, fields):
        if "reps" in fields and isinstance(fields.get("note"), str):
            fields["note"] = fields["note"].strip()
        return fields


def test_a_seed_fixes_the_commands_and_their_answers():
    for index in range(1_500):
        first, second = (reference_case("", generate(3, index)) for _ in range(2))
        assert first.line == second.line and not compare(first.answer, second.answer)
        assert first.line != reference_case("", generate(4, index)).line


def test_commands_are_valid_and_invalid_in_many_ways():
    cases = [reference_case("", generate(0, index)) for index in range(3_000)]
    accepted = Counter(json.loads(case.line)["command"] for case in cases if case.answer["ok"])
    errors = [case.answer["error"] for case in cases if not case.answer["ok"]]
    assert accepted.keys() == COMMANDS.keys() and min(accepted.values()) > 100
    assert len(errors) > 800
    assert {error["kind"] for error in errors} == {e.kind for e in get_args(SavePreparationError)}
    assert all(case.line.encode() and "\n" not in case.line for case in cases)


def test_a_difference_is_found_and_shrunk_to_its_cause():
    results = fuzz(BatchRunner(Trimming()), 300, seed=0)
    index, result = next((n, result) for n, result in enumerate(results) if result.failed)
    command = json.loads(result.line)
    content = command.get("session") or command.get("plan") or command["row"]["request"]["plan"]
    [exercise] = content["exercises"]
    [only_set] = exercise["sets"]
    assert (content.keys(), only_set.keys()) == ({"date", "exercises"}, {"reps", "note"})
    assert len(only_set["note"]) == 1 and only_set["note"].isspace()
    assert result.name == f"fuzz/{index}" and "sets[0].note: expected" in result.why[0]
