from .contract import (
    CannotCheck,
    Contract,
    builtin_contract,
    did_you_mean,
    find_contract,
    read_contract,
    read_tool_table,
)
from .vocabulary import Vocabulary, read_vocabulary
from .workspace import cache_home, locked, name_for

__all__ = [
    "CannotCheck",
    "Contract",
    "Vocabulary",
    "builtin_contract",
    "cache_home",
    "did_you_mean",
    "find_contract",
    "locked",
    "name_for",
    "read_contract",
    "read_tool_table",
    "read_vocabulary",
]
