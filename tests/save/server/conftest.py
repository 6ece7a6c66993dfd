from contextlib import closing

import pytest

from barbelic._save.server.reference import ReferenceServer
from barbelic._save.transport.connect import connect
from tests.save.server.caller import Caller
from tests.support.gateway import Gateway


@pytest.fixture(scope="session")
def shared_dsn(postgres):
    """For tests that only need users of their own. Its defaults are as unkind as they can be."""
    with postgres.database() as dsn:
        unkind = "-c extra_float_digits=-3 -c timezone=Asia/Kathmandu -c datestyle=SQL,DMY"
        yield f"{dsn}&options={unkind.replace(' ', '%20').replace('=', '%3D')}"


@pytest.fixture(scope="session", params=["reference", "postgres", "http"])
def any_server(request):
    if request.param == "reference":
        yield Caller(ReferenceServer())
    elif request.param == "postgres":
        with closing(connect(request.getfixturevalue("shared_dsn"))) as transport:
            yield Caller(transport)
    else:
        dsn = request.getfixturevalue("shared_dsn")
        with Gateway(dsn) as gateway, closing(connect(gateway.url)) as transport:
            yield Caller(transport, gateway.token)


@pytest.fixture
def user(any_server):
    """A new user of each of the three servers in turn."""
    return any_server.stranger()


@pytest.fixture
def pg_user(dsn):
    """A new user of a fresh PostgreSQL database."""
    with closing(connect(dsn)) as transport:
        yield Caller(transport)


@pytest.fixture(params=["session", "plan"])
def kind(request):
    return request.param
