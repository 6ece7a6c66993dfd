import re
from collections.abc import Iterator
from functools import cache

from barbelic._checker.code import Call, Module, Node, unit_of
from barbelic._gate.rules.rule import Hit, Rule
from barbelic._gate.rules.values import measure

_TIMES = {"ns": "nanoseconds", "us": "microseconds", "ms": "milliseconds", "s": "seconds"}
_NAMES_A_UNIT = re.compile(r"(^|_)(ms|millis|\w*seconds|secs)$|_(s|sec|us|ns)$")
# These modules count in seconds, and most of their parameters do not say so.
_IN_SECONDS = ("time", "datetime", "asyncio", "threading", "concurrent", "queue", "subprocess")
_TAKE_SECONDS = ("sleep", "fromtimestamp", "utcfromtimestamp", "gmtime", "localtime")
_CLOCKS = ("time", "monotonic", "perf_counter", "timestamp", "total_seconds")
_KEEP_THE_UNIT = {f"builtins.{x}" for x in ("int", "float", "round", "abs", "min", "max")}
_ARE_SECONDS = ("timeout", "delay", "interval")
_THOUSANDS: dict[object, int] = {1e-3: -1, 1e3: 1, 1e6: 2, 1e9: 3}
_TOO_LARGE = "thousands of seconds"
_OPERATORS = ("+", "-", "or", "*", "/", "//")


def find(module: Module) -> Iterator[Hit]:
    if not any(map(_time_unit, module.vocabulary.ids)):
        return
    seen: set[Node] = set()
    for start, its_unit, what in _times(module):
        waiting = [(start, its_unit)]
        for value, unit in (each for each in waiting if each[0] not in seen):
            seen.add(value)
            parent, call = value.parent, module.call(value.parent)
            takers = _takers(value, module, is_plain=unit != its_unit or not start.type.ids)
            right = ("", unit, "seconds" * (unit == _TOO_LARGE))  # it may be a plain thousandth
            if wrong := next((each for each in takers if each[0] not in right), None):
                wanted, how = wrong
                said = f"{what} is {'in' if unit == its_unit else 'scaled to'} {unit}, and {how}"
                fix = f"convert it to {wanted}" if call else "convert one of the two"
                yield Hit(value, said, fix)
            elif parent.name in ("+", "-", "or") or (call and call.name in _KEEP_THE_UNIT):
                waiting.append((parent, unit))
            elif scaled := _scaled(value, unit):
                waiting.append((parent, scaled))
            elif not value.type.ids:
                reads = (x for y in parent.all("target") for x in y.reads if x.held == value)
                waiting += ((each, unit) for each in reads)


def _scaled(value: Node, unit: str) -> str:
    """The unit of its product with a power of 1000, or of its quotient by one."""
    parent, units = value.parent, [*_TIMES.values(), _TOO_LARGE]
    is_a_quotient = parent.name in ("/", "//") and value.role == "left"
    sides = parent.all("left") + parent.all("right") if parent.kind == "binary" else []
    steps = next((_THOUSANDS[x.constant] for x in sides if x.constant in _THOUSANDS), 0)
    at = units.index(unit) + (steps if is_a_quotient else -steps if parent.name == "*" else 0)
    return units[at] if 0 <= at < len(units) and units[at] != unit else ""


def _times(module: Module) -> Iterator[tuple[Node, str, str]]:
    """Each id with a unit in a call or an operation, and each reading of the library's clocks."""
    sums = (each for each in module.each("binary") if each.name in _OPERATORS)
    terms = [x for each in sums for x in each.all("left") + each.all("right")]
    for each in terms + [x.value for call in module.calls for x in call.arguments]:
        if len(ids := each.type.ids) == 1 and each.type.is_number and (unit := _time_unit(ids[0])):
            yield each, unit, str(each.type)
    for read in (x for x in module.each("attribute") if x.name.removesuffix("_ns") in _CLOCKS):
        call = module.call(read.parent) if read.role == "callee" else None
        if call and call.name.partition(".")[0] in _IN_SECONDS and call.result.is_number:
            yield call.node, _TIMES["ns" if read.name.endswith("_ns") else "s"], f"{read.name}()"


def _takers(value: Node, module: Module, *, is_plain: bool) -> Iterator[tuple[str, str]]:
    """Each unit that it is taken for, and how. Other rules find one id that meets another."""
    parent = value.parent
    sides = parent.all("left") + parent.all("right") if parent.name in ("+", "-") else []
    for other in (measure(x, module) for x in sides + parent.all("operand") if is_plain):
        yield _time_unit(other.id), f"it meets {other}"
    if not (call := module.call(parent)):
        return
    made = call.constructs.id if call.constructs and not value.type.ids else ""
    for each in (x for bound in call.bindings[:1] for x in bound if x.argument.value == value):
        if is_plain or not each.wanted.ids:
            wanted = _time_unit(each.wanted.id or made) or _unit_taken(call, each.name or "")
            yield wanted, f"{call.label} takes {wanted} there"


@cache
def _time_unit(name: str) -> str:
    """A bare timestamp may be in any unit, and a rate is no time."""
    is_a_time = name and not re.search("Timestamp$|Per[A-Z]", name)
    return _TIMES.get(unit_of(name), "") if is_a_time else ""


def _unit_taken(call: Call, parameter: str) -> str:
    if _NAMES_A_UNIT.search(parameter):
        return _time_unit(parameter)
    is_a_time = call.label in _TAKE_SECONDS or parameter in _ARE_SECONDS
    return "seconds" if is_a_time and call.name.partition(".")[0] in _IN_SECONDS else ""


RULE = Rule(
    name="wrong-unit",
    summary="A time that meets a plain number or parameter with another unit.",
    reason=(
        "mypy takes an id such as `Millis` for any number. The parameter's unit is known if its "
        "name ends in one, as `seconds` and `delay_ms` do, and for the standard library's sleeps, "
        "timeouts and timestamps. A sum, a difference, a `min`, a `max` and an `or` keep the unit, "
        "and a factor of 1000 changes it, so a conversion in the wrong direction is found. A "
        "reading such as `time.time()` or `total_seconds()` is followed in the same way, and also "
        "to an id in another unit that it meets or becomes."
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
