"""The promise, judged from outside. It imports nothing of the product.

Every save has a note of its own, and every record a title. A save *covers* the saves that its
editor had seen or made before, or that its user chose to overwrite. The server may replace a save
only with one that covers it, and in the end each accepted save must be on the server, or be
covered.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


class Broken(AssertionError):
    def __init__(self, promise, detail):
        super().__init__(f"{promise}: {detail}")
        self.promise = promise


def require(holds, promise, detail):
    if not holds:
        raise Broken(promise, detail)


@dataclass(eq=False)
class Save:
    note: str
    title: str
    device: str
    deletes: str | None  # the sourceRef
    covers: set = field(default_factory=set)
    accepted: bool = False
    awaits_a_plan: bool = False  # it is not queued yet, so a save made meanwhile comes before it
    excused: bool = False  # the user gave it up, or every copy of it may have been destroyed


class Oracle:
    def __init__(self):
        self.saves = {}  # by note, oldest first
        self.of_title = defaultdict(list)
        self.titles = {}  # by any id that the record has had
        self.saved_as_new = Counter()
        self.kept = defaultdict(set)
        self.arrived = set()  # the notes that the server has been given
        self.unsettled = set()  # titles that a restore, a discard or damage has touched
        self.forgotten = set()  # saves that a restored store no longer knows that it made
        self.rivalled = set()  # titles with a save whose editor had not seen all before it
        self.server_was_restored = False

    def pressed(self, device, title, note, seen, deletes=None):
        """`seen` holds the notes that the save's editor was opened on, or has saved."""
        earlier = {self.saves[each] for each in seen if each in self.saves}
        earlier |= {x for x in self.of_title[title] if x.device == device and x in self.forgotten}
        save = self.saves[note] = Save(note, title, device, deletes, earlier)
        for each in earlier:
            if each.awaits_a_plan:
                each.covers.add(save)
        if set(self.of_title[title]) - _covered_by([save]):
            self.rivalled.add(title)
        self.of_title[title].append(save)
        return save

    def kept_mine(self, device, title, mine, theirs, undecided):
        """The choice settles the device's saves of the record, but for those still parked."""
        chosen = self.kept[device, title]
        own = {x for x in self.of_title[title] if x.device == device and x.note not in undecided}
        for save in self.of_title[title]:
            is_kept = save.note == mine if mine else save.deletes
            if save in own or is_kept:
                save.covers |= {self.saves[theirs or save.note], *chosen, *(own if is_kept else ())}
        chosen.update(save for save in self.of_title[title] if save.note == mine)
        self.unsettled.add(title)

    def with_those_seen(self, notes):
        """Adds the saves that these were made from, since a queued one may have been replaced."""
        return {save.note for save in _covered_by([self.saves[x] for x in notes if x])}

    def excuse(self, saves):
        for save in saves:
            save.excused = True
            self.unsettled.add(save.title)

    def written(self, title, note, replaced):
        """`note` is None for a delete, which any device that knows of it may send."""
        require(note is None or note in self.saves, "sent as saved", f"nobody saved {note}")
        self.arrived.add(note)
        if replaced in (None, note):
            return
        writers = [self.saves[note]] if note else [x for x in self.of_title[title] if x.deletes]
        fair = self.saves[replaced] in _covered_by(writers)
        require(fair, "never overwritten unasked", f"{note or 'a delete'} replaced {replaced}")

    def parked(self, title, reason, cause):
        """`cause` is the reason that the row's own content gives it, if any."""
        saves = self.of_title[title]
        shaken = self.server_was_restored or title in self.unsettled
        fair = {
            "conflict": shaken or title in self.rivalled,
            "gone": shaken or any(save.deletes for save in saves),
        }
        own = fair.get(reason) or reason == cause
        require(own, "parked for a reason of its own", f"{title} is {reason}")

    def check_server(self, live):
        """`live` is each record's title, note and sourceRef, once nothing is left to send."""
        for title, count in Counter(title for title, _, _ in live).items():
            require(count <= 1 + self.saved_as_new[title], "no duplicate", f"{count} of {title}")
        notes, sources = {note for _, note, _ in live}, {source for _, _, source in live}
        settled = [
            save
            for save in self.saves.values()
            if save.excused or save.note in notes or (save.deletes and save.deletes not in sources)
        ]
        done = _covered_by(settled)
        lost = [save.note for save in self.saves.values() if save.accepted and save not in done]
        require(not lost, "nothing lost", f"the server never got {lost}")


def _covered_by(saves):
    found, todo = set(saves), list(saves)
    while todo:
        new = todo.pop().covers - found
        found |= new
        todo += new
    return found
