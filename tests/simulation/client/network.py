"""The way to the reference server. It loses, delays and refuses, and tells the oracle."""

import orjson

from barbelic_contracts import Answered, Credentials, Failed, NoReply
from tests.support.devices import WRITES, is_write
from tests.support.samples import USER

from .oracle import require
from .world import Crash

TIMED_OUT = NoReply(message="timed out")
# None of these is about the row, and each may stand in for the reply to a request that was applied.
PASSING_FAULTS = {
    "no reply": TIMED_OUT,
    "login page": Answered(body=b"<html>"),
    "rate limit": Failed(code="PT429", status=429, retry_after=20),
    "maintenance": Failed(code="PT503", status=503),
    "unpaid": Failed(code="PT402", status=402),
    "internal error": Failed(code="XX000", status=500),
    "disk error": Failed(code="58030", status=500),
    "pooler": Failed(code="42P05", status=400),
    "missing table": Failed(code="42P01", status=404),
    "lost race": Failed(code="LG409", status=400),
    "expired token": Failed(code="PGRST303", status=401),
    "anonymous": Failed(code="42501", status=401),
    "bad role": Failed(code="28000", status=403),
    "retired": Failed(code="LG426", status=400),
}
_FAULT_NAMES = [*PASSING_FAULTS, *["no reply"] * 6]
# A word in a note that makes every write of it fail.
CURSED, INVALID = "cursed", "invalid"
_CURSES = Failed(status=500), Failed(code="57014", status=500), Failed(status=403, message="<html>")
_SLOW_BYTES_A_SECOND = 150  # three records to a deadline


class Network:
    def __init__(self, world, oracle):
        self.world, self.oracle = world, oracle
        self.server = world.server
        self.live = {}  # by id: title, note and sourceRef
        self.revisions = {}
        self.late = []
        self.faults = 0.0
        self.slow = self.reads_fail = False
        self.down = None  # while the server is: the writes that it has been sent, by device
        self.curse = world.rng.choice(_CURSES)
        self.meanwhile = lambda: None
        self.calls = 0
        self.broken = None  # the client takes what a transport raises for a network fault

    def back_up(self):
        return self.server._tables._db.serialize(), dict(self.live), dict(self.revisions)

    def restore(self, backup):
        self.server._tables._db.deserialize(backup[0])
        self.live, self.revisions = dict(backup[1]), dict(backup[2])
        self.late.clear()
        self.oracle.server_was_restored = True

    def install_anew(self):
        self.server._server_id = str(self.world.new_id())

    def deliver_late(self):
        self.world.log("network", "a request arrives late", "late request")
        self.execute(*self.late.pop(self.world.rng.randrange(len(self.late))))

    def execute(self, function, arguments):
        if function in WRITES and self.curse and CURSED.encode() in arguments:
            return self.curse
        if function in WRITES and INVALID.encode() in arguments:
            return Failed(code="LG422", status=400)
        reply = self.server.call(function, arguments, Credentials(user_id=USER), timeout=60)
        if is_write(function, arguments) and isinstance(reply, Answered):
            self._note(orjson.loads(arguments)["p_request"]["payload"], orjson.loads(reply.body))
        elif isinstance(reply, Failed):
            self.world.log("server", f"says {reply.code} to {function}")
        return reply

    def _note(self, payload, receipt):
        record, revision = receipt["sessionId"], receipt["revision"]
        if revision <= self.revisions.get(record, 0):
            return
        self.revisions[record] = revision
        title, replaced, _ = self.live.pop(record, (None, None, None))
        note = None
        if content := payload.get("session") or payload.get("plan"):
            title, note = content["title"], content["note"]
            weight = content["exercises"][0]["sets"][0]["weight"]
            require(weight == 100, "sent as saved", f"{note} arrived with {weight} kg")
            self.live[record] = title, note, receipt["sourceRef"]
            self.oracle.titles[record] = title
        self.world.log("server", f"{title} ({record[:4]}) = {note}, revision {revision}")
        self.oracle.written(title, note, replaced)


class Line:
    """One device's `Transport`. While a call is under way, anything else may happen."""

    def __init__(self, network, device):
        self.network, self.device, self.world = network, device, network.world

    def call(self, function, arguments, credentials, *, timeout):
        self.device.calls_under_way += 1
        try:
            return self._call(function, arguments, timeout)
        except Exception as fault:
            self.network.broken = self.network.broken or fault
            raise
        finally:
            self.device.calls_under_way -= 1

    def _call(self, function, arguments, timeout):
        network, device, world = self.network, self.device, self.world
        network.calls += 1
        require(network.calls < 3000, "not hammered", "the calls never end")
        early = world.time.now < device.held_until
        require(not early, "Retry-After holds", f"{device.name} called {function}")
        if network.down is not None:
            network.down[device.name] += is_write(function, arguments)
            return Failed(status=500)
        if function == "list_sessions_v5" and network.reads_fail:
            return Failed(code="25006", status=405)
        if world.chance(network.faults):
            return self._fail(function, arguments)
        reply = network.execute(function, arguments)
        if is_write(function, arguments) and isinstance(reply, Answered):
            here = network.server._server_id
            require(device.server_id in (None, here), "only to its own server", device.name)
            device.server_id = here
        network.meanwhile()
        size = len(reply.body) if isinstance(reply, Answered) else 0
        if network.slow and size > _SLOW_BYTES_A_SECOND * timeout:
            world.log(device.name, f"times out on {size} bytes", "slow link")
            return TIMED_OUT
        return reply

    def _fail(self, function, arguments):
        network, device, world = self.network, self.device, self.world
        fate = world.rng.choice(("was lost", "arrived", "arrived", "is delayed"))
        if fate == "arrived":
            network.execute(function, arguments)
        elif fate == "is delayed" and function in WRITES:
            network.late.append((function, arguments))
        if device.calls_under_way == 1 and world.chance(0.08):
            world.log(device.name, f"crashes; {function} {fate}", "crash in a call")
            raise Crash
        name = world.rng.choice(_FAULT_NAMES)
        world.log(device.name, f"hears '{name}'; {function} {fate}", name)
        if wait := getattr(PASSING_FAULTS[name], "retry_after", None):
            device.held_until = world.time.now + wait
        return PASSING_FAULTS[name]
