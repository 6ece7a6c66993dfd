"""The save path: client, dispatch, outbox, prepare, codec, with transport and server beside."""

from barbelic._save.client.client import Client
from barbelic._save.codec.catalog import ANY_EXERCISE
from barbelic._save.codec.copies import (
    adopt_receipt,
    decode_plan_detail,
    decode_receipt,
    decode_session_detail,
)
from barbelic._save.codec.identity import StandardIdentity
from barbelic._save.codec.stored_rows import decode_stored_row, encode_stored_row
from barbelic._save.codec.wire import request_json
from barbelic._save.dispatch.auth import FixedAuth
from barbelic._save.dispatch.dispatcher import Dispatcher
from barbelic._save.outbox.outbox import Outbox
from barbelic._save.prepare.command import prepare_command
from barbelic._save.prepare.deps import Deps
from barbelic._save.prepare.plans import (
    prepare_legacy_plan_row,
    prepare_plan_create,
    prepare_plan_delete,
    prepare_plan_edit,
)
from barbelic._save.prepare.workouts import (
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
    prepare_completed_session_update_resend,
    prepare_merged_create,
)
from barbelic._save.server.reference import ReferenceServer
from barbelic._save.transport.connect import connect

__all__ = [
    "ANY_EXERCISE",
    "Client",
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
