"""Checksums that tell a stored row from a damaged one. They are no part of a save's identity."""

from collections.abc import Sequence
from zlib import crc32

import orjson


def checksum(fields: Sequence[object], *blobs: bytes | None) -> int:
    """Returns the CRC-32 of the fields as JSON and then the blobs, or -1 for a damaged type."""
    try:
        total = crc32(orjson.dumps(fields))
        for blob in blobs:
            total = crc32(b"-" if blob is None else blob, total)
    except TypeError:
        return -1
    return total
