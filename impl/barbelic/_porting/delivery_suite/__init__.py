"""Tests a port of the outbox and the dispatcher. docs/porting-delivery.md has the protocol."""

from .reference import ReferenceDevice
from .samples import USERS
from .scenarios import scenario_files
from .suite import DeliverySuite

__all__ = ["USERS", "DeliverySuite", "ReferenceDevice", "scenario_files"]
