from .port import CannotStart, Conversation, Fault, Port, PortFailed, kill_tree
from .report import Report, counts, cut
from .runner import MAX_FAULTS, MAX_TIMEOUTS, Ruling
from .suite import PrepareSuite, Suite

__all__ = [
    "MAX_FAULTS",
    "MAX_TIMEOUTS",
    "CannotStart",
    "Conversation",
    "Fault",
    "Port",
    "PortFailed",
    "PrepareSuite",
    "Report",
    "Ruling",
    "Suite",
    "counts",
    "cut",
    "kill_tree",
]
