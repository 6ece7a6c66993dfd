"""The rules in words: for `barbelic explain`, and for docs/rules.md."""

from collections.abc import Iterable
from textwrap import dedent, fill

from barbelic._gate.rules.rule import Rule

_WIDTH = 100


def explanation(rule: Rule) -> str:
    """Markdown that also reads well in a terminal."""
    kind = f" Its findings have the kind `{rule.kind}`." if rule.older_kind else ""
    blocks = [
        f"### {rule.name}",
        fill(rule.summary + kind, _WIDTH),
        fill(rule.reason, _WIDTH, break_on_hyphens=False),
        fill(f"Fix: {rule.fix}", _WIDTH, break_on_hyphens=False),
        "This fails:",
        _code(rule, rule.fails),
        "This passes:",
        _code(rule, rule.passes),
    ]
    return "\n\n".join(blocks)


def table(rules: Iterable[Rule]) -> str:
    rows = (f"| [`{rule.name}`](#{rule.name}) | {rule.summary} |" for rule in rules)
    return "\n".join(["| Rule | What it finds |", "|---|---|", *rows])


def _code(rule: Rule, example: str) -> str:
    return f"```{rule.language}\n{dedent(example).strip()}\n```"
