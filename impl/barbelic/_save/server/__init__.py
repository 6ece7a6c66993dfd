"""The server: SQL migrations for PostgreSQL, and a reference that does the same in process."""

from .limits import DEFAULT_PAGE_RECORDS, MAX_CONTENT_BYTES, MAX_PAGE_RECORDS
from .migration_files import export, migrations
from .reference import ReferenceServer

__all__ = [
    "DEFAULT_PAGE_RECORDS",
    "MAX_CONTENT_BYTES",
    "MAX_PAGE_RECORDS",
    "ReferenceServer",
    "export",
    "migrations",
]
