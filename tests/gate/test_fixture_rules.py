"""No fixture passes for the wrong reason, also where pytest-mypy-plugins lets it."""

import shutil
import subprocess
import sys
import textwrap

import pytest

from barbelic._checker import CannotCheck
from barbelic._gate.cases import load_cases
from barbelic._gate.judge import judge_case
from barbelic._gate.prove import fixture_setup, try_cases
from tests.support.cli import ROOT

MARK = r"# ER: .*user.*SessionId.*\[arg-type\]"
SOUND = f"""\
- case: sound
  guarantee: Ids
  main: |
    from barbelic_contracts import SessionId, UserId
    def save(*, user: UserId, times: int) -> None: ...
    def use(user: UserId, done: SessionId) -> None:
        save(user=user, times=1)  # ok
        save(user=done, times=1)  {MARK}
"""
ANOTHER_ARGUMENT = SOUND.replace("user=done, times=1", "user=user, times=done")
HOLES = {
    "expect_fail on a misspelt import": (
        SOUND.replace("barbelic_contracts", "barbelic_contracs") + "  expect_fail: true\n",
        "expect_fail",
    ),
    "a code-only pattern": (ANOTHER_ARGUMENT.replace(".*user.*SessionId", ""), "names at fault"),
    "a skipped case": (SOUND.replace("user=done", "user=user") + "  skip: true\n", "skip"),
    "a malformed expectation": (
        SOUND.replace("user=done", "user=user").replace("# ER: ", "# ER "),
        "malformed",
    ),
    "a misspelt key": (SOUND + "  outt: 'main:1: error: wanted'\n", "outt"),
}


def write(folder, text, name="test_it.yml"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def failures_of(tmp_path_factory):
    def run(text):
        cases = load_cases(write(tmp_path_factory.mktemp("cases"), text))
        (trial,) = try_cases(cases, fixture_setup())
        return [(each.line, each.kind) for each in trial.failures]

    return run


def run_pytest(folder):
    options = ["-q", "-p", "no:cacheprovider", f"--mypy-testing-base={folder}"]
    command = [sys.executable, "-m", "pytest", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("hole", HOLES)
def test_a_hole_in_the_plugin_is_red_here(tmp_path, hole):
    text, cause = HOLES[hole]
    with pytest.raises(CannotCheck, match=rf"test_it.yml:\d+: .*{cause}"):
        load_cases(write(tmp_path, text))


@pytest.mark.slow
def test_the_holes_are_green_in_the_plugin_until_our_conftest_is_there(tmp_path):
    for number, (text, _) in enumerate(HOLES.values()):
        write(tmp_path, text, f"test_{number}.yml")
    assert run_pytest(tmp_path).returncode == 0
    shutil.copy(ROOT / "typecheck_fixtures/conftest.py", tmp_path)
    done = run_pytest(tmp_path)
    assert done.returncode != 0
    assert "expect_fail" in done.stderr


def test_a_sound_case_passes(failures_of):
    assert failures_of(SOUND) == []


def test_another_argument_at_fault_is_the_wrong_reason(failures_of):
    assert failures_of(ANOTHER_ARGUMENT) == [(5, "wrong_reason")]


def test_another_code_is_the_wrong_reason(failures_of):
    assert failures_of(SOUND.replace("arg-type", "misc")) == [(5, "wrong_reason")]


def test_a_name_matches_only_as_a_whole_word(failures_of):
    planned = SOUND.replace("import SessionId", "import PlannedSessionId as SessionId")
    assert failures_of(planned) == [(5, "wrong_reason")]


def test_a_misspelt_import_proves_nothing(failures_of):
    misspelt = SOUND.replace("barbelic_contracts", "barbelic_contracs")
    assert failures_of(misspelt) == [(5, "accepted"), (1, "unexpected")]


def test_a_twin_must_be_accepted(failures_of):
    assert failures_of(SOUND.replace("user=user", "user='me'")) == [(4, "unexpected")]


def test_a_checker_that_never_ran_fails_every_case():
    assert all(any(judge_case(case, [])) for case in load_cases())


def test_no_case_is_no_pass(tmp_path):
    with pytest.raises(CannotCheck, match="no fixture"):
        load_cases(tmp_path)
    with pytest.raises(CannotCheck, match="a list of cases"):
        load_cases(write(tmp_path, "[]"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  # ok", "", "no accepted twin"),
        ("user=done, times=1", "user=done, times=2", "one point"),
        ("user=done", "user=user", "one point"),
        ("save(user=user, times=1)", "user", "one point"),
        (f"  {MARK}", "", "no line is rejected"),
        (f"  {MARK}", f"\n        {MARK}", "end of a line of code"),
        ("# ER:", "# E:", "only marks"),
        ("# ER:", "#ER:", "only marks"),
        ("# ok", "# ok # type: ignore", "only marks"),
        (MARK, f"{MARK}  # gap: ty", "run-time test"),
        (MARK, f"{MARK}  # gap: mypy", "malformed"),
        ("guarantee: Ids", "guarantee: ''", "needs guarantee"),
        ("  guarantee: Ids\n", "  guarantee: Ids\n  main: pass\n", "unexpected key 'main'"),
        ("case: sound", "case: ../sound", "letters"),
        ("def use(", "def use((", "not Python"),
        ("- case", "-\tcase: [", "not YAML"),
    ],
)
def test_the_loader_refuses(tmp_path, old, new, cause):
    with pytest.raises(CannotCheck, match=cause):
        load_cases(write(tmp_path, SOUND.replace(old, new)))


def test_the_loader_refuses_a_name_used_twice_and_a_file_that_pytest_skips(tmp_path):
    with pytest.raises(CannotCheck, match="is taken"):
        load_cases(write(tmp_path / "twice", SOUND + SOUND))
    with pytest.raises(CannotCheck, match="pytest would skip"):
        load_cases(write(tmp_path / "skipped", SOUND, "ids.yml"))


def test_a_file_in_any_subfolder_may_start_a_guarantee(tmp_path):
    (case,) = load_cases(write(tmp_path, SOUND.replace(": Ids", ": New"), "a/b/test_new.yaml"))
    assert (case.guarantee, case.offset + case.expectations[0].line) == ("New", 8)


def test_the_example_in_the_docs_is_a_sound_case(failures_of):
    page = (ROOT / "docs/fixtures.md").read_text("utf-8")
    example = page[page.index("- case:") :].partition("```")[0]
    assert failures_of(textwrap.dedent(example)) == []
