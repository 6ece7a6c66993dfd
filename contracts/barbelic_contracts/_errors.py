"""Errors, split by who is at fault. The two unions share no member.

A preparation error means that the input cannot become a request, and nothing was queued.
An enqueue error means that a good request could not be stored.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias, final

from ._describe import describe

InputErrorCode: TypeAlias = Literal[
    "id_not_uuid",
    "pending_id_invalid",
    "source_ref_invalid",
    "resend_carries_child_identity",
    "plan_intent_not_edit",
    "exercise_unknown",
    "LG_WORKOUT_CONTRACT",
    "LG_WORKOUT_EXERCISE_LIMIT",
    "LG_WORKOUT_SET_LIMIT",
    "LG_WORKOUT_TEXT_LIMIT",
    "LG_WORKOUT_VALUE_LIMIT",
    "LG_WORKOUT_SIZE_LIMIT",
    "LG_PLAN_CONTRACT",
    "LG_PLAN_EXERCISE_LIMIT",
    "LG_PLAN_SET_LIMIT",
    "LG_PLAN_TEXT_LIMIT",
    "LG_PLAN_VALUE_LIMIT",
    "LG_PLAN_SIZE_LIMIT",
]
"""Which rule the input breaks."""
BaseField: TypeAlias = Literal["sourceRef", "expectedRevision", "expectedUpdatedAt"]


@final
@dataclass(frozen=True, kw_only=True)
class InvalidInput:
    """The input breaks a rule. `path` uses JSON names: `session.exercises[0].sets[2].reps`."""

    kind: Literal["invalid_input"] = "invalid_input"
    code: InputErrorCode
    message: str
    path: str | None = None


@final
@dataclass(frozen=True, kw_only=True)
class WriteBaseNotWritable:
    """The edit starts from a copy with that `write_source`. Read the detail, and edit that."""

    kind: Literal["write_base_not_writable"] = "write_base_not_writable"
    write_source: str | float | bool | None
    path: str

    @property
    def message(self) -> str:
        """What was expected, and what came."""
        return (
            f'{self.path}: expected "detail" or "receipt", got {describe(self.write_source)}; '
            "read the record's detail and edit that"
        )


@final
@dataclass(frozen=True, kw_only=True)
class RevisionMissing:
    """The base has `value` in place of a revision. Read the latest detail."""

    kind: Literal["revision_missing"] = "revision_missing"
    value: str | float | bool | None
    path: str

    @property
    def message(self) -> str:
        """What was expected, and what came."""
        return (
            f"{self.path}: expected a whole number from 1 to 2^53 - 1, "
            f"got {describe(self.value)}; read the record's latest detail"
        )


@final
@dataclass(frozen=True, kw_only=True)
class IdentityUnavailable:
    """The injected identity or clock failed, so nothing can be saved."""

    kind: Literal["identity_unavailable"] = "identity_unavailable"
    message: str


@final
@dataclass(frozen=True, kw_only=True)
class NeedsCanonicalBase:
    """An old row lacks what only the server knows. Look the plan up, and prepare it again."""

    kind: Literal["needs_canonical_base"] = "needs_canonical_base"
    missing: tuple[BaseField, ...]

    @property
    def message(self) -> str:
        """What was expected, and what came."""
        return f"base: expected {', '.join(self.missing)} from the plan's detail, got nothing"


SavePreparationError: TypeAlias = (
    InvalidInput | WriteBaseNotWritable | RevisionMissing | IdentityUnavailable | NeedsCanonicalBase
)
"""Why input cannot become a request. Nothing was queued."""


@final
@dataclass(frozen=True, kw_only=True)
class IdentityConflict:
    """The key or sourceRef already stands for something else."""

    kind: Literal["identity_conflict"] = "identity_conflict"
    message: str


@final
@dataclass(frozen=True, kw_only=True)
class TargetDeleted:
    """The record was deleted on this device, or its pending id is unknown."""

    kind: Literal["target_deleted"] = "target_deleted"
    message: str


@final
@dataclass(frozen=True, kw_only=True)
class StorageFailure:
    """The disk is full, locked or broken. Nothing was written, and a retry is safe."""

    kind: Literal["storage"] = "storage"
    message: str


OutboxEnqueueError: TypeAlias = IdentityConflict | TargetDeleted | StorageFailure
"""Why a good request could not be stored."""


class SavePreparationFailure(Exception):
    """What `unwrap()` raises for a preparation error."""

    def __init__(self, error: SavePreparationError) -> None:
        super().__init__(error)
        self.error = error
        self.code: str = error.code if isinstance(error, InvalidInput) else error.kind

    def __str__(self) -> str:
        return f"{self.code}: {self.error.message}"


class OutboxFailure(Exception):
    """What `unwrap()` raises for an enqueue error, and what an unreadable store raises."""

    def __init__(self, error: OutboxEnqueueError) -> None:
        super().__init__(error)
        self.error = error
        self.code: str = error.kind

    def __str__(self) -> str:
        return f"{self.code}: {self.error.message}"
