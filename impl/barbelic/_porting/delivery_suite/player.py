"""Carries out steps on a port, acting as its user, its sign-in and its server."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import orjson

from barbelic._porting.delivery_suite import samples
from barbelic._porting.delivery_suite.lines import LineFormatter, request_in
from barbelic._porting.delivery_suite.protocol import Device, ProtocolError, field
from barbelic._porting.delivery_suite.samples import USERS, ServerVersion
from barbelic._porting.delivery_suite.server import WRITES, ScriptedServer, function_for, is_check
from barbelic._save.codec import Json, instant_text
from barbelic_contracts import Answered, Failed, describe

_MOST_QUESTIONS, _QUESTIONS_PER_SAVE = 500, 10
_NO_REPLY = {"kind": "no_reply", "message": "the connection was lost"}
_FAILED = dict.fromkeys(("status", "code", "details", "retryAfter")) | {
    "kind": "failed",
    "message": "as scripted",
}


class _PortKilled(BaseException):
    """Ends a command. The dispatcher would catch an `Exception` as a fault of the transport."""


class Player:
    """Plays one script, from an empty store and an empty server, with ann signed in."""

    def __init__(self, device: Device, folder: Path) -> None:
        self.server = ScriptedServer()
        self.user = "ann"  # the last to sign in, whose saves these are
        self.lines = LineFormatter(self.server.names)
        self._device = device
        self._store, self._backup = folder / "store", folder / "backup"
        self._tokens: dict[str, str] = {}
        self._signed_in: Json | None = self._credentials("ann")
        self._rows: list[Json] | None = None
        self._looked_at: list[Json] = []
        self._without_base: dict[str, str] = {}  # each imported plan row's key, to its record
        self._saves = self._steps = 0
        self._begin({})
        self._store.mkdir()
        self.open_store()

    def play(self, step: Json) -> Json:
        """Carries out a step. Returns what happened, keyed by the names of expectations."""
        self._begin(step)
        seen = self._act(step, step.get("user", self.user))
        return seen | {"sends": self._sends, "requests": self._requests}

    def open_store(self) -> None:
        self._do({"do": "open", "folder": str(self._store)})

    @property
    def rows(self) -> list[Json]:
        if self._rows is None:
            self._rows = field(self._do({"do": "rows"}), "rows", list)
        return self._rows

    def queue(self) -> list[str]:
        return [self.lines.row(row) for row in self.rows]

    @property
    def signed_in(self) -> str:
        return self.user if self._signed_in else "nobody"

    def held(self) -> list[str]:
        details = ((each, user) for user in USERS for each in self.server.details(user))
        return sorted(self.lines.held(*each) for each in details)

    def _begin(self, step: Json) -> None:
        self._step = step
        self._steps += 1
        self._sends: list[str] = []
        self._requests: list[Json] = []
        self._refused_tokens: set[str] = set()
        self._replies: Iterator[Json | str] = iter(step.get("replies", ()))
        self._refreshes: Iterator[str] = iter(step.get("refreshes", ()))
        self.calls: list[str] = []
        self._needed_reads = set(self._without_base.values())
        self._questions = 0
        for name in ("record", "as", "sourceOf"):
            if name in step:
                self.server.learn(step[name])
        if "text" in step:
            self.lines.contents.learn(step["text"], plan=samples.is_plan(step["record"]))

    def _act(self, step: Json, user: str) -> Json:
        match step["do"], step.get("of"):
            case "save" | "edit" | "delete" | "import", _:
                # An imported row that names no revision still needs its record's id.
                named = step.get("base", int(step.get("action", "save") != "save"))
                base = self.server.version(step["record"], named) if named else None
                if named and base is None:
                    return {"outcome": "no such revision"}
                return (self._import if step["do"] == "import" else self._enqueue)(step, user, base)
            case "flush", _:
                return self._flush(user)
            case "choose", _:
                return self._choose(step, user)
            case "look", _:
                self._looked_at = self.rows
            case "sign_in", _:
                self._sign_in(step["user"])
            case "elsewhere", _:
                self.server.change(step, user)
            case "backup", "server":
                self.server.back_up()
            case "restore", "server":
                self.server.restore()
            case "replace_server", _:
                self.server.replace()
            case "adopt", _:
                answer = self._do({"do": "adopt", "userId": USERS[user]})
                return {"outcome": field(answer, "outcome", str)}
            case "backup", "store":
                self._restart(copy=(self._store, self._backup))
            case "restore", "store":
                self._restart(copy=(self._backup, self._store))
            case _:
                self._restart()
        return {}

    def _restart(self, copy: tuple[Path, Path] | None = None) -> None:
        self._device.kill()
        if copy:
            with suppress(FileNotFoundError):
                shutil.rmtree(copy[1])
            shutil.copytree(*copy)
        self.open_store()

    def _enqueue(self, step: Json, user: str, base: ServerVersion | None) -> Json:
        self._saves += 1
        # The device's clock runs backwards, so that no port can order its rows by time.
        now = instant_text(datetime.fromisoformat(samples.NOW) - timedelta(days=self._saves))
        command: Json = {
            "do": "enqueue",
            "command": samples.command(step["do"], step, user, base, now),
            "baseUpdatedAt": base and base.updated_at,
            "uuid": samples.uuid_of(f"drawn for save {self._saves}"),
        }
        if step.get("planned") and (plan := self.server.version("p", 1)):
            command["command"]["plannedSessionId"] = plan.session_id
        return {"outcome": field(self._do(command), "outcome", str)}

    def _import(self, step: Json, user: str, base: ServerVersion | None) -> Json:
        text, request = samples.stored_row(step, user, base)
        self.lines.originals.add(text)
        if step.get("form", "hashed") in ("hashed", "unhashed"):
            key = orjson.loads(text)["clientMutationId"].lower()
            self.lines.imported[key] = request
            if not request and "base" not in step:
                self._without_base[key] = step["record"]
        if request and step.get("applied"):
            self.server.send(request, user)
        return {"outcome": field(self._do({"do": "import", "row": text}), "outcome", str)}

    def _flush(self, user: str) -> Json:
        answer = self._do({"do": "flush", "userId": USERS[user]})
        retry_in = field(answer, "retryIn", int, float, type(None))
        return {"stop": field(answer, "stop", str), "retryIn": retry_in}

    def _choose(self, step: Json, user: str) -> Json:
        for row in self._looked_at if step.get("stale") else self.rows:
            named = (row["kind"], row.get("userId") or USERS[user], self.lines.record_of(row))
            if named == ("parked", USERS[user], step.get("record")):
                drawn = samples.uuid_of(step.get("as", f"drawn in step {self._steps}"))
                command = {"do": "choose", "row": row, "choice": step["choice"], "uuid": drawn}
                return {"outcome": field(self._do(command), "outcome", str)}
        return {"outcome": "no such row"}

    def _do(self, command: Json) -> Json:
        self._rows = None
        try:
            return self._device.do(command | {"signedIn": self._signed_in}, self._reply_to)
        except _PortKilled:
            self.open_store()
            return {"stop": "crash", "outcome": "crash"}

    def _sign_in(self, user: str) -> None:
        self._signed_in = self._credentials(user)
        if self._signed_in:
            self.user = user

    def _credentials(self, user: str) -> Json | None:
        if user not in USERS:
            return None
        token = f"token-{len(self._tokens) + 1}"
        self._tokens[token] = user
        return {"userId": USERS[user], "token": token}

    def _reply_to(self, question: Json) -> Json:
        self._questions += 1
        if self._questions > (most := _MOST_QUESTIONS + _QUESTIONS_PER_SAVE * self._saves):
            raise ProtocolError(f"it asked {most} questions in one step, and gave no answer")
        if question["ask"] not in ("call", "refresh"):
            raise ProtocolError(
                f'ask: expected "call" or "refresh", got {describe(question["ask"])}'
            )
        reply = self._call(question) if question["ask"] == "call" else self._refresh()
        return reply | {"signedIn": self._signed_in}

    def _refresh(self) -> Json:
        user = next(self._refreshes, self.signed_in)
        self.calls.append(f"refresh -> {user}")
        if user == "fault":
            return {"fault": "the identity provider cannot be reached"}
        credentials = self._credentials(user)
        if user == self.user and self._signed_in:
            self._signed_in = credentials
        return {"credentials": credentials}

    def _call(self, question: Json) -> Json:
        function, token = field(question, "function", str), field(question, "token", str)
        arguments = field(question, "arguments", dict)
        if token not in self._tokens:
            raise ProtocolError(f"token: expected one that the runner gave, got {describe(token)}")
        script: Json | str = "ok"
        call = function
        if is_check(arguments):
            script, call = self._step.get("checks", "ok"), "check"
        elif function in WRITES:
            script, call = next(self._replies, "ok"), self._note(function, arguments, token)
        elif function.endswith("_detail"):
            record = self.server.names.get(str(arguments.get("p_session_id")))
            call = f"read {record}"
            if record in self._needed_reads:  # any other read is optional, so it always works
                script = self._step.get("reads", "ok")
        reply = self._scripted(script, function, arguments, token)
        self.calls.append(f"{call} -> {'crash' if script == 'crash' else _summary(reply)}")
        if script == "crash":
            self._device.kill()
            raise _PortKilled
        if reply.get("code") == "LG409" and reply["details"]:
            named = orjson.loads(reply["details"])["sessionId"]
            self._needed_reads.add(self.server.names.get(named, named))
        return {"reply": reply}

    def _scripted(self, script: Json | str, function: str, arguments: Json, token: str) -> Json:
        if isinstance(script, dict) and not script.keys() & {"receiptWith", "thenSignIn"}:
            if "body" in script:
                return {"kind": "answered", **script}
            if script.get("status") == 401:
                self._refused_tokens.add(token)
            return _FAILED | script
        if script == "unreached":
            return _NO_REPLY
        try:
            reply = self.server.call(function, arguments, self._tokens[token])
        except orjson.JSONEncodeError as fault:
            raise ProtocolError(f"arguments: {fault}") from fault
        return _NO_REPLY if script == "lost" else self._altered(reply, script)

    def _note(self, function: str, arguments: Json, token: str) -> str:
        request, given = request_in(arguments), arguments["p_request"]
        self._without_base.pop(request["clientMutationId"], None)
        if request["kind"] == "create_plan" and "as" in self._step:
            self.server.names.setdefault(samples.source_key(request), self._step["as"])
        line = self.lines.sent(request, given)
        if given.get("putBack") is not None and not self.server.is_valid_put_back(given):
            line += " with a wrong baseUpdatedAt or putBack"
        if function != function_for(request["kind"]):
            line += f" to {function}"
        if USERS[self._tokens[token]] != request["userId"]:
            line += " with another user's token"
        if token in self._refused_tokens:
            line += " with the refused token"
        self._sends.append(line)
        self._requests.append(request | {"baseUpdatedAt": given.get("baseUpdatedAt")})
        return line

    def _altered(self, reply: Answered | Failed, script: Json | str) -> Json:
        changes = script if isinstance(script, dict) else {}
        if "thenSignIn" in changes:
            self._sign_in(changes["thenSignIn"])
        if isinstance(reply, Failed):
            error = {"code": reply.code, "message": reply.message, "details": reply.details}
            return _FAILED | error | {"status": 403 if reply.code == "42501" else 400}
        body = reply.body
        if "receiptWith" in changes:
            body = orjson.dumps(orjson.loads(body) | changes["receiptWith"])
        return {"kind": "answered", "body": body.decode()}


def _summary(reply: Json) -> str:
    if reply["kind"] == "failed":
        return " ".join(str(reply[name]) for name in ("status", "code") if reply[name])
    return "ok" if reply["kind"] == "answered" else "no reply"
