"""What differs between the kinds of record, and between the kinds of request.

Other code asks these two tables, and does not test for a kind by name. `kind_of` is exhaustive, so
mypy reports a new kind of request until it has a line here. A new kind of record needs a
`RecordType`, and mypy names each of its fields that is missing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Final, Literal, Protocol, TypeAlias, TypeVar, assert_never, get_args

from barbelic._save.codec import (
    Json,
    check_plan,
    check_session,
    plan_copy,
    read_plan,
    read_session,
    session_copy,
)
from barbelic_contracts import (
    DurableKind,
    PlanCopy,
    PlanDraft,
    PlannedSessionId,
    PlanWithIds,
    RpcName,
    SessionCopy,
    SessionId,
    SessionWithIds,
    WorkoutDraft,
    WriteSource,
)

RequestKind: TypeAlias = DurableKind | Literal["create_plan", "pending_edit", "pending_delete"]
REQUEST_KINDS: Final[tuple[RequestKind, ...]] = sum(map(get_args, get_args(RequestKind)), ())
Action: TypeAlias = Literal["create", "edit", "delete"]
_Source = TypeVar("_Source", bound=WriteSource)


class _CopyReader(Protocol):
    def __call__(self, detail: Any, source: _Source, /) -> SessionCopy[_Source] | PlanCopy[_Source]:
        """Decodes the server's detail."""


@dataclass(frozen=True, kw_only=True, eq=False)
class RecordType:
    name: Literal["session", "plan"]  # of its content, in a payload and in a detail
    noun: Literal["workout", "plan"]  # in an operation id, and as an entry's `kind`
    draft: type[WorkoutDraft | PlanDraft]
    create: RequestKind
    edit: RequestKind
    delete: RequestKind
    detail_function: RpcName
    record_id: Callable[[str], SessionId | PlannedSessionId]
    read_content: Callable[[Any], SessionWithIds | PlanWithIds]
    check_content: Callable[..., tuple[object, Json]]
    read_copy: _CopyReader
    is_created_offline: bool  # so a new one is queued, and has a pending id
    links_to_a_plan: bool
    hashes_base_time: bool  # its payload has an `expectedUpdatedAt`


WORKOUTS: Final = RecordType(
    name="session",
    noun="workout",
    draft=WorkoutDraft,
    create="save_workout",
    edit="update_completed_session",
    delete="delete_completed_session",
    detail_function="get_completed_session_detail",
    record_id=SessionId,
    read_content=read_session,
    check_content=check_session,
    read_copy=session_copy,
    is_created_offline=True,
    links_to_a_plan=True,
    hashes_base_time=False,
)
PLANS: Final = RecordType(
    name="plan",
    noun="plan",
    draft=PlanDraft,
    create="create_plan",
    edit="save_plan",
    delete="delete_planned_session",
    detail_function="get_planned_session_detail",
    record_id=PlannedSessionId,
    read_content=read_plan,
    check_content=check_plan,
    read_copy=plan_copy,
    is_created_offline=False,
    links_to_a_plan=False,
    hashes_base_time=True,
)
RECORD_TYPES: Final = (WORKOUTS, PLANS)


@dataclass(frozen=True)
class Kind:
    record_type: RecordType
    action: Action
    is_carrier: bool = False  # it names its record by a pending id, and never reaches the server

    @property
    def function(self) -> RpcName:
        return "delete_session_v5" if self.action == "delete" else "save_session_v5"


@cache
def kind_of(name: RequestKind) -> Kind:
    match name:
        case "save_workout":
            return Kind(WORKOUTS, "create")
        case "update_completed_session":
            return Kind(WORKOUTS, "edit")
        case "delete_completed_session":
            return Kind(WORKOUTS, "delete")
        case "pending_edit":
            return Kind(WORKOUTS, "edit", is_carrier=True)
        case "pending_delete":
            return Kind(WORKOUTS, "delete", is_carrier=True)
        case "create_plan":
            return Kind(PLANS, "create")
        case "save_plan":
            return Kind(PLANS, "edit")
        case "delete_planned_session":
            return Kind(PLANS, "delete")
        case _:
            assert_never(name)


def type_of_copy(copy: SessionCopy[WriteSource] | PlanCopy[WriteSource]) -> RecordType:
    match copy:
        case SessionCopy():
            return WORKOUTS
        case PlanCopy():
            return PLANS
        case _:
            assert_never(copy)


def content_of_copy(
    copy: SessionCopy[WriteSource] | PlanCopy[WriteSource],
) -> SessionWithIds | PlanWithIds:
    return copy.plan if isinstance(copy, PlanCopy) else copy.session


def type_of_draft(draft: type) -> RecordType:
    return next(each for each in RECORD_TYPES if each.draft is draft)


def type_of_detail(detail: Json) -> RecordType | None:
    """Returns the type of a listed record or tombstone, or `None` if it is a later release's."""
    return next((x for x in RECORD_TYPES if x.name in detail or x.name == detail.get("kind")), None)
