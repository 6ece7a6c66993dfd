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
        """Returns the SHA-256 of a request's canonical bytes, in hexadecimal."""
        ...

    def client_mutation_id_from_hash(self, request_hash: RequestHash, /) -> ClientMutationId:
        """Returns a key that is always the same for the same hash."""
        ...

    def random_client_mutation_id(self) -> ClientMutationId:
        """Returns a key that has never been used."""
        ...


class PreparationClock(Protocol):
    """Tells when a save was prepared. No hash or order depends on it."""

    def now(self) -> datetime:
        """Returns the present time, with a time zone."""
        ...


class ExerciseCatalog(Protocol):
    """Says which exercises exist. A `dict[str, set[Measure]]` is one; an empty one refuses all."""

    def get(self, exercise_id: ExerciseId, /) -> Collection[Measure] | None:
        """Returns the measures that the exercise records, or `None` if it is unknown."""
        ...


class OutboxPort(Protocol):
    """Where prepared saves are queued."""

    def enqueue(self, save: Queueable, /) -> Result[Enqueued, OutboxEnqueueError]:
        """Queues the save. When this returns `Ok`, the save is on disk."""
        ...


class Transport(Protocol):
    """Carries calls to a server."""

    def call(
        self, function: RpcName, arguments: bytes, credentials: Credentials, *, timeout: float
    ) -> Reply:
        """Calls a server function with a JSON object of named arguments.

        It returns within `timeout` seconds in all, never raises, and may be called from any thread.
        """
        ...

    def close(self) -> None:
        """Closes its connections. Whoever made the transport calls this."""
        ...


class Auth(Protocol):
    """The app's sign-in."""

    def current(self) -> Credentials | None:
        """Returns who is signed in, at once and from memory."""
        ...

    def refresh(self) -> Credentials | None:
        """Asks the identity provider for a fresh token. It raises if it cannot tell."""
        ...


class Timers(Protocol):
    """Runs a client's background work. The default uses threads."""

    def call_later(self, seconds: float, callback: Callable[[], None], /) -> Callable[[], None]:
        """Runs the callback later, never inside this call. Returns a function that cancels it."""
        ...
