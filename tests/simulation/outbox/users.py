"""What users do: save from fresh and stale editors, save again, flush, and choose."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

import orjson
from greenlet import greenlet

import barbelic
from barbelic_contracts import (
    Credentials,
    Err,
    Parked,
    PlanCreateIntent,
    PlanEditIntent,
    WriteBase,
)
from tests.support import samples

from .oracle import DELETED, Record, Save, require


@dataclass
class Press:
    """A press of the save button, which can be repeated."""

    record: Record
    note: str
    base: int
    queueable: object
    create: bool = False


class Users:
    def __init__(self, world, network):
        self.world, self.network, self.rng = world, network, world.rng
        self.notes = defaultdict(list)
        self.presses = defaultdict(list)
        self.pending = {}  # pending id: its record, and the one device that knows it
        self.screens = defaultdict(list)
        self.plans_made = defaultdict(set)
        self.unreadable = defaultdict(set)

    def seed_server(self, owner, *, plan):
        """A record from before the history began."""
        key = self.world.new_id()
        if plan:
            intent = PlanCreateIntent(operation_id=f"local-plan:{key}")
            request = barbelic.prepare_plan_create(
                user_id=owner, plan=samples.plan("old"), intent=intent
            ).unwrap()
        else:
            request = _create(owner, key, "old").request
        record = self.network.add_record(owner, request.source_ref, plan=plan)
        record.accepted("web", Save("old", 0, "old"), "queued")
        arguments = orjson.dumps({"p_request": barbelic.request_json(request)})
        reply = self.network.server.call(
            "save_session_v5", arguments, Credentials(user_id=owner), timeout=60
        )
        record.receipt_issued("web", "old", orjson.loads(reply.body))

    def create(self, process):
        owner = process.device.user
        if owner:
            create = _create(owner, self.world.new_id(), "new")
            record = self.network.add_record(owner, create.request.source_ref, plan=False)
            self._press(process, Press(record, "new", 0, create, create=True))

    def edit(self, process):
        if editor := self._open(process.device):
            record, base, pending = editor
            used = self.notes[record]
            if used and self.world.chance(0.35):
                note = self.rng.choice(used[-3:])
            else:
                used.append(note := chr(ord("A") + len(used)))
            edit = _edit(record, base, pending, note, child_ids=self.world.chance(0.15))
            self._press(process, Press(record, note, base, edit))

    def delete(self, process):
        if editor := self._open(process.device):
            record, base, pending = editor
            self._press(process, Press(record, DELETED, base, _delete(record, base, pending)))

    def press_again(self, process):
        """A double click, a retry after a crash, or the last A of A, B, A."""
        if presses := self.presses[process.device]:
            back = self.rng.choice((1, 1, 2, 2, len(presses)))
            self._press(process, presses[-min(back, len(presses))])

    def reuse_a_key(self, process):
        known = [p for p, (_, device) in self.pending.items() if device is process.device]
        if known:
            pending = self.rng.choice(known)
            other = _create(self.pending[pending][0].owner, pending.split(":")[1], "impostor")
            result = process.outbox.enqueue(other)
            require(isinstance(result, Err), "refused", "one key was taken for two workouts")
            self.world.log(process.name, f"reuses a key: {result.error.kind}", result.error.kind)

    def import_junk(self, process):
        if known := [each for each in self.network.records.values() if each.id]:
            record = self.rng.choice(known)
            request = {"userId": record.owner, "sessionId": record.id}
            junk = orjson.dumps({"request": request, "kind": str(self.world.new_id())}).decode()
            if not isinstance(process.outbox.import_rows([junk])[0], Err):
                self.unreadable[process.device].add(junk)
                self.world.log(process.name, f"imports an unreadable row of {record.name}")

    def flush(self, process, owner=None):
        def hear(row):
            if isinstance(row, Parked):
                self.world.log(process.name, f"parks row {row.sequence}: {row.reason}")

        report = process.dispatcher.flush(owner or process.device.user or samples.USER, on_row=hear)
        self.world.log(process.name, f"flush ends: {report.stop}", f"stop {report.stop}")
        return report

    def choose(self, process):
        """The screen may be out of date by the time that the user decides."""
        screen = self.screens[process.device]
        if not screen or self.world.chance(0.6):
            screen[:] = [row for row in process.peek() if isinstance(row, Parked)]
        if screen and self.world.chance(0.75):
            self.resolve(process, self.rng.choice(screen))

    def resolve(self, process, row):
        device, activity = process.device.name, greenlet.getcurrent()
        choice = self.rng.choice((row.choices[0], *row.choices))
        record = self.record_of(row)
        shown = f"row {row.sequence} ({row.reason}, {record.name} = {note_of(row)})"
        self.world.log(process.name, f"is shown {shown}", f"parked {row.reason}")
        activity.plans_made = self.plans_made[device, row.sequence]
        result = process.dispatcher.resolve(row, choice)
        if isinstance(result, Err):
            self.world.log(process.name, f"cannot {choice} {shown}: {result.error.message}")
            return
        kind = "plan" if record.plan else "workout"
        self.world.log(process.name, f"chooses {choice} for {shown}", f"{choice} {kind}")
        if row.reason == "unreadable":
            self.unreadable[process.device].remove(row.original)
        elif choice == "discard":
            record.gave_up(device, note_of(row))
        elif choice == "keep_mine":
            record.kept_mine(device, row.theirs.revision, create=row.request_kind == "save_workout")
        elif choice == "save_as_new":
            new, note = activity.new_plan if record.plan else self._new(process, result.value)
            new.accepted(device, Save(note, 0, f"as new {note}"), "queued")
            record.gave_up(device, note)

    def record_of(self, row):
        known = self.pending.get(row.record_id)
        return known[0] if known else self.network.record_named(row.record_id)

    def _new(self, process, pending):
        (row,) = [each for each in process.peek() if each.record_id == pending]
        source_ref = f"local:local-workout:{row.client_mutation_id}"
        record = self.network.add_record(row.user_id, source_ref, plan=False)
        self.pending[pending] = record, process.device
        return record, note_of(row)

    def _open(self, device):
        """An editor on the pending id, or on any revision that the server ever showed."""
        editors = [(r, 0, pending) for pending, (r, d) in self.pending.items() if d is device]
        for record in self.network.records.values():
            if shown := [write.revision for write in record.writes if write.note != DELETED]:
                stale = self.world.chance(0.4)
                editors.append((record, self.rng.choice(shown) if stale else shown[-1], None))
        editors = [editor for editor in editors if editor[0].owner == device.user]
        return self.rng.choice(editors) if editors else None

    def _press(self, process, press):
        device, record = process.device, press.record
        self.presses[device].append(press)
        result = process.outbox.enqueue(press.queueable)
        outcome = result.error.kind if isinstance(result, Err) else result.value.outcome
        request = getattr(press.queueable, "request", press.queueable)
        what = f"saves {record.name} = {press.note} on revision {press.base}: {outcome}"
        self.world.log(process.name, what, outcome, request.kind)
        require(outcome != "identity_conflict", "refused", what)
        if outcome == "target_deleted":
            record.refused_as_deleted(device.name)
        if isinstance(result, Err):
            return
        if press.create:
            self.pending[request.pending_session_id] = record, device
        save = Save(press.note, press.base, request.request_hash)
        record.accepted(device.name, save, outcome, create=press.create)
        if outcome in ("replaced", "merged_into_create") and press.note != DELETED:
            self._notice_edit_of_rejected(process, record)
        self.world.pause("an unacknowledged save")

    def _notice_edit_of_rejected(self, process, record):
        if record not in self.network.rejected:
            return
        rows = [row for row in process.peek() if row.kind == "waiting"]
        if any(r.maybe_sent and not r.attempts and self.record_of(r) is record for r in rows):
            self.world.log(process.name, "has edited a rejected row", "edit of a rejected row")
            record.let_go(process.device.name)


def note_of(row):
    return row.mine.note if row.mine else DELETED


def _create(owner, key, note):
    return barbelic.prepare_completed_session_create(
        user_id=owner, session=samples.session(note), operation_id=f"local-workout:{key}"
    ).unwrap()


def _target(record, base):
    target = {"session_id": record.id, "source_ref": record.source_ref, "expected_revision": base}
    if record.plan:
        target["expected_updated_at"] = datetime.fromisoformat(record.writes[base - 1].updated_at)
    return target


def _edit(record, base, pending, note, *, child_ids):
    owner, content = record.owner, (samples.plan if record.plan else samples.session)(note)
    if pending:
        return barbelic.prepare_completed_session_pending_edit(
            user_id=owner, pending_session_id=pending, source_ref=record.source_ref, session=content
        ).unwrap()
    if child_ids:
        exercise = replace(content.exercises[0], existing_exercise_id=samples.uid(1))
        content = replace(content, exercises=[exercise])
    if record.plan:
        intent = PlanEditIntent(**_target(record, base))
        return barbelic.prepare_plan_edit(user_id=owner, plan=content, intent=intent).unwrap()
    start = WriteBase(write_source="detail", **_target(record, base))
    return barbelic.prepare_completed_session_update(
        user_id=owner, session=content, base=start
    ).unwrap()


def _delete(record, base, pending):
    if pending:
        return barbelic.prepare_completed_session_pending_delete(
            user_id=record.owner, pending_session_id=pending, source_ref=record.source_ref
        ).unwrap()
    if record.plan:
        return barbelic.prepare_plan_delete(user_id=record.owner, **_target(record, base)).unwrap()
    target = _target(record, base)
    return barbelic.prepare_completed_session_delete(user_id=record.owner, **target).unwrap()
