from .baseline import Baseline, Entry
from .canary import require_working_gate
from .check import check_app
from .report import AppReport

__all__ = ["AppReport", "Baseline", "Entry", "check_app", "require_working_gate"]
