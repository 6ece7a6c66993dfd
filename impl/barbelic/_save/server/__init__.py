"""The server: SQL migrations for PostgreSQL, and a reference server that does the same in process.

`install` and `migration_files` deliver the SQL. In the reference server, `request` checks a call's
arguments, `reference` applies it, and `tables` keeps the state in SQLite.
"""

from barbelic._save.versions import MAX_REPLACED

from .limits import DEFAULT_PAGE_RECORDS, MAX_CONTENT_BYTES, MAX_PAGE_RECORDS
from .migration_files import export, migrations
from .reference import ReferenceServer

__all__ = [
    "DEFAULT_PAGE_RECORDS",
    "MAX_CONTENT_BYTES",
    "MAX_PAGE_RECORDS",
    "MAX_REPLACED",
    "ReferenceServer",
    "export",
    "migrations",
]
