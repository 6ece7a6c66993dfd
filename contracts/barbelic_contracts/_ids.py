"""Ids. Each is its own type, so none can stand in for another. `_parsers` makes them."""

from typing import NewType, TypeAlias

UserId = NewType("UserId", str)

SessionId = NewType("SessionId", str)  # a completed workout that the server holds
PlannedSessionId = NewType("PlannedSessionId", str)
PendingSessionId = NewType("PendingSessionId", str)  # "pending:" and a create's first key
RecordId: TypeAlias = SessionId | PlannedSessionId | PendingSessionId

OperationId = NewType("OperationId", str)  # a draft's identity; it stands for one content
ClientMutationId = NewType("ClientMutationId", str)  # the idempotency key
RequestHash = NewType("RequestHash", str)
SourceRef = NewType("SourceRef", str)  # where a record came from; unique for its owner
Revision = NewType("Revision", int)

ExerciseId = NewType("ExerciseId", str)  # a catalog entry
ExerciseRowId = NewType("ExerciseRowId", str)  # the server's ids for a record's children
SetRowId = NewType("SetRowId", str)
