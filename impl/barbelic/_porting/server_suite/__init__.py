"""Tests any implementation of the v5 functions, through its public calls alone.

A check is a public function of one of the modules that `suite` lists. It takes two `ApiUser`s, and
its docstring is the rule that it tests, which a failure shows.
"""

from .suite import ServerSuite

__all__ = ["ServerSuite"]
