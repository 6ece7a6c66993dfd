"""The server: SQL migrations for PostgreSQL, and a reference that does the same in process."""
