"""Days and instants. An instant is kept in UTC, cut (never rounded) to milliseconds."""

import re
from datetime import UTC, date, datetime, timedelta

from barbelic._save.codec.refusal import Codes, expected, refusal

DAY_PATTERN = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
INSTANT_PATTERN = (
    f"({DAY_PATTERN})[Tt ]((?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9])(\\.[0-9]+)?"
    "([Zz]|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])"
)
_DAY = re.compile(DAY_PATTERN)
_INSTANT = re.compile(INSTANT_PATTERN)
_400_YEARS = timedelta(days=146_097)


def read_day(value: object, path: str, codes: Codes) -> date:
    if type(value) is date:
        return value
    if isinstance(value, datetime):
        raise refusal(codes.contract, path, "expected a day, got a datetime; pass its .date()")
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    if isinstance(value, str) and _DAY.fullmatch(value):
        try:
            return date.fromisoformat(value)
        except ValueError:
            pass
    raise expected(codes.contract, path, "a real day as YYYY-MM-DD", value)


def read_instant(value: object, path: str, codes: Codes) -> datetime:
    instant = to_instant(value)
    if instant is None:
        wanted = "an instant with an offset, like 2026-03-01T09:30:00Z, in the years 1 to 9999"
        raise expected(codes.contract, path, wanted, value)
    return instant


def optional_instant(value: object, path: str, codes: Codes) -> datetime | None:
    return None if value is None else read_instant(value, path, codes)


def to_instant(value: object) -> datetime | None:
    try:
        if isinstance(value, str):
            value = _parse(value)
        if not isinstance(value, datetime) or (
            value.tzinfo is not UTC and value.utcoffset() is None
        ):
            return None
        utc = value.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    if type(utc) is not datetime:
        utc = datetime.combine(utc, utc.timetz())
    return utc - timedelta(0, 0, spare) if (spare := utc.microsecond % 1000) else utc


def instant_text(instant: datetime) -> str:
    utc = instant.astimezone(UTC)
    return f"{utc.date().isoformat()}T{utc.time().isoformat('milliseconds')}Z"


def _parse(text: str) -> datetime | None:
    if not _INSTANT.fullmatch(text):
        return None
    if text.startswith("0000"):  # Python has no year 0, yet its last hours can be year 1 in UTC
        return datetime.fromisoformat(f"0400{text[4:].upper()}").astimezone(UTC) - _400_YEARS
    return datetime.fromisoformat(text.upper())
