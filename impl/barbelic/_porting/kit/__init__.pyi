from . import outputs
from .files import kit_files
from .raw_json import RawJson, expand, json_text

__all__ = ["RawJson", "expand", "json_text", "kit_files", "outputs"]
