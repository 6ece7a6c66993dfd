"""What the save contract promises beyond its types, as sections of its lock."""
