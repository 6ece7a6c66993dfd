"""The assemblers, which turn input into requests. None does I/O, and none raises.

Each parses its ids, checks the content through `codec`, and calls `seal`, which hashes the payload
and gives the request its key. `command.py` calls the same assemblers from JSON.
"""

from .command import COMMANDS, prepare_command
from .deps import DEFAULT_DEPS, Deps, SystemClock
from .plans import (
    prepare_legacy_plan_row,
    prepare_plan_create,
    prepare_plan_delete,
    prepare_plan_edit,
)
from .seal import canonical_of, under_key
from .workouts import (
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
    prepare_completed_session_update_resend,
    prepare_merged_create,
)

__all__ = [
    "COMMANDS",
    "DEFAULT_DEPS",
    "Deps",
    "SystemClock",
    "canonical_of",
    "prepare_command",
    "prepare_completed_session_create",
    "prepare_completed_session_delete",
    "prepare_completed_session_pending_delete",
    "prepare_completed_session_pending_edit",
    "prepare_completed_session_update",
    "prepare_completed_session_update_resend",
    "prepare_legacy_plan_row",
    "prepare_merged_create",
    "prepare_plan_create",
    "prepare_plan_delete",
    "prepare_plan_edit",
    "under_key",
]
