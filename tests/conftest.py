import os
import sys
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
os.environ["no_proxy"] = "*"  # the tests' servers are on loopback


@pytest.fixture(scope="session")
def postgres():
    """This test process's own cluster."""
    from tests.support.postgres import NoPostgres, cluster

    with ExitStack() as stack:
        try:
            running = stack.enter_context(cluster())
        except NoPostgres as missing:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))
        yield running


@pytest.fixture
def empty_dsn(postgres):
    """A fresh database."""
    with postgres.database(installed=False) as fresh:
        yield fresh


@pytest.fixture
def dsn(postgres):
    """A fresh database with the server installed."""
    with postgres.database() as fresh:
        yield fresh


@pytest.fixture
def gateway(dsn):
    """A stand-in for PostgREST over `dsn`; see tests/support/gateway.py."""
    from tests.support.gateway import Gateway

    with Gateway(dsn) as running:
        yield running
