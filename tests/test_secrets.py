"""No password or token is printed, logged or stored, however it is spelled."""

import base64
import json
import re
from contextlib import closing
from urllib.parse import quote

import pytest

from barbelic import ReferenceServer
from barbelic._cli.main import main
from barbelic._secrets import hide
from barbelic_contracts import Failed
from tests.support.apps import App
from tests.support.samples import USER

TOKEN = "k7/Qx+Zp9vLm2/Rt5Wn8+Yb3Hd6="
SPELLINGS = {
    "plain": TOKEN,
    "in a URL": quote(TOKEN, safe=""),
    "in JSON": json.dumps(TOKEN).replace("/", "\\/").replace("+", "\\u002b"),
    "in HTML": TOKEN.replace("/", "&#x2F;").replace("+", "&#43;"),
    "upper case": TOKEN.upper(),
    "cut short": TOKEN[:18] + "...",
    "base64": base64.b64encode(f"user:{TOKEN}".encode()).decode(),
    "hex": TOKEN.encode().hex(),
}


@pytest.mark.parametrize("spelling", SPELLINGS.values(), ids=SPELLINGS)
def test_a_token_in_a_servers_error_is_neither_stored_nor_logged(tmp_path, caplog, spelling):
    with closing(App(tmp_path, ReferenceServer())) as app:
        app.auth.become(USER, TOKEN)
        app.network.script(Failed(code="LG422", message=f"bad header {spelling} here"))
        assert re.search(r'bad header "?\[hidden\]=?"? here', app.log("heavy").message)
    assert spelling not in caplog.text
    assert not any(spelling.encode() in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize(
    "words",
    [
        ["server", "postgresql://app:hunter2@127.0.0.1:1/app"],
        ["postgresql://app:hunter2@127.0.0.1:1/app"],
        ["server", "postgresql://app:my hunter2's@127.0.0.1:1/app"],
        ["server", "install", "host=127.0.0.1", "port=1", "password=hunter2"],
        ["server", "host=127.0.0.1 password='my hunter2'"],
        ["conform", "--sever=postgresql://127.0.0.1:1/app?password=hunter2"],
        ["outbox", "--store", "postgresql://app:hunter2@127.0.0.1:1/app"],
        ["outbox", "--store", "phone", "--token", "hunter2"],
        ["explain", "from-the-environment-hunter2"],
    ],
    ids=" ".join,
)
def test_a_mistyped_command_prints_no_secret(words, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BARBELIC_TOKEN", "from-the-environment-hunter2")
    monkeypatch.setattr("barbelic._cli.terminal._hide", str)
    with pytest.raises(SystemExit, match="2"):
        raise SystemExit(main(words))
    printed = "".join(capsys.readouterr())
    assert ("hunter2" in printed, "[hidden]" in printed) == (False, True), printed


def test_text_without_a_secret_stays_as_it_is():
    text = "expected postgresql://user:password@host:5432/db, got https://example.com:8080/rest"
    assert hide(text, TOKEN) == text
