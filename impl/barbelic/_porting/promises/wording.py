"""Keeps a finding about many things to one line."""

_NAMED_IN_A_LINE = 3


def some(names: list[str]) -> str:
    more = len(names) - _NAMED_IN_A_LINE
    return ", ".join(names[:_NAMED_IN_A_LINE]) + (f" and {more:,} more" if more > 0 else "")
