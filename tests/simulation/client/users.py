"""What users do in the app. Each action takes the device that it happens on."""

from collections import defaultdict
from dataclasses import replace
from datetime import date

import barbelic
from barbelic_contracts import Err, Ok, Plan, PlanDraft, Refused
from tests.support import samples
from tests.support.samples import USER

from .network import CURSED, INVALID
from .oracle import require
from .world import NEWER


def rows(device):
    return list(device.client._outbox.rows(USER))


def content_of(holder):
    return getattr(holder, "plan", None) or holder.session


class Users:
    def __init__(self, world, oracle):
        self.world, self.oracle, self.rng = world, oracle, world.rng
        self.oddities = []  # the words that notes may still be given
        self.screens = defaultdict(list)  # editors and journal entries, which go stale
        self.seen = defaultdict(set)  # by editor: the notes that it was opened on, or has saved
        self.typed_over = {}  # by note: what its editor had seen by then
        self.count = 0

    def create(self, device):
        self.save(device, self._new(device))

    def edit(self, device):
        if draft := self._open(device):
            self.save(device, draft)

    def clash(self, device):
        """Two editors are open on one record, and both are saved."""
        other = self.rng.choice(self.world.devices)
        if entries := device.client.journal():
            entry = self.rng.choice(entries)
            mine, theirs = (self.opened(x, entry.kind, entry.record_id) for x in (device, other))
            if mine and theirs:
                other.run(self.save, other, theirs)
                self.save(device, mine)
                self.choose(device)

    def save_an_old_editor(self, device):
        """One that was left open, perhaps after it had been saved."""
        if editors := self.screens[device, "editors"]:
            self.save(device, self.rng.choice(editors))

    def open_several_editors(self, device):
        """They are open on one record on one device, and save in any order, some of them twice."""
        if entries := device.client.journal():
            entry = self.rng.choice(entries)
            editors = [self.opened(device, entry.kind, entry.record_id) for _ in range(3)]
            for draft in filter(None, self.rng.choices(editors, k=3)):
                self.save(device, draft)

    def repeat_a_save(self, device):
        """The very same draft, as a late retry sends it."""
        saved = [x for x in self.screens[device, "editors"] if self._save_of(x).accepted]
        if saved:
            draft = self.rng.choice(saved)
            self.world.log(device.name, f"repeats {content_of(draft).note}", "repeat")
            device.client.save(draft)

    def finish_a_draft(self, device):
        if drafts := device.client.drafts():
            self.save(device, self._handed(self.rng.choice(drafts)))

    def begin(self, device):
        """Starts to type, and gives the draft."""
        draft = (self.world.chance(0.5) and self._open(device)) or self._new(device)
        device.client.autosave(draft := self.retyped(draft, "typed"))
        self.world.log(device.name, f"types in {content_of(draft).title}")
        return draft

    def finish_a_draft_and_regret_it(self, device):
        if drafts := device.client.drafts():
            self.save(device, draft := self._handed(self.rng.choice(drafts)))
            title = content_of(draft).title
            self._delete(
                device, [x for x in device.client.journal() if content_of(x).title == title]
            )

    def delete(self, device):
        entries = self.screens[device, "journal"]
        if not entries or self.world.chance(0.8):
            entries[:] = device.client.journal()
        self._delete(device, entries)

    def _delete(self, device, entries):
        if entries:
            entry = self.rng.choice(entries)
            shown, note = content_of(entry), self._note("delete")
            save = self.oracle.pressed(
                device.name, shown.title, note, [shown.note], entry.source_ref
            )
            self._press(device, save, lambda: device.client.delete(entry))

    def import_rows(self, device):
        content = self._content(samples.session)
        content = replace(content, note=self._note("imported"))
        create = barbelic.prepare_completed_session_create(
            user_id=samples.USER, session=content, operation_id=str(self.world.new_id())
        )
        save = self.oracle.pressed(device.name, content.title, content.note, ())
        rows = [barbelic.encode_stored_row(create.unwrap()), "{not json"]
        result, _ = device.client._outbox.import_rows(rows)
        save.accepted = isinstance(result, Ok)
        self.world.log(device.name, f"imports {content.title} = {content.note}", "import")
        device.client.resume()

    def adopt_server(self, device):
        if device.client.connectivity == "other_server":
            self.world.log(device.name, "adopts the server", "adoption")
            device.server_id = None
            device.client.adopt_server()

    def choose(self, device):
        if parked := device.client.parked():
            row, since = self.rng.choice(parked), []
            if row.mine and self.world.chance(0.3):  # while the dialog is open
                kind = "plan" if isinstance(row.mine, Plan) else "workout"
                if draft := self.opened(device, kind, row.record_id):
                    known = len(self.oracle.saves)
                    self.save(device, draft)
                    since = list(self.oracle.saves.values())[known : known + 1]
            self.resolve(device, row, unseen={save.note for save in since if save.accepted})

    def resolve(self, device, row, unseen=frozenset()):
        oracle, mine = self.oracle, row.mine and row.mine.note
        title = self._title_of(row)
        self.check_parked(row)
        choice = self.rng.choice((row.choices[0], *row.choices))
        self.world.log(
            device.name,
            f"chooses {choice} for {title} = {mine} ({row.reason}: {row.message})",
            f"parked {row.reason}",
            choice,
        )
        if choice == "save_as_new":  # it may land though the user is told otherwise
            oracle.saved_as_new[title] += 1
        if isinstance(device.client.resolve(row, choice), Err):
            return
        undecided = {each.mine.note for each in device.client.parked() if each.mine} - {mine}
        if choice == "keep_mine":
            theirs = row.theirs and content_of(row.theirs).note
            oracle.kept_mine(device.name, title, mine, theirs, undecided)
        elif choice == "discard":
            kept = {each.mine.note for each in rows(device) if each.mine} if unseen else set()
            spared = oracle.with_those_seen(kept | oracle.arrived) if unseen else set()
            require(unseen <= spared, "a discard is of what was shown", f"it showed {mine}")
            if row.request_kind == "save_workout":  # its draft now stands for a new workout
                oracle.saved_as_new[title] += 1
            given_up = [x for x in oracle.of_title[title] if x.note not in undecided]
            oracle.excuse(x for x in given_up if x.device == device.name or x.note == mine)

    def check_parked(self, row):
        title = self._title_of(row)
        cause = None
        if row.reason == "unreadable":
            cause = self.world.damaged and row.reason
        elif any(INVALID in save.note for save in self.oracle.of_title[title]):
            cause = "rejected"
        self.oracle.parked(title, row.reason, cause)

    def save(self, device, draft):
        word = self.oddities.pop() if self.oddities and self.world.chance(0.3) else "saved"
        draft = self.retyped(draft, word)
        content, seen = content_of(draft), self.seen[draft.editor]
        self.screens[device, "editors"].append(draft)
        save = self.oracle.pressed(device.name, content.title, content.note, seen)
        seen.add(content.note)
        save.awaits_a_plan = isinstance(draft, PlanDraft) and draft.base is None
        try:
            self._press(device, save, lambda: device.client.save(draft))
        finally:
            save.awaits_a_plan = False

    def retyped(self, draft, word):
        content = replace(content_of(draft), note=self._note(word), date=self._day())
        self.typed_over[content.note] = set(self.seen[draft.editor])
        return (draft.with_plan if isinstance(draft, PlanDraft) else draft.with_session)(content)

    def _press(self, device, save, press):
        seen = [each.note for each in save.covers if each.device != device.name]
        self.world.log(device.name, f"saves {save.title} = {save.note} {seen or ''}")
        outcome = press()
        save.accepted = not isinstance(outcome, Refused)
        if record := getattr(outcome, "record_id", None):
            self.oracle.titles[record] = save.title
        why = outcome.kind if save.accepted else outcome.error.kind
        self.world.log(device.name, f"is told of {save.note}: {why}", why)
        if why == "parked" and outcome.reason == "conflict" and outcome.code is None:
            self.world.reached["stale save"] += 1
        excusable = ("storage", "target_deleted", "unavailable")
        require(save.accepted or why in excusable, "a valid save is taken", outcome)
        if not save.accepted and not save.awaits_a_plan and save.note in self.oracle.arrived:
            withdrawn = any(x.deletes or x.excused for x in self.oracle.of_title[save.title])
            require(withdrawn, "a refused save is not sent", outcome)

    def _new(self, device):
        if self.world.chance(0.2):
            return device.client.new_plan(self._content(samples.plan)).unwrap()
        return device.client.new_workout(self._content(samples.session)).unwrap()

    def _open(self, device):
        if entries := device.client.journal():
            entry = self.rng.choice(entries)
            return self.opened(device, entry.kind, entry.record_id)
        return None

    def opened(self, device, kind, record_id):
        opened = getattr(device.client, f"open_{kind}")(record_id)
        return self._handed(opened.value) if isinstance(opened, Ok) else None

    def _handed(self, draft):
        note = content_of(draft).note
        self.seen[draft.editor] = {note, *self.typed_over.get(note, ())}
        return draft

    def _title_of(self, row):
        """A delete shows no content of its own, and its id may never have had any."""
        shown = row.mine or (row.theirs and content_of(row.theirs))
        return shown.title if shown else self.oracle.titles.get(row.record_id)

    def _save_of(self, draft):
        return self.oracle.saves[content_of(draft).note]

    def _content(self, sample):
        self.count += 1
        return replace(sample(day=self._day()), title=f"record-{self.count}")

    def _day(self):
        return date(2026, 3, self.rng.randint(1, 3))

    def _note(self, word):
        self.count += 1
        return f"<{word}-{self.count}>"


ODDITIES = (CURSED, INVALID, NEWER)
