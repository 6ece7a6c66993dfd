"""The working save path under `barbelic_contracts`: prepare, queue, deliver."""

from ._client.client import Client
from ._dispatch.auth import FixedAuth
from ._dispatch.dispatcher import Dispatcher
from ._outbox.outbox import Outbox
from ._prepare.command import prepare_command
from ._prepare.copies import (
    adopt_receipt,
    decode_plan_detail,
    decode_receipt,
    decode_session_detail,
)
from ._prepare.deps import ANY_EXERCISE, Deps
from ._prepare.identity import StandardIdentity
from ._prepare.plans import (
    prepare_legacy_plan_row,
    prepare_plan_create,
    prepare_plan_delete,
    prepare_plan_edit,
)
from ._prepare.stored_rows import decode_stored_row, encode_stored_row
from ._prepare.wire import request_json
from ._prepare.workouts import (
    prepare_completed_session_create,
    prepare_completed_session_delete,
    prepare_completed_session_pending_delete,
    prepare_completed_session_pending_edit,
    prepare_completed_session_update,
    prepare_completed_session_update_resend,
    prepare_merged_create,
)
from ._server.reference import ReferenceServer
from ._transport.connect import connect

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
