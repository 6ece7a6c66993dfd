"""Tests a port of the outbox and the dispatcher. docs/porting-delivery.md has the protocol.

A *script* is a list of steps with expectations: a shipped scenario, or a generated history that
expects what the reference did. `Player` carries out one script, acting as the user, the sign-in
and the server. `ScriptRunner` gives each script a folder, kills the port where a script says so,
and compares. `explain` turns the failures into a report.
"""

from .reference import ReferenceDevice
from .runner import ScriptRunner
from .samples import USERS
from .scenarios import actions, scenarios
from .suite import DeliverySuite

__all__ = ["USERS", "DeliverySuite", "ReferenceDevice", "ScriptRunner", "actions", "scenarios"]
