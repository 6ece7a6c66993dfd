"""Each rule's own examples, and the save contract's cases, all in one app with both contracts."""

import re
from textwrap import dedent

import pytest

from barbelic._files import shipped
from barbelic._gate.cases import load_cases
from barbelic._gate.rules import RULES, example
from barbelic._gate.rules.manual import with_rules
from tests.gate.rules.marks import app_files, found, marked
from tests.support.cli import ROOT

EXAMPLES = {
    f"example_{rule.name.replace('-', '_')}_{side}.py": example.IMPORT
    + dedent(getattr(rule, side)).replace("  # found", f"  # -> {rule.name}")
    for rule in RULES.values()
    if rule.find
    for side in ("fails", "passes")
}
CASES = app_files(
    *("dishonest", "honest", "own", "helpers", "stale", "results", "wrappers", "billing"),
    *("outcomes", "untyped", "distant", "aliased", "asynchronous", "bare_ids", "test_bare_ids"),
    *("words", "losses", "lookalikes", "unchecked"),
)
FIXTURES = [case for case in load_cases() if case.file.parent == shipped("typecheck_fixtures")]
IGNORED = {
    f"{case.name}.py": re.sub("# ER: .*", "# type: ignore", case.source) for case in FIXTURES
}
SETTINGS = '[tool.mypy]\nenable_error_code = ["exhaustive-match"]\n'


@pytest.fixture(scope="module")
def findings(new_app):
    table = example.TABLE.replace('["shop"]', '["shop", "money"]').replace(
        'Draft"]', 'Draft", "money.Hold"]', 1
    )
    files = {"pyproject.toml": SETTINGS + table, "shop.py": example.SOURCE, **app_files("money")}
    with pytest.MonkeyPatch.context() as patch:  # each file stands for an app of its own
        patch.setattr("barbelic._gate.rules.practice.MANY_FILES", 1000)
        return new_app(files | EXAMPLES | CASES | IGNORED).findings()


@pytest.mark.parametrize("name", EXAMPLES | CASES)
def test_each_marked_line_gets_its_finding_and_no_other_line_gets_any(findings, name):
    source = (EXAMPLES | CASES)[name]
    assert found(findings, name, source) == marked(source)
    assert bool(marked(source)) or "fails" not in name


def test_a_contracts_own_code_may_make_its_values(findings):
    assert [each for each in findings if each["path"] in ("shop.py", "money.py")] == []


def test_an_ignore_hides_no_line_that_a_guarantee_forbids(findings):
    hidden = (each for each in findings if each["path"] in IGNORED and each["rule"] == "hidden")
    assert {(each["path"], each["line"]) for each in hidden} == {
        (f"{case.name}.py", each.line) for case in FIXTURES for each in case.expectations
    }


def test_a_finding_has_one_name(findings):
    assert [each for each in findings if each["rule"] != each["kind"]] == []


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("violation", "pass the CustomerId that is meant"),
        ("cast", "parse the value with parse_customer_id"),
        ("hand_made", "get the Draft from new_order or open_order, or list "),
        ("dropped_result", "handle the Placed | Declined, or write `_ = ...` if you mean it"),
    ],
)
def test_a_fix_names_the_users_own_types(findings, name, fix):
    fixes = (each["fix"] for each in findings if each["path"] == f"example_{name}_fails.py")
    assert any(each.startswith(fix) for each in fixes)


def test_a_parsers_result_is_not_sent_back_to_the_parser(findings):
    own = (each for each in findings if each["path"] == "results.py")
    (fix,) = (each["fix"] for each in own if "Ok[UserId]" in each["message"])
    assert fix.startswith("take the UserId out of the ")


def test_one_cause_is_one_finding_with_its_steps_and_its_other_places(findings):
    lines = CASES["bare_ids.py"].split("\n")
    own = (each for each in findings if each["path"] == "bare_ids.py" and each["others"])
    finding = next(each for each in own if each["rule"] == "any")
    places = [*finding["steps"], *finding["others"]]
    assert [lines[each["line"] - 1].split("  #")[0].strip() for each in places] == [
        "data = json.loads(body)",
        'mail(data["to"])',
        'mail(data["copy"])',
    ]


def test_the_manual_is_made_from_the_rules():
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")
    assert page == with_rules(page), "run: python -m barbelic._gate.rules.manual docs/rules.md"
