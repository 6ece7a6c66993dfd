"""Tests a port of the outbox and the dispatcher. docs/porting-delivery.md has the protocol."""

from .referee import Referee
from .reference import ReferenceDevice
from .samples import USERS
from .scenarios import actions, rules, scenario_files
from .suite import DeliverySuite

__all__ = [
    "USERS",
    "DeliverySuite",
    "Referee",
    "ReferenceDevice",
    "actions",
    "rules",
    "scenario_files",
]
