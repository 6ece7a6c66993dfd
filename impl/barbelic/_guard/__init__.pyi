from .baselines import NotAtRef
from .findings import ACCEPT, Finding, Witness, breaking, compatible, weakened
from .judgement import Extras, Judgement, judge_project
from .lockfile import Facts, Lock, parse_lock, section
from .project import find_project, find_projects, require_still_described
from .users import BrokenLine

__all__ = [
    "ACCEPT",
    "BrokenLine",
    "Extras",
    "Facts",
    "Finding",
    "Judgement",
    "Lock",
    "NotAtRef",
    "Witness",
    "breaking",
    "compatible",
    "find_project",
    "find_projects",
    "judge_project",
    "parse_lock",
    "require_still_described",
    "section",
    "weakened",
]
