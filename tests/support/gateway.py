"""A loopback stand-in for PostgREST, in front of real PostgreSQL. It is not PostgREST.

    gateway.url                  what `connect` takes
    gateway.token(user_id)       a fresh token; `gateway.expire(token)` ends it
    gateway.script(*steps)       the next requests get these steps, one each
    gateway.requests             what came, in order

A step is a function of the `Exchange`: `respond(500)`, `LOGIN_PAGE`, `drop_request`, `drop_reply`,
`drip_body`, `drip_headers`, `stay_silent`, `answer`, or your own, which can act between
`exchange.apply()` and `exchange.send(...)`.
"""

import contextlib
import itertools
import json
import socket
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg
from psycopg import sql

_JSON = "application/json; charset=utf-8"
_PREFIX = "/rest/v1"
_STATUS_BY_CODE = {"23505": 409, "42883": 404, "57P01": 503}
_STATUS_BY_CLASS = {"08": 503, "53": 503} | dict.fromkeys(["25", "40", "55", "57", "XX"], 500)
_FUNCTIONS = """
    select proname, coalesce(proargnames, '{}'), proargtypes::regtype[]::text[],
        pronargs - pronargdefaults, provolatile <> 'v'
    from pg_proc where pronamespace = 'public'::regnamespace"""


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict  # by lower-case name
    body: bytes
    client_port: int


def error(status, code, message, details=None, headers=None):
    """PostgREST's error, as the arguments of `Exchange.send` or `respond`."""
    body = {"code": code, "message": message, "details": details, "hint": None}
    named = {"Proxy-Status": f"PostgREST; error={code}"}
    if status == 401:
        named["WWW-Authenticate"] = "Bearer"
    return status, json.dumps(body).encode(), named | (headers or {})


def answer(exchange):
    exchange.send(*exchange.apply())


def respond(status, body=b"", headers=None):
    """A reply from something in between: the request never reaches the database."""
    return lambda exchange: exchange.send(status, body, headers)


LOGIN_PAGE = respond(200, b"<html><h1>Sign in to Wi-Fi</h1></html>", {"Content-Type": "text/html"})


def drop_request(exchange):
    exchange.close_connection = True


def drop_reply(exchange):
    """The write is committed, and its reply lost."""
    exchange.apply()
    exchange.close_connection = True


def drip_body(exchange):
    """The write is committed, and its reply never ends."""
    exchange.apply()
    exchange.drip(b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n", b" ")


def drip_headers(exchange):
    exchange.drip(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a")


def stay_silent(exchange):
    exchange.rfile.read()
    exchange.server.gateway.client_hung_up.set()
    exchange.close_connection = True


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    db = None

    def handle(self):
        self.server.gateway.sockets.add(self.connection)
        try:
            with contextlib.suppress(OSError):  # the client has gone
                super().handle()
        finally:
            self.server.gateway.sockets.discard(self.connection)
            if self.db is not None:
                self.db.close()

    def do_POST(self):
        gateway = self.server.gateway
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length)
        if len(self.body) < length:
            return drop_request(self)
        headers = {name.lower(): value for name, value in self.headers.items()}
        port = self.client_address[1]
        gateway.requests.append(Request(self.command, self.path, headers, self.body, port))
        gateway.next_step()(self)

    do_GET = do_POST

    def log_message(self, *_):
        pass

    def send(self, status, body=b"", headers=None):
        fields = {"Content-Type": _JSON, "Content-Length": len(body)} | (headers or {})
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        self.wfile.write(f"HTTP/1.1 {status} Status\r\n{head}\r\n".encode() + body)

    def drip(self, start, drop):
        self.close_connection = True
        try:
            self.wfile.write(start)
            while not self.server.gateway.stopping.wait(0.02):
                self.wfile.write(drop)
        except OSError:
            self.server.gateway.client_hung_up.set()

    def apply(self):
        """Does what PostgREST would, and returns its status, body and headers."""
        gateway = self.server.gateway
        claims = {"role": "anon"}
        if bearer := self.headers.get("Authorization"):
            token = bearer.removeprefix("Bearer ")
            if token not in gateway.users:
                return error(401, "PGRST301", "No suitable key or wrong key type")
            if token in gateway.expired:
                return error(401, "PGRST303", "JWT expired")
            claims = {"role": "authenticated", "sub": gateway.users[token]}
        try:
            named = json.loads(self.body)
            json.dumps(named, ensure_ascii=False).encode()  # refuses a lone surrogate
            names = list(named.keys())
        except (ValueError, AttributeError):
            return error(400, "PGRST102", "Empty or invalid json")
        try:
            return self._call(self.path.removeprefix(f"{_PREFIX}/rpc/"), names, claims)
        except psycopg.Error as fault:
            if (code := fault.sqlstate) is None:
                return error(
                    503, "PGRST000", "Database connection error.", None, {"Retry-After": 1}
                )
            status = _STATUS_BY_CODE.get(code) or _STATUS_BY_CLASS.get(code[:2], 400)
            if code == "42501":
                status = 401 if claims["role"] == "anon" else 403
            return error(status, code, fault.diag.message_primary, fault.diag.message_detail)

    def _call(self, function, names, claims):
        if self.db is None or self.db.closed:
            self.db = psycopg.connect(self.server.gateway.dsn, autocommit=True)
            self.functions = {name: rest for name, *rest in self.db.execute(_FUNCTIONS)}
        known, types, required, read_only = self.functions.get(function, ([], [], 0, False))
        if function not in self.functions or not set(known[:required]) <= set(names) <= set(known):
            wanted = f"public.{function}({', '.join(names)})"
            return error(
                404, "PGRST202", f"Could not find the function {wanted} in the schema cache"
            )
        query = sql.SQL("select public.{}({})::text from json_to_record(%s::json) as given({})")
        passed = ", ".join(f"{name} => given.{name}" for name in names)
        columns = ", ".join(f"{name} {kind}" for name, kind in zip(known, types, strict=True))
        query = query.format(sql.Identifier(function), sql.SQL(passed), sql.SQL(columns))
        self.db.read_only = read_only
        with self.db.transaction():
            self.db.execute(
                "select set_config('role', %s, true), set_config('request.jwt.claims', %s, true)",
                [claims["role"], json.dumps(claims)],
            )
            (body,) = self.db.execute(query, [self.body.decode()]).fetchone()
        return 200, body.encode(), {}


class Gateway:
    """A context manager. Without a DSN it can give scripted replies only."""

    def __init__(self, dsn=None, tls=None):
        self.dsn = dsn
        self.requests = []
        self.users = {}
        self.expired = set()
        self.sockets = set()
        self.stopping = threading.Event()
        self.client_hung_up = threading.Event()
        self._steps = deque()
        self._numbers = itertools.count(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Exchange, bind_and_activate=False)
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self._server.gateway = self
        if tls is not None:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        scheme = "http" if tls is None else "https"
        self.url = f"{scheme}://127.0.0.1:{self._server.server_port}{_PREFIX}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()
        self.hang_up()

    def token(self, user_id):
        token = f"test.token-{next(self._numbers)}.signature"
        self.users[token] = user_id
        return token

    def expire(self, token):
        self.expired.add(token)

    def script(self, *steps):
        self._steps.extend(steps)

    def next_step(self):
        try:
            return self._steps.popleft()
        except IndexError:
            return answer

    def hang_up(self):
        """Closes every open connection, as an idle timeout would."""
        for each in list(self.sockets):
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
