"""Converts contract values to and from JSON, and checks them on the way. Nothing here does I/O.

`description.py` reads the fields of the content classes, `readers.py` compiles a function for each
class, and `content.py` holds the rule for each kind of field. `identity.py` and `seals.py` tie a
request to its hash. The other modules handle requests, replies and stored rows.
"""

from .catalog import ANY_EXERCISE
from .content import check_plan, check_session, read_plan, read_session
from .copies import (
    adopt_receipt,
    decode_plan_detail,
    decode_receipt,
    decode_session_detail,
    plan_copy,
    receipt_copy,
    session_copy,
)
from .description import ALL_FIELDS, CONTENT_CLASSES, Field, fields_of
from .identity import STANDARD_IDENTITY, StandardIdentity, canonical_bytes, request_bytes
from .instants import DAY_PATTERN, INSTANT_PATTERN, instant_text, optional_instant, to_instant
from .refusal import PLAN, WORKOUT, Codes, as_err, expected, refusal
from .seals import checked_bytes, put_seal, sealed_bytes
from .shape import Shape, json_name, json_object
from .stored_rows import PAYLOAD_FIELDS, decode_stored_row, encode_stored_row
from .wire import (
    AnyRequest,
    Json,
    content_json,
    detail_json,
    error_json,
    fields_json,
    request_json,
    result_json,
)

__all__ = [
    "ALL_FIELDS",
    "ANY_EXERCISE",
    "CONTENT_CLASSES",
    "DAY_PATTERN",
    "INSTANT_PATTERN",
    "PAYLOAD_FIELDS",
    "PLAN",
    "STANDARD_IDENTITY",
    "WORKOUT",
    "AnyRequest",
    "Codes",
    "Field",
    "Json",
    "Shape",
    "StandardIdentity",
    "adopt_receipt",
    "as_err",
    "canonical_bytes",
    "check_plan",
    "check_session",
    "checked_bytes",
    "content_json",
    "decode_plan_detail",
    "decode_receipt",
    "decode_session_detail",
    "decode_stored_row",
    "detail_json",
    "encode_stored_row",
    "error_json",
    "expected",
    "fields_json",
    "fields_of",
    "instant_text",
    "json_name",
    "json_object",
    "optional_instant",
    "plan_copy",
    "put_seal",
    "read_plan",
    "read_session",
    "receipt_copy",
    "refusal",
    "request_bytes",
    "request_json",
    "result_json",
    "sealed_bytes",
    "session_copy",
    "to_instant",
]
