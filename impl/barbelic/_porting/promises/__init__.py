"""Guards the parts of the save contract that are not types, such as limits, schemas and SQL.

For each part, one function reads today's state into sections of the lock, and another compares
two locks and yields findings. docs/promises.md lists the verdicts.
"""

from . import commands, identity, kit_facts, kit_verdicts, replies, scenarios, sql

__all__ = ["commands", "identity", "kit_facts", "kit_verdicts", "replies", "scenarios", "sql"]
