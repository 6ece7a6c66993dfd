"""Contract values to and from JSON, checked on the way. Nothing here does I/O."""
