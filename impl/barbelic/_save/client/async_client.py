"""`AsyncClient`: each call of a `Client`, run on a worker thread and awaited."""

import asyncio
import os
import threading
import weakref
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from datetime import date
from functools import partial
from typing import Any, Literal, Self, TypeVar, final, overload

from barbelic._save.client.client import Client, Copy
from barbelic._save.client.listeners import Listeners, require_plain_function
from barbelic._save.dispatch import DEADLINE_SECONDS
from barbelic._save.prepare import DEFAULT_DEPS
from barbelic_contracts import (
    Auth,
    Change,
    Choice,
    Connectivity,
    Draft,
    ExerciseCatalog,
    JournalEntry,
    MutationIdentity,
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

# Saves may wait on the network, so they must not fill the event loop's small default pool.
_MOST_WORKERS = 64

_T = TypeVar("_T")


@final
class AsyncClient:
    """A `Client` for asyncio, with the same arguments and calls. It never blocks the event loop.

    It opens the store on `async with`, or else at its first call. A call that has started runs to
    its end even if its task is cancelled, so a cancelled `save` is queued or kept as a draft.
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
        self._new_client = partial(
            Client,
            directory,
            auth=auth,
            catalog=catalog,
            transport=transport,
            clock=clock,
            identity=identity,
            timers=timers,
            deadline=deadline,
            network_available=network_available,
        )
        self._client: Client | None = None
        self._opening = threading.Lock()
        self._pools: dict[int, ThreadPoolExecutor] = {}  # by process, as a fork keeps no thread
        self._listeners: Listeners[Change | None] = Listeners()  # `None` says that it has closed
        self._is_closed = False

    async def new_workout(
        self,
        session: Session,
        *,
        planned_session_id: PlannedSessionId | None = None,
        operation_id: OperationId | None = None,
    ) -> Result[WorkoutDraft, Unavailable]:
        """Starts a draft of a new workout."""
        return (await self._opened()).new_workout(
            session, planned_session_id=planned_session_id, operation_id=operation_id
        )

    async def new_plan(
        self, plan: Plan, *, operation_id: OperationId | None = None
    ) -> Result[PlanDraft, Unavailable]:
        """Starts a draft of a new plan."""
        return (await self._opened()).new_plan(plan, operation_id=operation_id)

    async def open_workout(
        self, record_id: SessionId | PendingSessionId, *, version: str | None = None
    ) -> Result[WorkoutDraft, Unavailable | StorageFailure]:
        """Resumes the workout's autosaved draft, or starts one from its newest content."""
        return await self._run(lambda client: client.open_workout(record_id, version=version))

    async def open_plan(
        self, record_id: PlannedSessionId, *, version: str | None = None
    ) -> Result[PlanDraft, Unavailable | StorageFailure]:
        """Opens a plan, as `open_workout` does a workout."""
        return await self._run(lambda client: client.open_plan(record_id, version=version))

    @overload
    async def edit(
        self,
        record_id: SessionId | PendingSessionId,
        change: Callable[[SessionWithIds], SessionWithIds],
    ) -> SaveOutcome[SessionCopy[Literal["receipt"]]]: ...
    @overload
    async def edit(
        self, record_id: PlannedSessionId, change: Callable[[PlanWithIds], PlanWithIds]
    ) -> SaveOutcome[PlanCopy[Literal["receipt"]]]: ...
    async def edit(self, record_id: RecordId, change: Callable[[Any], Any]) -> SaveOutcome[Any]:
        """Applies `change`, on a worker thread, to the record's newest content and saves it."""
        return await self._run(lambda client: client.edit(record_id, change))

    async def autosave(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Keeps the draft. Call it on every change."""
        if self._client:  # it only touches memory, and here the calls keep their order
            return self._client.autosave(draft)
        return await self._run(lambda client: client.autosave(draft))

    async def draft(self, record_id: RecordId | None = None) -> WorkoutDraft | PlanDraft | None:
        """Gives that record's unsaved draft, or else the one that the user changed last."""
        return await self._run(lambda client: client.draft(record_id))

    async def drafts(self) -> tuple[WorkoutDraft | PlanDraft, ...]:
        """Lists the user's unsaved drafts, newest first."""
        return await self._run(Client.drafts)

    async def discard_draft(self, draft: WorkoutDraft | PlanDraft) -> None:
        """Ends a draft without saving it. If it raises `OutboxFailure`, the draft stays."""
        await self._run(lambda client: client.discard_draft(draft))

    async def save(self, draft: Draft[Copy]) -> SaveOutcome[Copy]:
        """Queues the draft and, while online, waits for the reply."""
        return await self._run(lambda client: client.save(draft))

    async def delete(self, target: JournalEntry | WorkoutDraft | PlanDraft) -> SaveOutcome[None]:
        """Queues a delete, as `save` does a save."""
        return await self._run(lambda client: client.delete(target))

    async def journal(
        self,
        *,
        after: JournalEntry | None = None,
        limit: int | None = None,
        since: date | None = None,
        until: date | None = None,
    ) -> tuple[JournalEntry, ...]:
        """Lists the records on this device, newest day first, or with a `limit` a page of them."""
        page = partial(Client.journal, after=after, limit=limit, since=since, until=until)
        return await self._run(page)

    async def entry(self, record_id: RecordId) -> JournalEntry | None:
        """Gives one record as the journal shows it."""
        return await self._run(lambda client: client.entry(record_id))

    async def statistics(self) -> Statistics:
        """Counts the workouts and sets that the server has confirmed."""
        return await self._run(Client.statistics)

    async def hidden(self) -> int:
        """Counts the records that only a newer version can read."""
        return await self._run(Client.hidden)

    async def parked(self) -> tuple[Parked, ...]:
        """Lists the saves that wait for the user's choice."""
        return await self._run(Client.parked)

    async def delayed(self) -> tuple[Waiting, ...]:
        """Lists the saves that the server keeps failing on."""
        return await self._run(Client.delayed)

    async def unsent(self) -> int:
        """Counts the saves and drafts that exist only on this device."""
        return await self._run(Client.unsent)

    async def resolve(
        self, parked: Parked, choice: Choice
    ) -> Result[RecordId | None, Unavailable | StorageFailure]:
        """Carries out one of `parked.choices`. Gives the record that now waits, if any."""
        return await self._run(lambda client: client.resolve(parked, choice))

    async def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        """Calls the listener on the event loop with each change. Returns what unsubscribes it."""
        require_plain_function(listener)
        return self._listen(lambda change: change and listener(change))

    def changes(self) -> AsyncIterator[Change]:
        """Yields each change from this call on, until the client is closed."""
        reader = _Changes()
        if self._is_closed:
            reader.queue.put_nowait(None)
        weakref.finalize(reader, self._listen(reader.queue.put_nowait))
        return reader

    @property
    def connectivity(self) -> Connectivity:
        """How the last calls to the server went."""
        return self._client.connectivity if self._client else "starting"

    async def set_network(self, *, available: bool) -> None:
        """Tells the client whether the system has a network."""
        await self._run(lambda client: client.set_network(available=available))

    async def resume(self) -> None:
        """Starts to read the server's changes and to send what waits."""
        await self._run(Client.resume)

    async def sync(self) -> Connectivity | Literal["unsent"]:
        """Sends and reads, as `Client.sync` does. Only `online` means that nothing is left."""
        return await self._run(Client.sync)

    async def adopt_server(self) -> Result[None, Unavailable | StorageFailure]:
        """Moves the store to the present server, and sends there every record that it holds."""
        return await self._run(Client.adopt_server)

    async def signed_in(self) -> None:
        """Tells the client that the app's `auth` has a user again."""
        await self._run(Client.signed_in)

    async def logout(self, user_id: UserId, *, purge: bool = True) -> None:
        """Signs out as `Client.logout` does, and so may raise `OutboxFailure`."""
        await self._run(lambda client: client.logout(user_id, purge=purge))

    async def close(self) -> None:
        """Waits for the calls that have started, then closes the store as `Client.close` does."""

        def close() -> None:
            try:
                if pool:
                    pool.shutdown()
                if self._client:
                    self._client.close()
            finally:
                self._listeners.tell(None)

        self._is_closed, pool = True, self._pools.get(os.getpid())
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, close))

    async def __aenter__(self) -> Self:
        await self._opened()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _opened(self) -> Client:
        return self._client or await self._run(lambda client: client)

    async def _run(self, call: Callable[[Client], _T]) -> _T:
        def work() -> _T:
            with self._opening:
                if self._client is None:
                    self._client = self._new_client()
                    self._client.subscribe(self._listeners.tell)
            return call(self._client)

        if self._is_closed:
            raise OutboxFailure(StorageFailure(message="The client is closed."))
        if os.getpid() not in self._pools:
            self._pools[os.getpid()] = ThreadPoolExecutor(_MOST_WORKERS, "barbelic-async")
        running = self._pools[os.getpid()].submit(copy_context().run, work)
        return await asyncio.shield(asyncio.wrap_future(running))

    def _listen(self, listener: Callable[[Change | None], object]) -> Callable[[], None]:
        loop = asyncio.get_running_loop()

        def forward(change: Change | None) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(listener, change)

        return self._listeners.add(forward)


class _Changes(AsyncIterator[Change]):
    """Not a generator, since one that is cancelled while it waits, as by a timeout, is finished."""

    def __init__(self) -> None:
        self.queue: asyncio.Queue[Change | None] = asyncio.Queue()

    async def __anext__(self) -> Change:
        if change := await self.queue.get():
            return change
        self.queue.put_nowait(None)
        raise StopAsyncIteration
