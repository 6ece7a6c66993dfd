"""Ids. Each is its own type, so none can stand in for another. `_parsers` makes them."""

from typing import NewType, TypeAlias

UserId = NewType("UserId", str)
"""The owner of a record. A UUID."""

SessionId = NewType("SessionId", str)
"""A completed workout that the server holds. A UUID."""
PlannedSessionId = NewType("PlannedSessionId", str)
"""A plan that the server holds. A UUID."""
PendingSessionId = NewType("PendingSessionId", str)
"""A workout's name until the server gives it one: "pending:" and its create's first key."""
RecordId: TypeAlias = SessionId | PlannedSessionId | PendingSessionId
"""Any name of a workout or a plan."""

OperationId = NewType("OperationId", str)
"""A draft's identity, which ends in a UUID. It stands for one content."""
ClientMutationId = NewType("ClientMutationId", str)
"""A request's key, a UUID. The server applies a key once, however often it arrives."""
RequestHash = NewType("RequestHash", str)
"""The hash of a request's kind, user, source and payload, as 64 hex digits."""
SourceRef = NewType("SourceRef", str)
"""Where a record came from. No two records of one owner share it."""
Revision = NewType("Revision", int)
"""A record's version: 1 when it is new, and 1 more with each write."""

ExerciseId = NewType("ExerciseId", str)
"""An entry of the exercise catalog, such as "squat"."""
ExerciseRowId = NewType("ExerciseRowId", str)
"""The server's id for one exercise of a record. A UUID."""
SetRowId = NewType("SetRowId", str)
"""The server's id for one set of a record. A UUID."""
