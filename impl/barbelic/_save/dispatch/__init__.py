"""Sends the outbox to the server, and reads the server's feed.

`Dispatcher` takes rows from the outbox one at a time, and `Sender` turns each into a request.
`Caller` makes the call as the row's owner. `replies` and `reply_table` decide what the reply means,
without I/O. `server_check` notices a server that is another one, or has been restored.
"""

from .auth import FixedAuth
from .backoff import CAP_SECONDS, LONGEST_RETRY_AFTER_SECONDS, backoff_seconds
from .caller import DEADLINE_SECONDS, Caller, Detail, check_wiring
from .dispatcher import Dispatcher
from .feed import Cursor, Page, counter, read_page
from .new_plans import ExistingPlan, create_plan, unavailable
from .replies import Answer, Park, RowFailure, ServerRestored, Stop
from .reply_table import REPLY_TABLE, ReplyRule, meaning_of
from .server_check import check_once, check_while_idle, own_server

__all__ = [
    "CAP_SECONDS",
    "DEADLINE_SECONDS",
    "LONGEST_RETRY_AFTER_SECONDS",
    "REPLY_TABLE",
    "Answer",
    "Caller",
    "Cursor",
    "Detail",
    "Dispatcher",
    "ExistingPlan",
    "FixedAuth",
    "Page",
    "Park",
    "ReplyRule",
    "RowFailure",
    "ServerRestored",
    "Stop",
    "backoff_seconds",
    "check_once",
    "check_while_idle",
    "check_wiring",
    "counter",
    "create_plan",
    "meaning_of",
    "own_server",
    "read_page",
    "unavailable",
]
