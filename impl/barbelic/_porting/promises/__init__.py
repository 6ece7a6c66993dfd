"""What Barbelic promises beyond its types. A module reads sections of the lock, and judges them."""

from . import commands, identity, kit_facts, kit_verdicts, replies, scenarios, sql

__all__ = ["commands", "identity", "kit_facts", "kit_verdicts", "replies", "scenarios", "sql"]
