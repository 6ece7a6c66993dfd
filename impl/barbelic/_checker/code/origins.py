"""Where values came from, across the functions and modules of an app. It needs no mypy.

Each module leaves a `Graph`, in which a step is a JSON list and names other steps by position:

    ["label", text]                        something that a rule asks about, such as an id
    ["same", *steps]                       one of these values, perhaps as other text
    ["holds", *steps]                      a container of them, or an item of that container
    ["derived", *steps]                    something worked out from them
    ["field", name, step]                  a field, key or position of that value
    ["object", {name: step}, rest]         a value with these fields, and any other from `rest`
    ["view", {name: step}]                 the same, but the value as a whole stands for none
    ["parameter", function, name]
    ["call", function, {name: step}, else]   `else` stands in where the function is unknown
    ["shared", key]                        whatever is assigned to that attribute or global
    ["stored", key]                        whatever any model of that class is made with
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

Step: TypeAlias = list[Any]
Reach: TypeAlias = Literal["itself", "kept", "parts"]
Key = TypeVar("Key")

NOTHING = 0
UNKNOWN = "?"  # the label of a parameter that no known call fills
_PASSES: dict[Reach, tuple[str, ...]] = {
    "itself": ("same",),
    "kept": ("same", "holds", "field", "object", "view", "shared", "stored"),
    "parts": ("same", "holds", "field", "object", "view", "shared", "derived"),
}
_DEEPEST_CALL = 5
_DEEPEST_FIELD = 4
_MOST_VISITS = 32  # to one step in one search, the nearest first: their number can grow as a power


@dataclass
class Graph:
    steps: list[Step] = field(default_factory=lambda: [["same"]])
    returns: dict[str, int] = field(default_factory=dict)
    calls: list[tuple[int, int, str]] = field(default_factory=list)  # step, line, and the caller
    writes: list[tuple[str, int]] = field(default_factory=list)


class Frame(NamedTuple):
    """A call that is under way, and the one that it was made in."""

    module: int
    step: int
    outer: "Frame | None"


class Origins(Generic[Key]):
    def __init__(self, graphs: Mapping[Key, Graph]) -> None:
        self._keys, self._graphs = list(graphs), list(graphs.values())
        self._numbers = {key: number for number, key in enumerate(graphs)}
        self._returns: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._writes: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._calls: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
        self._barren: dict[str, set[tuple[int, int]]] = defaultdict(set)
        for module, graph in enumerate(self._graphs):
            for function, step in graph.returns.items():
                self._returns[function].append((module, step))
            for key, step in graph.writes:
                self._writes[key].append((module, step))
            for step, line, caller in graph.calls:
                self._calls[graph.steps[step][1]].append((module, step, line, caller))

    def callers(self, function: str) -> Iterator[tuple[Key, int, str, Frame]]:
        """Each call of the function: its module, its line, the function around it, and itself."""
        for module, step, line, caller in self._calls.get(function, ()):
            yield self._keys[module], line, caller, Frame(module, step, None)

    def labels(
        self,
        key: Key,
        step: int,
        reach: Reach,
        sort: str,
        calls: tuple[Frame, ...],
        *,
        any_caller: bool,
    ) -> set[str]:
        """The names in the labels of one sort behind a step, when its function is reached by
        `calls`, innermost first: `a.B` for `id a.B`. `UNKNOWN` may be among them."""
        if not self._may_lead_to(f"{sort} ", (self._numbers[key], step)):
            return set()
        frame = None
        for each in reversed(calls):
            frame = each._replace(outer=frame)
        found: set[str] = set()
        seen: set[_Visit] = set()
        visits: Counter[tuple[int, int]] = Counter()
        waiting = deque([_Visit(self._numbers[key], step, (), frame, any_caller)])
        while waiting:
            if (visit := waiting.popleft()) in seen or visits[visit[:2]] == _MOST_VISITS:
                continue
            seen.add(visit)
            visits[visit[:2]] += 1
            kind, *rest = self._graphs[visit.module].steps[visit.step]
            if kind == "label":
                its_sort, _, name = rest[0].partition(" ")
                found.update([name] if its_sort == sort else ())
            elif kind == "parameter":
                given = list(self._arguments(visit, *rest))
                waiting += given
                found.update(() if given else [UNKNOWN])
            elif kind == "call":
                waiting += self._results(visit, rest[0], rest[2])
            elif kind in _PASSES[reach]:
                waiting += self._behind(visit, kind, rest, reach)
        return found

    def _may_lead_to(self, prefix: str, start: tuple[int, int]) -> bool:
        """Whatever the fields and calls on the way. Most searches end here, and share the work."""
        barren, seen, waiting = self._barren[prefix], {start}, [start]
        while waiting:
            module, step = place = waiting.pop()
            kind, *rest = self._graphs[module].steps[step]
            if kind == "label" and rest[0].startswith(prefix):
                return True
            new = set() if place in barren else set(self._next(module, kind, rest)) - seen
            seen |= new
            waiting += new
        barren |= seen
        return False

    def _next(self, module: int, kind: str, rest: Step) -> Iterator[tuple[int, int]]:
        if kind in ("shared", "stored"):
            yield from self._writes.get(f"{kind} {rest[0]}", ())
        elif kind == "parameter":
            for at, step, *_ in self._calls.get(rest[0], ()):
                yield at, self._graphs[at].steps[step][2].get(rest[1], NOTHING)
        else:
            yield from self._returns.get(rest[0], ()) if kind == "call" else ()
            for each in rest:
                steps = each.values() if isinstance(each, dict) else [each]
                yield from ((module, step) for step in steps if isinstance(step, int))

    def _behind(self, visit: "_Visit", kind: str, rest: Step, reach: Reach) -> list["_Visit"]:
        path = visit.path
        if kind in ("shared", "stored"):
            written = self._writes.get(f"{kind} {rest[0]}", ())
            return [_Visit(module, step, path, None, True) for module, step in written]
        if kind == "field":
            return [visit._replace(step=rest[1], path=(rest[0], *path)[:_DEEPEST_FIELD])]
        if kind in ("object", "view"):
            if path and path[0] in rest[0]:
                return [visit._replace(step=rest[0][path[0]], path=path[1:])]
            is_whole = not path and kind == "object" and reach == "parts"
            rest = [*rest[1:], *(rest[0].values() if is_whole else ())]
        return [visit._replace(step=each, path=() if kind == "derived" else path) for each in rest]

    def _arguments(self, visit: "_Visit", function: str, name: str) -> Iterator["_Visit"]:
        frame = visit.frame
        while frame and self._graphs[frame.module].steps[frame.step][1] != function:
            frame = frame.outer
        others = (each for *_, each in self.callers(function)) if visit.any_caller else ()
        for each in [frame] if frame else others:
            given = self._graphs[each.module].steps[each.step][2].get(name, NOTHING)
            yield visit._replace(module=each.module, step=given, frame=each.outer)

    def _results(self, visit: "_Visit", function: str, otherwise: int) -> list["_Visit"]:
        under_way, frame = [], visit.frame
        while frame:
            under_way.append(frame[:2])
            frame = frame.outer
        if function not in self._returns:
            return [visit._replace(step=otherwise)]
        if len(under_way) > _DEEPEST_CALL or (visit.module, visit.step) in under_way:
            return []
        frame = Frame(visit.module, visit.step, visit.frame)
        results = self._returns[function]
        return [visit._replace(module=module, step=step, frame=frame) for module, step in results]


class _Visit(NamedTuple):
    module: int
    step: int
    path: tuple[str, ...]  # the fields that are being looked for in the value, outermost first
    frame: Frame | None
    any_caller: bool
