from .findings import ACCEPT, Finding, Witness, breaking, compatible, weakened
from .judgement import Extras, Judgement, judge_project
from .lockfile import Facts, Lock, parse_lock, section
from .project import Project, find_project

__all__ = [
    "ACCEPT",
    "Extras",
    "Facts",
    "Finding",
    "Judgement",
    "Lock",
    "Project",
    "Witness",
    "breaking",
    "compatible",
    "find_project",
    "judge_project",
    "parse_lock",
    "section",
    "weakened",
]
