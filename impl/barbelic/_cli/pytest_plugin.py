"""The pytest plugin. Every pytest run imports this, so it only adds the options."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("mypy-tests")
    group.addoption(
        "--mypy-batch",
        action="store_true",
        help="Run the pytest-mypy-plugins cases in a few mypy builds, with the same verdicts",
    )
    group.addoption(
        "--mypy-batch-verify",
        action="store_true",
        help="Run each case both in a batch and the stock way, and list any difference",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.option.mypy_batch or config.option.mypy_batch_verify:
        from barbelic._cli.pytest_batch import require_supported

        require_supported(config)

        from barbelic._cli.pytest_batch import register

        register(config)
