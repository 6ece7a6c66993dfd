"""`barbelic init`: describes a project's contract, and writes the fixtures that hold it."""

from .run import InitReport, initialize

__all__ = ["InitReport", "initialize"]
