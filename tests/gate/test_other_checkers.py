"""`barbelic check --checker`."""

import dataclasses
import os
import re
import sysconfig

import pytest

from barbelic._checker import CannotCheck
from barbelic._checker.batch.diagnostics import Diagnostic, Setup
from barbelic._cli.main import main
from barbelic._gate.cases import OTHER_CHECKERS, load_cases
from barbelic._gate.judge import judge_lines
from barbelic._gate.other_checkers import check_cases_with, find_checker
from tests.support.cli import ROOT, barbelic


@pytest.fixture
def installed():
    try:
        for name in OTHER_CHECKERS:
            find_checker(name)
    except CannotCheck as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture
def only_programs_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    real = sysconfig.get_path
    monkeypatch.setattr(
        sysconfig, "get_path", lambda name: str(tmp_path) if name == "scripts" else real(name)
    )
    return tmp_path


@pytest.fixture(scope="module")
def with_gap():
    return next(case for case in load_cases() if case.name == "replace_cannot_make_a_display_base")


@pytest.mark.slow
def test_the_table_has_every_checker_and_each_gap_beside_its_test(installed):
    done = barbelic("check", "--checker")
    assert done.returncode == 0, done.stdout
    assert done.stdout.split("\n")[0].split()[2:] == ["mypy", *OTHER_CHECKERS]
    assert re.search(r"^Write source +\d+  ok +gaps +gaps +ok +ok$", done.stdout, re.MULTILINE)
    assert 'write_source="display")\n    at run time: tests/guarantees/' in done.stdout


def test_the_docs_list_each_gap_beside_its_test():
    page = (ROOT / "docs/fixtures.md").read_text("utf-8")
    assert [case.name for case in load_cases() if case.gaps and case.runtime not in page] == []


def test_a_gap_that_closes_fails(with_gap):
    (line,) = with_gap.gaps
    rejected = [Diagnostic(f"{with_gap.module}.py", line, "code", "message")]
    assert judge_lines([with_gap], [], "ty") == []
    assert [each.kind for each in judge_lines([with_gap], rejected, "ty")] == ["gap_closed"]


def test_a_gap_that_is_not_listed_fails(installed, with_gap):
    unlisted = [dataclasses.replace(with_gap, gaps={}), load_cases()[0]]
    failures = judge_lines(unlisted, check_cases_with("ty", unlisted, Setup()), "ty")
    assert [(each.case.name, each.kind) for each in failures] == [(with_gap.name, "accepted")]


def test_a_rejected_twin_fails(with_gap):
    (line,) = with_gap.gaps
    both = [Diagnostic(f"{with_gap.module}.py", at, "code", "message") for at in (line - 1, line)]
    assert [each.kind for each in judge_lines([with_gap], both, "zuban")] == ["unexpected"]


def test_a_missing_checker_is_exit_2_with_the_install_command(only_programs_in, capsys):
    assert main(["check", "--checker", "pyrefly"]) == 2
    assert "-m pip install pyrefly" in capsys.readouterr().err


@pytest.mark.parametrize("script", ["exit 0", "echo '[]'; exit 1", "echo oops; exit 1", "exit 101"])
def test_a_checker_that_checked_no_case_is_never_a_pass(only_programs_in, with_gap, script):
    (only_programs_in / "ty").write_text(f"#!/bin/sh\n{script}\n")
    (only_programs_in / "ty").chmod(0o755)
    with pytest.raises(CannotCheck, match="ty checked no case"):
        check_cases_with("ty", [with_gap], Setup())


def test_an_unknown_checker_is_a_wrong_call():
    done = barbelic("check", "--checker", "pyre")
    assert done.returncode == 2
    assert "choose from" in done.stderr
