"""The rules for an app's code. Each is one file, whose examples are its tests and its manual."""

from .catalogue import RULES
from .examination import examine, link
from .manual import explanation

__all__ = ["RULES", "examine", "explanation", "link"]
