"""`barbelic check`: proves the guarantees."""

import argparse

from .._gate import GateError
from .._gate.cases import load_cases
from .._gate.judge import judge
from .._gate.run_mypy import check_cases
from .._gate.workspace import workspace
from .terminal import CannotRun, say


def configure(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> int:
    try:
        cases = load_cases()
        with workspace("fixtures") as folder:
            failures = judge(cases, check_cases(cases, folder))
    except GateError as fault:
        raise CannotRun(str(fault)) from None
    for each in failures:
        say(f"{each.case.file}:{each.case.offset + each.line}: {each.text}", "bad")
        say(f"    wanted {each.wanted}, got {each.got}")
    for name in dict.fromkeys(case.guarantee for case in cases):
        broken = any(each.case.guarantee == name for each in failures)
        say(f"{'FAIL' if broken else 'ok  '}  {name}", "bad" if broken else "good")
    return 1 if failures else 0
