"""The save path: client, dispatch, outbox, prepare, codec, with transport and server beside."""

from barbelic._save.client import AsyncClient, Client
from barbelic._save.codec import (
    ANY_EXERCISE,
    StandardIdentity,
    adopt_receipt,
    decode_plan_detail,
    decode_receipt,
    decode_session_detail,
    decode_stored_row,
    encode_stored_row,
    request_json,
)
from barbelic._save.dispatch import Dispatcher, FixedAuth
from barbelic._save.outbox import Outbox
from barbelic._save.prepare import (
    Deps,
    prepare_command,
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
    prepare_completed_session_update_resend,
    prepare_legacy_plan_row,
    prepare_merged_create,
    prepare_plan_create,
    prepare_plan_delete,
    prepare_plan_edit,
)
from barbelic._save.server import ReferenceServer
from barbelic._save.transport import connect

from .database import Database
from .kinds import WORKOUTS

__all__ = [
    "ANY_EXERCISE",
    "WORKOUTS",
    "AsyncClient",
    "Client",
    "Database",
    "Deps",
    "Dispatcher",
    "FixedAuth",
    "Outbox",
    "ReferenceServer",
    "StandardIdentity",
    "adopt_receipt",
    "connect",
    "decode_plan_detail",
    "decode_receipt",
    "decode_session_detail",
    "decode_stored_row",
    "encode_stored_row",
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
    "request_json",
]
