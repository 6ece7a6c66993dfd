"""One seeded history: a stormy stretch, then calm, then the oracle's verdict."""

import os
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from barbelic_contracts import Parked
from tests.support.samples import OTHER_USER, USER

from .machines import World
from .network import Line, Network
from .oracle import require
from .users import Users, note_of

TO_THE_END = -1
_CHOICES_TO_FINISH = 200


@contextmanager
def open_world():
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None  # where a sync is free
    with tempfile.TemporaryDirectory(dir=memory) as folder, closing(World(Path(folder))) as world:
        yield world


def play(world, seed):
    """Raises what went wrong, with the seed and the trace as a note."""
    world.restart(seed)
    try:
        History(world).run()
    except Exception as fault:
        again = f"python -m tests.simulation --level outbox --first {seed} --histories 1"
        fault.add_note("\n".join([f"Seed {seed}. To see it again: {again}", *world.trace]))
        raise


class History:
    def __init__(self, world):
        self.world, self.rng = world, world.rng
        self.network = Network(world)
        self.users = Users(world, self.network)
        self.owners = [USER, OTHER_USER] if world.chance(0.25) else [USER]
        for device in world.devices:
            device.user = USER
            for process in device.processes:
                process.connect(Line(self.network, process))

    def run(self):
        self._storm()
        self._calm()
        for _ in range(_CHOICES_TO_FINISH):
            parked = self._check()
            if not parked:
                break
            process, row = self.rng.choice(parked)
            process.device.user = row.user_id
            self._finish(process, self.users.resolve, row)
            self._finish(process, self._drain, row.user_id)
        require(not parked, "applied or parked", "no choice gets rid of the parked rows")
        for owner in self.owners:
            self.network.check_log(owner)

    def _storm(self):
        """Each history has its own mix, so that rare things come thick in some."""
        world, rng, users = self.world, self.rng, self.users
        self.network.faults = rng.choice((0.1, 0.4, 0.7))
        world.disk_faults = rng.choice((0.0, 0.0, 0.1))
        phone, tablet = world.devices
        processes = phone.processes + tablet.processes * rng.choice((0, 1, 2))
        usual = {
            users.create: 0.3,
            users.edit: 6,
            users.delete: 1,
            users.press_again: 2,
            users.reuse_a_key: 0.1,
            users.import_junk: 0.15,
            users.flush: 6,
            users.choose: 4,
        }
        actions, weights = list(usual), [each * rng.choice((0.3, 1, 2)) for each in usual.values()]
        for owner in self.owners:
            if world.chance(0.5):
                users.seed_server(owner, plan=world.chance(0.6))
            else:
                phone.user = owner
                self._finish(phone.processes[0], users.create)
        opening = []
        if world.chance(0.2):  # else few histories get as far as a record that is gone
            opening = [(tablet, users.delete), (tablet, self._flush_calmly)]
            opening += [(phone, users.edit), (phone, self._flush_calmly)]
        for device, action in opening:
            self._finish(device.processes[0], action)
        for action in rng.choices(actions, weights, k=rng.randint(6, 26)):
            process = rng.choice(processes)
            world.advance(world.start(process, action), rng.choice((1, 2, 4, 5, 9, TO_THE_END)))
            self._mishap(process)
            while world.activities and world.chance(0.55):
                world.advance(rng.choice(world.activities), rng.choice((1, 2, TO_THE_END)))

    def _flush_calmly(self, process):
        faults, self.network.faults = self.network.faults, 0.0
        self.users.flush(process)
        self.network.faults = faults

    def _mishap(self, process):
        world = self.world
        if world.activities and world.chance(0.04):
            self.rng.choice(world.activities).process.crash()
        if self.network.late and world.chance(0.2):
            self.network.deliver_late()
        if len(self.owners) > 1 and world.chance(0.2):
            user = process.device.user = self.rng.choice((*self.owners, *self.owners, None))
            world.log(process.device.name, f"is signed in as {user and user[:4]}", "user switch")

    def _calm(self):
        world = self.world
        world.log("network", "is calm from here on")
        self.network.faults = world.disk_faults = 0.0
        while world.activities:
            world.advance(self.rng.choice(world.activities), 2)
        while self.network.late:
            self.network.deliver_late()
        for device in world.devices:
            for owner in self.owners:
                device.user = owner
                self._finish(device.processes[0], self._drain, owner)

    def _drain(self, process, owner):
        report = self.users.flush(process, owner)
        require(report.stop == "drained", "applied or parked", f"a calm flush gave {report}")

    def _finish(self, process, work, *arguments):
        self.world.advance(self.world.start(process, work, *arguments), TO_THE_END)

    def _check(self):
        """Gives the parked rows."""
        parked = []
        for device in self.world.devices:
            rows = device.processes[0].peek()
            here = [row for row in rows if isinstance(row, Parked)]
            parked += [(device.processes[0], row) for row in here]
            held_up = {row.record_id for row in here}
            stuck = [row for row in rows if row.record_id not in held_up]
            require(not stuck, "applied or parked", f"{device.name} never sends {stuck}")
            unreadable = {row.original for row in here if row.reason == "unreadable"}
            detail = f"an unreadable row left {device.name} unseen"
            require(unreadable == self.users.unreadable[device], "applied or parked", detail)
            newest = {self.users.record_of(row): note_of(row) for row in rows if row.request_kind}
            for record in self.network.records.values():
                record.check_last_save(device.name, newest.get(record))
        return parked
