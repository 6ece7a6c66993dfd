"""`--users`: each finding lists the lines of real code that it breaks."""

import pytest

MODULE, APP = "shop/__init__.py", "app/main.py"
SOURCE = """\
from dataclasses import dataclass
from typing import Literal

Speed = Literal["post", "courier"]

@dataclass
class Quote:
    cents: int

def quote(sku: str) -> Quote: ...
def refund() -> None: ...
def _rate() -> int: ...
"""
USES = """\
import shop
from shop import Quote, Speed, quote

price = quote("tea")
print(price.cents + 1)
speed: Speed = "post"
already_wrong: int = "text"
shop.refund()  # type: ignore[misc]
def untyped():
    return shop._rate()
"""
WORDS = ("--against", "HEAD", "--users", "app")


@pytest.fixture
def shop(checkout):
    checkout.write("pyproject.toml", '[tool.barbelic.contract]\npackages = ["shop"]\n')
    checkout.write(MODULE, SOURCE)
    checkout.write(APP, USES)
    checkout.commit()
    return checkout


def broken(shop, *words):
    findings = shop.report(*(words or WORDS))["findings"]
    return {each["subject"]: [line["line"] for line in each["breaks"]] for each in findings}


def test_each_finding_lists_the_lines_that_it_breaks(shop):
    assert broken(shop) == {}
    shop.edit(MODULE, "cents: int", "cents: str")
    shop.edit(MODULE, '"post", ', "")
    shop.edit(MODULE, "def refund() -> None: ...\n", "")
    shop.edit(MODULE, "sku: str", "code: str")
    assert broken(shop) == {"Quote.cents": [5], "Speed": [6], "refund": [8], "quote(sku)": []}
    summary = shop.guard(*WORDS, "--format", "markdown")[1]
    assert "the change breaks 3 lines in 1 file" in summary
    assert "- Breaks: 1 line in 1 file\n  - app/main.py:5" in summary


def test_an_error_that_no_finding_explains_is_a_finding(shop):
    shop.write("shop/other.py", "__all__ = ['_rate']\ndef _rate() -> int: ...\n")  # a namesake
    shop.commit()
    shop.edit(MODULE, "_rate", "_fee")
    shop.write("shop/other.py", "")
    status, output = shop.guard(*WORDS)
    assert (status, "no other finding explains" in output, f"{APP}:10" in output) == (1, True, True)


def test_a_user_may_live_in_another_repository_with_an_installed_copy(shop, tmp_path):
    (other := tmp_path / "other/.git").mkdir(parents=True)
    (other.parent / "use.py").write_text("from shop.old import gone\ngone()\n")
    (other.parent / "shop").mkdir()
    for root in (shop.root, other.parent):
        (root / "shop/old.py").write_text("def gone() -> None: ...\n")
        (root / MODULE).write_text(SOURCE)
    shop.commit()
    (shop.root / "shop/old.py").unlink()
    assert list(broken(shop, "--against", "HEAD", "--users", "../other").values()) == [[1]]


def test_users_that_were_not_checked_are_never_a_pass(shop):
    assert "needs --against" in shop.refusal("--users", "app")
    assert "neither a folder nor" in shop.refusal(*WORDS, "absent")
    shop.write(APP, "print()\n")
    assert "no file there imports" in shop.refusal(*WORDS)
    shop.write(APP, "import shop\ndef (\n")
    assert "main.py:2" in shop.refusal(*WORDS)
