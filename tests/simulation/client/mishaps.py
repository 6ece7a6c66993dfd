"""What befalls devices and the server. Some of these check a promise on the spot."""

import os
import sqlite3
from collections import Counter
from contextlib import contextmanager, suppress
from unittest.mock import patch

from barbelic._save.database import Database
from barbelic_contracts import OutboxFailure
from tests.support.samples import USER

from .disks import FILES
from .oracle import require
from .users import content_of, rows

_ROWS_IN_AN_OUTAGE = 6
_HEAVIER = """CAST(replace({0}, '"weight":100', '"weight":900') AS BLOB)""".format
_ROW_DAMAGE = {"weight": f"body = {_HEAVIER('body')}", "id": "record = 'q' || substr(record, 2)"}


class Mishaps:
    def __init__(self, world, oracle, network, users):
        self.world, self.oracle, self.network, self.users = world, oracle, network, users
        self.rng = world.rng
        self.server_backups = [network.back_up()]  # the first is empty
        self.backups = {}

    def time_passes(self, device):
        self.world.time.passes(self.rng.choice((0, 0, 1, 5, 30)))

    def network_comes_or_goes(self, device):
        device.set_network(not device.has_network or self.world.chance(0.3))
        self.world.log(device.name, f"has a network: {device.has_network}")

    def refresh(self, device):
        self.world.log(device.name, "refreshes")
        self.rng.choice((device.client.resume, device.client.sync, device.client.sync))()

    def clock_jumps(self, device):
        self.world.skew += self.rng.uniform(-1e6, 1e6)
        self.world.log("clock", "jumps", "clock jump")

    def crash(self, device):
        self.world.log(device.name, "crashes", "crash")
        device.restart()

    def crash_while_typing(self, device):
        # No call may crash the device sooner, or let another action finish one of these drafts.
        with patch.multiple(self.network, faults=0, meanwhile=lambda: None):
            drafts, recent = [self.users.begin(device), self.users.begin(device)], []
            for _ in range(12):
                recent.append(self.users.retyped(drafts[1], "typed"))
                device.client.autosave(recent[-1])
                self.world.time.passes(0.1)
        self.world.log(device.name, "crashes while typing", "crash while typing")
        device.restart()
        kept = device.client.drafts()
        require(kept and kept[0] in recent[-10:], "a draft a second", f"it kept {kept}")
        same = len({content_of(draft).title for draft in drafts}) == 1
        require(same or drafts[0] in kept, "a draft for each record", f"it kept {kept}")

    def disk_fills(self, device):
        client, draft = device.client, self.users.begin(device)
        self.world.log(device.name, "has a full disk", "full disk")
        with full_disk(client), patch.object(self.network, "meanwhile", lambda: None):
            before = client.journal(), client.drafts()
            with suppress(OutboxFailure):
                client.discard_draft(draft)
            client.sync()
            after = client.journal(), client.drafts()
            require(before == after, "a failure changes nothing", f"{before} became {after}")
            is_kept = content_of(draft) in map(content_of, after[1])
            require(is_kept, "a failure changes nothing", f"{content_of(draft).note} is gone")
            self.users.edit(device)

    def outage(self, device):
        """The server fails every call in a way that might be the row's own fault."""
        network, available = self.network, device.has_network
        device.set_network(False)
        for _ in range(_ROWS_IN_AN_OUTAGE):
            self.users.create(device)
        self.world.log("server", "is down", "outage")
        with patch.object(network, "down", Counter()):
            device.set_network(True)
            self.world.time.passes(0.2)  # less than any back-off
            writes = network.down[device.name]
        require(writes < _ROWS_IN_AN_OUTAGE, "not hammered", f"{device.name} wrote {writes} times")
        device.set_network(available)

    def rots(self, device):
        self.rng.choice((self.snapshots_rot, self.row_rots, self.row_rots))(device)

    def snapshots_rot(self, device):
        self.world.log(device.name, "has bits flipped in its snapshots", "damaged snapshot")
        damage = f"UPDATE records SET detail = {_HEAVIER('detail')} WHERE rowid % 2"
        device.client._syncer.snapshots.file.write(lambda db: db.execute(damage))
        device.client.journal()

    def row_rots(self, device):
        part, damage = self.rng.choice(list(_ROW_DAMAGE.items()))
        device.set_network(False)
        self.users.create(device)
        self.world.log(device.name, f"has a bit flipped in a row's {part}", f"damaged {part}")
        self.world.damaged = True
        with device.client._database.transaction() as db:
            for sequence, body in db.execute("SELECT sequence, body FROM queue").fetchall()[-1:]:
                db.execute(f"UPDATE queue SET {damage} WHERE sequence = ?", [sequence])
                text = (body or b"").decode()
                hit = [x for x in self.oracle.saves.values() if (x.deletes or x.note) in text]
                self.oracle.excuse(x for save in hit for x in self.oracle.of_title[save.title])

    def outbox_is_emptied(self, device):
        """The user is told, and puts the file back."""
        if self.world.in_files:
            self.world.log(device.name, "has its outbox cut to 0 bytes", "emptied outbox")
            device.stop()
            images = device.disk.images()
            device.disk.put_back({FILES[0]: b""})
            with suppress(OutboxFailure):
                device.start(device.line)
                require(False, "a loss is told", f"{device.name} starts as if it were new")
            device.disk.put_back(images)
            device.start(device.line)

    def purge(self, device):
        unsent = device.client.unsent()
        self.world.log(device.name, f"logs out and purges, with {unsent} unsent", "purge")
        waiting = b"".join(row.mine.note.encode() for row in rows(device) if row.mine)
        device.client.logout(USER, purge=True)
        stored = device.disk.every_byte()
        require(unsent or b"<saved-" not in stored, "a purge leaves nothing", device.name)
        mine = [x for x in self.oracle.saves.values() if x.device == device.name]
        self.oracle.excuse(x for x in mine if x.note.encode() not in waiting)
        device.held_until = 0
        device.client.signed_in()
        require(device.client.unsent() == unsent, "nothing lost", "a purge dropped unsent work")

    def back_up_server(self, device):
        self.server_backups.append(self.network.back_up())
        self.world.log("server", f"makes backup {len(self.server_backups) - 1}")

    def restore_server(self, device):
        last = len(self.server_backups) - 1
        number = self.rng.choice((last, last, self.rng.randint(0, last)))
        kind = "server restored" if number or self.world.chance(0.7) else "server made anew"
        if kind == "server made anew":
            self.network.install_anew()
        self.world.log("server", f"goes back to backup {number}", kind)
        del self.server_backups[number + 1 :]
        self.network.restore(self.server_backups[number])
        for other in self.world.devices if self.world.chance(0.5) else ():
            other.run(self.users.edit, other)  # before it has heard of the restore

    def revision_is_reused(self, device):
        """An editor is open on a version that the server loses, and gives to another save."""
        users, devices = self.users, self.world.devices

        def edit(editor):
            if draft := users.opened(editor, entry.kind, entry.record_id):
                users.save(editor, draft)

        for entry in device.client.journal()[:1]:
            writer, rival = self.rng.choice(devices), self.rng.choice(devices)
            self.back_up_server(device)
            writer.run(edit, writer)
            draft = users.opened(device, entry.kind, entry.record_id)
            self.world.log("server", "goes back to that backup", "server restored")
            self.network.restore(self.server_backups[-1])
            rival.run(edit, rival)
            if draft:
                users.save(device, draft)

    def back_up_store(self, device):
        self.world.log(device.name, "is backed up")
        self.backups[device] = device.back_up(), len(self.oracle.saves)

    def back_up_unsent_work(self, device):
        """The backup holds a queued create or a draft, which the server then gets."""
        device.set_network(False)
        self.rng.choice((self.users.create, self.users.begin))(device)
        self.world.time.passes(1)
        self.back_up_store(device)
        device.set_network(True)
        self.users.finish_a_draft(device)
        device.client.sync()

    def restore_store(self, device):
        if device not in self.backups:
            return self.back_up_unsent_work(device)
        images, known = self.backups[device]
        names = self.rng.choice((FILES, FILES, FILES[:1], FILES[1:]))
        kind = "store restored" if names == FILES else "one file restored"
        self.world.log(device.name, f"gets back its {names}", kind)
        device.stop()
        device.disk.put_back({name: images[name] for name in names})
        device.start(device.line)
        if FILES[0] in names:
            device.server_id = None
            since = list(self.oracle.saves.values())[known:]
            self.oracle.forgotten |= {save for save in since if save.device == device.name}
            self.oracle.excuse(save for save in since if save.device == device.name)
            self.oracle.unsettled |= self.oracle.of_title.keys()
        if self.world.chance(0.5):
            device.set_network(False)
            users = self.users
            self.rng.choice(
                (users.delete, users.finish_a_draft, users.finish_a_draft_and_regret_it)
            )(device)


@contextmanager
def full_disk(client):
    transaction, folder = Database.transaction, os.path.dirname(client._database._path)

    @contextmanager
    def cannot_commit(database, **options):
        with transaction(database, **options) as db:
            before = db.total_changes
            yield db
            if db.total_changes != before and os.path.dirname(database._path or "") == folder:
                raise sqlite3.OperationalError("database or disk is full")

    with patch.object(Database, "transaction", cannot_commit):
        yield
