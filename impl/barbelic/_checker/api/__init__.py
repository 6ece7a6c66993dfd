"""A package's public types, read through mypy. The package itself is never imported."""
