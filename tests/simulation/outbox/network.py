"""The way to the reference server: it loses, delays and refuses, and tells the oracle."""

import orjson
from greenlet import greenlet

from barbelic import ReferenceServer
from barbelic_contracts import Answered, Credentials, Failed, NoReply

from .oracle import DELETED, Record, Save, require

# Each of these may also stand in for the reply to a request that the server did apply.
FALSE_REPLIES = {
    "no reply": NoReply(message="timed out"),
    "blocked": Failed(code="42501", status=403),
    "not a receipt": Answered(body=b"{}"),
    "rejected": Failed(code="LG422", status=400),
    "lost race": Failed(code="LG409", status=400),
    "expired token": Failed(code="PGRST303", status=401),
    "login page": Answered(body=b"<html>"),
    "retired": Failed(code="LG426", status=400),
}
_WEIGHTS = (8, 2, 1, 5, 1, 1, 0.5, 0.5)
_GUARDS = ("baseUpdatedAt", "lastReceipt", "serverId", "saveId")  # these are not hashed


class Network:
    def __init__(self, world):
        self.world = world
        self.server = ReferenceServer(clock=world, new_id=world.new_id)
        self.records = {}  # by sourceRef
        self.late = []
        self.rejected = set()
        self.faults = 0.0

    def add_record(self, owner, source_ref, *, plan):
        name = f"{'plan' if plan else 'workout'} {len(self.records) + 1}"
        self.records[source_ref] = Record(name, owner, source_ref, plan)
        return self.records[source_ref]

    def record_named(self, record_id):
        return next(each for each in self.records.values() if each.id == record_id)

    def deliver_late(self):
        call = self.late.pop(self.world.rng.randrange(len(self.late)))
        self.world.log("network", "a request arrives late", "late request")
        call.execute()

    def check_log(self, owner):
        """What the oracle heard is what the server holds, and there is nothing else."""
        reply = self.server.call("list_sessions_v5", b"{}", Credentials(user_id=owner), timeout=60)
        page = orjson.loads(reply.body)
        held = {
            each["sessionId"]: (each["revision"], _note(each))
            for each in page["items"] + page["deleted"]
        }
        heard = {
            record.id: (len(record.writes), record.writes[-1].note)
            for record in self.records.values()
            if record.id and record.owner == owner
        }
        require(held == heard, "no duplicate", f"the server holds {held}, not {heard}")


class Line:
    """One process's `Transport`."""

    def __init__(self, network, process):
        self.network, self.process = network, process

    def call(self, function, arguments, credentials, *, timeout):
        if _only_asks(function, arguments):
            return self.network.server.call(function, arguments, credentials, timeout=60)
        try:
            return self._call(Call(self.network, self.process, function, arguments, credentials))
        except Exception as fault:  # the dispatcher would take it for a network fault
            greenlet.getcurrent().parent.throw(type(fault), fault, fault.__traceback__)

    def _call(self, call):
        network, world = self.network, self.network.world
        world.pause("a request")
        if not world.chance(network.faults):
            reply = call.execute()
            world.pause("a reply")
            if call.request and isinstance(reply, Answered):
                call.record.answered(call.device, call.request["kind"], call.body)
            elif isinstance(reply, Answered):
                call.record.read_back(call.device, _note(orjson.loads(reply.body)))
            return reply
        (name,) = world.rng.choices(list(FALSE_REPLIES), _WEIGHTS)
        fate = world.rng.choice(("was lost", "arrived", "arrived", "is delayed"))
        if name == "rejected":
            network.rejected.add(call.record)
        if fate == "arrived":
            call.execute()
        elif fate == "is delayed":
            network.late.append(call)
        world.log(self.process.name, f"hears '{name}'; {call} {fate}", name, f"request {fate}")
        return FALSE_REPLIES[name]


class Call:
    def __init__(self, network, process, function, arguments, credentials):
        self.network, self.device = network, process.device.name
        self.function, self.arguments, self.credentials = function, arguments, credentials
        named = orjson.loads(arguments)
        self.request = request = named.get("p_request")
        if request is None:
            self.record = network.record_named(named["p_session_id"])
        else:
            self.body = orjson.dumps({k: v for k, v in request.items() if k not in _GUARDS})
            self.note = _note(request["payload"])
            self.base = request["payload"].get("expectedRevision", 0)
            if request["kind"] == "create_plan":
                self._new_plan(greenlet.getcurrent())
            self.record = network.records.get(request["sourceRef"])
            require(self.record, "no duplicate", f"nobody saved {request['sourceRef']}")
            self.record.sent(self.device, request["kind"], request["clientMutationId"], self.body)
        owner = self.record.owner
        holder = (credentials.user_id, credentials.token, process.device.user)
        detail = f"{self} went out as {holder}"
        require(holder == (owner, f"token of {owner}", owner), "the owner's credentials", detail)
        network.world.log(process.name, f"sends {self}")

    def __str__(self):
        if self.request is None:
            return f"a read of {self.record.name}"
        key = self.request["clientMutationId"][:4]
        return f"{self.record.name} = {self.note} on revision {self.base} (key {key})"

    def execute(self):
        reply = self.network.server.call(
            self.function, self.arguments, self.credentials, timeout=60
        )
        if self.request is None:
            return reply
        receipt = orjson.loads(reply.body) if isinstance(reply, Answered) else None
        answer = f"revision {receipt['revision']}" if receipt else reply.code
        self.network.world.log("server", f"{self}: {answer}")
        if receipt:
            self.record.receipt_issued(self.device, self.note, receipt)
        elif reply.code == "LG409":
            self.record.conflict_issued(self.device, self.base)
        else:
            require(reply.code == "LG404", "well-formed", f"the server says {reply}")
        return reply

    def _new_plan(self, activity):
        """However often the user chooses it for one parked row, save as new makes one plan."""
        source_ref, made = self.request["sourceRef"], activity.plans_made
        made.add(source_ref)
        require(len(made) == 1, "no duplicate", "save as new asks for a second plan")
        record = self.network.records.get(source_ref) or self.network.add_record(
            self.request["userId"], source_ref, plan=True
        )
        activity.new_plan = record, self.note
        track = record.tracks[self.device]
        if not record.writes:  # it may land, though the user has not been told that it did
            track.saves.append(Save(self.note, 0, f"as new {self.note}"))
            track.given_up = True
        record.let_go(self.device)


def _only_asks(function, arguments):
    """These calls look for a restore, which only the client's simulation has."""
    return function == "list_sessions_v5" or b'"check_server"' in arguments


def _note(holder):
    content = holder.get("session") or holder.get("plan")
    return content["note"] if content else DELETED
