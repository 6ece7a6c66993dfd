"""The transport to PostgREST or Supabase: `POST URL/rpc/NAME`, with the user's token as bearer.

httpx's timeouts restart with every byte, so each request runs on a thread of its own, and its
socket is shut down at the deadline.
"""

import contextlib
import email.utils
import re
import socket
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ssl import SSLContext
from typing import Any, final

import httpx
import orjson

from barbelic._save.transport.bounds import (
    MAX_REPLY_BYTES,
    TOO_LARGE,
    ConnectionPool,
    Deadline,
    closer,
)
from barbelic._secrets import hide
from barbelic_contracts import Answered, Credentials, Failed, NoReply, Reply, RpcName

_SECRET = re.compile("[!-~]+")  # visible ASCII: anything else could split or break a header
_HEADERS = {
    "Accept": "application/json",
    "Accept-Encoding": "identity",  # a compressed body could swell past any bound in one step
    "Content-Type": "application/json",
    "Content-Profile": "public",
    "User-Agent": "barbelic",
}
_LONGEST_MESSAGE = 2_000
_BAD_ROUTE = (408, 421, 502, 503, 504)  # a new connection may reach another machine


@final
class HttpTransport:
    def __init__(self, url: str, api_key: str | None = None) -> None:
        self._base = _base_url(url)
        if api_key and not _SECRET.fullmatch(api_key):
            raise ValueError("API key: expected visible ASCII, without spaces or line breaks")
        self._api_key = api_key
        self._pool: ConnectionPool[_Connection] = ConnectionPool()

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        deadline, token = Deadline(timeout), credentials.token
        if not token:
            return Failed(status=401, message="there is no token")
        if not _SECRET.fullmatch(token):
            return Failed(status=401, message="the token has a space, line break or non-ASCII text")
        headers = _HEADERS | {"Authorization": f"Bearer {token}"}
        if self._api_key:
            headers["apikey"] = self._api_key
        url = f"{self._base}/rpc/{function}"
        connection = self._pool.take() or _Connection()
        reply: Reply = deadline.missed()
        try:
            reply = deadline.first_of(lambda: connection.post(url, headers, arguments, deadline))
        except (TimeoutError, httpx.TimeoutException):
            pass
        except Exception as fault:
            reply = NoReply(message=f"{type(fault).__name__}: {fault}")
        finally:
            is_lost = isinstance(reply, NoReply) or getattr(reply, "status", 0) in _BAD_ROUTE
            self._pool.give_back(connection, is_sound=not is_lost)
        return _without_secrets(reply, token, self._api_key)

    def close(self) -> None:
        """Closes the idle connections. A later call connects again."""
        self._pool.close()


class _Connection:
    """An httpx client for one request at a time, with a handle on its socket."""

    def __init__(self) -> None:
        self._client: httpx.Client | None = None
        self._sockets: list[socket.socket] = []
        closer(self, partial(_shut_down, self._sockets))

    def post(self, url: str, headers: dict[str, str], body: bytes, deadline: Deadline) -> Reply:
        def trace(event: str, info: Mapping[str, Any]) -> None:
            if event.endswith(".connect_tcp.complete"):
                _shut_down(self._sockets)
                # A copy, because TLS detaches the original.
                self._sockets.append(info["return_value"].get_extra_info("socket").dup())
            elif event.endswith(".send_request_headers.started"):
                deadline.left()  # after a slow lookup, nobody is waiting for this request

        if self._client is None:
            no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))  # users share a client
            self._client = httpx.Client(verify=_tls(), cookies=no_cookies)
            closer(self, self._client.close)
        with self._client.stream(
            "POST",
            url,
            content=body,
            headers=headers,
            # Each address of a name gets this long, so a silent one leaves time for the next.
            timeout=httpx.Timeout(deadline.left(), connect=deadline.left() / 2),
            extensions={"trace": trace},
        ) as response:
            received = bytearray()
            for chunk in response.iter_raw():
                received += chunk
                if len(received) > MAX_REPLY_BYTES:
                    self.close()
                    return TOO_LARGE
        if response.is_success:
            return Answered(body=bytes(received))
        return _failure(response, bytes(received))

    def close(self) -> None:
        """Ends any request in progress. The client closes once no thread is using it."""
        _shut_down(self._sockets)


def _shut_down(sockets: list[socket.socket]) -> None:
    with contextlib.suppress(IndexError), sockets.pop() as last, contextlib.suppress(OSError):
        last.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> SSLContext:
    return httpx.create_ssl_context()


def _base_url(text: str) -> str:
    wanted = "server: expected a URL like https://project.supabase.co/rest/v1"
    try:
        url = httpx.URL(text)
        is_whole = bool(url.host) and (url.port is None or 0 < url.port < 65_536)
    except (httpx.InvalidURL, ValueError):
        raise ValueError(wanted) from None
    if any(mark in text for mark in "@?# "):
        raise ValueError(f"{wanted}, without a user, password, query, fragment or space")
    if not is_whole:
        raise ValueError(wanted)
    return str(url).rstrip("/")


def _failure(response: httpx.Response, body: bytes) -> Failed:
    """Reads an error reply. Only a code in PostgREST's form is kept, not a gateway's `502`."""
    try:
        error = orjson.loads(body)
    except orjson.JSONDecodeError:
        error = None
    items = error.items() if isinstance(error, dict) else ()
    text = {name: value for name, value in items if isinstance(value, str)}
    code = text.get("code", "")
    status = f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
    return Failed(
        code=code if re.fullmatch("[0-9A-Z]{5}|PGRST[0-9X]{3}", code) else None,
        message=text.get("message") or status.strip(),
        details=text.get("details"),
        status=response.status_code,
        retry_after=_retry_after(response.headers),
    )


def _retry_after(headers: httpx.Headers) -> float | None:
    """Reads `Retry-After`. A date counts from the server's clock, as the device's may be wrong."""
    value = headers.get("Retry-After", "")
    if re.fullmatch("[0-9]{1,15}", value):
        return float(value)
    then = _http_date(value)
    now = _http_date(headers.get("Date", "")) or datetime.now(UTC)
    return None if then is None else max(0.0, (then - now).total_seconds())


def _http_date(text: str) -> datetime | None:
    try:
        instant = email.utils.parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return instant if instant.tzinfo else instant.replace(tzinfo=UTC)


def _without_secrets(reply: Reply, *secrets: str | None) -> Reply:
    """Hides the token and the key, since a proxy's error may quote the request's headers."""

    def clean(text: str) -> str:
        return hide(text[: 2 * _LONGEST_MESSAGE], *secrets)[:_LONGEST_MESSAGE]

    if isinstance(reply, Failed):
        details = reply.details and clean(reply.details)
        return replace(reply, message=clean(reply.message), details=details)
    return NoReply(message=clean(reply.message)) if isinstance(reply, NoReply) else reply
