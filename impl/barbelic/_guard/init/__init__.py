"""`barbelic init`: describes a project's contract, and writes the fixtures that hold it.

For each promise, twins.py proposes an accepted and a forbidden line, and verify.py keeps the pair
that mypy tells apart. suite.py writes those as cases. table.py and building.py edit pyproject.toml.
"""

from .run import InitReport, initialize

__all__ = ["InitReport", "initialize"]
