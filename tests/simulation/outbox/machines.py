"""Devices, their processes, and the turns that they take. One seeded generator decides it all.

Each activity is a greenlet. It pauses before every transaction, before it reads the sign-in, and
on both legs of every call, and it may be killed at any pause.
"""

import random
import sqlite3
import uuid
from collections import Counter
from contextlib import contextmanager
from datetime import timedelta

from greenlet import greenlet

from barbelic import Dispatcher, Outbox, StandardIdentity
from barbelic_contracts import Credentials
from tests.support.samples import NOW


class World(StandardIdentity):
    """The dice, the clock and the trace. The stores stay open from one history to the next."""

    def __init__(self, folder):
        self.rng = random.Random()
        self.reached = Counter()
        self.activities = []
        self.devices = [Device(self, "phone", folder, 2), Device(self, "tablet", folder, 1)]

    def restart(self, seed):
        self.rng.seed(seed)
        self.trace = []
        self.ticks = 0
        self.disk_faults = 0.0
        for device in self.devices:
            device.wipe()

    def close(self):
        for device in self.devices:
            for process in device.processes:
                process.kill()
                process.outbox.close()

    def chance(self, probability):
        return self.rng.random() < probability

    def new_id(self):
        return uuid.UUID(int=self.rng.getrandbits(128), version=4)

    def random_client_mutation_id(self):
        return str(self.new_id())

    def now(self):
        self.ticks += 1
        return NOW + timedelta(seconds=self.ticks)

    def log(self, who, what, *reached):
        self.trace.append(f"{who:<9} {what}")
        for each in reached:
            self.reached[each] += 1

    def start(self, process, work, *arguments):
        activity = greenlet(lambda: work(process, *arguments))
        activity.process, activity.at = process, "start"
        self.activities.append(activity)
        return activity

    def advance(self, activity, turns):
        try:
            while turns and not activity.dead:
                activity.switch()
                turns -= 1
        finally:
            if activity.dead:
                self.activities.remove(activity)

    def pause(self, at):
        activity = greenlet.getcurrent()
        if hasattr(activity, "process") and not activity.process.peeking:
            activity.at = at
            activity.parent.switch()


class Device:
    """Also the `Auth` of its processes."""

    def __init__(self, world, name, folder, processes):
        self.world, self.name, self.store = world, name, folder / name
        self.user = None
        self.processes = [Process(self, f"{name}/{n + 1}") for n in range(processes)]

    def wipe(self):
        for process in self.processes:
            process.kill()
            process.outbox._inherited = 0  # as if it had opened the empty store
        with self.processes[0].plain_transaction() as db:
            for (table,) in db.execute(_TABLES).fetchall():
                db.execute(f"DELETE FROM {table}")

    def current(self):
        self.world.pause("the sign-in")
        return self._credentials()

    def refresh(self):
        if self.world.chance(0.3):  # only after a false reply, so never once it is calm
            raise TimeoutError
        return self._credentials()

    def _credentials(self):
        return self.user and Credentials(user_id=self.user, token=f"token of {self.user}")


_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"


class Process:
    def __init__(self, device, name):
        self.world, self.device, self.name = device.world, device, name
        self.peeking = False
        self._open()

    def connect(self, transport):
        self.transport = transport
        self.dispatcher = Dispatcher(self.outbox, transport, self.device)

    def kill(self):
        for activity in [each for each in self.world.activities if each.process is self]:
            self.world.activities.remove(activity)
            activity.throw()

    def crash(self):
        places = [each.at for each in self.world.activities if each.process is self]
        self.world.log(self.name, f"crashes at {places}", *(f"crash at {at}" for at in places))
        self.kill()
        self.outbox.close()
        self._open()
        self.connect(self.transport)

    def peek(self):
        """The store's rows, with no turn for anyone else."""
        self.peeking = True
        try:
            return list(self.outbox.rows())
        finally:
            self.peeking = False

    def _open(self):
        self.outbox = Outbox(self.device.store, identity=self.world)
        self.plain_transaction = self.outbox._database.transaction
        self.outbox._database.transaction = self._transaction

    @contextmanager
    def _transaction(self, *, write=True, **options):
        self.world.pause("a transaction")
        with self.plain_transaction(write=write, **options) as db:
            yield db
            if write and self.world.chance(self.world.disk_faults):
                self.world.log(self.name, "cannot commit")
                raise sqlite3.OperationalError("database or disk is full")
