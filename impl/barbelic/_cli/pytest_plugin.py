"""The pytest plugin. Every pytest run imports this, so it only adds the options."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

OPTIONS = {
    "--mypy-batch": "Run pytest-mypy-plugins cases in a few mypy builds, with the same verdicts",
    "--mypy-batch-verify": "Run each case in a batch and the stock way, and list any difference",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    for flag, summary in OPTIONS.items():
        parser.getgroup("mypy-tests").addoption(flag, action="store_true", help=summary)


def pytest_configure(config: pytest.Config) -> None:
    if config.option.mypy_batch or config.option.mypy_batch_verify:
        from barbelic._cli.pytest_batch import require_supported

        require_supported(config)

        from barbelic._cli.pytest_batch import register

        register(config)
