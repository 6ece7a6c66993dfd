"""The client: the whole save path behind one object."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, final, overload
from uuid import uuid4

from barbelic._save.client.drafts import Drafts, end_draft
from barbelic._save.client.journal import Journal
from barbelic._save.client.opening import Opener
from barbelic._save.client.saving import NOT_SIGNED_IN, Saver
from barbelic._save.client.server_choice import use_embedded_server, use_real_server
from barbelic._save.client.sign_in import SignIn
from barbelic._save.client.syncer import Syncer
from barbelic._save.client.timers import ThreadTimers
from barbelic._save.dispatch import DEADLINE_SECONDS, Dispatcher, check_wiring
from barbelic._save.outbox import Outbox, editors
from barbelic._save.prepare import DEFAULT_DEPS, Deps
from barbelic_contracts import (
    Auth,
    Change,
    Choice,
    Connectivity,
    Err,
    ExerciseCatalog,
    JournalEntry,
    MutationIdentity,
    Ok,
    OperationId,
    OutboxFailure,
    Parked,
    PendingSessionId,
    Plan,
    PlanCopy,
    PlanDraft,
    PlannedSessionId,
    PreparationClock,
    RecordId,
    Result,
    Saved,
    SaveOutcome,
    Session,
    SessionCopy,
    SessionId,
    Statistics,
    StorageFailure,
    Timers,
    Transport,
    Unavailable,
    UserId,
    Waiting,
    WorkoutDraft,
)

_Draft = TypeVar("_Draft", WorkoutDraft, PlanDraft)


@final
class Client:
    """Creates, edits, deletes and lists the signed-in user's records. Any thread may call it.

    Without a `transport`, saves go to an embedded server in `directory`, and no further.
    """

    def __init__(
        self,
        directory: str | os.PathLike[str],
        *,
        auth: Auth,
        catalog: ExerciseCatalog,
        transport: Transport | None = None,
        clock: PreparationClock = DEFAULT_DEPS.clock,
        identity: MutationIdentity = DEFAULT_DEPS.identity,
        timers: Timers | None = None,
        deadline: float = DEADLINE_SECONDS,
        network_available: bool = True,
    ) -> None:
        folder = Path(directory)
        check_wiring(transport, auth, deadline)
        self._identity = identity
        self._timers = timers or ThreadTimers()
        self._sign_in = SignIn(auth)
        with ExitStack() as stack:
            self._outbox = stack.enter_context(Outbox(folder, identity=identity))
            if transport is None:
                transport = use_embedded_server(folder)
                stack.callback(transport.close)
            else:
                use_real_server(folder)
            self._dispatcher = Dispatcher(self._outbox, transport, self._sign_in, deadline=deadline)
            self._database = self._outbox._database
            self._syncer = Syncer(folder, self._dispatcher, self._sign_in, self._timers)
            stack.callback(self._syncer.close)
            self._drafts = Drafts(self._database, self._timers)
            stack.callback(self._drafts.close)
            self._journal = Journal(self._database, self._syncer.snapshots)
            self._opener = Opener(self._database, self._syncer)
            deps = Deps(identity=identity, clock=clock, catalog=catalog)
            self._saver = Saver(self._outbox, self._syncer, self._drafts, deps)
            self._syncer.set_network(network_available)
            self._syncer.owner()
            self._closing = stack.pop_all()

    def new_workout(
        self, session: Session, *, planned_session_id: PlannedSessionId | None = None
    ) -> Result[WorkoutDraft, Unavailable]:
        """A draft of a new workout, which may carry out a plan. Nothing is stored yet."""
        fields = {"session": session, "base": None, "planned_session_id": planned_session_id}
        return self._draft(WorkoutDraft, self._syncer.owner(), fields)

    def new_plan(self, plan: Plan) -> Result[PlanDraft, Unavailable]:
        """A draft of a new plan. Nothing is stored yet."""
        return self._draft(PlanDraft, self._syncer.owner(), {"plan": plan, "base": None})

    def open_workout(
        self, record_id: SessionId | PendingSessionId
    ) -> Result[WorkoutDraft, Unavailable | StorageFailure]:
        """A draft from what is queued, else the server's detail, else this device's last copy."""
        return self._open(WorkoutDraft, "session", record_id)

    def open_plan(
        self, record_id: PlannedSessionId
    ) -> Result[PlanDraft, Unavailable | StorageFailure]:
        """A draft that edits the plan. It starts from the same places as `open_workout`."""
        return self._open(PlanDraft, "plan", record_id)

    def autosave(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Call it on every change. It is written after a pause, and at least once a second."""
        self._drafts.autosave(_checked(draft))

    def draft(self) -> WorkoutDraft | PlanDraft | None:
        """The unsaved draft that the signed-in user changed last, also before a restart."""
        return next(iter(self.drafts()), None)

    def drafts(self) -> tuple[WorkoutDraft | PlanDraft, ...]:
        """All of the signed-in user's unsaved drafts, one for each record, newest first."""
        owner = self._syncer.owner()
        return self._drafts.of(owner) if owner else ()

    def discard_draft(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Ends a draft without saving it. If it raises `OutboxFailure`, the draft stays."""
        with self._drafts.transaction() as db:
            end_draft(db, _checked(draft), discarding=True)

    @overload
    def save(self, draft: WorkoutDraft) -> SaveOutcome[SessionCopy[Literal["receipt"]]]: ...
    @overload
    def save(self, draft: PlanDraft) -> SaveOutcome[PlanCopy[Literal["receipt"]]]: ...
    def save(
        self, draft: WorkoutDraft | PlanDraft
    ) -> SaveOutcome[SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]]]:
        """Queues the draft and, while online, waits for the reply. A new plan is never queued."""
        outcome = self._saver.save(_checked(draft))
        if isinstance(outcome, Saved):
            self._reread_later(draft, outcome.copy.session_id)
        return outcome

    def delete(self, target: JournalEntry | WorkoutDraft | PlanDraft) -> SaveOutcome[None]:
        """Queues a delete, as `save` does a save. It has no content, so an entry will do."""
        if not isinstance(target, JournalEntry | WorkoutDraft | PlanDraft):
            raise TypeError(f"expected a journal entry or a draft, got {type(target).__name__}")
        return self._saver.delete(target)

    def journal(
        self, *, after: JournalEntry | None = None, limit: int = 50
    ) -> tuple[JournalEntry, ...]:
        """A page, newest day first, from this device alone. Pass its last entry for the next."""
        if limit < 1:
            raise ValueError(f"limit: expected at least 1, got {limit}")
        owner = self._syncer.owner()
        return self._journal.page(owner, after, limit) if owner else ()

    def statistics(self) -> Statistics:
        """Totals over the workouts that the server has confirmed, from this device alone."""
        owner = self._syncer.owner()
        return self._journal.statistics(owner) if owner else Statistics(workouts=0, sets=0)

    def hidden(self) -> int:
        """How many records the journal leaves out, because only a newer version can read them."""
        owner = self._syncer.owner()
        return len(self._syncer.snapshots.hidden(owner)) if owner else 0

    def parked(self) -> tuple[Parked, ...]:
        """The saves that wait for the user to make a choice with `resolve`."""
        return tuple(row for row in self._troubled() if isinstance(row, Parked))

    def delayed(self) -> tuple[Waiting, ...]:
        """The saves that the server keeps failing on. Each is retried on its own back-off."""
        return tuple(row for row in self._troubled() if isinstance(row, Waiting))

    def unsent(self) -> int:
        """How many saves and drafts exist only on this device, whoever is signed in.

        Ask before deleting the store.
        """
        with self._database.transaction(write=False) as db:
            (saves,) = db.execute("SELECT count(*) FROM queue").fetchone()
        return int(saves) + self._drafts.count()

    def resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        """Carries out one of `parked.choices`. What it queues is sent in the background."""
        if parked.user_id is None or parked.user_id != self._syncer.owner():
            return Err(NOT_SIGNED_IN)
        result = self._dispatcher.resolve(parked, choice)
        self._syncer.after_writing(parked.user_id)
        if isinstance(result, Ok):
            self._syncer.emit("journal", parked.record_id)
            self._syncer.wake()
        return result

    def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        """The listener runs on whichever thread made the change. Returns what unsubscribes it."""
        return self._syncer.listeners.add(listener)

    @property
    def connectivity(self) -> Connectivity:
        """How the last calls to the server went."""
        return self._syncer.connectivity

    def set_network(self, *, available: bool) -> None:
        """Pass on what the system reports. Without a network nothing is tried."""
        self._syncer.set_network(available)

    def resume(self) -> None:
        """A screen was entered again: read the server's changes and send what waits."""
        self._syncer.owner()
        self._syncer.wake()

    def sync(self) -> Connectivity:
        """`resume`, but in this thread, for a script or pull-to-refresh."""
        self._syncer.sync()
        return self.connectivity

    def adopt_server(self) -> Result[None, Unavailable | StorageFailure]:
        """Moves the store to the present server, and sends there every record that it holds."""
        owner = self._syncer.owner()
        result = self._dispatcher.adopt_server(UserId(owner)) if owner else Err(NOT_SIGNED_IN)
        if isinstance(result, Ok):
            self._syncer.start_afresh(owner)
        return result

    def signed_in(self) -> None:
        """The app's `auth` has a user again."""
        self._sign_in.restart()
        self.resume()

    def logout(self, user_id: UserId, *, purge: bool = False) -> None:
        """Drops that user's snapshots, and acts for them no more until `signed_in`.

        With `purge`, no file keeps any of their synced content. If that cannot be done, it raises
        `OutboxFailure` and the user stays signed in. Drafts and queued saves always stay.
        """
        self._syncer.log_out(user_id.lower(), purging=purge)
        self._opener.forget()

    def close(self) -> None:
        """Writes the drafts that are still waiting, and raises `OutboxFailure` if it cannot."""
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _troubled(self) -> Iterable[Waiting | Parked]:
        owner = self._syncer.owner()
        return self._outbox._rows(owner, troubled_only=True) if owner else ()

    def _draft(
        self, cls: type[_Draft], owner: str | None, fields: dict[str, Any]
    ) -> Result[_Draft, Unavailable]:
        if owner is None:
            return Err(NOT_SIGNED_IN)
        prefix = "local-plan" if cls is PlanDraft else "local-workout"
        key = self._identity.random_client_mutation_id()
        if fields["base"] is None:
            self._saver.begun_here.add(key)
        operation_id = OperationId(f"{prefix}:{key}")
        return Ok(
            cls(user_id=UserId(owner), operation_id=operation_id, editor=str(uuid4()), **fields)
        )

    def _open(
        self, cls: type[_Draft], content: str, record_id: RecordId
    ) -> Result[_Draft, Unavailable | StorageFailure]:
        owner = self._syncer.owner()
        if owner is None:
            return Err(NOT_SIGNED_IN)
        try:
            name = str(record_id).lower()
            for draft in self._drafts.of(owner, name):
                if isinstance(draft, cls) and not self._opener.is_deleted(owner, name):
                    return Ok(draft)
            start = self._opener.open(owner, name, plan=cls is PlanDraft)
        except OutboxFailure as failure:
            return Err(StorageFailure(message=failure.error.message))
        if self._syncer.owner() != owner:  # it changed while we waited for the server
            return Err(NOT_SIGNED_IN)
        if isinstance(start, Unavailable):
            return Err(start)
        return self._draft(
            cls,
            owner,
            {content: start[0], "base": start[1], "version": editors.version_of(start[0])},
        )

    def _reread_later(self, draft: WorkoutDraft | PlanDraft, record_id: str) -> None:
        owner, plan = draft.user_id.lower(), isinstance(draft, PlanDraft)

        def reread() -> None:
            if self._syncer.owner() == owner:
                self._opener.read_detail(owner, record_id, plan=plan)

        self._timers.call_later(0, reread)


def _checked(draft: WorkoutDraft | PlanDraft) -> WorkoutDraft | PlanDraft:
    if not isinstance(draft, WorkoutDraft | PlanDraft):
        raise TypeError(f"expected a draft from new_* or open_*, got {type(draft).__name__}")
    return draft
