"""Applies the migrations that a database lacks, all in one transaction."""

import psycopg

from barbelic._save.server.migration_files import migrations
from barbelic._save.transport import connection_options, reason

_INSTALL_LOCK = int.from_bytes(b"barbelic")
_CONNECT_SECONDS = "10"


class InstallError(Exception):
    """Nothing was changed. The message says why, and holds no password."""


def install(dsn: str) -> list[str]:
    """Applies the missing migrations, and returns their names."""
    try:
        options = {"connect_timeout": _CONNECT_SECONDS} | connection_options(dsn)
    except ValueError as fault:
        raise InstallError(str(fault)) from None
    try:
        with psycopg.connect(psycopg.conninfo.make_conninfo(**options)) as db:
            # Whoever waited for the lock must see what its holder installed.
            db.isolation_level = psycopg.IsolationLevel.READ_COMMITTED
            db.execute("select pg_advisory_xact_lock(%s)", [_INSTALL_LOCK])
            db.execute("set local search_path = pg_catalog")
            db.execute("set local standard_conforming_strings = on")
            installed, shipped = _installed_version(db), migrations()
            if installed > shipped[-1].version:
                raise InstallError(
                    f"the database has migration {installed}, and this Barbelic knows up to"
                    f" {shipped[-1].version}: upgrade Barbelic"
                )
            missing = [each for each in shipped if each.version > installed]
            for migration in missing:
                db.execute(migration.sql)
    except (psycopg.Error, UnicodeError) as fault:
        raise InstallError(reason(fault)) from None
    return [migration.name for migration in missing]


def _installed_version(db: psycopg.Connection) -> int:
    query = "select from pg_tables where (schemaname, tablename) = ('barbelic', 'migrations')"
    if db.execute(query).rowcount == 0:
        return 0
    versions = db.execute("select version from barbelic.migrations")
    return max((version for (version,) in versions), default=0)
