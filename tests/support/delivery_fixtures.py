"""Fixtures for delivery scenarios. Each scenario runs on the reference server and on PostgreSQL."""

from contextlib import closing

import pytest

from barbelic import ReferenceServer, connect
from barbelic._save import database
from tests.support.devices import Device


@pytest.fixture(params=["reference", "postgres"])
def server(request):
    if request.param == "reference":
        yield ReferenceServer()
    else:
        with closing(connect(request.getfixturevalue("dsn"))) as transport:
            yield transport


@pytest.fixture
def impatient_locks(monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.05)


@pytest.fixture
def phone(tmp_path, server):
    device = Device(tmp_path / "phone", server)
    with device.outbox:
        yield device


@pytest.fixture
def tablet(tmp_path, server):
    device = Device(tmp_path / "tablet", server)
    with device.outbox:
        yield device


reference_only = pytest.mark.parametrize("server", ["reference"], indirect=True)
