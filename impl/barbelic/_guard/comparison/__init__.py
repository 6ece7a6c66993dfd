"""Compares two versions of a contract, and passes only what a rule shows to be safe.

A name's description is its `Symbol`. Each aspect in which two descriptions differ goes to the rule
for that aspect. The rule says that the change is breaking, weakened or compatible, or that no
program can notice it. If there is no rule, or the rule says nothing, the change is refused.

targets.py       the way in: repeats the comparison for each platform and Python version
descriptions.py  finds the aspects that differ, and asks their rules
names.py         the rules for modules, exports and aliases
classes.py, members.py, calls.py, generics.py and types.py have the other rules
versions.py      pairs the definitions of the two versions, and relates their types
programs.py      writes the programs that may prove a finding, and witnesses.py runs them
"""

from barbelic._guard.comparison.targets import ContractVersion, compare, other_targets
from barbelic._guard.comparison.versions import VersionPair

__all__ = ["ContractVersion", "VersionPair", "compare", "other_targets"]
