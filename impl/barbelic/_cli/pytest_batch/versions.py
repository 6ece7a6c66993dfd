"""The batch stands on the insides of two packages, so it refuses releases that it does not know."""

import re
from importlib import metadata

import pytest

# From this release, and before that one.
_SUPPORTED = {"pytest-mypy-plugins": ((4, 0), (5, 0)), "mypy": ((2, 5), (3, 0))}


def require_supported(config: pytest.Config) -> None:
    for name, (first, beyond) in _SUPPORTED.items():
        wanted = "{}>={}.{},<{}".format(name, *first, beyond[0])
        try:
            found = metadata.version(name)
        except metadata.PackageNotFoundError:
            raise pytest.UsageError(f"--mypy-batch needs {wanted}; it is not installed") from None
        if not first <= tuple(map(int, re.findall(r"\d+", found)[:2])) < beyond:
            raise pytest.UsageError(
                f"--mypy-batch needs {wanted}, and {found} is installed. "
                "Install a supported version, or leave the flag out."
            )
    if not hasattr(config.option, "mypy_testing_base"):
        raise pytest.UsageError("--mypy-batch needs pytest-mypy-plugins, which is switched off")
