"""Reads a PostgreSQL URL or DSN without ever repeating it: it may hold a password."""

import random
import re

_MALFORMED = (
    "server: expected a PostgreSQL URL like postgresql://user:password@host:5432/db, with any"
    ' @ / ? or % in the password percent-encoded, or a DSN like "host=localhost dbname=app"'
)
# An unencoded password can spill into the host or the database's name, which errors do show.
_SPILLED_PASSWORD = re.compile("postgres(ql)?://[^?]*[@/][^?]*@")


def connection_options(dsn: str) -> dict[str, str]:
    """Parses the DSN into libpq's options. Raises `ValueError` for a malformed one."""
    import psycopg  # an extra, which the package must load without
    from psycopg.conninfo import conninfo_to_dict

    dsn = dsn.strip()
    try:
        options = {name: str(value) for name, value in conninfo_to_dict(dsn).items()}
    except (psycopg.Error, UnicodeError):
        raise ValueError(_MALFORMED) from None
    ports_are_numbers = re.fullmatch("[0-9,]*", options.get("port", ""))
    if not options or "\0" in dsn or not ports_are_numbers or _SPILLED_PASSWORD.match(dsn):
        raise ValueError(_MALFORMED)
    return {"fallback_application_name": "barbelic"} | options | {"client_encoding": "UTF8"}


def each_host(options: dict[str, str]) -> list[dict[str, str]]:
    """Splits the options into one set for each host. Lists of unequal length are left to libpq."""
    lists = {name: text.split(",") for name, text in options.items() if name.startswith("host")}
    count = max(map(len, lists.values()), default=1)
    if "," in options.get("port", ""):
        lists["port"] = options["port"].split(",")
    if any(len(each) != count for each in lists.values()):
        return [options]
    hosts = [options | {name: each[i] for name, each in lists.items()} for i in range(count)]
    if options.get("load_balance_hosts") == "random":
        random.shuffle(hosts)
    return hosts


def reason(fault: Exception) -> str:
    """Returns libpq's or the server's message, on one line."""
    import psycopg

    primary = fault.diag.message_primary if isinstance(fault, psycopg.Error) else None
    return " ".join((primary or str(fault) or type(fault).__name__).split())
