"""The cast of a delivery scenario: a network that misbehaves on cue, a sign-in, and a device."""

import json
import sqlite3
from collections import deque
from contextlib import closing, contextmanager

from barbelic import Dispatcher, Outbox, prepare_command, prepare_plan_create, request_json
from barbelic_contracts import Credentials, Err, NoReply, Parked, PlanCreateIntent
from tests.support.samples import USER, command, content_json, plan, uid

WRITES = ("save_session_v5", "delete_session_v5")


def is_write(function, arguments):
    return function in WRITES and b'"kind":"check_server"' not in arguments


def lose_reply(send):
    send()
    return NoReply(message="timed out")


def lose_request(send):
    return NoReply(message="no route")


class Network:
    """`script` gives each next write a reply, or a function of `send` that makes one."""

    def __init__(self, server):
        self.server, self.up = server, True
        self.calls, self.tokens, self._steps = [], [], deque()

    def script(self, *steps):
        self._steps.extend(steps)

    @property
    def writes(self):
        return [call[1] for call in self.calls if is_write(*call)]

    def call(self, function, arguments, credentials, *, timeout):
        def send():
            return self.server.call(function, arguments, credentials, timeout=timeout)

        self.calls.append((function, arguments))
        self.tokens.append(credentials.token)
        if not self.up:
            return lose_request(send)
        if not is_write(function, arguments) or not self._steps:
            return send()
        step = self._steps.popleft()
        return step(send) if callable(step) else step

    def close(self):
        raise AssertionError("a transport belongs to whoever made it")


class SignIn:
    """`refreshes` are the next answers of the identity provider, or functions that make them."""

    def __init__(self, user=USER):
        self.refreshes = deque()
        self.become(user)

    def become(self, user, token="secret-token"):
        self.credentials = user and Credentials(user_id=user, token=token)

    def current(self):
        return self.credentials

    def refresh(self):
        answer = self.refreshes.popleft()
        answer = answer() if callable(answer) else answer
        self.credentials = answer or self.credentials
        return answer


def ask(server, function, user=USER, **arguments):
    reply = server.call(
        function, json.dumps(arguments).encode(), Credentials(user_id=user), timeout=10
    )
    return json.loads(reply.body)


def details(server, user=USER):
    found, page = [], {"next": 0, "more": True}
    while page["more"]:
        page = ask(server, "list_sessions_v5", user, p_after=page["next"])
        found += page["items"]
    return found


def held(server, user=USER):
    """What the server holds, as (note, revision)."""
    return [
        ((d.get("session") or d["plan"]).get("note"), d["revision"]) for d in details(server, user)
    ]


def new_plan(server, note):
    request = prepare_plan_create(user_id=USER, plan=plan(note), intent=PlanCreateIntent()).unwrap()
    return ask(server, "save_session_v5", p_request=request_json(request))


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other_process:
        other_process.execute("BEGIN IMMEDIATE")
        yield


def create(note, number=1, user=USER):
    return command("create", userId=user, operationId=uid(number), session=content_json(note=note))


def _pending(number):
    return {"pendingSessionId": f"pending:{uid(number)}", "sourceRef": f"local:{uid(number)}"}


def pending_edit(note, number=1):
    return command("pending_edit", session=content_json(note=note), **_pending(number))


def pending_delete(number=1):
    return command("pending_delete", **_pending(number))


def _target(detail):
    named = {name: detail[name] for name in ("sessionId", "sourceRef")}
    return named | {"expectedRevision": detail["revision"]}


def edit(detail, note):
    base = _target(detail) | {"writeSource": "detail"}
    return command("update", base=base, session=detail["session"] | {"note": note})


def delete(detail):
    return command("delete", **_target(detail))


def plan_edit(detail, note):
    intent = _target(detail) | {"kind": "edit", "expectedUpdatedAt": detail["updatedAt"]}
    return command("plan_edit", intent=intent, plan=content_json(note=note))


class Device:
    def __init__(self, folder, server, **options):
        self.folder, self.server = folder, server
        self.network, self.auth, self.outbox = Network(server), SignIn(), Outbox(folder)
        self.dispatcher = Dispatcher(self.outbox, self.network, self.auth, **options)

    def save(self, given):
        """The outcome, or the error's kind."""
        result = self.outbox.enqueue(prepare_command(given).unwrap())
        return result.error.kind if isinstance(result, Err) else result.value.outcome

    def flush(self, user=USER):
        return self.dispatcher.flush(user)

    def synced(self, note, number=1):
        """The detail of a workout that this device has delivered."""
        self.save(create(note, number))
        self.flush()
        return details(self.server)[-1]

    def states(self):
        return [getattr(row, "reason", row.kind) for row in self.outbox.rows()]

    def parked(self):
        return next(row for row in self.outbox.rows() if isinstance(row, Parked))

    def choose(self, choice):
        return self.dispatcher.resolve(self.parked(), choice).unwrap()


def notes(server):
    return sorted(note for note, _ in held(server))
