"""`pytest --mypy-batch` says what the stock runner says."""

import os
import subprocess
import sys
import textwrap
from importlib import metadata
from xml.etree import ElementTree

import pytest

from barbelic._cli.pytest_batch.versions import require_supported

PLAIN = """
- case: right
  main: |
    class A: ...
    reveal_type(A())  # N: Revealed type is "main.A"
- case: wrong
  main: |
    reveal_type(1 + 1)  # N: Revealed type is "str"
- case: with_a_file
  main: |
    from helper import x
  files:
    - path: helper.py
      content: |
        x: int = ""  # ER: Incompatible types.*
"""
EVERY_KEY = """
- case: with_out
  regex: true
  parametrized: [{value: 1}, {value: b''}]
  main: |
    x: str = {{ value }}
  out: |
    main:1: error: Incompatible .*
- case: expected_to_fail
  expect_fail: true
  main: "x: int = ''"
- case: skipped
  skip: sys.version_info > (3,)
  main: "x: int = ''"
- case: a_syntax_error
  main: "def ("
- case: with_config
  mypy_config: |
    [mypy-main]
    disallow_untyped_defs = True
  main: "def f(): ..."
- case: with_env
  env: [MYPYPATH=extra]
  main: import faulty
- case: without_cache
  disable_cache: true
  main: "reveal_type(len)"
- case: with_a_hook
  reveal: "[1]"
  main: ""
- case: outside
  main: ""
  files: [{path: ../outside.py}]
"""
HOOK = """
def hook(item):
    if expression := item.parsed_test_data.get("reveal"):
        item.files[0].content += f"reveal_type({expression})"
"""


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tmp_path_factory.mktemp("base")


@pytest.fixture
def suite(tmp_path, base):
    def run(*words, **files):
        for name, text in files.items():
            stem, _, suffix = name.rpartition("_")
            (tmp_path / f"{stem}.{suffix}").write_text(textwrap.dedent(text))
        plugins = ["-p", "barbelic._cli.pytest_plugin", "-p", "pytest_mypy_plugins.collect"]
        options = ["-q", f"--mypy-testing-base={base}", "--junitxml=report.xml", *plugins]
        return subprocess.run(
            [sys.executable, "-m", "pytest", *options, *words],
            cwd=tmp_path,
            env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )

    return run


def verdicts(folder):
    cases = ElementTree.parse(folder / "report.xml").iter("testcase")
    return {case.get("name"): [(each.tag, each.text) for each in case] for case in cases}


@pytest.mark.slow
def test_every_key_gives_the_stock_verdict_and_text(suite, tmp_path):
    (tmp_path / "extra").mkdir()
    (tmp_path / "extra/faulty.py").write_text("x: int = ''\n")
    hook = "--mypy-extension-hook=hooks.hook"
    verified = suite(hook, "--mypy-batch-verify", test_a_yml=PLAIN + EVERY_KEY, hooks_py=HOOK)
    assert "11 compared, 0 differ" in verified.stdout
    stock = verdicts(tmp_path)
    done = suite(hook, "--mypy-batch")
    assert verdicts(tmp_path) == stock
    assert sum(map(bool, stock.values())) == 6
    assert "11 batched, 1 run the stock way\n  1 because it writes a file outside" in done.stdout


@pytest.mark.slow
def test_selection_works_as_usual(suite, tmp_path):
    assert "1 failed, 1 passed" in suite("--mypy-batch", "-x", test_a_yml=PLAIN).stdout
    assert "1 batched" in suite("--mypy-batch", "--lf").stdout
    assert list(verdicts(tmp_path)) == ["wrong"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "result"),
    [
        ("-p xdist -n2", "1 failed, 2 passed"),
        ("--mypy-same-process", "1 failed, 2 passed"),
        ("--mypy-modify-pythonpath", "2 failed, 1 passed"),  # which silences the case's helper
    ],
)
def test_it_batches_under(suite, words, result):
    files = {"test_a_yml": PLAIN, "mypy_ini": "[mypy]"}
    done = suite("--mypy-batch", "--mypy-ini-file=mypy.ini", *words.split(), **files)
    assert "3 batched, 0 run" in done.stdout
    assert result in done.stdout


@pytest.mark.slow
def test_verify_lists_a_difference_and_fails(suite):
    forgetful = """
        from barbelic._checker.batch.programs import Output
        from barbelic._cli.pytest_batch.session import Batch
        Batch._output_of = lambda *_: Output(0)
    """
    done = suite("--mypy-batch-verify", "-k", "right", test_a_yml=PLAIN, conftest_py=forgetful)
    assert done.returncode == 1
    assert "test_a.yml::right differs" in done.stdout
    assert '-main.py:2: note: Revealed type is "main.A"' in done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    ("conftest", "reason"),
    [
        ("def hook(item): open('made.txt', 'w').close()", "the extension hook changes files"),
        (
            "def hook(item): ...\n"
            "def pytest_runtest_setup(item): item.expect_fail = 'wrong' in item.name",
            "it was changed after the batch had started",
        ),
    ],
)
def test_a_doubtful_case_runs_the_stock_way(suite, conftest, reason):
    words = ["--mypy-batch", "--mypy-extension-hook=conftest.hook", "-k", "right or wrong"]
    assert f"because {reason}" in suite(*words, test_a_yml=PLAIN, conftest_py=conftest).stdout


def test_without_the_flag_it_imports_nothing():
    script = (
        "import sys, pytest; before = set(sys.modules); import barbelic._cli.pytest_plugin\n"
        "print(*(x for x in set(sys.modules) - before if x.split('.')[0] not in"
        " sys.stdlib_module_names))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name for name in loaded if name != "barbelic._installation"} == {
        "barbelic",
        "barbelic._cli",
        "barbelic._cli.pytest_plugin",
    }


@pytest.mark.parametrize(("name", "found"), [("mypy", "1.18.2"), ("pytest-mypy-plugins", "5.0.0")])
def test_an_unsupported_release_is_named(monkeypatch, pytestconfig, name, found):
    real = metadata.version
    monkeypatch.setattr(metadata, "version", lambda each: found if each == name else real(each))
    with pytest.raises(pytest.UsageError, match=f"needs {name}>=.*, and {found} is installed"):
        require_supported(pytestconfig)
