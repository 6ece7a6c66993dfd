"""What a contract is, and the only code that imports mypy."""
