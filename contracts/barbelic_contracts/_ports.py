"""Ports: everything that the save path needs from the outside world."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import Protocol

from ._content import Measure
from ._delivery import Enqueued
from ._errors import OutboxEnqueueError
from ._ids import ClientMutationId, ExerciseId, RequestHash
from ._replies import Credentials, Reply, RpcName
from ._requests import Queueable
from ._result import Result


class MutationIdentity(Protocol):
    def request_hash_of(self, canonical: bytes, /) -> RequestHash: ...
    def client_mutation_id_from_hash(self, request_hash: RequestHash, /) -> ClientMutationId: ...
    def random_client_mutation_id(self) -> ClientMutationId: ...


class PreparationClock(Protocol):
    def now(self) -> datetime:
        """An aware instant."""
        ...


class ExerciseCatalog(Protocol):
    """A `dict[str, set[Measure]]` is one. An empty catalog refuses everything."""

    def get(self, exercise_id: ExerciseId, /) -> Collection[Measure] | None:
        """The measures that the exercise records, or `None` if it is unknown."""
        ...


class OutboxPort(Protocol):
    def enqueue(self, save: Queueable, /) -> Result[Enqueued, OutboxEnqueueError]: ...


class Transport(Protocol):
    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        """Call a server function with a JSON object of named arguments.

        It returns within `timeout` seconds in all, never raises, and may be called from any thread.
        """
        ...

    def close(self) -> None: ...


class Auth(Protocol):
    def current(self) -> Credentials | None:
        """Who is signed in, answered at once from memory."""
        ...

    def refresh(self) -> Credentials | None:
        """Ask the identity provider again, for a fresh token. It raises if it cannot tell."""
        ...


class Timers(Protocol):
    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        """Run the callback later, never inside this call. Returns a function that cancels it."""
        ...
