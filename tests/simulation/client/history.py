"""One seeded history: a storm, then calm, in which everything must get done by itself."""

from barbelic_contracts import Ok, Parked

from .mishaps import Mishaps
from .network import CURSED, Line, Network
from .oracle import Oracle, require
from .users import ODDITIES, Users, content_of, rows
from .world import NEWER, open_world

__all__ = ["THEMES", "open_world", "play", "shrunk"]

# The seed picks one, which comes thick. Each of the others joins in one history of five.
THEMES = (
    *("server restores", "store restores", "crashes", "full disks", "clock jumps", "imports"),
    *("purges", "damage", "outages", "slow link", "reads fail", *ODDITIES),
    *["server restores"] * 2,  # it has the most ways to go wrong
)

_LONGEST_BACK_OFF = 1200
_ROUNDS_TO_FINISH = 40
_LENGTHS = {(3, 8): 55, (9, 22): 40, (23, 60): 5}  # steps of a storm: share of the histories
_HARSH_LENGTHS = {(25, 70): 1}
HARSH = 5_000_000  # from this seed on, every storm is long, and thick with server restores


def play(world, seed, skipped=frozenset()):
    """Plays a history without the `skipped` steps. A fault gets the trace as a note."""
    world.restart(seed)
    theme = THEMES[seed % len(THEMES)]
    if seed >= HARSH:
        theme = "server restores"
    history = History(world, theme, _HARSH_LENGTHS if seed >= HARSH else _LENGTHS, skipped)
    try:
        history.run()
    except Exception as fault:
        fault = history.network.broken or fault
        again = f"python -m tests.simulation --first {seed} --histories 1"
        fault.add_note("\n".join([f"Seed {seed}. To see it again: {again}", *world.trace]))
        raise fault from None
    finally:
        for device in world.devices:
            device.stop()


def shrunk(world, seed, fault):
    """Leaves out steps for as long as the history fails in the same way. Gives the last fault."""
    skipped, length = frozenset(), world.steps
    for size in (16, 8, 4, 2, 1, 1):
        for start in reversed(range(0, length, size)):
            if (fewer := skipped.union(range(start, start + size))) != skipped:
                try:
                    play(world, seed, fewer)
                except type(fault) as other:
                    if getattr(other, "promise", None) == getattr(fault, "promise", None):
                        skipped, fault = fewer, other
    return fault


class History:
    def __init__(self, world, theme, lengths, skipped):
        self.theme, self.lengths, self.skipped = theme, lengths, skipped
        self.world, self.rng, self.oracle = world, world.rng, Oracle()
        self.network = Network(world, self.oracle)
        self.users = Users(world, self.oracle)
        self.mishaps = Mishaps(world, self.oracle, self.network, self.users)
        for _ in range(world.rng.choice((1, 2, 2, 2, 3))):
            device = world.add_device()
            device.start(Line(self.network, device))

    def run(self):
        self._storm()
        self._calm()
        self._settle()
        self.oracle.check_server(list(self.network.live.values()))
        for device in self.world.devices:
            self._check_journal(device)
            require(device.disk.is_private(), "files are the owner's alone", device.name)
        if self.network.broken:
            raise self.network.broken

    def _storm(self):
        """Each history has its own mix, so that rare things come thick in some."""
        world, rng, network, users, mishaps = (
            self.world, self.rng, self.network, self.users, self.mishaps,
        )  # fmt: skip
        everyday = {
            users.create: 2,
            users.edit: 5,
            users.clash: 0.5,
            users.save_an_old_editor: 1,
            users.open_several_editors: 0.5,
            users.repeat_a_save: 0.5,
            users.begin: 0.7,
            users.finish_a_draft: 1,
            users.delete: 1.5,
            users.choose: 2,
            mishaps.refresh: 3,
            mishaps.network_comes_or_goes: 2,
        }
        weights = {action: usual * rng.choice((0.3, 1, 2)) for action, usual in everyday.items()}
        weights[mishaps.time_passes] = 4
        rare = {
            "server restores": {
                mishaps.back_up_server: 1.5,
                mishaps.restore_server: 2,
                mishaps.revision_is_reused: 0.5,
                users.adopt_server: 2,
            },
            "store restores": {mishaps.restore_store: 4, mishaps.back_up_store: 0.5},
            "crashes": {mishaps.crash: 1, mishaps.crash_while_typing: 0.3},
            "full disks": {mishaps.disk_fills: 1},
            "clock jumps": {mishaps.clock_jumps: 1},
            "imports": {users.import_rows: 1},
            "purges": {mishaps.purge: 0.5},
            "damage": {mishaps.rots: 1, mishaps.outbox_is_emptied: 0.5},
            "outages": {mishaps.outage: 0.3},
        }
        themes = {self.theme, *(each for each in THEMES if world.chance(0.2))}
        for theme, actions in rare.items():
            if theme in themes:
                thickness = 3 if theme == self.theme else 1
                weights |= {action: usual * thickness for action, usual in actions.items()}
        for _ in range(rng.choice((1, 1, 2, 5))):
            users.create(rng.choice(world.devices))
        if world.chance(0.7):
            world.time.passes()
        mishaps.back_up_server(None)
        users.oddities = [word for word in ODDITIES if word in themes]
        world.upgraded = NEWER not in users.oddities
        network.faults = rng.choice((0, 0.1, 0.3))
        network.slow, network.reads_fail = "slow link" in themes, "reads fail" in themes
        network.meanwhile = self._meanwhile
        world.steps = rng.randint(*rng.choices(list(self.lengths), list(self.lengths.values()))[0])
        actions = rng.choices(list(weights), list(weights.values()), k=world.steps)
        # Each step has a seed of its own, so that leaving one out changes little in the others.
        *seeds, seed_of_the_calm = (rng.getrandbits(64) for _ in range(world.steps + 1))
        for step, (action, seed) in enumerate(zip(actions, seeds, strict=True)):
            if step not in self.skipped:
                rng.seed(seed)
                device = rng.choice(world.devices)
                device.run(action, device)
                if network.late and world.chance(0.3):
                    network.deliver_late()
        rng.seed(seed_of_the_calm)

    def _meanwhile(self):
        """Another device, or another thread of the same one, acts while a reply is on its way."""
        if self.world.chance(0.06):
            users, device = self.users, self.rng.choice(self.world.devices)
            action = self.rng.choice((users.edit, users.delete, users.choose, self.mishaps.refresh))
            self.network.meanwhile = lambda: None
            self.world.log(device.name, "acts during a call", "action during a call")
            device.run(action, device)
            self.network.meanwhile = self._meanwhile

    def _calm(self):
        """A slow link, failing reads and a cursed row last. Nobody touches a device."""
        world, network = self.world, self.network
        world.log("network", "is calm from here on")
        network.faults, network.meanwhile = 0, lambda: None
        while network.late:
            network.deliver_late()
        for device in world.devices:
            if not device.has_network:
                device.set_network(True)
        world.time.passes(_LONGEST_BACK_OFF)
        for device in world.devices:
            self.users.adopt_server(device)
        world.time.passes(_LONGEST_BACK_OFF)
        for device in world.devices:
            self._check_queue(device)
        world.log("network", "is healthy from here on")
        network.curse, network.reads_fail = None, False
        if not world.upgraded:
            self._upgrade()

    def _check_queue(self, device):
        left = rows(device)
        for row in left:
            if isinstance(row, Parked):
                self.users.check_parked(row)
        cursed = [x for x in device.client.delayed() if x.mine and CURSED in x.mine.note]
        self.world.reached["delayed row"] += len(cursed)
        held_up = {row.record_id for row in (*device.client.parked(), *cursed)}
        stuck = [row for row in left if row.record_id not in held_up]
        require(not stuck, "nothing stuck", f"{device.name} never sends {stuck}")

    def _upgrade(self):
        self._settle()
        unknown = sum(NEWER in note for _, note, _ in self.network.live.values())
        for device in self.world.devices:
            require(device.client.hidden() == unknown, "hidden records are counted", device.name)
        self.world.log("app", "is upgraded", *["hidden record"] * unknown)
        self.world.upgraded = True
        for device in self.world.devices:
            device.restart()

    def _settle(self):
        """Users look at each device and make their choices, until nothing changes any more."""
        world = self.world
        for _ in range(_ROUNDS_TO_FINISH):
            before = self._progress()
            for device in world.devices:
                self.users.adopt_server(device)
                device.client.journal()  # a queued row may have hidden a damaged snapshot
                device.client.resume()
            world.time.passes(_LONGEST_BACK_OFF)
            parked = [(device, row) for device in world.devices for row in device.client.parked()]
            for device, row in parked:
                self.users.resolve(device, row)
            if not parked and before == self._progress():
                break
        for device in world.devices:
            require(not rows(device), "nothing stuck", f"{device.name} keeps {rows(device)}")

    def _progress(self):
        devices = [(x.client.unsent(), x.client.connectivity) for x in self.world.devices]
        return dict(self.network.revisions), devices

    def _check_journal(self, device):
        client = device.client
        device.set_network(False)
        entries = client.journal(limit=100)
        shown = sorted((x.record_id, content_of(x).note, x.sync) for x in entries)
        held = sorted((id, note, "synced") for id, (_, note, _) in self.network.live.items())
        require(shown == held, "the journal is true", f"{device.name} shows {shown}, not {held}")
        workouts = sum(entry.kind == "workout" for entry in entries)
        require(client.statistics().workouts == workouts, "the journal is true", "its statistics")
        for draft in client.drafts():  # or opening would resume them
            client.discard_draft(draft)
        for entry in entries[:2]:
            opened = getattr(client, f"open_{entry.kind}")(entry.record_id)
            same = isinstance(opened, Ok) and content_of(opened.value) == content_of(entry)
            require(same, "opens offline", f"{device.name} got {opened}")
