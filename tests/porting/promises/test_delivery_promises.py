"""Verdicts on the reply table and the scenarios."""

import pytest

from barbelic._porting.promises import replies, scenarios

TABLE = replies.read()["replies"]


def after(old, new):
    table = {number: rule.replace(old, new) for number, rule in TABLE.items()}
    assert table != TABLE
    return [
        f"{f.subject} {f.change}" for f in replies.judge({"replies": TABLE}, {"replies": table})
    ]


def test_a_changed_meaning_is_one_finding_that_names_the_reply():
    assert after('"gone"', '"all_wait"') == ["a reply LG404 meant gone, and now means all_wait"]
    assert after("[413]", "[413, 418]") == ["a reply 418 meant row_waits, and now means rejected"]
    assert after('"22???"', '"220??"') == ["a reply 22??? meant rejected, and now means row_waits"]


def test_an_order_matters_only_where_rules_overlap():
    assert after('"LG001", "LG422"', '"LG422", "LG001"') == []
    rules = sorted(TABLE.values(), key=lambda rule: "42501" not in rule)
    found = replies.judge({"replies": TABLE}, {"replies": dict(enumerate(rules))})
    assert [each.subject for each in found] == ["a reply 401 42501"]


@pytest.mark.parametrize(
    ("new", "verdicts"),
    [
        ({"a": "1 2 passes"}, []),
        ({"a": "1 2 passes", "b": "3 4 passes"}, ["compatible"]),
        ({"a": "1 2 passes", "b": "3 4 fails"}, ["breaking", "compatible"]),
        ({"a": "1 2 fails"}, ["breaking"]),
        ({"a": "1 9 passes"}, ["breaking"]),
        ({"a": "9 9 passes"}, ["weakened"]),
        ({}, ["weakened"]),
    ],
)
def test_a_changed_scenario(new, verdicts):
    found = scenarios.judge({"scenarios order": {"a": "1 2 passes"}}, {"scenarios order": new})
    assert [each.verdict for each in found] == verdicts
