import socket
import subprocess
import sys
import traceback

import psycopg
import pytest

from barbelic._save.transport.connect import connect


@pytest.mark.parametrize(
    ("server", "name"),
    [
        ("https://127.0.0.1/rest/v1/", "HttpTransport"),
        (" HTTP://[::1]:3000\r\n", "HttpTransport"),
        ("postgres://me:p%40ss@127.0.0.1:5432/app?sslmode=require", "PostgresTransport"),
        ("postgresql:///app?user=me@example", "PostgresTransport"),
        ("host = 127.0.0.1 password='a b'", "PostgresTransport"),
    ],
)
def test_the_address_picks_the_transport_and_nothing_is_sent(server, name, monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    monkeypatch.delattr(psycopg, "connect")
    assert type(connect(server)).__name__ == name


@pytest.mark.parametrize(
    "server",
    [
        "",
        "hunter2",
        "127.0.0.1:3000",
        "mysql://me:hunter2@127.0.0.1/app",
        "https://",
        "https://127.0.0.1:hunter2",
        "https://127.0.0.1:99999",
        "https://me:hunter2@127.0.0.1",
        "https://127.0.0.1?apikey=hunter2",
        "https://127.0.0.1/a\nhunter2",
        "https://127.0.0.1/\udcff",
        "postgresql://me:x@hunter2@127.0.0.1/app",
        "postgresql://me:hunter2/x@127.0.0.1/app",
        "postgresql://me:1/hunter2@127.0.0.1/app",
        "postgresql://me:hunter2%@127.0.0.1/app",
        "postgresql://me:hunter2%ff@127.0.0.1/app",
        "postgresql://me:hunter2",
        "password=a hunter2",
        "password=hunter2\udcff",
        "dbname=app\0 password=hunter2",
    ],
)
def test_a_malformed_address_is_refused_without_being_repeated(server):
    with pytest.raises(ValueError, match="server: expected") as caught:
        connect(server)
    assert "hunter2" not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize("key", ["hunter2\r\nX-Admin: 1", "hunter2 ", "hunter2é"])
def test_a_key_that_cannot_be_a_header_is_refused(key):
    with pytest.raises(ValueError, match="API key") as caught:
        connect("http://127.0.0.1", api_key=key)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("server", "extra", "library"),
    [("http://127.0.0.1", "http", "httpx"), ("dbname=app", "postgres", "psycopg")],
)
def test_a_missing_extra_is_named_with_its_install_command(server, extra, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"barbelic._save.transport.{extra}", raising=False)
    with pytest.raises(ValueError, match=rf"pip install '\.\[{extra}\]'"):
        connect(server)


def test_nothing_loads_an_extra_before_it_is_needed():
    program = (
        "import sys, barbelic._save.transport.connect, barbelic._save.server.reference,"
        " barbelic._cli.server;"
        "print(sys.modules.keys() & {'httpx', 'psycopg'})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
