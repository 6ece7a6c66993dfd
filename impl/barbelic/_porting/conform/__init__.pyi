from .port import CannotStart, InteractivePort, Port, PortFailed, PortFault, kill_tree
from .report import SuiteReport, counts, cut
from .runner import MAX_FAULTS, MAX_TIMEOUTS, CaseResult
from .suite import ConformanceSuite, PrepareSuite

__all__ = [
    "MAX_FAULTS",
    "MAX_TIMEOUTS",
    "CannotStart",
    "CaseResult",
    "ConformanceSuite",
    "InteractivePort",
    "Port",
    "PortFailed",
    "PortFault",
    "PrepareSuite",
    "SuiteReport",
    "counts",
    "cut",
    "kill_tree",
]
