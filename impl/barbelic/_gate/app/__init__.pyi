from .baseline import Baseline, Entry
from .check import check_app

__all__ = ["Baseline", "Entry", "check_app"]
