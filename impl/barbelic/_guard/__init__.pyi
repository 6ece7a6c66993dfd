from .findings import ACCEPT, Finding, Witness, breaking, compatible, weakened
from .judgement import Extras, Judgement, judge_project
from .lockfile import Facts, Lock, parse_lock, section
from .project import find_project, find_projects

__all__ = [
    "ACCEPT",
    "Extras",
    "Facts",
    "Finding",
    "Judgement",
    "Lock",
    "Witness",
    "breaking",
    "compatible",
    "find_project",
    "find_projects",
    "judge_project",
    "parse_lock",
    "section",
    "weakened",
]
