import socket
import threading

import pytest


@pytest.fixture
def stuck_lookup(monkeypatch):
    """Name lookups hang until the event is set, and then give loopback. No name server is asked."""
    released, real = threading.Event(), socket.getaddrinfo

    def getaddrinfo(host, *rest, **named):
        released.wait()
        return real("127.0.0.1", *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    yield released
    released.set()
    for thread in threading.enumerate():
        if thread.name == "barbelic-transport":
            thread.join(10)


@pytest.fixture
def silent_port():
    """It takes connections, and never says a word."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture
def closed_port():
    """Ours, so that nothing else can answer, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
