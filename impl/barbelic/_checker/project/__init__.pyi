from .branches import other_targets
from .build import Unreadable, build_interfaces
from .canary import require_found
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
from .options import OWN_VALUES
from .recall import (
    Inputs,
    depends_on,
    keep,
    lookup,
    observe,
    own_code,
    paths_below,
    remembered,
    unchanged,
)
from .session import Scan, diagnose, scan
from .settings import Settings, Weakening
from .siblings import sibling_roots
from .silencers import ignores, no_type_checks
from .sources import UNPARSED, Source, find_sources, without_clashes
from .usage import read_usage

__all__ = [
    "OWN_VALUES",
    "SAVE_CONTRACT",
    "UNPARSED",
    "Environment",
    "Inputs",
    "Project",
    "Scan",
    "Settings",
    "Source",
    "Unreadable",
    "Weakening",
    "build_interfaces",
    "config_text",
    "depends_on",
    "diagnose",
    "find_config",
    "find_project",
    "find_projects",
    "find_sources",
    "folders_up_from",
    "ignores",
    "is_checkout",
    "keep",
    "lookup",
    "mypy_setting",
    "nested_projects",
    "no_type_checks",
    "observe",
    "other_targets",
    "own_code",
    "paths_below",
    "read_usage",
    "remembered",
    "require_description",
    "require_found",
    "scan",
    "setting_line",
    "sibling_roots",
    "unchanged",
    "without_clashes",
    "workspace_root",
]
