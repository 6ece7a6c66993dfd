"""The mutants, and how a run counts them. CI runs the whole set with `barbelic guard --mutate`."""

import ast
from contextlib import contextmanager
from dataclasses import replace

import pytest

from barbelic._gate.cases import load_cases
from barbelic._guard.checkout import Project
from barbelic._guard.mutant_bench import Bench
from barbelic._guard.mutants import derive_mutants
from barbelic._guard.mutation import EXCUSES_PATH, try_mutants

FIXTURE = r"""
- case: a_base_names_a_workout
  guarantee: Ids
  main: |
    from barbelic_contracts import SessionId, UserId, WriteBase

    def workout(id: SessionId) -> None: ...

    def read(base: WriteBase, user: UserId) -> None:
        workout(base.session_id)  # ok
        workout(base.source_ref)  # ER: .*SourceRef.*SessionId.*\[arg-type\]
"""
FIXTURE_FILE = "typecheck_fixtures/test_one.yml"


@pytest.fixture(scope="module")
def mutants(locked_project):
    derived = derive_mutants(Project(locked_project).packages())
    by_name = {mutant.name: mutant for mutant in derived}
    assert len(by_name) == len(derived)
    return by_name


@pytest.fixture(scope="module")
def bench(locked_project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bench").resolve()
    (folder / "test_one.yml").write_text(FIXTURE)
    return Bench(Project(locked_project).packages(), load_cases(folder), folder)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("widen WritableSource", '"receipt", "display"]\nWriteSource'),
        ("widen Saved.kind", 'Literal["saved", "another"]'),
        ("erase UserId", "UserId = str"),
        ("cross StorageFailure into SavePreparationError", "NeedsCanonicalBase | StorageFailure"),
        ("cross InvalidInput into OutboxEnqueueError", "StorageFailure | InvalidInput"),
        ("unbind Durable_co", "TypeVar('Durable_co', covariant=True)"),
        ("unfreeze _Copy", "frozen=False, kw_only=True)\nclass PlanCopy"),
        ("any WriteBase.write_source", "    write_source: Any"),
        ("any parse_user_id() result in InvalidInput", "Result[UserId, Any]"),
        ("any prepare_plan_edit(user_id)", "user_id: Any, plan"),
    ],
)
def test_each_kind_of_weakening_is_derived(mutants, name, text):
    assert text in mutants[name].mutated
    assert text not in mutants[name].original
    ast.parse(mutants[name].mutated)


def test_new_source_brings_its_own_mutants(copy, mutants):
    copy.append("_ids.py", 'GymId = NewType("GymId", str)\nclass Visit:\n    gym: GymId | None')
    names = {mutant.name for mutant in derive_mutants(Project(copy.root).packages())}
    assert names - set(mutants) == {"erase GymId", "any Visit.gym"}


def test_a_kill_names_the_fixture_line_and_leaves_nothing_behind(bench, mutants):
    outcome = bench.attempt(mutants["any WriteBase.source_ref"])
    assert (outcome.status, outcome.detail) == ("killed", "test_one.yml:11")
    assert bench.attempt(mutants["erase UserId"]).status == "survived"


def test_an_error_in_other_words_is_no_kill(bench, mutants):
    assert bench.attempt(mutants["erase SourceRef"]).status == "survived"


@pytest.mark.parametrize(
    ("annotation", "cause"), [("Missing", "NameError"), ('"Missing"', "name-defined")]
)
def test_a_broken_mutant_is_invalid_although_the_fixture_fails(bench, mutants, annotation, cause):
    sound = mutants["any WriteBase.source_ref"]
    broken = sound.mutated.replace("source_ref: Any", f"source_ref: {annotation}")
    outcome = bench.attempt(replace(sound, mutated=broken))
    assert (outcome.status, cause in outcome.detail) == ("invalid", True)


def test_a_survivor_fails_the_run_and_is_shown_as_a_diff(copy):
    copy.append(FIXTURE_FILE, FIXTURE)
    status, output = copy.guard("--mutate", "any WriteBase.s")
    assert status == 1
    assert "survived: any WriteBase.session_id" in output
    assert "  -    session_id: SessionId\n  +    session_id: Any\n" in output
    assert output.endswith("killed 1 of 2 mutants\n")


def test_an_excuse_holds_only_while_its_mutant_survives(copy):
    copy.append(FIXTURE_FILE, FIXTURE)
    copy.append(EXCUSES_PATH, '"any WriteBase.session_id" = "A reason."')
    report = copy.report("--mutate", "any WriteBase.s")
    assert report["ok"]
    assert [each["status"] for each in report["mutants"]] == ["excused", "killed"]
    copy.append(EXCUSES_PATH, '"any WriteBase.source_ref" = "Stale."\n"erase Gone" = "Stale."')
    report = copy.report("--mutate", "any WriteBase.source_ref")
    assert not report["ok"]
    assert set(report["staleExcuses"]) == {"any WriteBase.source_ref", "erase Gone"}


@pytest.mark.parametrize(
    ("file", "text", "chosen", "cause"),
    [
        (FIXTURE_FILE, "    broken: int = ''", "erase UserId", "fails without any mutant"),
        (FIXTURE_FILE, "  skip: true", "erase UserId", "unexpected key"),
        (FIXTURE_FILE, "", "no such name", "no mutant has"),
        (EXCUSES_PATH, '"erase UserId" = " "', "erase UserId", '"reason"'),
        (EXCUSES_PATH, "erase UserId", "erase UserId", "TOML"),
        ("_ids.py", "def (", "erase UserId", "is not Python"),
    ],
)
def test_a_run_that_can_prove_nothing_is_no_pass(copy, file, text, chosen, cause):
    copy.append(FIXTURE_FILE, FIXTURE)
    copy.append(file, text)
    status, output = copy.guard("--mutate", chosen)
    assert (status, cause in output) == (2, True), output


def test_an_edit_during_a_run_does_not_reach_it(copy):
    @contextmanager
    def edit_then_run(label, total):
        copy.append("_ids.py", "import no_such_module")
        yield steps.append

    steps = []
    copy.append(FIXTURE_FILE, FIXTURE)
    report = try_mutants(Project(copy.root), "any WriteBase.source_ref", edit_then_run)
    assert ([outcome.status for outcome in report.outcomes], steps) == (["killed"], [1])
