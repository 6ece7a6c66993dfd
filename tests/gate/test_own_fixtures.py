"""A project's fixtures are proved against its own source, with ordinary cases beside them."""

import contextlib
import shutil
import sys
import time

import pytest

from barbelic._checker.contract import CannotCheck
from barbelic._checker.project import find_project, session
from barbelic._gate import Request, check
from barbelic._gate.cases import load_cases
from barbelic._gate.prove import fixture_setup, prove
from barbelic._gate.suites import FixtureSuite
from tests.gate.test_other_checkers import installed  # noqa: F401

IDS = 'from typing import NewType\nSku = NewType("Sku", str)\ndef find(sku: Sku) -> int: return 1\n'
CASES = r"""
- case: a_str_is_no_sku
  guarantee: Ids
  main: |
    from shop import Sku, find
    def use(sku: Sku, text: str) -> None:
        find(sku)  # ok
        find(text)  # ER: .*str.*Sku.*\[arg-type\]
- case: by_hand
  parametrized: [{value: 1}, {value: b''}]
  main: |
    from helper import sku
    from shop import find
    reveal_type(sku)  # N: Revealed type is "shop.Sku"
    find({{ value }})  # ER: .*incompatible type.*
    def untyped(): return
  out: |
    main:5: error: Function is missing a return type annotation  [no-untyped-def]
    main:5: note: Use "-> None" if function does not return a value
  files:
    - path: helper.py
      content: "from shop import Sku\nsku: Sku"
- case: skipped
  skip: true
  main: "x: int = ''"
"""


@pytest.fixture
def shop(tmp_path):
    files = {
        "pyproject.toml": '[tool.barbelic.contract]\npackages = ["shop"]\n'
        '[tool.pytest.ini_options]\naddopts = "--mypy-ini-file=types.ini"\n',
        "types.ini": "[mypy]\n[mypy-main]\ndisallow_untyped_defs = True\n",
        "src/shop/__init__.py": IDS,
        "typecheck_fixtures/test_shop.yml": CASES,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def proof_of(root, *others):
    project = find_project(root)
    return prove(load_cases(project.fixtures), others, lambda _: None, fixture_setup(project))


def test_they_hold_until_the_contract_is_weakened(shop):
    proof = proof_of(shop)
    assert proof.findings == []
    assert [row[:2] for row in proof.rows] == [
        ("Ids", 1),
        ("Other cases", 4),
    ]
    (shop / "src/shop/__init__.py").write_text(IDS.replace('NewType("Sku", str)', "str"))
    findings = proof_of(shop).findings
    assert [each.line for each in findings] == [8, 14, 14]
    assert 'Revealed type is "str"' in findings[1].message


def test_a_syntax_error_in_the_contract_is_named(shop):
    (shop / "src/shop/__init__.py").write_text("def (\n")
    with pytest.raises(CannotCheck, match=r"shop/__init__.py:1: "):
        proof_of(shop)


@pytest.mark.slow
@pytest.mark.parametrize("checker", ["basedpyright", "ty", "pyrefly", "zuban"])
@pytest.mark.usefixtures("installed")
def test_another_checker_reads_the_projects_source(shop, checker):
    assert proof_of(shop, checker).findings == []


def test_a_misspelt_guarantee_does_not_make_a_case_ordinary(shop):
    (shop / "typecheck_fixtures/test_shop.yml").write_text(CASES.replace("guarantee", "garantee"))
    with pytest.raises(CannotCheck, match=r"test_shop.yml:2: .*garantee"):
        proof_of(shop)


def test_an_ordinary_case_says_what_it_needs_installed(shop, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytest_mypy_plugins", None)
    with pytest.raises(CannotCheck, match="pip install pytest-mypy-plugins"):
        proof_of(shop)


def passes_at_once(root):
    project = find_project(root)
    return FixtureSuite(project.contract, is_own=True).passes_at_once(project)


def test_only_an_edit_that_the_fixtures_can_see_repeats_the_proof(shop, monkeypatch):
    runs, build = [], session.build_interfaces
    monkeypatch.setattr(session, "build_interfaces", lambda *a: runs.append(a) or build(*a))

    def prove_after(name, text):
        (shop / "src/shop" / name).write_text(text)
        time.sleep(0.03)  # longer than a tick of the file system's clock
        runs.clear()
        return passes_at_once(shop), bool(runs)

    (shop / "src/shop/ids.py").write_text(IDS)
    (shop / "src/shop/db.py").write_text("from . import rows\n")
    (shop / "src/shop/rows.py").write_text("")
    assert prove_after("__init__.py", "from .ids import *\nfrom . import db\n") == (True, True)
    assert prove_after("rows.py", "edited = 1\n") == (True, False)
    assert prove_after("ids.py", IDS.replace("sku: Sku", "sku: str")) == (False, True)


@pytest.mark.parametrize(
    "line",
    [
        "from shop import NewType",  # which it does not export
        "from packaging.version import re",  # nor does a library
        "def untyped(): return",
        "count = 1; count = ''",
        "print(later); later = 1",
        "import typing; typing.cast(int, len(''))",
        "import beside",  # the working directory is not searched
    ],
)
def test_the_one_build_passes_nothing_that_strict_mypy_rejects(shop, line, monkeypatch):
    (shop / "elsewhere").mkdir()
    (shop / "elsewhere/beside.py").touch()
    monkeypatch.chdir(shop / "elsewhere")
    assert passes_at_once(shop)
    more = CASES.replace("    def use(", f"    {line}\n    def use(")
    (shop / "typecheck_fixtures/test_shop.yml").write_text(more)
    assert not passes_at_once(shop)


def test_a_sound_copy_on_mypypath_does_not_stand_in_for_the_contract(shop, monkeypatch):
    shutil.copytree(shop / "src", shop / "copy")
    (shop / "src/shop/__init__.py").write_text(IDS.replace("sku: Sku", "sku: str"))
    monkeypatch.setenv("MYPYPATH", str(shop / "copy"))
    assert not passes_at_once(shop)


def test_an_ordinary_case_is_run_though_the_fixtures_have_passed(shop):
    file = shop / "typecheck_fixtures/test_shop.yml"
    file.write_text(CASES.replace('"shop.Sku"', '"shop.Other"'))
    assert passes_at_once(shop)
    with contextlib.chdir(shop):
        assert {each.rule for each in check(Request()).findings} == {"fixture"}


def test_a_library_that_is_not_installed_is_named_and_no_case_is_blamed(shop):
    case = """
- case: from_a_library
  guarantee: Ids
  main: |
    from nowhere.ids import Iban, pay
    pay(Iban("1"))  # ok
    pay("1")  # ER: .*Iban.*\\[arg-type\\]
"""
    (shop / "typecheck_fixtures/test_more.yml").write_text(case)
    (shop / "src/nowhere_near.py").touch()  # only its name starts alike
    with pytest.raises(CannotCheck, match=r"test_more.yml:5: the fixtures need nowhere"):
        proof_of(shop)
    (shop / "typecheck_fixtures/test_more.yml").write_text(case.replace("nowhere", "shop"))
    assert proof_of(shop).findings
