from . import outputs
from .files import kit_files
from .schemas import PRINTED, all_schemas

__all__ = ["PRINTED", "all_schemas", "kit_files", "outputs"]
