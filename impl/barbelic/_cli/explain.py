"""`barbelic explain`: what a rule finds, why, and how to fix it."""

import argparse

from barbelic._checker import did_you_mean
from barbelic._cli.terminal import CannotRun, say
from barbelic._gate.rules import RULES, explanation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="without it, list the rules")


def run(arguments: argparse.Namespace) -> int:
    if arguments.rule is None:
        width = max(map(len, RULES))
        for rule in RULES.values():
            say(f"{rule.name:{width}}  {rule.summary}")
        return 0
    name = arguments.rule.strip().lower().replace("_", "-")
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "; `barbelic explain` lists them"
        raise CannotRun(f"there is no rule {arguments.rule}{hint}")
    for line in explanation(RULES[name]).removeprefix("### ").split("\n"):
        say(line)
    return 0
