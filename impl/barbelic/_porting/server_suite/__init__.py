"""Tests any implementation of the v5 functions, through its public calls alone."""

from .suite import ServerSuite

__all__ = ["ServerSuite"]
