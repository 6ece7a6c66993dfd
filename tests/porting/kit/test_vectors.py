import hashlib
import importlib
import json
import math
import re
import sys
from typing import get_args

import pytest
import rfc8785

import barbelic
from barbelic._porting.conform.cases import expand, load_vectors
from barbelic._porting.conform.compare import compare
from barbelic._save.codec.wire import result_json
from barbelic._save.prepare.command import COMMANDS, prepare_command
from barbelic_contracts import InputErrorCode, SavePreparationError, _limits
from tests.support.cli import ROOT
from tests.support.real_data import real_data
from tests.vectors import vector_files

FILES = sorted((ROOT / "contracts" / "vectors").glob("*.jsonl"))
VECTORS = [json.loads(line) for path in FILES for line in path.read_bytes().splitlines()]
CASES = [case for case in load_vectors() if case.line.lstrip().endswith("}")]
LIMITS = [name for name in vars(_limits) if name.startswith(("MAX_", "MIN_"))]


def failures(cases, prepare=prepare_command, as_json=result_json):
    answers = ((case, as_json(prepare(json.loads(case.line)))) for case in cases)
    return (case.name for case, answer in answers if compare(case.answer, answer))


def test_the_committed_vectors_are_what_their_generator_makes():
    committed = {path.name: path.read_text("utf-8") for path in FILES}
    assert committed == vector_files(), "run `python -m tests.vectors`"


def test_names_are_unique_and_safe_as_patterns():
    names = [vector["name"] for vector in VECTORS]
    assert len(set(names)) == len(names)
    assert [name for name in names if set(name) & set("*?[] ")] == []


def test_the_reference_gives_what_each_vector_states():
    assert list(failures(CASES)) == []


def test_canonical_bytes_are_what_the_rfc8785_package_writes():
    accepted = [vector for vector in VECTORS if "canonical" in vector]
    assert accepted
    for vector in accepted:
        canonical = expand(vector["canonical"], vector.get("repeat", [])).encode()
        assert rfc8785.dumps(json.loads(canonical, parse_int=float)) == canonical, vector["name"]
        assert hashlib.sha256(canonical).hexdigest() == vector["requestHash"], vector["name"]


def test_the_rfc8785_package_passes_the_public_test_files():
    inputs = list((real_data("rfc8785") / "input").iterdir())
    assert inputs
    for path in inputs:
        wanted = (real_data("rfc8785") / "output" / path.name).read_bytes()
        assert rfc8785.dumps(json.loads(path.read_bytes())) == wanted


def test_each_command_is_both_accepted_and_refused():
    seen = {(str(json.loads(case.line).get("command")), case.answer["ok"]) for case in CASES}
    assert seen >= {(name, ok) for name in COMMANDS for ok in (True, False)}


def test_each_error_kind_and_code_has_a_vector():
    errors = [vector["error"] for vector in VECTORS if "error" in vector]
    assert {error["kind"] for error in errors} == {e.kind for e in get_args(SavePreparationError)}
    assert {error["code"] for error in errors if "code" in error} == set(get_args(InputErrorCode))


@pytest.mark.slow
@pytest.mark.parametrize("step", [-1, 0, 1])
@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_that_is_off_by_one_fails_a_vector(name, step, monkeypatch):
    value = getattr(_limits, name)
    moved = value + step if isinstance(value, int) else math.nextafter(value, value + step)
    monkeypatch.setattr(_limits, name, moved)
    # The content classes and the assemblers copy limits as they load, so load them again.
    monkeypatch.setattr(barbelic, "_save", barbelic._save)
    for module in sys.modules.keys() - {_limits.__name__}:
        if module.startswith(("barbelic._save", "barbelic_contracts")):
            monkeypatch.delitem(sys.modules, module)
    prepare = importlib.import_module("barbelic._save.prepare.command").prepare_command
    as_json = importlib.import_module("barbelic._save.codec.wire").result_json
    limit_cases = (case for case in CASES if case.name.startswith(("limits/", "extra/")))
    assert any(failures(limit_cases, prepare, as_json)) == (step != 0)


def test_only_the_surrogates_group_needs_more_than_any_json_parser_gives():
    def no_repeats(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    for case in CASES:
        value = json.loads(case.line, object_pairs_hook=no_repeats, parse_int=float)
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
        has_surrogate = text != text.encode(errors="ignore").decode()
        assert has_surrogate == case.name.startswith("surrogates/"), case.name


def test_large_cases_are_stored_compactly():
    assert max(len(case.line.encode()) for case in CASES) > _limits.MAX_HASHED_BYTES * 0.99
    assert max(len(json.dumps(vector)) for vector in VECTORS) < 3_000


def test_the_porting_page_gives_each_limit_command_and_code():
    page = (ROOT / "docs" / "porting-prepare.md").read_text("utf-8")
    limits = [f" {getattr(_limits, name):,}" for name in LIMITS]
    codes = [re.sub("^LG_[A-Z]+_", "", code) for code in get_args(InputErrorCode)]
    facts = [*limits, *(f"`{name}`" for name in (*COMMANDS, *codes))]
    assert [fact for fact in facts if not re.search(f"{re.escape(fact)}(?!,?[0-9])", page)] == []
