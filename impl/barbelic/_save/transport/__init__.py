"""Two ways to a real server behind one port. Each is loaded only when `connect` picks it."""

from .connect import connect, load
from .dsn import connection_options, reason

__all__ = ["connect", "connection_options", "load", "reason"]
