from .port import CannotStart, Port
from .report import Report, counts, cut
from .runner import MAX_TIMEOUTS, Ruling
from .suite import PrepareSuite, Suite

__all__ = [
    "MAX_TIMEOUTS",
    "CannotStart",
    "Port",
    "PrepareSuite",
    "Report",
    "Ruling",
    "Suite",
    "counts",
    "cut",
]
