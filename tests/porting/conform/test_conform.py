import json
import os
import select
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from barbelic._porting.conform.cases import load_vectors
from barbelic._porting.conform.runner import MAX_FAULTS
from tests.support.cli import BARBELIC, barbelic

pytestmark = pytest.mark.slow

VECTORS = load_vectors()
CULPRIT = "revisions/1e15"
SOME = ["--only", "revisions/*"]
COUNT = sum(case.name.startswith("revisions/") for case in VECTORS)


@pytest.fixture
def port(tmp_path):
    script = {case.line: (case.name, case.answer) for case in VECTORS if len(case.line) < 1_000}
    (tmp_path / "script.json").write_text(json.dumps(script))
    program = Path(__file__).with_name("scripted_port.py")
    return lambda habit: ["--", sys.executable, "-S", str(program), habit, str(tmp_path)]


def conform(*words):
    done = barbelic("conform", "--json", *words)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    return report


def counts(report):
    return {verdict: count for verdict, count in report["vectors"].items() if count}


def test_the_reference_passes_everything_without_the_test_extras():
    blocked = "dict.fromkeys(['hypothesis', 'jsonschema', 'rfc8785', 'httpx', 'psycopg'])"
    start = f"import sys; sys.modules.update({blocked}); import barbelic.__main__"
    words = ["conform", "--fuzz", "300", "--seed", "5", "--", *BARBELIC, "prepare"]
    done = subprocess.run([sys.executable, "-c", start, *words], capture_output=True, text=True)
    assert done.stdout == f"vectors: {len(VECTORS)} passed\nfuzz (seed 5): 300 passed\nPASS\n"
    assert done.returncode == 0


@pytest.mark.parametrize("habit", ["streams", "buffers", "crlf", "noisy"])
def test_a_good_port_passes_in_one_process(habit, port, tmp_path):
    report = conform(*SOME, *port(habit))
    assert report["ok"] and counts(report) == {"passed": COUNT}
    assert (tmp_path / "starts").read_text() == "started\n"


@pytest.mark.parametrize(
    ("habit", "verdict", "why"),
    [
        ("crashes", "crashed", "status 1 after 0 of 1 answers\nstderr: RangeError: too big"),
        ("buffers-and-crashes", "crashed", "stderr: RangeError: too big"),
        ("is-killed", "crashed", "was killed by signal 9"),
        ("drops", "crashed", "exited with status 0 after 0 of 1 answers"),
        ("drops-and-exits-1", "crashed", "exited with status 1 after 0 of 1 answers"),
        ("repeats", "wrong", "gave more answers than it got commands"),
        ("junk", "wrong", 'printed "[1]"'),
        ("refuses", "wrong", "expected a prepared request\ngot      the error {}"),
        ("is-empty", "wrong", "value: expected an object, got nothing"),
    ],
)
def test_one_bad_command_is_named_and_the_rest_still_run(habit, verdict, why, port):
    report = conform(*SOME, *port(habit))
    assert counts(report) == {"passed": COUNT - 1, verdict: 1}
    [failure] = report["failures"]
    assert (failure["name"], report["ok"], report["problem"]) == (CULPRIT, False, None)
    assert why in failure["why"]


@pytest.fixture
def alive(tmp_path):
    """The end of a pipe whose other end the hanging port and its child hold."""
    os.mkfifo(tmp_path / "alive")
    with open(os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK), "rb", 0) as pipe:
        yield pipe


def all_writers_end(pipe):
    return bool(select.select([pipe], [], [], 60)[0]) and pipe.read() == b""


def test_a_hang_times_out_and_the_whole_process_group_is_killed(port, alive):
    report = conform("--only", CULPRIT, "--timeout", "2", *port("hangs"))
    assert counts(report) == {"timed_out": 1}
    assert report["failures"][0]["why"] == "the port did not answer within 2 s"
    assert all_writers_end(alive)


def test_the_vectors_after_a_hang_still_run(port):
    report = conform(*SOME, "--timeout", "2", *port("hangs"))
    assert counts(report) == {"passed": COUNT - 1, "timed_out": 1}
    assert report["failures"][0]["name"] == CULPRIT


def test_stopping_the_runner_stops_the_port(port, tmp_path):
    os.mkfifo(tmp_path / "alive")
    words = ["conform", "--only", CULPRIT, "--timeout", "600", *port("hangs")]
    with (
        subprocess.Popen([*BARBELIC, *words]) as runner,
        open(tmp_path / "alive", "rb", 0) as alive,
    ):
        runner.terminate()
        assert all_writers_end(alive)


@pytest.mark.parametrize(
    ("habit", "verdict", "why"),
    [
        ("silent", "crashed", "exited with status 0 after 0 of 1 answers"),
        ("banner", "wrong", 'printed "\\u001b[2Jport v1 <&>"'),
        ("floods", "wrong", "printed a line of over 16 MiB"),
    ],
)
def test_a_port_that_never_answers_is_given_up_at_once(habit, verdict, why, port, tmp_path):
    report = conform("--fuzz", "5000", *port(habit))
    assert counts(report) == {verdict: 1, "skipped": len(VECTORS) - 1}
    assert report["fuzz"]["skipped"] == 5000 and not report["ok"]
    assert why in report["failures"][0]["why"]
    assert (tmp_path / "starts").read_text() == "started\n" * 2


def test_restarts_are_bounded(port, tmp_path):
    report = conform("--only", "lines/*", "--only", "numbers/*", *port("always-crashes"))
    assert counts(report).keys() == {"passed", "crashed", "skipped"}
    assert "commands were not reached" in report["problem"]
    assert len((tmp_path / "starts").read_text().split()) <= MAX_FAULTS + 1


@pytest.mark.parametrize(
    ("habit", "timeout", "why"),
    [
        ("tires", 60, f"exited with status 1 after 6 of {COUNT} answers"),
        ("exits-badly", 60, f"exited with status 7 after {COUNT} of {COUNT} answers"),
        ("lingers", 2, "did not exit after its last answer within 2 s"),
    ],
)
def test_right_answers_from_a_failing_process_are_no_pass(habit, timeout, why, port):
    report = conform(*SOME, "--timeout", timeout, *port(habit))
    assert counts(report) == {"passed": COUNT} and not report["ok"]
    assert why in report["problem"]


def test_skipped_vectors_are_counted_apart(port):
    report = conform(*SOME, "--skip", CULPRIT, *port("crashes"))
    assert counts(report) == {"passed": COUNT - 1, "skipped": 1}
    assert report["ok"] and report["skipped"] == [CULPRIT]


def test_the_rerun_line_repeats_the_failure(port):
    first = barbelic("conform", *SOME, *port("refuses")).stdout
    [rerun] = [line for line in first.splitlines() if line.startswith("  rerun: barbelic ")]
    again = barbelic(*shlex.split(rerun)[2:]).stdout
    assert again.startswith(f"wrong: {CULPRIT}\n") and again.endswith("vectors: 1 wrong\nFAIL\n")


@pytest.mark.parametrize(
    ("habit", "totals"),
    [
        ("streams", (0, 0, 1)),
        ("refuses", (1, 0, 1)),
        ("crashes", (0, 1, 1)),
        ("exits-badly", (0, 1, 1)),
        ("banner", (1, 1, COUNT - 1)),
    ],
)
def test_junit_keeps_failures_errors_and_skips_apart(habit, totals, port, tmp_path):
    path = tmp_path / "report.xml"
    done = barbelic("conform", *SOME, "--skip", "revisions/null", "--junit", path, *port(habit))
    assert "\x1b" not in done.stdout
    suite = ElementTree.parse(path).find("testsuite")
    assert tuple(int(suite.get(name)) for name in ("failures", "errors", "skipped")) == totals
    assert (
        tuple(len(suite.findall(f"*/{tag}")) for tag in ("failure", "error", "skipped")) == totals
    )
    assert int(suite.get("tests")) == len(suite) >= COUNT


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--", "./no-such-port"], "cannot start ./no-such-port: No such file"),
        (
            ["--only", "txet/*", "--", "true"],
            "no vector is named txet/*; the groups are commands/*",
        ),
        (["--skip", "*", "--", "true"], "no vector is left to run"),
        (["--timeout", "nan", "--", "true"], "--timeout: expected over 0"),
        (["--fuzz", "-1", "--", "true"], "expected whole numbers from 0"),
        (["--junit", "no/such/folder.xml", "--", "true"], "no/such/folder.xml"),
        ([], "required: COMMAND"),
    ],
)
def test_a_wrong_call_exits_2(words, message, tmp_path):
    done = barbelic("conform", *words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
