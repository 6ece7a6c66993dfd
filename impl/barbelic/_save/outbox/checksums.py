"""Checksums that tell a stored row from a damaged one. They are no part of a save's identity."""

from collections.abc import Sequence
from zlib import crc32

import orjson


def checksum(fields: Sequence[object], *blobs: bytes | None) -> int:
    """CRC-32 of the fields as a JSON array, then of the blobs. -1 where damage changed a type."""
    try:
        total = crc32(orjson.dumps(fields))
        for blob in blobs:
            total = crc32(b"-" if blob is None else blob, total)
    except TypeError:
        return -1
    return total
