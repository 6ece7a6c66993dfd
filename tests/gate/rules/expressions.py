"""Programs that place a contract's values, right and wrong, in many kinds of expression."""

import re
from itertools import product

NAMES = "UserId SessionId Revision WriteBase WorkoutDraft WorkoutEntry WritableSource WriteSource"
REAL = f"""
from barbelic_contracts import {NAMES.replace(" ", ", ")}, SessionCopy, Saved, Queued, Refused
Shown = SessionCopy[Literal["display"]]
Detail = SessionCopy[Literal["detail"]]
Outcome = Saved[None] | Queued | Refused
"""
# The same names on as many lines. What mypy rejects here too is not the contract's doing.
ERASED = f"""
from typing import {", ".join(f"Any as {name}" for name in [*NAMES.split(), "Saved", "Shown"])}
from typing import Any as Detail
from typing import Any as Outcome
pass
"""
PREAMBLE = """
import asyncio, collections, dataclasses, functools, heapq, itertools, operator, queue
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar, assert_never
T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T) -> None: self.item = item
    def put(self, item: T) -> None: ...
def both(a: list[T], b: list[T]) -> None: ...
def apply(f: Callable[[T], object], x: T) -> None: ...
"""
# What is wanted, and what is given.
PAIRS = [
    ("UserId", "UserId"),
    ("UserId", "SessionId"),
    ("UserId", "str"),
    ("UserId", "UserId | None"),
    ("int", "UserId"),
    ("Revision", "WriteBase"),
    ("Detail", "Shown"),
    ("WorkoutDraft", "WorkoutEntry"),
    ("WritableSource", "WriteSource"),
    ("Saved[None]", "Outcome"),
]
# `w` and `ws` have the wanted type W, `g` and `gs` the given type G, and `take` takes a W.
PLACES = """
    take(g)
    take(*gs)
    take(*(g,))
    take(**{"x": g})
    take(w if flag else g)
    take(g or w)
    take((y := g))
    take(gs[0])
    take(next(iter(gs)))
    take(await later)
    take(Box(g).item)
    take((lambda: g)())
    list(map(take, gs))
    list(filter(take, gs))
    sorted(gs, key=take)
    max(gs, key=lambda each: take(each))
    [take(each) for each in gs]
    {take(each): 1 for each in gs}
    any(take(each) for each in gs)
    list(itertools.takewhile(take, gs))
    functools.partial(take, g)()
    functools.partial(take)(g)
    functools.reduce(lambda a, b: take(b), gs, 0)
    await asyncio.to_thread(take, g)
    apply(take, g)
    both(ws, gs)
    Box(w).put(g)
    v: list[W] = ws + gs
    v: list[W] = [*ws, *gs]
    v: list[W] = list(gs)
    v: list[W] = gs[1:]
    v: list[W] = [g] * 2
    v: list[W] = [each for each in gs]
    v: set[W] = set(ws) | set(gs)
    v: tuple[W, W] = (w, g)
    v: tuple[W, ...] = (w,) + (g,)
    v: dict[W, int] = {g: 1}
    v: dict[str, W] = dict(a=g)
    v: dict[str, W] = {**{"a": g}}
    v: dict[W, W] = dict(zip(ws, gs))
    v: dict[W, None] = dict.fromkeys(gs)
    v: Iterable[W] = itertools.chain(ws, gs)
    v: Sequence[W] = gs
    v: Box[W] = Box(g)
    v: Awaitable[W] = later
    v: Callable[[], W] = lambda: g
    v: Callable[[G], object] = take
    w = g ;; w = ws[0]
    for w in gs: pass ;; w = ws[0]
    ws += gs
    ws.append(g)
    ws.extend(gs)
    ws.index(g)
    ws[0] = g
    ws[:] = gs
    by.get(g)
    by[g]
    by[g] = 1
    del by[g]
    by.update({g: 1})
    by |= {g: 1}
    queue.Queue[W]().put(g)
    collections.deque(ws).appendleft(g)
    w == g
    w != g
    w is g
    g in ws
    g not in by
    ws == gs
    (w, 1) == (g, 1)
    {w} <= {g} or {w} == {g}
    w < g
    w + g
    -g
    g()
    g[0]
    g.nothing
    len(g)
    int(g)
    "%d" % g
    a, b = g
    [each for each in g]
    raise g
    assert_never(g)
    with g: pass
    await g
    return g
    return gs[0] if flag else w
    def inner(x: W = g) -> None: ...
    def inner() -> Iterator[W]: yield g
    def inner() -> Iterator[W]: yield from gs
    class Row(TypedDict): key: W ;; Row(key=g)
    class Row(TypedDict): key: W ;; row: Row = {"key": g}
    class Row(NamedTuple): key: W ;; Row(w)._replace(key=g)
    class Row: key: W ;; Row().key = g
    class Up: key: W ;; class Down(Up): key: G
    class Up: ;;     def f(s, x: G) -> None: ... ;; class D(Up): ;;     def f(s, x: W) -> None: 0
    class Up: ;;     def f(self) -> W: return w ;; class Down(Up): ;;     def f(self) -> G: return g
    class Has(Protocol): key: W ;; class Row: key: G ;; has: Has = Row()
    for each in gs: take(each)
    match g: ;;     case each: take(each)
""".replace("\n    ", "\n").strip()
SIGNATURE = (
    "(w: W, g: G, ws: list[W], gs: list[G], by: dict[W, int], later: Awaitable[G], flag: bool) -> W"
)


def program(names):
    lines = [*PREAMBLE.strip().split("\n"), *names.split("\n")]
    for number, ((wanted, given), place) in enumerate(product(PAIRS, PLACES.split("\n"))):
        body = ["def take(x: W) -> int: return 0", *place.split(" ;; "), "return w"]
        text = f"async def case_{number}{SIGNATURE}:" + "".join(f"\n    {line}" for line in body)
        if names == ERASED:
            wanted, given = wanted.replace("[None]", ""), given.replace(" | None", "")
        lines += _with_types(text, wanted, given).split("\n")
    return "\n".join(lines) + "\n"


def _with_types(text, wanted, given):
    return re.sub(r"\b[WG]\b", lambda letter: wanted if letter[0] == "W" else given, text)
