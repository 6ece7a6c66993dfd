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
_MICROSECOND = timedelta(microseconds=1)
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
        if not isinstance(value, datetime) or value.utcoffset() is None:
            return None
        utc = value.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    if type(utc) is not datetime or utc.microsecond % 1000:
        utc = datetime.combine(utc, utc.timetz()) - _MICROSECOND * (utc.microsecond % 1000)
    return utc


def instant_text(instant: datetime) -> str:
    return instant.astimezone(UTC).isoformat("T", "milliseconds")[:23] + "Z"


def _parse(text: str) -> datetime | None:
    match = _INSTANT.fullmatch(text)
    if match is None:
        return None
    day, time, fraction, offset = match.groups("")
    rest = f"{day[4:]}T{time}{fraction[:4]}{offset.upper()}"
    if day.startswith("0000"):  # Python has no year 0, yet its last hours can be year 1 in UTC
        return datetime.fromisoformat(f"0400{rest}").astimezone(UTC) - _400_YEARS
    return datetime.fromisoformat(day[:4] + rest)
