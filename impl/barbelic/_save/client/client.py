"""`Client`: the public calls, and the life of its parts from opening to a fork or an exit."""

import atexit
import os
import sys
import weakref
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any, Literal, Self, TypeVar, final, overload

from barbelic._save.client.drafts import Drafts, end_draft
from barbelic._save.client.editing import Editing, in_new_editor
from barbelic._save.client.journal import Journal
from barbelic._save.client.opening import Opener
from barbelic._save.client.saving import NOT_SIGNED_IN, Saver
from barbelic._save.client.server_choice import (
    queue_for_new_server,
    use_embedded_server,
    use_real_server,
)
from barbelic._save.client.sign_in import SignIn
from barbelic._save.client.syncer import Syncer
from barbelic._save.client.timers import ThreadTimers
from barbelic._save.dispatch import DEADLINE_SECONDS, Dispatcher, check_wiring, own_server
from barbelic._save.outbox import Outbox
from barbelic._save.prepare import DEFAULT_DEPS, Deps
from barbelic_contracts import (
    Auth,
    Change,
    Choice,
    Connectivity,
    Draft,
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
    PlanWithIds,
    PreparationClock,
    RecordId,
    Result,
    SaveOutcome,
    Session,
    SessionCopy,
    SessionId,
    SessionWithIds,
    Statistics,
    StorageFailure,
    Timers,
    Transport,
    Unavailable,
    UserId,
    Waiting,
    WorkoutDraft,
)

Copy = TypeVar("Copy", bound=SessionCopy[Literal["receipt"]] | PlanCopy[Literal["receipt"]])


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
        check_wiring(transport, auth, deadline)
        self._folder = Path(directory).absolute()
        self._sign_in = SignIn(auth)
        self._deps = Deps(identity=identity, clock=clock, catalog=catalog)
        self._timers, self._deadline = timers, deadline
        with ExitStack() as stack:
            self._outbox = stack.enter_context(Outbox(directory, identity=identity))
            self._database = self._outbox._database
            if transport is None:
                transport = use_embedded_server(self._folder)
                stack.callback(transport.close)
            else:
                use_real_server(self._folder)
            self._transport = transport
            self._start_workers()
            stack.callback(lambda: self._workers.close())  # a fork replaces them
            stack.callback(_open_clients.discard, self)
            _open_clients.add(self)
            self._syncer.set_network(network_available)
            self._syncer.owner()
            self._closing = stack.pop_all()

    def new_workout(
        self,
        session: Session,
        *,
        planned_session_id: PlannedSessionId | None = None,
        operation_id: OperationId | None = None,
    ) -> Result[WorkoutDraft, Unavailable]:
        """Starts a draft of a new workout. Drafts with one `operation_id` make one workout."""
        owner = self._syncer.owner()
        if owner is None:
            return Err(NOT_SIGNED_IN)
        if operation_id is None:
            operation_id = self._saver.new_operation("workout")
        draft = WorkoutDraft(
            user_id=UserId(owner),
            operation_id=operation_id,
            session=session,
            base=None,
            planned_session_id=planned_session_id,
        )
        return Ok(in_new_editor(draft))

    def new_plan(
        self, plan: Plan, *, operation_id: OperationId | None = None
    ) -> Result[PlanDraft, Unavailable]:
        """Starts a draft of a new plan. Drafts with one `operation_id` make one plan."""
        owner = self._syncer.owner()
        if owner is None:
            return Err(NOT_SIGNED_IN)
        if operation_id is None:
            operation_id = self._saver.new_operation("plan")
        draft = PlanDraft(user_id=UserId(owner), operation_id=operation_id, plan=plan, base=None)
        return Ok(in_new_editor(draft))

    def open_workout(
        self, record_id: SessionId | PendingSessionId, *, version: str | None = None
    ) -> Result[WorkoutDraft, Unavailable | StorageFailure]:
        """Resumes the workout's autosaved draft, or starts one from its newest content.

        With an earlier draft's `version`, no other draft is resumed, and saving is a conflict if
        the workout has changed since.
        """
        return self._editing.open(WorkoutDraft, record_id, version)

    def open_plan(
        self, record_id: PlannedSessionId, *, version: str | None = None
    ) -> Result[PlanDraft, Unavailable | StorageFailure]:
        """Opens a plan, as `open_workout` does a workout."""
        return self._editing.open(PlanDraft, record_id, version)

    @overload
    def edit(
        self,
        record_id: SessionId | PendingSessionId,
        change: Callable[[SessionWithIds], SessionWithIds],
    ) -> SaveOutcome[SessionCopy[Literal["receipt"]]]: ...
    @overload
    def edit(
        self, record_id: PlannedSessionId, change: Callable[[PlanWithIds], PlanWithIds]
    ) -> SaveOutcome[PlanCopy[Literal["receipt"]]]: ...
    def edit(self, record_id: RecordId, change: Callable[[Any], Any]) -> SaveOutcome[Any]:
        """Applies `change` to the record's newest content and saves it, one edit at a time.

        If another save on this device gets in between, `change` is called again on its content.
        """
        return self._editing.edit(record_id, change, self.entry)

    def autosave(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Stores the draft after a pause, and at least once a second. Call it on every change."""
        self._drafts.autosave(_checked(draft))

    def draft(self, record_id: RecordId | None = None) -> WorkoutDraft | PlanDraft | None:
        """Gives that record's unsaved draft, or else the one that the user changed last."""
        owner, name = self._syncer.owner(), record_id and str(record_id).lower()
        return next(iter(self._drafts.of(owner, name)), None) if owner else None

    def drafts(self) -> tuple[WorkoutDraft | PlanDraft, ...]:
        """Lists the signed-in user's unsaved drafts, one for each record, newest first."""
        owner = self._syncer.owner()
        return self._drafts.of(owner) if owner else ()

    def discard_draft(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Ends a draft without saving it. If it raises `OutboxFailure`, the draft stays."""
        with self._drafts.transaction() as db:
            end_draft(db, _checked(draft), discarding=True)

    def save(self, draft: Draft[Copy]) -> SaveOutcome[Copy]:
        """Queues the draft and, while online, waits for the reply. A new plan is never queued."""
        return self._editing.save(_checked(draft))

    def delete(self, target: JournalEntry | WorkoutDraft | PlanDraft) -> SaveOutcome[None]:
        """Queues a delete, as `save` does a save. It needs no content, so an entry will do."""
        if not isinstance(target, JournalEntry | WorkoutDraft | PlanDraft):
            raise TypeError(f"expected a journal entry or a draft, got {type(target).__name__}")
        return self._saver.delete(target)

    def journal(
        self,
        *,
        after: JournalEntry | None = None,
        limit: int | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> tuple[JournalEntry, ...]:
        """Lists the records on this device, newest day first. `since` and `until` are included.

        With a `limit` it gives a page. For the next one, pass the last entry as `after`.
        """
        if limit is not None and limit < 1:
            raise ValueError(f"limit: expected at least 1, got {limit}")
        owner, days = self._syncer.owner(), (since or date.min, until or date.max)
        if owner and limit:
            return self._journal.page(owner, after, limit, *days)
        entries = self._journal.whole(owner, after, *days) if owner else ()
        return entries if self._syncer.owner() == owner else ()  # a logout may have cut it short

    def entry(self, record_id: RecordId) -> JournalEntry | None:
        """Gives one record as the journal shows it. A pending id finds it after delivery too."""
        owner = self._syncer.owner()
        return self._journal.entry(owner, str(record_id).lower()) if owner else None

    def statistics(self) -> Statistics:
        """Counts the workouts and sets that the server has confirmed, from this device alone."""
        owner = self._syncer.owner()
        return self._journal.statistics(owner) if owner else Statistics(workouts=0, sets=0)

    def hidden(self) -> int:
        """Counts the records that the journal leaves out, as only a newer version reads them."""
        owner = self._syncer.owner()
        return len(self._syncer.snapshots.hidden(owner)) if owner else 0

    def parked(self) -> tuple[Parked, ...]:
        """Lists the saves that wait for the user to make a choice with `resolve`."""
        return tuple(row for row in self._troubled() if isinstance(row, Parked))

    def delayed(self) -> tuple[Waiting, ...]:
        """Lists the saves that the server keeps failing on. Each has its own back-off."""
        return tuple(row for row in self._troubled() if isinstance(row, Waiting))

    def unsent(self) -> int:
        """Counts the saves and drafts that exist only on this device, whoever is signed in.

        Ask before deleting the store.
        """
        return len(self._unsent_owners())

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
        """Calls the listener on the thread that makes each change. Returns what unsubscribes it."""
        return self._syncer.listeners.add(listener)

    @property
    def connectivity(self) -> Connectivity:
        """How the last calls to the server went."""
        return self._syncer.connectivity

    def set_network(self, *, available: bool) -> None:
        """Tells the client whether the system has a network. Without one, nothing is tried."""
        self._syncer.set_network(available)

    def resume(self) -> None:
        """Starts to send what waits and to read the server's changes. Call it on screen entry."""
        self._syncer.owner()
        self._syncer.wake()

    def sync(self) -> Connectivity | Literal["unsent"]:
        """Does the work of `resume` in this thread, and gives the connectivity.

        It is `unsent` in place of `online` while a save or a draft of the user's is left.
        """
        self._syncer.sync()
        if (connectivity := self.connectivity) != "online":
            return connectivity
        return "unsent" if self._syncer.owner() in self._unsent_owners() else "online"

    def adopt_server(self) -> Result[None, Unavailable | StorageFailure]:
        """Moves the store to the present server, and sends there every record that it holds."""
        if (owner := self._syncer.owner()) is None:
            return Err(NOT_SIGNED_IN)
        try:
            old = self._own_server()
            if isinstance(result := self._dispatcher.adopt_server(UserId(owner)), Err):
                return result
            if self._own_server() != old:
                queue_for_new_server(self._folder, self._database, self._syncer.snapshots, old)
        except OutboxFailure as failure:
            return Err(StorageFailure(message=failure.error.message))
        self._syncer.start_afresh(owner)
        return result

    def signed_in(self) -> None:
        """Tells the client that the app's `auth` has a user again."""
        self._sign_in.restart()
        self.resume()

    def logout(self, user_id: UserId, *, purge: bool = True) -> None:
        """Erases that user's synced content, and acts for them no more until `signed_in`.

        Drafts and queued saves stay. If the files cannot be rewritten, it raises `OutboxFailure`
        and the user stays signed in. `purge=False` signs out all the same, and leaves the text.
        """
        self._syncer.log_out(user_id.lower(), purging=purge)
        self._opener.forget()

    def close(self) -> None:
        """Waits for the calls to the server that are under way, and closes the store.

        It first writes the drafts that wait in memory, and raises `OutboxFailure` if it cannot.
        """
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _unsent_owners(self) -> list[str]:
        """Reads the drafts first, since a save turns one into a queued row."""
        owners = self._drafts.owners()
        with self._database.transaction(write=False) as db:
            return owners + [owner for (owner,) in db.execute("SELECT owner FROM queue")]

    def _start_workers(self) -> None:
        """Makes every part that has threads, locks or unwritten state. It does no I/O."""
        self._workers = ExitStack()
        # Only drafts keep a process alive at exit. A `multiprocessing` worker runs no `atexit`.
        background, autosaves = ThreadTimers(daemon=True), ThreadTimers(daemon=False)
        self._workers.callback(background.close, self._deadline)
        self._workers.callback(autosaves.close, self._deadline)
        timers = self._timers or background
        self._dispatcher = Dispatcher(
            self._outbox, self._transport, self._sign_in, deadline=self._deadline
        )
        self._syncer = Syncer(self._folder, self._dispatcher, self._sign_in, timers)
        self._workers.callback(self._syncer.close)
        self._drafts = Drafts(self._database, self._timers or autosaves)
        self._workers.callback(self._drafts.close)
        self._journal = Journal(self._database, self._syncer.snapshots)
        self._opener = Opener(self._database, self._syncer)
        self._saver = Saver(self._outbox, self._syncer, self._drafts, self._deps)
        self._editing = Editing(self._syncer, self._drafts, self._opener, self._saver, timers)

    def _own_server(self) -> str | None:
        with self._database.transaction(write=False) as db:
            return own_server(db)

    def _troubled(self) -> Iterable[Waiting | Parked]:
        owner = self._syncer.owner()
        return self._outbox._rows(owner, troubled_only=True) if owner else ()


_open_clients: weakref.WeakSet[Client] = weakref.WeakSet()


@atexit.register
def _write_drafts() -> None:
    for client in list(_open_clients):
        client._drafts.try_write()


def _restart_workers() -> None:
    """Runs in a forked child, which has lost the threads and may have inherited held locks."""
    for client in list(_open_clients):
        parent = client._syncer
        client._start_workers()
        client._syncer.take_over(parent)


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_restart_workers)


def _checked(draft: object) -> WorkoutDraft | PlanDraft:
    if not isinstance(draft, WorkoutDraft | PlanDraft):
        raise TypeError(f"expected a draft from new_* or open_*, got {type(draft).__name__}")
    return draft
