"""The command on a copy of Barbelic, after changes that no type shows."""

import pytest

pytestmark = pytest.mark.slow


def refused(copy):
    findings = copy.report("--accept")["findings"]
    return [f"{each['subject']} {each['change']}" for each in findings if not each["allowed"]]


def test_a_rule_a_flag_an_output_and_a_migration_are_each_held(copy):
    copy.edit("impl/barbelic/_save/dispatch/reply_table.py", '("gone", (', '("row_waits", (')
    copy.edit("impl/barbelic/_cli/save.py", '"--stored-rows"', '"--rows", dest="stored_rows"')
    copy.edit("impl/barbelic/_porting/kit/outputs.py", "    left: int", "    remaining: int")
    copy.edit("impl/barbelic/_save/server/migrations/0001_barbelic_tables.sql", "-- ", "--  ")
    copy.edit("impl/barbelic/_cli/sync.py", "import argparse", "import argparse; print('hello')")
    copy.edit("impl/barbelic/_cli/save.py", ', "value": fields_json(outcome.value)}', "}")
    copy.edit("impl/barbelic/_porting/kit/outputs.py", "    seed: int\n", "    start: int\n")
    found = refused(copy)
    assert any("seed in conform-report.json was removed" in text for text in found)
    for text in (
        "a reply LG404 meant gone, and now means row_waits",
        "barbelic save --stored-rows was removed",
        "barbelic save --json no longer prints value, value.outcome, value.recordId",
        "$.left in sync-report.json was removed",
        "migration 0001_barbelic_tables.sql was changed",
    ):
        assert text in found


def test_a_rule_that_changes_outside_the_table_fails_its_scenarios(copy):
    assert refused(copy) == []  # which caches the outcomes
    replies = "impl/barbelic/_save/dispatch/replies.py"
    copy.edit(replies, "\n\ndef ", "\n\nfrom .reply_table import meaning_of as _listed\n"
        "def meaning_of(code, status):\n"
        "    return _listed('XX000' if code == 'LG404' else code, status)\n\n\ndef ")  # fmt: skip
    [finding] = [text for text in refused(copy) if text.startswith("scenario ")]
    assert "replies/gone" in finding
    assert finding.endswith("now fails on Barbelic's own outbox")
