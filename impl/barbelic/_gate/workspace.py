"""The old name of `barbelic._checker.workspace`."""

from barbelic._checker.workspace import workspace

__all__ = ["workspace"]
