from .baseline import Baseline, Entry
from .check import check_app
from .project import Project, find_project

__all__ = ["Baseline", "Entry", "Project", "check_app", "find_project"]
