import pytest

from barbelic._cli.main import main
from barbelic._gate.rules import RULES


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_explained_with_both_examples(capsys, name):
    assert main(["explain", name]) == 0
    said = " ".join(capsys.readouterr().out.split())
    rule = RULES[name]
    assert all(" ".join(text.split()) in said for text in (rule.reason, rule.fails, rule.passes))


def test_without_a_name_the_rules_are_listed(capsys):
    assert main(["explain"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == list(RULES)


def test_an_unknown_rule_gets_the_nearest(capsys):
    assert main(["explain", "rewraped"]) == 2
    assert "did you mean rewrapped?" in capsys.readouterr().err
