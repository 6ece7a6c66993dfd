"""Checks that a port's compiler refuses what the contract forbids.

The cases are listed in contracts/guarantees.json. A port has one source file for each, in which two
lines are marked: one that must compile, and its twin that must not. The suite compiles the file
once with each line.

    twins.py     finds the two lines, and checks that they differ in one point
    compiler.py  runs the port's compiler on one version of a file
    suite.py     gives each case its verdict
"""

from .suite import TypesSuite

__all__ = ["TypesSuite"]
