"""A client whose network, sign-in and time are in the test's hands."""

from itertools import count

from barbelic import ANY_EXERCISE, Client
from barbelic_contracts import PlanEntry
from tests.support.devices import Network, SignIn
from tests.support.samples import USER, session


class Time:
    def __init__(self):
        self.now, self._due, self._tickets = 0.0, {}, count()

    def call_later(self, seconds, callback):
        ticket = (self.now + seconds, next(self._tickets))
        self._due[ticket] = callback
        return lambda: self._due.pop(ticket, None)

    def passes(self, seconds=0):
        end = self.now + seconds
        while self._due and (ticket := min(self._due))[0] <= end:
            self.now = ticket[0]
            self._due.pop(ticket)()
        self.now = end


class App:
    """Stands for its client too: `app.save(...)` is `app.client.save(...)`."""

    def __init__(self, folder, server, user=USER):
        self.folder, self.network, self.auth = folder, Network(server), SignIn(user)
        self.catalog = ANY_EXERCISE
        self.start()
        self.time.passes()
        self.changes.clear()

    def start(self):
        self.time, self.changes = Time(), []
        self.client = Client(
            self.folder,
            auth=self.auth,
            catalog=self.catalog,
            transport=self.network,
            timers=self.time,
        )
        self.client.subscribe(self.changes.append)

    def restart(self):
        self.client.close()
        self.start()

    def crash(self):
        """Nothing more is written, and no timer fires."""
        self.client._database.close()
        self.client._syncer.snapshots.close()
        self.start()

    def __getattr__(self, name):
        return getattr(self.client, name)

    def log(self, note, **fields):
        return self.save(self.new_workout(session(note, **fields)).unwrap())

    def reopen(self):
        return self.open_workout(self.journal()[0].record_id).unwrap()

    def rewrite(self, note):
        return self.save(self.reopen().with_session(session(note)))

    def shows(self):
        entries = self.journal()
        return [((e.plan if isinstance(e, PlanEntry) else e.session).note, e.sync) for e in entries]

    def go_offline(self):
        self.network.up = False
        self.set_network(available=False)

    def go_online(self):
        self.network.up = True
        self.set_network(available=True)
        self.time.passes()

    def refresh(self):
        self.resume()
        self.time.passes()
