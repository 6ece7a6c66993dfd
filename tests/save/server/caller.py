"""One user's calls to a server, as plain JSON."""

import json
import uuid

from barbelic._save.server.reference import ReferenceServer
from barbelic_contracts import Answered, Credentials, Failed
from tests.support.samples import content_json

CREATE = {"session": "save_workout", "plan": "create_plan"}
EDIT = {"session": "update_completed_session", "plan": "save_plan"}
DELETE = {"session": "delete_completed_session", "plan": "delete_planned_session"}
DETAIL = {"session": "get_completed_session_detail", "plan": "get_planned_session_detail"}


def new_id():
    return str(uuid.uuid4())


def function_of(request):
    return "delete_session_v5" if request["kind"] in DELETE.values() else "save_session_v5"


def conflict(receipt):
    return {"sessionId": receipt["sessionId"], "currentRevision": receipt["revision"]}


def code_of(reply):
    assert isinstance(reply, Failed), reply
    return reply.code


def body_of(reply):
    assert isinstance(reply, Answered), reply
    return json.loads(reply.body)


class Caller:
    def __init__(self, transport, token_of=lambda user_id: None, user_id=None):
        self.transport = transport
        self.user_id = user_id or new_id()
        self.credentials = Credentials(user_id=self.user_id, token=token_of(self.user_id))
        self._token_of = token_of

    def stranger(self):
        return Caller(self.transport, self._token_of)

    def call(self, function, timeout=30, **named):
        return self.call_raw(function, json.dumps(named).encode(), timeout)

    def call_raw(self, function, arguments, timeout=30):
        return self.transport.call(function, arguments, self.credentials, timeout=timeout)

    def send(self, request, timeout=30):
        return self.call(function_of(request), timeout, p_request=request)

    def save(self, request):
        return body_of(self.send(request))

    def detail(self, receipt, kind="session"):
        return self.call(DETAIL[kind], p_session_id=receipt["sessionId"])

    def page(self, **named):
        return body_of(self.call("list_sessions_v5", **named))

    def request(self, kind, payload, source_ref=None):
        """The server never recomputes a hash, so any will do."""
        return {
            "kind": kind,
            "userId": self.user_id,
            "sourceRef": source_ref or f"local:{new_id()}",
            "clientMutationId": new_id(),
            "requestHash": uuid.uuid4().hex * 2,
            "payload": payload,
        }

    def create(self, kind="session", content=None, source_ref=None, **payload):
        return self.request(CREATE[kind], {kind: content or content_json()} | payload, source_ref)

    def edit(self, receipt, kind="session", content=None, **payload):
        payload = _target(receipt) | {kind: content or content_json(note="edited")} | payload
        return self.request(EDIT[kind], payload, receipt["sourceRef"])

    def delete(self, receipt, kind="session", **payload):
        return self.request(DELETE[kind], _target(receipt) | payload, receipt["sourceRef"])


def _target(receipt):
    return {"sessionId": receipt["sessionId"], "expectedRevision": receipt["revision"]}


def save_all(path, user_id, requests):
    """For another process, which cannot import a test module."""
    return list(map(Caller(ReferenceServer(path), user_id=user_id).save, requests))
