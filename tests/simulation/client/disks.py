"""Where a device's two databases are: in files, or, at less cost, in memory."""

import sqlite3
from pathlib import Path

FILES = ("outbox.sqlite3", "snapshots.sqlite3")


class Files:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)

    def wipe(self):
        for file in self.folder.iterdir():
            file.unlink()

    def images(self):
        return {name: (self.folder / name).read_bytes() for name in FILES}

    def put_back(self, images):
        for name, image in images.items():
            (self.folder / name).write_bytes(image)

    def every_byte(self):
        return b"".join(file.read_bytes() for file in self.folder.iterdir())

    def is_private(self):
        return not any(file.stat().st_mode & 0o077 for file in self.folder.iterdir())


class Memory:
    """Its connections outlive clients and histories, and so do their compiled statements."""

    def __init__(self, folder, blank):
        self.folder = folder
        Files(folder).put_back(blank)  # never opened; an outbox looks whether its file is there
        self.connections = {name: _KeptOpen(":memory:", isolation_level=None) for name in FILES}
        # SQLite cannot load an image whose header says that it has a write-ahead log.
        self.put_back({name: image[:18] + b"\1\1" + image[20:] for name, image in blank.items()})

    def wipe(self):
        for connection in self.connections.values():
            empty(connection)

    def images(self):
        return {name: connection.serialize() for name, connection in self.connections.items()}

    def put_back(self, images):
        for name, image in images.items():
            self.connections[name].deserialize(image)

    def every_byte(self):
        return b"".join(self.images().values())

    def is_private(self):
        return True

    def connect(self, path):
        return self.connections[Path(path).name]

    def close(self):
        for connection in self.connections.values():
            sqlite3.Connection.close(connection)


class _KeptOpen(sqlite3.Connection):
    def close(self):
        pass


def empty(connection):
    """In the order of their making, since a trigger fills a table from an earlier one."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid"
    for (table,) in connection.execute(query).fetchall():
        if table != "matched_owners":  # a new store begins with its one row
            connection.execute(f"DELETE FROM {table}")
