"""The tools' `--json` outputs. test_schemas.py has those of prepare, save, sync and outbox."""

import json

import pytest
from jsonschema import Draft202012Validator

from tests.support import samples
from tests.support.cli import BARBELIC, ROOT, as_lines, barbelic, json_lines

LEADING = ("ok", "version", "step")
CONTRACT = """\
from typing import NewType
OrderId = NewType("OrderId", str)
def cancel(order: OrderId) -> None: ...
"""


def printed(name, *words, **options):
    """The lines, once each fits its schema, and no longer does without a field."""
    schema = Draft202012Validator(json.loads((ROOT / f"contracts/schemas/{name}.json").read_text()))
    lines = json_lines(barbelic(*words, **options).stdout)
    assert lines
    for line in lines:
        schema.validate(line)
        assert not schema.is_valid({key: line[key] for key in line if key not in LEADING})
    return lines


def test_kit_server_and_demo(tmp_path):
    assert printed("kit-report", "kit", "--json", "--check", tmp_path / "kit")[0]["stale"]
    assert printed("server-report", "server", "export", "--json", tmp_path / "sql")[0]["wrote"]
    printed("demo-line", "demo", "--json")


def test_conform():
    words = ["conform", "--json", "--only", "ids/*", "--fuzz", "2", "--"]
    assert printed("conform-report", *words, *BARBELIC, "prepare")[0]["ok"]
    assert printed("conform-report", *words, "cat")[0]["failures"]


def test_a_choice(tmp_path):
    store = ["--store", tmp_path, "--json"]
    barbelic("save", "--stored-rows", *store, stdin=as_lines([{"kind": "unknown"}]))
    barbelic("save", *store, stdin=as_lines([samples.command("plan_edit")]))
    barbelic("sync", *store, "--server", "embedded", "--user", samples.USER)
    assert not printed("outbox-choice", "outbox", *store, "--keep-mine", "2")[0]["ok"]
    assert printed("outbox-choice", "outbox", *store, "--discard", "1")[0]["ok"]


@pytest.mark.slow
def test_check_guard_and_mutate(tmp_path):
    table = '[project]\nversion = "1.0"\n[tool.barbelic.contract]\npackages = ["shop"]\n'
    (tmp_path / "pyproject.toml").write_text(table)
    (tmp_path / "shop.py").write_text(CONTRACT)
    (tmp_path / "app.py").write_text("from shop import cancel\ncancel('7')\n")
    barbelic("init", cwd=tmp_path)
    assert printed("check-report", "check", "--json", "app.py", cwd=tmp_path)[0]["findings"]
    assert printed("mutate-report", "guard", "--json", "--mutate", cwd=tmp_path)[0]["mutants"]
    (tmp_path / "shop.py").write_text(CONTRACT.replace("order: OrderId", "order: str"))
    assert printed("guard-report", "guard", "--json", cwd=tmp_path)[0]["findings"][0]["witness"]
