"""The two transports to a real server: PostgREST over HTTP, and PostgreSQL directly.

`connect` picks one by the address, and only then imports its library. Both keep a pool of
connections, give each call one total deadline, and return every fault as a `Reply`.
"""

from .connect import connect, load
from .dsn import connection_options, reason

__all__ = ["connect", "connection_options", "load", "reason"]
