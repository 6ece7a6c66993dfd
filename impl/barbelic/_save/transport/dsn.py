"""Reads a PostgreSQL URL or DSN without ever repeating it: it may hold a password."""

import re

import psycopg
from psycopg.conninfo import conninfo_to_dict

_MALFORMED = (
    "server: expected a PostgreSQL URL like postgresql://user:password@host:5432/db, with any"
    ' @ / ? or % in the password percent-encoded, or a DSN like "host=localhost dbname=app"'
)
# An unencoded password can spill into the host or the database's name, which errors do show.
_SPILLED_PASSWORD = re.compile("postgres(ql)?://[^?]*[@/][^?]*@")


def connection_options(dsn: str) -> dict[str, str]:
    """Raises `ValueError` for a malformed one."""
    dsn = dsn.strip()
    try:
        options = {name: str(value) for name, value in conninfo_to_dict(dsn).items()}
    except (psycopg.Error, UnicodeError):
        raise ValueError(_MALFORMED) from None
    ports_are_numbers = re.fullmatch("[0-9,]*", options.get("port", ""))
    if not options or "\0" in dsn or not ports_are_numbers or _SPILLED_PASSWORD.match(dsn):
        raise ValueError(_MALFORMED)
    return {"fallback_application_name": "barbelic"} | options | {"client_encoding": "UTF8"}


def reason(fault: Exception) -> str:
    """libpq's or the server's words, on one line."""
    primary = fault.diag.message_primary if isinstance(fault, psycopg.Error) else None
    return " ".join((primary or str(fault) or type(fault).__name__).split())
