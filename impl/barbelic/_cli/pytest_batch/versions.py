"""Refuses releases that the batch cannot run on: it uses the internals of mypy and the runner."""

from importlib import metadata

import pytest
from packaging.specifiers import SpecifierSet

_SUPPORTED = {
    "pytest": ">=7.0",
    "pluggy": ">=1.2",
    "pytest-mypy-plugins": ">=4.0,<5",
    "mypy": ">=2.5,<3",
}


def require_supported(config: pytest.Config) -> None:
    for name, releases in _SUPPORTED.items():
        wanted = name + releases
        try:
            found = metadata.version(name)
        except metadata.PackageNotFoundError:
            raise pytest.UsageError(f"--mypy-batch needs {wanted}; it is not installed") from None
        if not SpecifierSet(releases).contains(found, prereleases=True):
            raise pytest.UsageError(
                f"--mypy-batch needs {wanted}, and {found} is installed. "
                "Install a supported version, or leave the flag out."
            )
    if not hasattr(config.option, "mypy_testing_base"):
        raise pytest.UsageError("--mypy-batch needs pytest-mypy-plugins, which is switched off")
