"""Where the shipped data lies: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def shipped(checkout_path: str) -> Path:
    """For example `shipped("typecheck_fixtures")` or `shipped("contracts/vectors")`."""
    packed = _PACKAGE / "_shipped"
    return (packed if packed.is_dir() else _PACKAGE.parents[1]) / checkout_path
