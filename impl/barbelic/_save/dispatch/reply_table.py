"""What a failure means, as one table. The first rule that matches decides.

A row is parked only where the reply is about that row. What the table does not know is retried.
"""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple, TypeAlias

Meaning: TypeAlias = Literal[
    "recheck_owner",  # refresh the sign-in, and send once more
    "recheck_owner_or_row_waits",  # the same, but a second such reply is `row_waits`
    "blocked",
    "conflict",
    "gone",
    "rejected",
    "restored",  # the server lacks the receipt that the request named
    "other_server",
    "upgrade_required",
    "all_wait",  # the server can take no save just now
    "row_waits",  # it may be this row or the server: the row backs off, and others are tried
]


class ReplyRule(NamedTuple):
    """It matches a reply that has one of its `codes` and one of its `statuses`.

    Where either is empty, any will do. In a code, `?` stands for one character.
    """

    meaning: Meaning
    codes: tuple[str, ...]
    statuses: tuple[int, ...]
    why: str


REPLY_TABLE = (
    ReplyRule("recheck_owner", (), (401,), "The token is missing, expired or anonymous"),
    ReplyRule("recheck_owner", ("28???", "PT401"), (), "The database doubts who is calling"),
    ReplyRule("blocked", ("42501",), (), "This user may not make this save"),
    ReplyRule("conflict", ("LG409",), (), "The record has changed on the server"),
    ReplyRule("gone", ("LG404",), (), "The record is deleted or unknown"),
    ReplyRule("restored", ("LG410",), (), "The server has lost saves that it confirmed"),
    ReplyRule("other_server", ("LG412",), (), "The store belongs to another server"),
    ReplyRule("rejected", ("LG001", "LG422"), (), "The server's own checks refuse the request"),
    ReplyRule(
        "rejected",
        ("22???", "23???", "PGRST102"),
        (),
        "The request's data cannot be read, or breaks a constraint",
    ),
    ReplyRule(
        "upgrade_required", ("LG426", "PGRST202", "42883"), (), "The function is retired or unknown"
    ),
    ReplyRule("rejected", (), (413,), "The request is too large"),
    ReplyRule(
        "all_wait",
        ("PT402", "PT429", "PT503", "PGRST00?"),
        (),
        "A quota, a rate limit, or no database behind PostgREST",
    ),
    ReplyRule(
        "all_wait",
        ("08???", "25???", "40???", "53???", "55???", "57P??", "58???", "42P01", "42P05"),
        (),
        "The database is unreachable, read-only, busy, full, stopping, or being changed",
    ),
    ReplyRule("all_wait", (), (402, 429, 503), "A quota, a rate limit, or a server that is down"),
    ReplyRule("all_wait", (), (301, 302, 303, 307, 308, 511), "A network asks for a login"),
    ReplyRule("recheck_owner_or_row_waits", (), (403,), "A gateway or a firewall refuses it"),
    ReplyRule("row_waits", (), (), "Anything else"),
)


def meaning_of(
    code: str | None, status: int | None, table: Sequence[ReplyRule] = REPLY_TABLE
) -> Meaning:
    return next(
        rule.meaning
        for rule in table
        if (not rule.statuses or status in rule.statuses)
        and (not rule.codes or any(fnmatchcase(code or "", each) for each in rule.codes))
    )
