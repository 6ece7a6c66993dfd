"""The command on a project's own contract: the lock, --against, allowances and formats."""

import json
from xml.etree import ElementTree

import pytest

from barbelic._checker.contract import CannotCheck
from barbelic._guard.findings import breaking
from barbelic._guard.lockfile import parse_lock
from barbelic._guard.series import decide

SETTINGS, MODULE, LOCK = "pyproject.toml", "src/shop/contract.py", "contract.lock"
TABLE = """\
[project]
version = "0.1.0"
[tool.barbelic.contract]
packages = ["shop.contract"]
disjoint = [["shop.contract.PriceError", "shop.contract.StockError"]]
"""
SOURCE = """\
from dataclasses import dataclass
from typing import Literal, NewType

raise SystemExit("the guard must not run this")

Sku = NewType("Sku", str)
Currency = Literal["eur", "usd"]
PriceError = Literal["stale", "negative"]
StockError = Literal["sold_out", "unknown"]

@dataclass(frozen=True)
class Quote:
    sku: Sku
    cents: int

def quote(sku: Sku, currency: Currency) -> Quote: ...
"""
AGAINST = ("--against", "HEAD")


@pytest.fixture
def shop(checkout):
    checkout.write(SETTINGS, TABLE)
    checkout.write("src/shop/__init__.py", "")
    checkout.write(MODULE, SOURCE)
    checkout.commit()
    return checkout


def weaken(shop, comment=""):
    shop.edit(MODULE, '"usd"]', f'"usd", "gbp"]{comment}')


def test_a_finding_says_what_changed_who_is_hurt_what_to_do_and_proves_it(shop):
    weaken(shop)
    before = shop.git("status", "--porcelain", "--ignored")
    assert shop.guard(*AGAINST) == (
        1,
        """\
weakened: Currency gained 'gbp'
  hurts: apps that rely on the contract: a wrong value that was refused here now type-checks
  to do: undo it, or raise the version in pyproject.toml to 0.2.0
  witness: mypy rejected this before the change, and now accepts it
    from shop.contract import Currency
    def witness() -> None:
        result: Currency = 'gbp'
1 weakened since HEAD: refused
""",
    )
    assert shop.git("status", "--porcelain", "--ignored") == before
    shop.edit(SETTINGS, "0.1.0", "0.2.0")
    assert shop.guard(*AGAINST)[0] == 0


def test_a_compatible_change_passes_against_a_ref_and_waits_for_the_lock(shop):
    assert "--accept` writes it" in shop.refusal()
    assert shop.guard("--accept") == (0, "wrote contract.lock\n")
    shop.edit(MODULE, "cents: int", "cents: int\n    note: str = ''")
    assert shop.guard(*AGAINST)[0] == 0
    status, output = shop.guard()
    assert (status, "compatible: Quote.note is a new optional field" in output) == (1, True)
    assert shop.guard("--accept")[0] == 0
    assert shop.guard() == (0, "the contract matches contract.lock\n")


def test_a_harmful_change_cannot_be_accepted_or_approve_itself(shop):
    shop.guard("--accept")
    lock = (shop.root / LOCK).read_bytes()
    shop.edit(MODULE, '"negative"]', '"negative", "unknown"]')
    (finding,) = shop.report("--accept")["findings"]
    assert finding["change"] == "now overlaps StockError in 'unknown'"
    assert (finding["file"], finding["line"], finding["witness"]["accepted"]) == (
        MODULE,
        8,
        "after",
    )
    assert (shop.root / LOCK).read_bytes() == lock
    (shop.root / LOCK).unlink()
    shop.edit(SETTINGS, "disjoint", "# disjoint")
    assert shop.guard("--accept")[0] == 0
    assert "now overlaps" in shop.guard(*AGAINST)[1]


def test_moving_and_respelling_leave_the_lock_as_it_is(shop):
    shop.guard("--accept")
    shop.write("src/shop/_moved.py", SOURCE.replace('"eur", "usd"', '"usd", "eur"'))
    shop.write(MODULE, "from shop._moved import *")
    assert shop.report("--accept") == {
        "ok": True,
        "lockIsCurrent": True,
        "lockWritten": False,
        "findings": [],
    }


def test_the_lock_blames_no_name_that_it_spells_as_before_unless_a_name_in_it_moved(shop):
    awkward = "from typing import ParamSpec, Callable\nP = ParamSpec('P')\nclass Task:\n"
    awkward += "    def __init__(self, run: Callable[P, int]) -> None: self.run = run\n"
    shop.write(MODULE, f"{SOURCE}{awkward}from pathlib import Path\ndef load(a: Path): ...\n")
    shop.guard("--accept")
    shop.edit(MODULE, "from pathlib", "from zipfile")
    assert [each["subject"] for each in shop.report()["findings"]] == ["load(a)"]


def test_an_allowance_covers_the_change_that_brings_it_and_no_later_one(shop):
    weaken(shop, "  # barbelic: allow[weakened] we now sell in Britain")
    shop.edit(MODULE, "def quote(", "# barbelic: allow[breaking] quote is not in use\ndef _quote(")
    assert [each["allowance"] for each in shop.report(*AGAINST)["findings"]] == [
        "we now sell in Britain",
        "quote is not in use",
    ]
    assert shop.guard("--accept")[0] == 0
    shop.commit()
    shop.edit(MODULE, '"gbp"', '"gbp", "chf"')
    assert shop.guard(*AGAINST)[0] == shop.guard()[0] == 1


@pytest.mark.parametrize(
    ("reason", "allowed"), [("it has few users", "first(a)"), ("gone had no users", "gone")]
)
def test_an_allowance_covers_its_definition_or_else_the_name_it_gives(shop, reason, allowed):
    shop.write(MODULE, f"def first(): ...\ndef gone(): ...\n{SOURCE}")
    shop.commit()
    shop.write(MODULE, f"def first(a): ...  # barbelic: allow[breaking] {reason}\n{SOURCE}")
    findings = shop.report(*AGAINST)["findings"]
    assert len(findings) == 2
    assert [each["subject"] for each in findings if each["allowed"]] == [allowed]


@pytest.mark.parametrize(
    ("comment", "fault"),
    [("[breaking] in case", "accepts no finding"), ("[breaking]", "no reason")],
)
def test_an_allowance_needs_a_finding_and_a_reason(shop, comment, fault):
    shop.edit(MODULE, "@dataclass", f"# barbelic: allow{comment}\n@dataclass")
    status, output = shop.guard(*AGAINST)
    assert (status, fault in output) == (1, True)
    shop.edit(MODULE, "    cents: int\n", "")
    assert shop.guard(*AGAINST)[0] == (fault == "no reason")


def test_each_format_carries_the_finding(shop):
    weaken(shop)
    shown = {
        form: shop.guard(*AGAINST, "--format", form)
        for form in ("github", "sarif", "junit", "markdown")
    }
    assert {status for status, _ in shown.values()} == {1}
    assert shown["github"][1].startswith(f"::error file={MODULE},line=7,title=barbelic weakened::")
    assert json.loads(shown["sarif"][1])["runs"][0]["results"][0]["ruleId"] == "weakened"
    assert len(list(ElementTree.fromstring(shown["junit"][1]).iter("failure"))) == 1
    assert "### weakened: Currency gained 'gbp'" in shown["markdown"][1]
    assert "```python\nfrom shop.contract import Currency\n" in shown["markdown"][1]


def test_a_missing_dependency_does_no_harm_and_is_named(shop):
    shop.edit(
        MODULE, "def quote", "from no_such_library import Money\ndef pay(a: Money): ...\ndef quote"
    )
    shop.write(MODULE, "from __future__ import annotations\n" + (shop.root / MODULE).read_text())
    shop.edit(MODULE, "def pay", "from socket import AF_OF_ELSEWHERE as AF_OF_ELSEWHERE\ndef pay")
    assert shop.report("--accept")["unseen"] == ["Money"]
    shop.edit(MODULE, "def quote", "def refund(): ...\ndef quote")
    assert [each["subject"] for each in shop.report()["findings"]] == ["refund"]


def test_a_package_must_keep_its_marker_but_not_what_a_build_generates(shop):
    shop.write("src/shop/py.typed", "")
    shop.write("src/shop/version.py", "# file generated by setuptools_scm\nVERSION_TUPLE = 1")
    shop.edit(SETTINGS, '["shop.contract"]', '["shop"]')
    shop.commit()
    shop.guard("--accept")
    for name in ("py.typed", "version.py"):
        (shop.root / "src/shop" / name).unlink()
    for words in ((), AGAINST):
        assert [each["change"] for each in shop.report(*words)["findings"]] == ["lost py.typed"]


def test_a_tag_is_read_from_a_subfolder_with_its_links_and_its_own_layout(checkout, monkeypatch):
    checkout.write(f"libs/a b/{SETTINGS}", TABLE)
    checkout.write("libs/a b/real.py", SOURCE)
    checkout.write("libs/a b/shop/__init__.py", "")
    project = checkout.root / "libs/a b"
    (project / "shop/contract.py").symlink_to("../real.py")
    checkout.commit()
    checkout.git("tag", "-m", "Release", "v0.1.0")
    checkout.git("rm", "-r", "libs/a b/shop")
    checkout.write(f"libs/a b/{MODULE}", SOURCE.replace("(sku: Sku,", "(n: int, sku: Sku,"))
    monkeypatch.chdir(project / "src")
    findings = checkout.report("--against", "v0.1.0")["findings"]
    assert [(each["subject"], each["change"], bool(each["witness"])) for each in findings] == [
        ("quote(sku)", "moved, and so did currency", True),
        ("quote(n)", "is new and required", True),
    ]


def test_a_dynamic_version_is_read_from_the_package_or_a_tag(shop):
    shop.edit(SETTINGS, 'version = "0.1.0"', 'dynamic = ["version"]')
    shop.commit()
    shop.git("tag", "v1.4.0")
    weaken(shop)
    assert "to 2.0.0" in shop.guard(*AGAINST)[1]
    shop.write("src/shop/__init__.py", '__version__ = "2.0.0"')
    assert shop.guard(*AGAINST)[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("0.1", "0.1", False),
        ("0.9", "0.10", True),
        ("0.9", "1", True),
        ("2", "1", False),
        ("unknown", "1", False),
    ],
)
def test_only_a_higher_series_allows_a_breaking_change(old, new, allowed):
    findings = decide([breaking("X", "was removed", "all")], old, new, has_lock=True)
    assert all(each.allowed for each in findings) == allowed


def test_what_cannot_be_judged_is_never_a_pass(shop):
    for ref in ("no-such-branch", " ", "--all"):
        assert "git knows no commit" in shop.refusal(f"--against={ref}")
    assert "leave out --accept" in shop.refusal("--mutate", "--accept")
    shop.write(LOCK, "lock\n    format: 2\n    series: 0.1\n")
    assert "Restore the lock" in shop.refusal()
    shop.edit(SETTINGS, "StockError", "StokError")
    assert "did you mean shop.contract.StockError?" in shop.refusal()
    shop.edit(MODULE, "def quote(", "def quote((")
    assert "contract.py:16" in shop.refusal()
    shop.edit(SETTINGS, '["shop.contract"]', '["shop.contrcat"]')
    assert "did you mean shop.contract?" in shop.refusal()


LOCK_TEXT = (
    b"lock\n    format: 2\n    series: 1\n\nname X\n    stub: class X:\n            a: int\n"
)


def test_a_lock_reads_the_same_with_a_bom_and_crlf():
    saved = b"\xef\xbb\xbf" + LOCK_TEXT.replace(b"\n", b"\r\n")
    assert parse_lock(saved, "") == parse_lock(LOCK_TEXT, "")


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        (b"", "empty"),
        (LOCK_TEXT.decode().encode("utf-16"), "UTF-8"),
        (LOCK_TEXT.replace(b"name", b"<<<<<<< HEAD\nname"), "merge conflict"),
        (LOCK_TEXT.replace(b"format: 2", b"format: 4"), "has format 4"),
    ],
)
def test_a_damaged_lock_is_refused_with_its_cause(spoilt, cause):
    with pytest.raises(CannotCheck, match=cause):
        parse_lock(spoilt, LOCK)


MODELS = """
from typing import TypedDict
from pydantic import BaseModel
class Message(BaseModel, frozen=True):
    text: str
class Memory(BaseModel):
    size: int = 0
    @property
    def kb(self) -> int: ...
    @kb.setter
    def kb(self, value: int) -> None: ...
class Row(TypedDict):
    name: str
"""
LOCK_OF_0_1_1 = """
lock
    format: 2
    series: 1
    packages: shop

modules
    without py.typed: shop

imports
    stub: from dataclasses import dataclass, field
        from pydantic.main import BaseModel
        from typing_extensions import TypedDict

name Memory
    from: shop
    stub: @dataclass(kw_only=True)
        class Memory(BaseModel):
            kb: int = field(init=False)
            size: int = 0

name Message
    from: shop
    stub: @dataclass(frozen=True, kw_only=True)
        class Message(BaseModel):
            text: str

name Row
    from: shop
    stub: class Row(TypedDict):
            name: str
"""


def test_a_lock_of_release_0_1_1_shows_only_real_changes_to_models(checkout):
    table = (
        '[project]\nname = "shop"\nversion = "1.0"\n[tool.barbelic.contract]\npackages = ["shop"]'
    )
    checkout.write("pyproject.toml", table)
    checkout.write("contract.lock", LOCK_OF_0_1_1)
    checkout.write("shop.py", MODELS)
    assert checkout.report()["findings"] == []
    checkout.edit("shop.py", ", frozen=True", "")
    checkout.edit("shop.py", "name: str", "name: str\n    _id: int")
    assert [each["subject"] for each in checkout.report()["findings"]] == ["Message", "Row._id"]
