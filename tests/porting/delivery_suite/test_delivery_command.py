"""`barbelic conform --suite delivery` and `barbelic delivery-port`, as a porter meets them."""

import json
import shlex
import sys
from xml.etree import ElementTree

import pytest

from tests.support.cli import BARBELIC, ROOT, barbelic

pytestmark = pytest.mark.slow

WRONG_PORT = [sys.executable, "-m", "tests.porting.delivery_suite.wrong_port"]
ONE_DELETE = ["--only", "replace/delete-drops-a-create", "--only", "receipt/another-kind"]


def conform(*words):
    return barbelic("conform", "--suite", "delivery", *words, cwd=ROOT)


def test_the_reference_port_passes():
    done = conform("--only", "durable/*", "--fuzz", 10, "--json", "--", *BARBELIC, "delivery-port")
    report = json.loads(done.stdout)
    assert (done.returncode, report["failures"], report["fuzz"]["passed"]) == (0, [], 10)


def test_a_failure_shows_its_rule_its_steps_and_a_command_that_fails_again(tmp_path):
    junit, port = tmp_path / "report.xml", [*WRONG_PORT, "nothing is replaced"]
    done = conform("--skip", "*", "--fuzz", 12, "--seed", 7, "--junit", junit, "--", *port)
    assert done.returncode == 1
    rule = done.stdout.split("\n  ")[1]
    assert rule.startswith("likely rule replace: A newer save takes the place")
    shown = done.stdout[done.stdout.index("\n") : done.stdout.index("  rerun: ")]
    assert "1. {do: " in shown and "5. {do: " not in shown and "got      {outcome: queued}" in shown
    command = done.stdout.split("  rerun: barbelic ")[1].split("\n")[0]
    again = barbelic(*shlex.split(command), cwd=ROOT)
    assert shown in again.stdout and ": 1 wrong\n" in again.stdout
    assert "likely rule" in ElementTree.parse(junit).find(".//failure").text


@pytest.mark.parametrize(
    ("fault", "verdict", "said"),
    [
        ("crash", "crashed", "exited with status 1 before it answered\nstderr: out of cheese"),
        ("hang", "timed_out", "did not answer within 6 s"),
        ("rubbish", "wrong", "a JSON object was due"),
        ("log", "wrong", "outcome: expected text, got no such"),
        ("loop", "wrong", "questions in one step"),
    ],
)
def test_a_port_that_breaks_down_is_told_where_and_is_started_again(fault, verdict, said):
    timeout = 6 if fault == "hang" else 60
    done = conform(*ONE_DELETE, "--json", "--timeout", timeout, "--", *WRONG_PORT, fault)
    report = json.loads(done.stdout)
    (failure,) = report["failures"]
    assert (done.returncode, failure["verdict"], report["vectors"]["passed"]) == (1, verdict, 1)
    assert said in failure["why"] and failure["why"].endswith("3. {do: delete, record: w}")
    assert "\x1b" not in failure["why"]


def test_a_port_that_writes_its_store_only_as_it_exits_fails():
    done = conform("--only", "durable/rows-outlive-a-restart", "--", *WRONG_PORT, "writes late")
    assert done.returncode == 1 and "got      {queue: []}" in done.stdout


def test_a_wrong_flush_is_shown_with_the_calls_of_both_sides():
    port = [*WRONG_PORT, "a refused token is sent again"]
    done = conform("--only", "owners/check-is-empty-once", "--", *port)
    ours, theirs = done.stdout.split("the reference's calls:")[1].split("the port's calls:")
    assert "refresh -> nobody" in ours and "refresh" not in theirs
    assert "save w A -> 401" in theirs


def test_a_history_that_crashes_the_port_is_shrunk():
    done = conform(
        "--skip", "*", "--fuzz", 1, "--seed", 9 * 10**9, "--json", "--", *WRONG_PORT, "crash"
    )
    assert min(each["why"].count("{do: ") for each in json.loads(done.stdout)["failures"]) <= 2


def test_a_port_that_never_answers_is_tried_once():
    done = conform("--fuzz", 1000, "--", sys.executable, "-c", "")
    assert done.returncode == 1
    assert "1 crashed" in done.stdout and "1,000 skipped" in done.stdout


@pytest.mark.parametrize("line", ["nonsense", "[]", '{"do": "dance", "signedIn": null}', "{}"])
def test_the_reference_port_names_a_line_that_is_not_of_the_protocol(line, tmp_path):
    first = json.dumps({"do": "open", "folder": str(tmp_path), "signedIn": None})
    done = barbelic("delivery-port", stdin=f"{first}\n{line}\n")
    assert (done.returncode, done.stdout) == (2, "{}\n")
    assert "line 2" in done.stderr
