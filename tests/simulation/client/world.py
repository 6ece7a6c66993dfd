"""The dice, the time and the devices. One seed decides all, with no thread or sleep."""

import os
import random
import tempfile
import uuid
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from functools import lru_cache
from pathlib import Path
from unittest.mock import patch

from barbelic import ANY_EXERCISE, Client, ReferenceServer, StandardIdentity
from barbelic._save import database
from barbelic._save.client.snapshots import Snapshot
from barbelic._save.dispatch import backoff
from barbelic._save.dispatch.caller import Caller
from barbelic._save.outbox import Row, StoredReceipt
from barbelic_contracts import Credentials
from tests.support.apps import Time
from tests.support.samples import NOW, USER

from .disks import Files, Memory, empty

NAMES = ("phone", "tablet", "watch")
NEWER = "newer"  # in a note, it stands for a field that only an upgraded app can read
_CREDENTIALS = Credentials(user_id=USER, token="token")
_SERVER_ID = uuid.UUID(int=1, version=4)


def is_in_files(seed):
    return seed % 19 == 0  # coprime with the number of themes


class Crash(BaseException):
    """The process dies here."""


class World(StandardIdentity):
    def __init__(self, folder):
        self.rng = random.Random()
        self.reached = Counter()
        self.server = ReferenceServer(clock=self, new_id=self.new_id)
        self.restart(0)
        first = Device(self, "blank", Files(folder / "blank"))
        first.start(self.server)
        first.stop()
        blank = first.disk.images()
        self._files = {name: Files(folder / name) for name in NAMES}
        self.memory = {name: Memory(folder / f"{name}.memory", blank) for name in NAMES}

    def restart(self, seed):
        self.rng.seed(seed)
        self.in_files = is_in_files(seed)
        self.trace, self.devices, self.steps = [], [], 0
        self.time, self.skew = Time(), 0
        self.upgraded, self.damaged = True, False
        empty(self.server._tables._db)
        self.server._server_id = str(_SERVER_ID)  # the last history may have made it anew

    def add_device(self):
        name = NAMES[len(self.devices)]
        disk = (self._files if self.in_files else self.memory)[name]
        disk.wipe()
        self.devices.append(Device(self, name, disk))
        return self.devices[-1]

    def close(self):
        for disk in self.memory.values():
            disk.close()

    def chance(self, probability):
        return self.rng.random() < probability

    def new_id(self):
        return uuid.UUID(int=self.rng.getrandbits(128), version=4)

    def random_client_mutation_id(self):
        return str(self.new_id())

    def now(self):
        """The wall clock of devices and server. It jumps; timers do not."""
        self.skew += 0.001
        return NOW + timedelta(seconds=self.time.now + self.skew)

    def log(self, who, what, *reached):
        self.trace.append(f"{self.time.now:7.1f} {who:<7} {what}")
        for each in reached:
            self.reached[each] += 1


class Device:
    """Also its client's `Auth` and `Timers`."""

    def __init__(self, world, name, disk):
        self.world, self.name, self.disk = world, name, disk
        self.has_network = True
        self.calls_under_way = 0
        self.server_id = None  # of the server that has taken its saves, until it may have another

    def start(self, line):
        self.line, self.held_until, self._timers = line, 0, []
        self.client = Client(
            self.disk.folder,
            auth=self,
            catalog=ANY_EXERCISE,
            transport=line,
            clock=self.world,
            identity=self.world,
            timers=self,
            network_available=self.has_network,
        )

    def stop(self):
        """As a crash does: nothing more is written, and no timer fires."""
        for cancel in self._timers:
            cancel()
        self.client._database.close()
        self.client._syncer.snapshots.close()

    def restart(self):
        self.stop()
        self.start(self.line)

    def back_up(self):
        self.stop()
        images = self.disk.images()
        self.start(self.line)
        return images

    def set_network(self, available):
        self.has_network = available
        self.client.set_network(available=available)

    def run(self, work, *arguments):
        try:
            work(*arguments)
        except Crash:
            self.restart()

    def call_later(self, seconds, callback):
        self._timers.append(self.world.time.call_later(seconds, lambda: self.run(callback)))
        return self._timers[-1]

    def current(self):
        return _CREDENTIALS

    refresh = current


@contextmanager
def open_world():
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None  # where a sync is free
    remembered = lru_cache(maxsize=256)  # for decoders, which are pure and give frozen values
    connect, decode = database.open_private, remembered(Snapshot.copy)

    def on_its_disk(path, timeout):
        if world.in_files or path is None:
            return connect(path, timeout)
        return world.memory[Path(path).parent.stem].connect(path)

    def for_files_only(work):
        return lambda *given, **named: world.in_files and work(*given, **named)

    def as_this_version(snapshot):
        unknown = not world.upgraded and NEWER.encode() in (snapshot.detail or b"")
        return None if unknown else decode(snapshot)

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=memory)))
        world = stack.enter_context(closing(World(folder)))
        for target, name, value in (
            (database, "open_private", on_its_disk),
            (database, "use_wal", for_files_only(database.use_wal)),
            (database, "checkpoint_if_due", for_files_only(database.checkpoint_if_due)),
            (Snapshot, "copy", as_this_version),
            (StoredReceipt, "copy", remembered(StoredReceipt.copy)),
            (Row, "content", remembered(Row.content)),
            (Caller, "_refresh", lambda caller: caller.auth.refresh()),
            (backoff, "random", world.rng),
        ):
            stack.enter_context(patch.object(target, name, value))
        yield world
