"""`barbelic conform --suite types`, with Python itself standing in for a compiler."""

import json
import sys
from xml.etree import ElementTree

import pytest

from barbelic._porting.types_suite.twins import BadCase, read_twins
from tests.support.cli import ROOT, barbelic

NAME, OTHER = "ids_plan_as_workout", "ids_text_as_user"
NAMES = [case["name"] for case in json.loads((ROOT / "contracts/guarantees.json").read_bytes())]
RUN = [sys.executable, "-S", "{file}"]


def case(ok="len(text)", forbidden="len(number)"):
    return f"text, number = '', 1\n{ok}  # barbelic: ok\n{forbidden}  # barbelic: forbidden\n"


@pytest.fixture
def conform(tmp_path):
    (tmp_path / "cases").mkdir()

    def run(files, *options, command=RUN, every=False):
        for name, text in files.items():
            data = text if isinstance(text, bytes) else text.encode()
            (tmp_path / "cases" / f"{name}.py").write_bytes(data)
        only = [] if every else [f"--only={name}" for name in files if name in NAMES]
        words = ["--suite", "types", "--cases", "cases", *only, *options, "--", *command]
        done = barbelic("conform", *words, cwd=tmp_path)
        assert [each.name for each in tmp_path.iterdir() if each.is_dir()] == ["cases"]
        return done

    return run


def test_a_whole_port_passes_and_a_missing_case_fails(conform):
    done = conform(dict.fromkeys(NAMES[1:], case()), "--json", every=True)
    failures = json.loads(done.stdout)["failures"]
    assert (done.returncode, [each["name"] for each in failures]) == (1, NAMES[:1])
    done = conform({NAMES[0]: case()}, every=True)
    assert (done.returncode, done.stdout) == (0, f"cases: {len(NAMES)} passed\nPASS\n")


def test_a_case_may_import_what_lies_beside_it_and_be_saved_on_windows(conform):
    text = ("import helper\n" + case()).replace("\n", " \r\n").encode("utf-8-sig")
    assert conform({NAME: text, "helper": ""}).returncode == 0


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (case(forbidden="len('a')"), "this compiled: It takes a plan's id."),
        (case(ok="len(None)"), "the ok line must compile"),
        (case(forbidden="len(stranger)"), "only because stranger is not declared"),
        (case(forbidden="len(numbers)"), "did you mean number?"),
        (case(forbidden="sum(number)"), "must differ in exactly one point"),
        (case() + case(), "and 2 do"),
        ("# barbelic: waived\n", "a waiver needs a reason"),
        (case().encode("utf-16"), "not UTF-8"),
        ("import os\n" + case(forbidden="len(os.abort())"), "crashed: "),
    ],
)
def test_what_is_no_refusal_fails(conform, source, said):
    done = conform({NAME: source})
    assert (done.returncode, said in done.stdout) == (1, True), done.stdout
    assert f"--suite types --cases cases --only {NAME} --" in done.stdout


def test_a_compiler_that_hangs_has_refused_nothing(conform):
    done = conform({NAME: "import time\n" + case(forbidden="len(time.sleep(60))")}, "--timeout=2")
    assert (done.returncode, f"timed out: {NAME}" in done.stdout) == (1, True)


def test_each_report_lists_a_waiver_and_waivers_alone_do_not_pass(conform, tmp_path):
    files = {NAME: "/* barbelic: waived: no such types */\n", OTHER: case()}
    done = conform(files, "--junit", "report.xml")
    assert (done.returncode, f"waived: {NAME}: no such types\n" in done.stdout) == (0, True)
    skipped = ElementTree.parse(tmp_path / "report.xml").find(".//skipped")
    assert skipped.get("message") == "waived: no such types"
    report = json.loads(conform(files, "--json").stdout)
    assert report["waived"] == [{"name": NAME, "reason": "no such types"}]
    assert conform({NAME: files[NAME]}).returncode == 1


@pytest.mark.parametrize("command", [["no-such-compiler", "{file}"], [sys.executable], []])
def test_a_command_that_cannot_compile_is_exit_2(conform, command):
    assert conform({NAME: case()}, command=command).returncode == 2


@pytest.mark.parametrize(
    ("ok", "forbidden", "is_one_point"),
    [
        ("f(a, b);", "f(a, c);", True),
        ('f("x y");', 'f("y, z");', True),
        ("f(a, b);", "f(a);", True),
        ("f(a.b);", "f(g(a.b, 1));", True),
        ("f(a);", "f({ ...a, n: 9 });", True),
        ("x = Base.of(c);", "x = new Base(c);", True),
        ("a?.value", "a.value", True),
        ("f(a);", "f(a);", False),
        ("f(a);", "f(a)", False),
        ("f(a);", "f(b;", False),
        ("f(a);", "f(a, );", False),
        ("f(a, b);", "f(b, a);", False),
        ("f(a);", "g(b);", False),
        ("f(a);", "f(b, c);", False),
        ("f(a);", "f(a); g(b);", False),
        ("x = a;", "y = b;", False),
        ("a", "nonsense", False),
    ],
)
def test_the_twin_rule(ok, forbidden, is_one_point):
    source = f"{ok} // barbelic: ok\n{forbidden} // barbelic: forbidden"
    if is_one_point:
        twins = read_twins(source)
        assert twins.accepted == f"{ok} // barbelic: ok\n"
        assert twins.forbidden == f"\n{forbidden} // barbelic: forbidden"
    else:
        with pytest.raises(BadCase, match="one point"):
            read_twins(source)
