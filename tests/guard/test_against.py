"""`--against`: the old version comes whole from the ref, with its description."""

import shutil

import pytest

from barbelic._cli.main import main

SETTINGS, MODULE = "pyproject.toml", "shop/__init__.py"
TABLE = '[project]\nversion = "1.0"\n[tool.barbelic.contract]\npackages = ["shop"]\n'
IDS = 'from typing import NewType\nSku = NewType("Sku", str)\n'
QUOTE = "def quote(sku: Sku) -> int: ...\n"
AGAINST = ("--against", "HEAD")


def refused(checkout, ref="HEAD"):
    findings = checkout.report("--against", ref)["findings"]
    return [f"{each['subject']} {each['change']}" for each in findings if not each["allowed"]]


@pytest.fixture
def shop(checkout):
    checkout.write(SETTINGS, TABLE)
    checkout.write(MODULE, IDS + QUOTE)
    checkout.commit()
    return checkout


def test_a_workspace_sibling_is_read_from_the_ref(checkout):
    checkout.write(SETTINGS, '[tool.uv.workspace]\nmembers = ["libs/*"]\n')
    checkout.write(f"libs/ids/{SETTINGS}", '[project]\nname = "ids"\n')
    checkout.write("libs/ids/src/ids/__init__.py", IDS)
    checkout.write(f"libs/shop/{SETTINGS}", TABLE)
    checkout.write(f"libs/shop/{MODULE}", "from ids import Sku as Sku\n" + QUOTE)
    checkout.commit()
    assert refused(checkout) == []
    checkout.write("libs/ids/src/ids/__init__.py", "Sku = str\n")
    assert "Sku" in str(refused(checkout))
    checkout.git("mv", "libs/ids", "libs/keys")
    assert "Sku" in str(refused(checkout))


def test_a_submodule_is_read_at_the_commit_that_the_ref_names(shop):
    shop.write("shop/ids/__init__.py", IDS)
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Ids"]):
        shop.git("-C", "shop/ids", *words)
    shop.write(MODULE, "from shop.ids import Sku\n" + QUOTE)
    shop.commit()
    shop.write("shop/ids/__init__.py", "Sku = str\n")
    assert "Sku" in str(refused(shop))
    shop.git("-C", "shop/ids", "commit", "--no-gpg-sign", "-am", "Plain")
    assert "Sku" in str(refused(shop))
    (shop.root / "shop/ids/.git").rename(shop.root.parent / "gone")
    assert "git submodule update" in shop.refusal(*AGAINST)


def test_a_linked_folder_is_read_from_the_ref(shop):
    shop.write("common/ids/__init__.py", IDS)
    (shop.root / "shop/ids").symlink_to("../common/ids")
    shop.commit()
    shop.write("common/ids/__init__.py", "Sku = str\n")
    assert "Sku" in str(refused(shop))
    shutil.move(shop.root / "common", shop.root.parent)
    (shop.root / "shop/ids").unlink()
    (shop.root / "shop/ids").symlink_to("../../common/ids")
    shop.commit()
    assert "outside the repository" in shop.refusal(*AGAINST)


@pytest.mark.parametrize("name", ["models", "conversions"])
def test_a_generated_module_that_git_ignores_stops_the_run(shop, name):
    shop.write(".gitignore", f"{name}.py\n")
    shop.write(f"shop/{name}.py", IDS)
    assert "without --against" in shop.refusal(*AGAINST)


def test_a_branch_is_not_blamed_for_what_the_ref_has_gained_nor_excused_by_its_rise(shop):
    shop.git("checkout", "-b", "trunk")
    shop.write(MODULE, IDS + QUOTE + "def refund() -> None: ...\n")
    shop.edit(SETTINGS, "1.0", "2.0")
    shop.commit()
    shop.git("checkout", "-b", "behind", "HEAD~")
    assert shop.report("--against", "trunk")["findings"] == []
    shop.write(MODULE, IDS)
    shop.edit(SETTINGS, "1.0", "2.0")
    assert refused(shop, "trunk") == ["quote was removed from shop"]
    shop.edit(SETTINGS, "2.0", "3.0")
    assert refused(shop, "trunk") == []


def test_a_failure_of_git_is_reported_in_its_own_words(shop):
    shop.write(".git/config", "[broken")
    assert "bad config line" in shop.refusal(*AGAINST)


def test_a_description_that_asks_for_less_is_a_weakening(shop):
    shop.write(MODULE, IDS + "class Failure: ...\nclass Token: ...\n")
    shop.write("stock.py", "def count() -> int: ...\n")
    shop.edit(SETTINGS, '["shop"]', '["shop", "stock"]\nmust-use = ["shop.Failure"]')
    shop.edit(SETTINGS, "must-use", 'factory-only = ["shop.Token"]\nmust-use')
    assert shop.guard("--accept")[0] == 0
    shop.commit()
    shop.write(SETTINGS, TABLE + 'replaceable = ["shop.Token"]\n')
    wanted = [
        "stock was dropped from packages",
        "shop.Token was dropped from factory-only",
        "shop.Failure was dropped from must-use",
        "shop.Token was added to replaceable",
    ]
    assert refused(shop) == wanted
    assert [f"{f['subject']} {f['change']}" for f in shop.report()["findings"]] == wanted
    shop.write(SETTINGS, "")
    assert "pyproject.toml" in shop.refusal(*AGAINST)


def test_a_key_that_forbids_and_permits_is_weakened_either_way_but_not_by_a_new_name(shop):
    shop.write(SETTINGS, TABLE + 'fresh-starts = ["shop.quote"]\n')
    assert refused(shop) == ["shop.quote was added to fresh-starts"]
    shop.commit()
    shop.write(MODULE, IDS + QUOTE + "def start() -> int: ...\n")
    shop.edit(SETTINGS, "shop.quote", "shop.start")
    assert refused(shop) == ["shop.quote was dropped from fresh-starts"]


def test_a_rule_that_is_switched_off_and_a_baseline_that_grows_are_listed(shop):
    shop.write(SETTINGS, TABLE + '[tool.barbelic]\nignore = ["cast"]\n')
    shop.write("app.py", "from shop import quote\nquote('x')\n")
    assert main(["check", "app.py", "--write-baseline"]) == 0
    shop.capture.readouterr()
    assert shop.report(*AGAINST)["notes"] == [
        "the rule cast is newly switched off",
        "barbelic-baseline.json grew by 1 violation",
    ]
