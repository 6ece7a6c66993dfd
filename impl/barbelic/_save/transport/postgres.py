"""The direct transport to PostgreSQL, for a trusted back end: the DSN can act as any user.

A call is one transaction and one round trip. It sets the role and the claims as PostgREST does,
for that transaction only. Behind a pooler it prepares no statement, as the next call may get
another session.
"""

import math
import selectors
from functools import lru_cache, partial
from typing import final

import orjson
import psycopg
from psycopg import pq, sql
from psycopg.conninfo import conninfo_attempts, make_conninfo
from psycopg.pq.abc import PGresult

from barbelic._save.transport.bounds import (
    MAX_REPLY_BYTES,
    TOO_LARGE,
    ConnectionPool,
    Deadline,
    closer,
)
from barbelic._save.transport.dsn import connection_options, each_host, reason
from barbelic_contracts import Answered, Credentials, Failed, NoReply, Reply, RpcName

_ACT_AS_USER = (
    b"select set_config('role', 'authenticated', true), set_config('request.jwt.claims', $1, true),"
    b" set_config('statement_timeout', $2, true), pg_backend_pid()"
)
# The server does not notice a caller who left while it was blocked, so it gets a limit of its own.
_SERVER_GRACE_MS = 250
_ARGUMENT_TYPES = {
    "p_request": "jsonb",
    "p_session_id": "uuid",
    "p_after": "bigint",
    "p_limit": "integer",
}


@final
class PostgresTransport:
    def __init__(self, dsn: str) -> None:
        self._hosts = each_host(connection_options(dsn))
        self._pool: ConnectionPool[_Connection] = ConnectionPool()

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        deadline = Deadline(timeout)
        names = _argument_names(arguments)
        if names is None:
            return Failed(code="22P02", message="expected the arguments as a JSON object")
        try:
            claims = orjson.dumps({"sub": credentials.user_id, "role": "authenticated"})
            query = _query(function, names)
            connection = self._connection(deadline)
            is_sound = False
            try:
                reply = _reply(connection.exchange(claims, query, bytes(arguments), deadline))
                is_sound = _is_from_our_functions(reply)
            finally:
                self._pool.give_back(connection, is_sound=is_sound)
                if not is_sound:  # it may be a standby, or hung: the other hosts go first
                    self._hosts = sorted(self._hosts, key=lambda host: host is connection.host)
            return reply
        except TimeoutError:
            return deadline.missed()
        except Exception as fault:
            return NoReply(message=reason(fault))

    def close(self) -> None:
        """Closes the idle connections. A later call connects again."""
        self._pool.close()

    def _connection(self, deadline: Deadline) -> "_Connection":
        while (connection := self._pool.take()) is not None:
            if connection.is_alive():
                return connection
            connection.close()
        return deadline.first_of(*(partial(_connect, host, deadline) for host in self._hosts))


def _connect(host: dict[str, str], deadline: Deadline) -> "_Connection":
    """Connects to the first of the host's addresses that answers."""
    options = {"connect_timeout": str(math.ceil(deadline.left()) + 1)} | host
    addresses = [make_conninfo("", **each) for each in conninfo_attempts(options)]
    return deadline.first_of(*(partial(_Connection, address, host) for address in addresses))


class _Connection:
    """Drives libpq itself, because psycopg's own waits take no deadline."""

    def __init__(self, conninfo: str, host: dict[str, str]) -> None:
        self.host = host
        db = psycopg.connect(conninfo, autocommit=True)
        self._selector = selectors.DefaultSelector()
        self._close = closer(self, partial(_close, db, self._selector))
        self._pq = db.pgconn
        self._socket = self._pq.socket
        self._selector.register(self._socket, selectors.EVENT_READ)
        self._pq.enter_pipeline_mode()
        self._is_direct = False
        self._prepared: dict[bytes, bytes] = {}

    def close(self) -> None:
        self._close()

    def is_alive(self) -> bool:
        """Says whether it is still usable. A server sends data unasked only when it disconnects."""
        return not self._selector.select(0)

    def exchange(
        self, claims: bytes, query: bytes, arguments: bytes, deadline: Deadline
    ) -> list[PGresult]:
        """Runs one call. Returns the results of the set-up, the query, and a failed commit."""
        limit = b"%d" % (deadline.left() * 1000 + _SERVER_GRACE_MS)
        self._send(_ACT_AS_USER, [claims, limit])
        self._send(query, [arguments])
        self._pq.pipeline_sync()
        while self._pq.flush():
            self._wait(selectors.EVENT_READ | selectors.EVENT_WRITE, deadline)
        results: list[PGresult] = []
        while True:
            while self._pq.is_busy():
                self._wait(selectors.EVENT_READ, deadline)
            result = self._pq.get_result()
            if result is not None and result.status == pq.ExecStatus.PIPELINE_SYNC:
                self._is_direct = self._is_direct or self._has_no_pooler(results[0])
                return results
            if result is not None and _is_fatal(result):
                raise psycopg.OperationalError(_message(result))
            if result is not None and result.status != pq.ExecStatus.COMMAND_OK:
                results.append(result)
            deadline.left()

    def _send(self, query: bytes, values: list[bytes]) -> None:
        if not self._is_direct:
            return self._pq.send_query_params(query, values)
        if query not in self._prepared:
            self._prepared[query] = b"barbelic_%d" % len(self._prepared)
            self._pq.send_prepare(self._prepared[query], query)
        return self._pq.send_query_prepared(self._prepared[query], values)

    def _has_no_pooler(self, acting: PGresult) -> bool:
        """Says whether there is no pooler between. A pooler reports a process id of its own."""
        ours = b"%d" % self._pq.backend_pid
        return acting.status == pq.ExecStatus.TUPLES_OK and acting.get_value(0, 3) == ours

    def _wait(self, events: int, deadline: Deadline) -> None:
        self._selector.modify(self._socket, events)
        self._selector.select(deadline.left())
        self._pq.consume_input()


def _close(db: psycopg.Connection, selector: selectors.BaseSelector) -> None:
    selector.close()
    db.close()


def _argument_names(arguments: bytes) -> tuple[str, ...] | None:
    try:
        named = orjson.loads(arguments)
    except orjson.JSONDecodeError:
        return None
    return tuple(named) if isinstance(named, dict) else None


@lru_cache(maxsize=32)
def _query(function: str, names: tuple[str, ...]) -> bytes:
    """Builds the SQL of a call. PostgreSQL parses the caller's own bytes, as under PostgREST."""
    if names == ("p_request",):  # a write, which this way is parsed once and not three times
        write = sql.SQL("select public.{}(p_request => nullif($1::jsonb -> 'p_request', 'null'))")
        return write.format(sql.Identifier(function)).as_bytes(None)
    passed = [sql.SQL("{0} => given.{0}").format(sql.Identifier(name)) for name in names]
    columns = [
        sql.SQL("{} {}").format(sql.Identifier(name), sql.SQL(_ARGUMENT_TYPES.get(name, "text")))
        for name in names or ["unused"]
    ]
    query = sql.SQL("select left(public.{}({})::text, {}) from json_to_record($1) as given({})")
    comma = sql.SQL(", ")
    return query.format(
        sql.Identifier(function), comma.join(passed), MAX_REPLY_BYTES + 1, comma.join(columns)
    ).as_bytes(None)


def _reply(results: list[PGresult]) -> Reply:
    acting, *calling = results
    if acting.status != pq.ExecStatus.TUPLES_OK:  # a fault of the set-up, never of this request
        return NoReply(
            message=f"cannot act as the role authenticated: {_message(acting)}. Run"
            " `barbelic server install`, and grant authenticated to the DSN's user"
        )
    for result in calling:
        if result.status != pq.ExecStatus.TUPLES_OK:
            return Failed(
                code=_field(result, pq.DiagnosticField.SQLSTATE),
                message=_message(result),
                details=_field(result, pq.DiagnosticField.MESSAGE_DETAIL),
            )
    body = calling[0].get_value(0, 0) or b"null"
    return TOO_LARGE if len(body) > MAX_REPLY_BYTES else Answered(body=body)


def _is_from_our_functions(reply: Reply) -> bool:
    """Says whether our functions answered. If not, as on a standby, another connection may."""
    if isinstance(reply, Failed):
        return str(reply.code).startswith("LG")
    return isinstance(reply, Answered)


def _is_fatal(result: PGresult) -> bool:
    """Says whether the connection ended, which tells nothing about the request."""
    return result.status == pq.ExecStatus.FATAL_ERROR and (
        _field(result, pq.DiagnosticField.SQLSTATE) is None
        or _field(result, pq.DiagnosticField.SEVERITY_NONLOCALIZED) != "ERROR"
    )


def _message(result: PGresult) -> str:
    primary = _field(result, pq.DiagnosticField.MESSAGE_PRIMARY)
    return primary or result.error_message.decode(errors="replace")


def _field(result: PGresult, name: pq.DiagnosticField) -> str | None:
    value = result.error_field(name)
    return None if value is None else value.decode(errors="replace")
