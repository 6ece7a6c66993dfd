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
    """Makes the hash and the key of a request."""

    def request_hash_of(self, canonical: bytes, /) -> RequestHash:
        """The SHA-256 of a request's canonical bytes, in hexadecimal."""
        ...

    def client_mutation_id_from_hash(self, request_hash: RequestHash, /) -> ClientMutationId:
        """A key that is always the same for the same hash."""
        ...

    def random_client_mutation_id(self) -> ClientMutationId:
        """A key that has never been used."""
        ...


class PreparationClock(Protocol):
    """Tells when a save was prepared. No hash or order depends on it."""

    def now(self) -> datetime:
        """An aware instant."""
        ...


class ExerciseCatalog(Protocol):
    """A `dict[str, set[Measure]]` is one. An empty catalog refuses everything."""

    def get(self, exercise_id: ExerciseId, /) -> Collection[Measure] | None:
        """The measures that the exercise records, or `None` if it is unknown."""
        ...


class OutboxPort(Protocol):
    """Where prepared saves are queued."""

    def enqueue(self, save: Queueable, /) -> Result[Enqueued, OutboxEnqueueError]:
        """When this returns `Ok`, the save is on disk."""
        ...


class Transport(Protocol):
    """The way to a server."""

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        """Call a server function with a JSON object of named arguments.

        It returns within `timeout` seconds in all, never raises, and may be called from any thread.
        """
        ...

    def close(self) -> None:
        """Lets go of its connections. Whoever made the transport calls this."""
        ...


class Auth(Protocol):
    """The app's sign-in."""

    def current(self) -> Credentials | None:
        """Who is signed in, answered at once from memory."""
        ...

    def refresh(self) -> Credentials | None:
        """Ask the identity provider again, for a fresh token. It raises if it cannot tell."""
        ...


class Timers(Protocol):
    """Runs a client's background work. The default uses threads."""

    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        """Run the callback later, never inside this call. Returns a function that cancels it."""
        ...
