"""Plays steps to a device, as its user, its sign-in and its server, and notes what it does."""

from collections.abc import Iterator

import orjson

from barbelic._porting.delivery_suite import samples
from barbelic._porting.delivery_suite.lines import Lines, request_in
from barbelic._porting.delivery_suite.protocol import Device, Malformed, field
from barbelic._porting.delivery_suite.samples import USERS, Version
from barbelic._porting.delivery_suite.server import WRITES, Server, function_for
from barbelic._save.codec import Json
from barbelic_contracts import Answered, Failed, describe

_MOST_QUESTIONS = 500
_NO_REPLY = {"kind": "no_reply", "message": "the connection was lost"}
_FAILED = dict.fromkeys(("status", "code", "details", "retryAfter")) | {
    "kind": "failed",
    "message": "as scripted",
}


class Player:
    """One history, from an empty store and an empty server, with ann signed in."""

    def __init__(self, device: Device) -> None:
        self.server = Server()
        self.user = "ann"  # the last to sign in, whose saves these are
        self.rows: list[Json] = []
        self.lines = Lines(self.server.names)
        self._device = device
        self._tokens: dict[str, str] = {}
        self._signed_in: Json | None = self._credentials("ann")
        self._looked_at: list[Json] = []
        self._saves = 0
        self._begin({})
        self._do({"do": "reset"})

    def play(self, step: Json) -> Json:
        """What was seen, under the names that a scenario's expectations have."""
        self._begin(step)
        seen = self._act(step, step.get("user", self.user))
        return seen | {
            "sends": self._sends,
            "queue": [self.lines.row(row) for row in self.rows],
            "requests": self._requests,
        }

    @property
    def signed_in(self) -> str:
        return self.user if self._signed_in else "nobody"

    def held(self) -> list[str]:
        details = ((each, user) for user in USERS for each in self.server.details(user))
        return sorted(self.lines.held(*each) for each in details)

    def _begin(self, step: Json) -> None:
        self._step = step
        self._sends: list[str] = []
        self._requests: list[Json] = []
        self._refused_tokens: set[str] = set()
        self._replies: Iterator[Json | str] = iter(step.get("replies", ()))
        self._refreshes: Iterator[str] = iter(step.get("refreshes", ()))
        self._crashed = False
        self._questions = 0
        for name in ("record", "as", "sourceOf"):
            if name in step:
                self.server.learn(step[name])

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
            case name, _:
                self._do({"do": name})
        return {}

    def _enqueue(self, step: Json, user: str, base: Version | None) -> Json:
        self._saves += 1
        command = {
            "do": "enqueue",
            "command": samples.command(step["do"], step, user, base),
            "baseUpdatedAt": base and base.updated_at,
            "uuid": samples.uuid_of(f"drawn for save {self._saves}"),
        }
        return {"outcome": field(self._do(command), "outcome", str)}

    def _import(self, step: Json, user: str, base: Version | None) -> Json:
        text, request = samples.stored_row(step, user, base)
        self.lines.originals.add(text)
        if step.get("form", "hashed") in ("hashed", "unhashed"):
            self.lines.imported[orjson.loads(text)["clientMutationId"]] = request
        if request and step.get("applied"):
            self.server.send(request, user)
        return {"outcome": field(self._do({"do": "import", "row": text}), "outcome", str)}

    def _flush(self, user: str) -> Json:
        answer = self._do({"do": "flush", "userId": USERS[user]})
        if self._crashed:
            return {"stop": "crash"}
        retry_in = field(answer, "retryIn", int, float, type(None))
        return {"stop": field(answer, "stop", str), "retryIn": retry_in}

    def _choose(self, step: Json, user: str) -> Json:
        for row in self._looked_at if step.get("stale") else self.rows:
            named = (row["kind"], row.get("userId") or USERS[user], self.lines.record_of(row))
            if named == ("parked", USERS[user], step.get("record")):
                drawn = samples.uuid_of(step.get("as", "unused"))
                command = {"do": "choose", "row": row, "choice": step["choice"], "uuid": drawn}
                return {"outcome": field(self._do(command), "outcome", str)}
        return {"outcome": "no such row"}

    def _do(self, command: Json) -> Json:
        answer = self._device.do(command | {"signedIn": self._signed_in}, self._reply_to)
        self.rows = field(answer, "rows", list)
        return answer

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
        if self._questions > _MOST_QUESTIONS:
            raise Malformed(f"it asked {_MOST_QUESTIONS} questions in one step, and gave no answer")
        if self._crashed:
            raise Malformed("it asked a question after it was told to restart")
        if question["ask"] not in ("call", "refresh"):
            raise Malformed(f'ask: expected "call" or "refresh", got {describe(question["ask"])}')
        reply = self._call(question) if question["ask"] == "call" else self._refresh()
        return reply | {"signedIn": self._signed_in}

    def _refresh(self) -> Json:
        user = next(self._refreshes, self.signed_in)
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
            raise Malformed(f"token: expected one that the runner gave, got {describe(token)}")
        script: Json | str = "ok"
        # A request with an empty payload only asks whether the server has a receipt.
        if function in WRITES and (request := request_in(arguments))["payload"]:
            script = next(self._replies, "ok")
            self._note(function, request, token)
        elif function.endswith("_detail"):
            script = self._step.get("reads", "ok")
        if isinstance(script, dict) and not script.keys() & {"receiptWith", "thenSignIn"}:
            if "body" in script:
                return {"reply": {"kind": "answered", **script}}
            if script.get("status") == 401:
                self._refused_tokens.add(token)
            return {"reply": _FAILED | script}
        if script == "unreached":
            return {"reply": _NO_REPLY}
        try:
            reply = self.server.call(function, arguments, self._tokens[token])
        except orjson.JSONEncodeError as fault:
            raise Malformed(f"arguments: {fault}") from fault
        if script == "crash" and len(self.rows) != 1:  # a port may have marked the others too
            script = "lost"
        if script == "crash":
            self._crashed = True
            return {"do": "restart"}
        return {"reply": _NO_REPLY if script == "lost" else self._altered(reply, script)}

    def _note(self, function: str, request: Json, token: str) -> None:
        if request["kind"] == "create_plan" and "as" in self._step:
            self.server.names.setdefault(request["sourceRef"], self._step["as"])
        line = self.lines.sent(request)
        if function != function_for(request["kind"]):
            line += f" to {function}"
        if USERS[self._tokens[token]] != request["userId"]:
            line += " with another user's token"
        if token in self._refused_tokens:
            line += " with the refused token"
        self._sends.append(line)
        self._requests.append(request)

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
