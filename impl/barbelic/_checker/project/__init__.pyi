from .config import CONFIG_NAMES, config_text, find_config, setting_line
from .environment import find_environment
from .recall import own_code, paths_below, remembered
from .session import Scan, diagnose, scan, vocabulary_for
from .settings import Settings, Weakening
from .silencers import ignores, no_type_checks
from .sources import Source, find_sources, without_clashes

__all__ = [
    "CONFIG_NAMES",
    "Scan",
    "Settings",
    "Source",
    "Weakening",
    "config_text",
    "diagnose",
    "find_config",
    "find_environment",
    "find_sources",
    "ignores",
    "no_type_checks",
    "own_code",
    "paths_below",
    "remembered",
    "scan",
    "setting_line",
    "vocabulary_for",
    "without_clashes",
]
