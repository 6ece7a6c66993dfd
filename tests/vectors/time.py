"""Days and instants: what date libraries round, roll over, localise or let in."""

from collections.abc import Iterator

from tests.vectors.builder import ABSENT, NOW, Json, accepted, refused

_WRITTEN = {
    "no-fraction": ("2026-03-01T09:30:00Z", NOW),
    "lower-case": ("2026-03-01t09:30:00z", NOW),
    "a-space-for-T": ("2026-03-01 09:30:00Z", NOW),
    "offset-zero": ("2026-03-01T09:30:00+00:00", NOW),
    "offset-minus-zero": ("2026-03-01T09:30:00-00:00", NOW),
    "offset-east": ("2026-03-01T15:15:00+05:45", NOW),
    "offset-west": ("2026-03-01T06:00:00-03:30", NOW),
    "offset-west-under-an-hour": ("2026-03-01T09:00:00-00:30", NOW),
    "offset-largest": ("2026-03-02T09:29:00+23:59", NOW),
    "offset-smallest": ("2026-02-28T09:31:00-23:59", NOW),
    "offset-into-a-leap-day": ("2024-03-01T01:00:00+09:00", "2024-02-29T16:00:00.000Z"),
    "afternoon": ("2026-03-01T21:30:00Z", "2026-03-01T21:30:00.000Z"),
    "another-week-year": ("2025-12-30T00:00:00Z", "2025-12-30T00:00:00.000Z"),
    "one-digit-fraction": ("2026-03-01T09:30:00.5Z", "2026-03-01T09:30:00.500Z"),
    "fraction-inexact-in-binary": ("2026-03-01T09:30:01.005Z", "2026-03-01T09:30:01.005Z"),
    "cut-not-rounded": ("2026-03-01T09:30:00.123999Z", "2026-03-01T09:30:00.123Z"),
    "long-fraction": (f"2026-12-31T23:59:59.{'9' * 20}Z", "2026-12-31T23:59:59.999Z"),
    "cut-before-1970": ("1969-12-31T23:59:59.9995Z", "1969-12-31T23:59:59.999Z"),
    "epoch": ("1970-01-01T00:00:00Z", "1970-01-01T00:00:00.000Z"),
    "after-2038": ("2038-01-19T03:14:08Z", "2038-01-19T03:14:08.000Z"),
    "after-2262": ("2263-01-01T00:00:00Z", "2263-01-01T00:00:00.000Z"),
    "year-99": ("0099-01-01T00:00:00Z", "0099-01-01T00:00:00.000Z"),
    "gregorian-in-1582": ("1582-10-10T00:00:00Z", "1582-10-10T00:00:00.000Z"),
    "first": ("0001-01-01T00:00:00Z", "0001-01-01T00:00:00.000Z"),
    "year-1-only-in-utc": ("0000-12-31T23:00:00-01:00", "0001-01-01T00:00:00.000Z"),
    "last": ("9999-12-31T23:59:59.9999Z", "9999-12-31T23:59:59.999Z"),
}
_NOT_INSTANTS = {
    "empty": "",
    "a-number": 1772357400000,
    "day-alone": "2026-03-01",
    "no-offset": "2026-03-01T09:30:00",
    "no-seconds": "2026-03-01T09:30Z",
    "second-60": "2016-12-31T23:59:60Z",
    "minute-60": "2026-03-01T09:60:00Z",
    "hour-24": "2026-03-01T24:00:00Z",
    "one-digit-hour": "2026-03-01T9:30:00Z",
    "february-30": "2026-02-30T09:30:00Z",
    "dot-alone": "2026-03-01T09:30:00.Z",
    "comma-fraction": "2026-03-01T09:30:00,5Z",
    "offset-without-colon": "2026-03-01T09:30:00+0900",
    "offset-hours-alone": "2026-03-01T09:30:00+09",
    "offset-with-seconds": "2026-03-01T09:30:00+09:00:00",
    "offset-24": "2026-03-01T09:30:00+24:00",
    "offset-minute-60": "2026-03-01T09:30:00+09:60",
    "zone-name": "2026-03-01T09:30:00+09:00[Asia/Seoul]",
    "basic-format": "20260301T093000Z",
    "signed-year": "+002026-03-01T09:30:00Z",
    "arabic-digit": "2026-03-01T09:30:00.\u0665Z",
    "final-newline": "2026-03-01T09:30:00Z\n",
    "year-0-in-utc": "0001-01-01T00:59:59.999+01:00",
    "year-10000-in-utc": "9999-12-31T23:00:00-01:00",
}
_DAYS = ("0001-01-01", "0099-12-31", "1582-10-10", "2000-02-29", "2024-02-29", "9999-12-31")
_NOT_DAYS = (
    *("0000-01-01", "1500-02-29", "2100-02-29", "2026-02-29", "2026-04-31", "2026-13-01"),
    *("2026-00-01", "2026-03-00", "2026-3-1", "20260301", "2026-W09-7", "10000-01-01"),
)


def time() -> Iterator[Json]:
    start, end, day = "session.startedAt", "session.endedAt", "session.date"
    for name, (given, written) in _WRITTEN.items():
        yield accepted(f"instant-{name}", "create", {start: given}, {start: written})
    for name, value in _NOT_INSTANTS.items():
        yield refused(f"instant-{name}", "create", {start: value})
    for plain, path in (
        ("create", end),
        ("plan_edit", "intent.expectedUpdatedAt"),
        ("plan_delete", "expectedUpdatedAt"),
    ):
        name = f"{plain}-{path.split('.')[-1]}"
        local = {path: "2026-03-01T18:30:00.0009+09:00"}
        yield accepted(f"{name}-in-utc", plain, local, {path: NOW})
        yield refused(f"{name}-no-offset", plain, {path: "2026-03-01T09:30:00"})
    both = {start: NOW, end: NOW}
    yield accepted("ends-as-it-starts", "create", both)
    within = {start: "2026-03-01T09:30:00.0009Z", end: "2026-03-01T09:30:00.0001Z"}
    yield accepted("order-is-judged-after-the-cut", "create", within, both)
    zones = {start: "2026-03-01T18:30:00+09:00", end: NOW}
    yield accepted("end-only-looks-earlier", "create", zones, both)
    yield refused("ends-before-it-starts", "create", {start: NOW, end: "2026-03-01T09:29:59.999Z"})
    yield refused("end-only-looks-later", "create", {start: NOW, end: "2026-03-01T10:00:00+01:00"})
    for real in _DAYS:
        yield accepted(f"day-{real}", "create", {day: real})
    for name, wrong in {
        **{text: text for text in _NOT_DAYS},
        "absent": ABSENT,
        "empty": "",
        "a-number": 20260301,
        "with-a-time": NOW,
        "final-newline": "2026-03-01\n",
        "full-width-digit": "2026-03-0\uff11",
    }.items():
        yield refused(f"day-{name}", "create", {day: wrong})
    yield refused("plan-day-2026-02-29", "plan_edit", {"plan.date": "2026-02-29"})
