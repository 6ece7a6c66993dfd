import pytest

from barbelic import ReferenceServer
from tests.support.apps import App
from tests.support.delivery_fixtures import impatient_locks  # noqa: F401


@pytest.fixture
def server():
    return ReferenceServer()


@pytest.fixture
def app(tmp_path, server):
    started = App(tmp_path / "phone", server)
    yield started
    started.close()


@pytest.fixture
def tablet(tmp_path, server):
    started = App(tmp_path / "tablet", server)
    yield started
    started.close()
