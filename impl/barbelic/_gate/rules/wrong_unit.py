import re
from collections.abc import Iterator

from barbelic._checker.code import Call, Module, unit_of
from barbelic._gate.rules.rule import Hit, Rule

_TIMES = {"ns": "nanoseconds", "us": "microseconds", "ms": "milliseconds", "s": "seconds"}
_NAMES_A_UNIT = re.compile(r"(^|_)(ms|millis|\w*seconds|secs)$|_(s|sec|us|ns)$")
# These modules count in seconds, and most of their parameters do not say so.
_IN_SECONDS = ("time", "datetime", "asyncio", "threading", "concurrent", "queue", "subprocess")
_TAKE_SECONDS = ("sleep", "fromtimestamp", "utcfromtimestamp", "gmtime", "localtime")
_ARE_SECONDS = ("timeout", "delay", "interval")


def find(module: Module) -> Iterator[Hit]:
    for call in module.calls:
        if not any(_time_unit(each.type.id) for each in call.arguments):
            continue
        for each in (x for found in call.bindings[:1] for x in found if not x.wanted.ids):
            own, wanted = _time_unit(each.actual.id), _unit_taken(call, each.name or "")
            if own and wanted and own != wanted and each.actual.is_number:
                message = f"{each.actual} is given to {call.label}, which takes {wanted} there"
                yield Hit(each.argument.value, message, f"convert it to {wanted} first")


def _time_unit(name: str) -> str:
    """A bare timestamp may be in any unit."""
    return _TIMES.get(unit_of(name), "") if name and not name.endswith("Timestamp") else ""


def _unit_taken(call: Call, parameter: str) -> str:
    if _NAMES_A_UNIT.search(parameter):
        return _time_unit(parameter)
    is_a_time = call.label in _TAKE_SECONDS or parameter in _ARE_SECONDS
    return "seconds" if is_a_time and call.name.partition(".")[0] in _IN_SECONDS else ""


RULE = Rule(
    name="wrong-unit",
    summary="A time that is given to a plain parameter with another unit.",
    reason=(
        "mypy takes an id such as `Millis` for any number. The parameter's unit is known if its "
        "name ends in one, as `seconds` and `delay_ms` do, and for the standard library's sleeps, "
        "timeouts and timestamps."
    ),
    fix="Convert it first.",
    fails="""
        import time

        def wait(delay: Millis) -> None:
            time.sleep(delay)  # found
    """,
    passes="""
        import time

        def wait(delay: Millis) -> None:
            time.sleep(delay / 1000)
    """,
    find=find,
)
