"""The promise and its limits, judged from outside: it imports nothing of the product.

It hears what users were told and chose, and what crossed the wire. A save is known by its note.
"""

from collections import defaultdict
from dataclasses import dataclass, field

DELETED = "(deleted)"
CREATES = ("save_workout", "create_plan")


class Broken(AssertionError):
    def __init__(self, promise, detail):
        super().__init__(f"{promise}: {detail}")
        self.promise = promise


def require(holds, promise, detail):
    if not holds:
        raise Broken(promise, detail)


@dataclass
class Save:
    note: str
    base: int  # the revision that its editor showed; 0 before the record had one
    request: str  # the same for a retry or a double click
    agreed: int = 0  # the user chose to overwrite everything up to this revision


@dataclass
class Write:
    revision: int
    note: str
    device: str
    updated_at: str
    claimed_by: set  # the writer, and any device whose identical edit counts as this one


@dataclass
class Track:
    """One device's dealings with one record."""

    saves: list = field(default_factory=list)
    applied: int = 0  # how many of the saves have been applied or passed over
    given_up: bool = False  # the user discarded the last save, or moved it to a new record
    lost_sight: bool = False  # the device let go of a row that may have landed
    pending_agreed: int = 0
    sent: set = field(default_factory=set)
    unanswered: dict = field(default_factory=dict)


class Record:
    def __init__(self, name, owner, source_ref, plan):
        self.name, self.owner, self.source_ref, self.plan = name, owner, source_ref, plan
        self.id = None
        self.writes = []
        self.bodies = {}  # by key
        self.tracks = defaultdict(Track)

    # What users did

    def accepted(self, device, save, outcome, *, create=False):
        track = self.tracks[device]
        earlier = [each for each in track.saves if each.request == save.request]
        if earlier and create and not (track.given_up and (outcome == "queued" or not self.id)):
            return  # the same create again, at any time, is the same save
        if track.saves and not track.given_up:
            last = track.saves[-1]
            if last.request == save.request or last.note == save.note == DELETED:
                return
        if earlier:
            save.base, save.agreed = earlier[-1].base, earlier[-1].agreed
        if save.base == 0:
            save.agreed = max(save.agreed, track.pending_agreed)
        track.saves.append(save)
        track.given_up = False

    def refused_as_deleted(self, device):
        track = self.tracks[device]
        deleted = track.lost_sight or any(save.note == DELETED for save in track.saves)
        require(deleted, "refused", f"{device} never deleted or discarded {self.name}")

    def let_go(self, device):
        track = self.tracks[device]
        track.lost_sight = True
        track.unanswered.clear()

    def gave_up(self, device, note):
        """It covers the save that the user was shown, and no newer one."""
        self.let_go(device)
        track = self.tracks[device]
        track.given_up |= track.saves[-1].note == note

    def kept_mine(self, device, revision, *, create):
        self.let_go(device)
        track = self.tracks[device]
        for save in track.saves:
            save.agreed = max(save.agreed, save.base, revision)
            save.base = min(save.base, revision)
        if create:
            track.pending_agreed = revision

    # What crossed the wire

    def sent(self, device, kind, key, body):
        track, lane = self.tracks[device], kind in CREATES
        same = self.bodies.setdefault(key, body) == body
        require(same, "replayed byte for byte", f"{device} sent other bytes under the key {key}")
        if body not in track.sent and kind != "create_plan":  # which is never queued
            detail = f"{device} sent other bytes for {self.name} before it had an answer"
            require(lane not in track.unanswered, "replayed byte for byte", detail)
            track.sent.add(body)
            track.unanswered[lane] = body

    def answered(self, device, kind, body):
        unanswered = self.tracks[device].unanswered
        if unanswered.get(kind in CREATES) == body:
            del unanswered[kind in CREATES]

    def read_back(self, device, note):
        """A detail with the content of a request answers that request too."""
        track, content = self.tracks[device], f'"note":"{note}"'.encode()
        track.unanswered = {k: body for k, body in track.unanswered.items() if content not in body}

    def receipt_issued(self, device, note, receipt):
        require(self.id in (None, receipt["sessionId"]), "no duplicate", f"a second {self.name}")
        self.id, revision = receipt["sessionId"], receipt["revision"]
        if revision <= len(self.writes):
            self.writes[revision - 1].claimed_by.add(device)
            return
        track = self.tracks[device]
        what = f"{device} wrote {note} as revision {revision} of {self.name}"
        due = [i for i in range(track.applied, len(track.saves)) if track.saves[i].note == note]
        require(due, "applied once, in order", what)
        fair = [i for i in due if self._may_become(device, track.saves[i], revision)]
        require(fair, "never overwritten unasked", what)
        track.applied = fair[0] + 1
        if (note, revision, self.writes) == (DELETED, 2, []):  # its create had not arrived
            self.writes.append(Write(1, note, device, receipt["updatedAt"], {device}))
        self.writes.append(Write(revision, note, device, receipt["updatedAt"], {device}))

    def conflict_issued(self, device, base):
        """Limit: a conflict may show this device's own save, but only one that it let go of."""
        foreign = any(write.device != device for write in self.writes[base:])
        detail = f"{device} conflicts with its own saves of {self.name}"
        require(foreign or self.tracks[device].lost_sight, "no conflict with oneself", detail)

    # Once all is quiet

    def check_last_save(self, device, parked_note):
        track = self.tracks[device]
        if not track.saves or track.given_up or (last := track.saves[-1]).note == parked_note:
            return
        if last.note == DELETED:
            done = not self.writes or self.writes[-1].note == DELETED
        else:
            done = any(self._stands_for(device, last, write) for write in self.writes[last.base :])
        require(done, "applied or parked", f"{device} lost {last.note} of {self.name}")

    def _may_become(self, device, save, revision):
        passed = self.writes[max(save.base, save.agreed) : revision - 1]
        found = [n for n, write in enumerate(passed, 1) if self._found_there(device, write)]
        return all(device in write.claimed_by for write in passed[max(found, default=0) :])

    def _found_there(self, device, write):
        """A create that meets its own content on the server counts as that version."""
        track = self.tracks[device]
        created = any(save.base == 0 and save.note == write.note for save in track.saves)
        return created and track.lost_sight

    def _stands_for(self, device, save, write):
        is_own = device in write.claimed_by or self._found_there(device, write)
        if write.note != save.note or not is_own:
            return False
        if not any(later.device == device for later in self.writes[write.revision :]):
            return True
        # Limit: an edit identical to one applied to the same revision counts as that edit, even
        # if later edits followed. A device that saw all of them has no such excuse.
        unseen = self.tracks[device].lost_sight or any(
            other.device != device for other in self.writes[save.base :]
        )
        return unseen and self._may_become(device, save, write.revision)
