from .config import config_text, find_config, folders_up_from, mypy_setting, setting_line
from .environment import Environment
from .finder import (
    find_project,
    find_projects,
    nested_projects,
    require_description,
    workspace_root,
)
from .model import SAVE_CONTRACT, Project, is_checkout
from .recall import own_code, paths_below, remembered
from .session import Scan, diagnose, scan, vocabulary_for
from .settings import Settings, Weakening
from .silencers import ignores, no_type_checks
from .sources import Source, find_sources, without_clashes

__all__ = [
    "SAVE_CONTRACT",
    "Environment",
    "Project",
    "Scan",
    "Settings",
    "Source",
    "Weakening",
    "config_text",
    "diagnose",
    "find_config",
    "find_project",
    "find_projects",
    "find_sources",
    "folders_up_from",
    "ignores",
    "is_checkout",
    "mypy_setting",
    "nested_projects",
    "no_type_checks",
    "own_code",
    "paths_below",
    "remembered",
    "require_description",
    "scan",
    "setting_line",
    "vocabulary_for",
    "without_clashes",
    "workspace_root",
]
