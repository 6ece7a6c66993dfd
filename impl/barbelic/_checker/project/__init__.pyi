from .branches import other_targets
from .build import UnreadableSource, build_interfaces, importers
from .canary import require_found
from .config import config_text, find_config, folders_up_from, mypy_setting, setting_line
from .delegates import find_delegates
from .environment import Environment, holds_module, installed_versions
from .files import paths_read
from .finder import (
    find_project,
    find_projects,
    nested_projects,
    require_description,
    workspace_root,
)
from .model import FIXTURES, SAVE_CONTRACT, Project, is_checkout
from .options import OWN_VALUES
from .result_cache import (
    Inputs,
    cached_result,
    depends_on,
    fingerprint,
    is_plugin_code,
    load_result,
    own_code,
    paths_below,
    store_result,
    unchanged,
)
from .session import Scan, diagnose, diagnose_strictly, scan
from .settings import MypySettings, Weakening
from .siblings import sibling_roots
from .silencers import ignores, no_type_checks
from .sources import UNPARSED, SourceFile, find_sources, without_clashes
from .usage import read_usage

__all__ = [
    "FIXTURES",
    "OWN_VALUES",
    "SAVE_CONTRACT",
    "UNPARSED",
    "Environment",
    "Inputs",
    "MypySettings",
    "Project",
    "Scan",
    "SourceFile",
    "UnreadableSource",
    "Weakening",
    "build_interfaces",
    "cached_result",
    "config_text",
    "depends_on",
    "diagnose",
    "diagnose_strictly",
    "find_config",
    "find_delegates",
    "find_project",
    "find_projects",
    "find_sources",
    "fingerprint",
    "folders_up_from",
    "holds_module",
    "ignores",
    "importers",
    "installed_versions",
    "is_checkout",
    "is_plugin_code",
    "load_result",
    "mypy_setting",
    "nested_projects",
    "no_type_checks",
    "other_targets",
    "own_code",
    "paths_below",
    "paths_read",
    "read_usage",
    "require_description",
    "require_found",
    "scan",
    "setting_line",
    "sibling_roots",
    "store_result",
    "unchanged",
    "without_clashes",
    "workspace_root",
]
