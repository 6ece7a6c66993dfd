"""Two ways to a real server behind one port. Only `connect` is safe to import without extras."""
