import pytest

from tests.simulation.client.world import open_world


@pytest.fixture
def world():
    with open_world() as opened:
        yield opened
