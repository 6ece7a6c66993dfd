"""Picks the transport for a server's address."""

import importlib
import re
from types import ModuleType

from barbelic_contracts import Transport

_HTTP = re.compile("https?://", re.IGNORECASE)
_POSTGRES = re.compile(r"postgres(ql)?://|\w+\s*=")


def connect(server: str, *, api_key: str | None = None) -> Transport:
    """Makes a transport: for PostgREST from an http(s) URL, or for PostgreSQL from its URL or DSN.

    Nothing is sent until the first call. Only HTTP uses `api_key`. A malformed address or key, or
    a missing extra, raises `ValueError`, whose message repeats neither.
    """
    server = server.strip()
    if _HTTP.match(server):
        module = load("barbelic._save.transport.http", "http")
        transport: Transport = module.HttpTransport(server, api_key)
    elif _POSTGRES.match(server):
        transport = load("barbelic._save.transport.postgres", "postgres").PostgresTransport(server)
    else:
        raise ValueError(
            "server: expected a URL that starts with https://, http:// or postgresql://,"
            ' or a DSN like "host=localhost dbname=app"'
        )
    return transport


def load(module: str, extra: str) -> ModuleType:
    """Imports a module by name, so that neither `import barbelic` nor a type checker follows it."""
    try:
        return importlib.import_module(module)
    except ImportError as fault:
        raise ValueError(
            f"this needs the extra barbelic[{extra}] or barbelic-runtime[{extra}] ({fault})."
            f" In Barbelic's checkout, run: pip install '.[{extra}]'"
        ) from None
