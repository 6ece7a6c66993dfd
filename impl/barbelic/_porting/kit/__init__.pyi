from . import outputs
from .files import kit_files
from .raw_json import RawJson, expand, json_text
from .schemas import PRINTED, all_schemas

__all__ = ["PRINTED", "RawJson", "all_schemas", "expand", "json_text", "kit_files", "outputs"]
