"""Where values came from, across the functions and modules of an app. It needs no mypy.

Each module leaves a `Graph`, in which a step is a JSON list and names other steps by position:

    ["unknown"]                            a value that nothing is known of
    ["label", sort, name, line, note]      something that a rule asks about, such as an id
    ["via", line, note, step]              that value, at a place that a finding should show
    ["either", *steps]                     one of these values, or a container of them
    ["derived", *steps]                    something worked out from them
    ["field", name, step]                  a field, key or position of that value
    ["object", {name: step}, rest]         a value with these fields, and any other from `rest`
    ["parameter", function, name]
    ["call", function, {name: step}, else, line]   `else` stands in for an unknown function
    ["shared", key]                        whatever is assigned to that attribute or global

A step's origins are worked out once, in terms of its function's parameters. A call puts its own
arguments in their place. So a function that many others call is still read only once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from barbelic._checker.code.names import short

Step: TypeAlias = list[Any]
Key = TypeVar("Key")

NOTHING = 0  # the step of a value that nothing is known of
_DEEPEST_FIELD = 4
_DEEPEST_STEP = 150


@dataclass
class Graph:
    steps: list[Step] = field(default_factory=lambda: [["unknown"]])
    returns: dict[str, int] = field(default_factory=dict)
    calls: list[int] = field(default_factory=list)
    writes: list[tuple[str, int]] = field(default_factory=list)


class Origin(NamedTuple):
    """A label, an `unknown` value, or a `parameter` and the fields that are wanted of it."""

    sort: str
    name: str = ""
    is_direct: bool = True  # the value is this one, and not only worked out from it
    function: str = ""
    path: tuple[str, ...] = ()


class Stop(NamedTuple, Generic[Key]):
    """A place that a value passed."""

    module: Key
    line: int
    note: str


UNKNOWN = Origin("unknown")
Trails: TypeAlias = dict[Origin, tuple[Stop[Key], ...]]


class Origins(Generic[Key]):
    def __init__(self, graphs: Mapping[Key, Graph]) -> None:
        self._graphs = graphs
        self._returns: dict[str, tuple[Key, int]] = {}
        self._writes: dict[str, list[tuple[Key, int]]] = defaultdict(list)
        self._calls: dict[str, list[tuple[Key, Step]]] = defaultdict(list)
        self._known: dict[tuple[Key, int, tuple[str, ...]], Trails[Key]] = {}
        self._under_way: set[tuple[Key, int]] = set()
        for module, graph in graphs.items():
            self._returns |= {function: (module, step) for function, step in graph.returns.items()}
            for key, step in graph.writes:
                self._writes[key].append((module, step))
            for step in graph.calls:
                self._calls[graph.steps[step][1]].append((module, graph.steps[step]))

    def callers(self, function: str) -> list[tuple[Key, Step]]:
        return self._calls.get(function, [])

    def of(self, module: Key, step: int, path: tuple[str, ...] = ()) -> Trails[Key]:
        """The origins of a step, or of the field of it that `path` names, outermost first."""
        if (found := self._known.get((module, step, path))) is None:
            if (module, step) in self._under_way or len(self._under_way) > _DEEPEST_STEP:
                return {UNKNOWN: ()}
            self._under_way.add((module, step))
            found = _first(self._behind(module, self._graphs[module].steps[step], path))
            self._under_way.remove((module, step))
            self._known[module, step, path] = found
        return found

    def through(self, trails: Trails[Key], module: Key, call: Step) -> Trails[Key]:
        """The same origins, with the arguments of this call for its function's parameters."""
        _, function, arguments, _, line = call
        found: list[tuple[Origin, tuple[Stop[Key], ...]]] = []
        for origin, trail in trails.items():
            if origin.sort != "parameter" or origin.function != function:
                found.append((origin, trail))
                continue
            stop = Stop(module, line, f"it is passed to {short(function)}")
            given = self.of(module, arguments.get(origin.name, NOTHING), origin.path)
            given = given if origin.is_direct else _first(_derived(given.items()))
            found += [(each, (*before, stop, *trail)) for each, before in given.items()]
        return _first(found)

    def _behind(
        self, module: Key, step: Step, path: tuple[str, ...]
    ) -> Iterator[tuple[Origin, tuple[Stop[Key], ...]]]:
        def each_of(steps: Iterable[int], path: tuple[str, ...]) -> list[tuple[Origin, Any]]:
            return [found for each in steps for found in self.of(module, each, path).items()]

        match step:
            case ["label", sort, name, line, note]:
                yield Origin(sort, name), (Stop(module, line, note),)
            case ["via", line, note, inner]:
                stop = Stop(module, line, note)
                yield from ((each, (*trail, stop)) for each, trail in each_of([inner], path))
            case ["either", *steps]:
                yield from each_of(steps, path)
            case ["derived", *steps]:
                yield from _derived(each_of(steps, ()))
            case ["field", name, inner]:
                yield from each_of([inner], (name, *path)[:_DEEPEST_FIELD])
            case ["object", fields, _] if path and path[0] in fields:
                yield from each_of([fields[path[0]]], path[1:])
            case ["object", fields, rest]:
                yield from _derived(each_of([rest] if path else [*fields.values(), rest], path))
            case ["parameter", function, name]:
                yield Origin("parameter", name, True, function, path), ()
            case ["call", function, _, _, _] if function in self._returns:
                yield from self.through(
                    self.of(*self._returns[function], path), module, step
                ).items()
            case ["call", _, _, otherwise, _]:
                yield from each_of([otherwise], path)
            case ["shared", key] if key in self._writes:
                for home, written in self._writes[key]:
                    yield from self._from_any_caller(self.of(home, written, path))
            case _:
                yield UNKNOWN, ()

    def _from_any_caller(self, trails: Trails[Key]) -> Iterator[tuple[Origin, Any]]:
        """A stored parameter outlives its call, so it is what any caller gives."""
        for origin, trail in trails.items():
            calls = self.callers(origin.function)
            given = [x for call in calls for x in self.through({origin: trail}, *call).items()]
            for each, before in given or [(origin, trail)]:
                yield UNKNOWN if each.sort == "parameter" else each, before


def _derived(found: Iterable[tuple[Origin, Any]]) -> Iterator[tuple[Origin, Any]]:
    yield UNKNOWN, ()
    yield from ((x._replace(is_direct=False), trail) for x, trail in found if x != UNKNOWN)


def _first(found: Iterable[tuple[Origin, tuple[Stop[Key], ...]]]) -> Trails[Key]:
    trails: Trails[Key] = {}
    for origin, trail in found:
        trails.setdefault(origin, trail)
    return trails
