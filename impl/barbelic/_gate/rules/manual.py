"""The rules in words: for `barbelic explain`, and for docs/rules.md.

To bring that page up to date: python -m barbelic._gate.rules.manual docs/rules.md
"""

import re
import sys
from pathlib import Path
from textwrap import dedent, fill

from barbelic._gate.rules import example
from barbelic._gate.rules.catalogue import RULES
from barbelic._gate.rules.rule import Rule

_WIDTH = 100


def explanation(rule: Rule) -> str:
    """Markdown that also reads well in a terminal."""
    blocks = [
        f"### {rule.name}",
        fill(rule.summary, _WIDTH),
        fill(rule.reason, _WIDTH, break_on_hyphens=False),
        fill(f"Fix: {rule.fix}", _WIDTH, break_on_hyphens=False),
        "This fails:",
        _code(rule, rule.fails),
        "This passes:",
        _code(rule, rule.passes),
    ]
    return "\n\n".join(blocks)


def _table() -> str:
    rows = (f"| [`{rule.name}`](#{rule.name}) | {rule.summary} |" for rule in RULES.values())
    return "\n".join(["| Rule | What it finds |", "|---|---|", *rows])


def _code(rule: Rule, example: str) -> str:
    return f"```{rule.language}\n{dedent(example).strip()}\n```"


def with_rules(page: str) -> str:
    """The page, with what stands between its `<!-- … -->` marks brought up to date."""
    contract = [f"```toml\n{example.TABLE}```", f"```py\n{example.SOURCE}```"]
    parts = {
        "table": _table(),
        "rules": "\n\n".join([*contract, *map(explanation, RULES.values())]),
    }
    marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    return marked.sub(lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", page)


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(with_rules(page.read_text("utf-8")), "utf-8")
