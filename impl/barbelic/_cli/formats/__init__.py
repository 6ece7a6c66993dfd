"""The output formats that `check` and `guard` share. Each prints a list of `ReportEntry`s."""

from .github import say_annotations
from .junit import say_junit
from .record import Location, ReportEntry, shown
from .sarif import say_sarif

__all__ = ["Location", "ReportEntry", "say_annotations", "say_junit", "say_sarif", "shown"]
