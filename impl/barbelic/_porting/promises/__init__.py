"""What the save contract promises beyond its types, as sections of its lock."""

from .sections import SAVE_PROMISES

__all__ = ["SAVE_PROMISES"]
