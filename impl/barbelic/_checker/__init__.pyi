from .contract import (
    CannotCheck,
    Contract,
    builtin_contract,
    did_you_mean,
    read_contract,
    read_toml,
)
from .reach import skipping_all_but
from .vocabulary import Vocabulary, closed_members, listed_names, read_vocabulary
from .workspace import cache_home, locked, name_for

__all__ = [
    "CannotCheck",
    "Contract",
    "Vocabulary",
    "builtin_contract",
    "cache_home",
    "closed_members",
    "did_you_mean",
    "listed_names",
    "locked",
    "name_for",
    "read_contract",
    "read_toml",
    "read_vocabulary",
    "skipping_all_but",
]
