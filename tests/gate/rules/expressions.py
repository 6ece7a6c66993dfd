"""Programs that place a contract's values, right and wrong, in many kinds of expression."""

import re
from itertools import product

NAMES = "UserId SessionId WorkoutDraft WorkoutEntry WritableSource WriteSource"
REAL = f"""
from barbelic_contracts import {NAMES.replace(" ", ", ")}, SessionCopy
Shown = SessionCopy[Literal["display"]]
Detail = SessionCopy[Literal["detail"]]
"""
PREAMBLE = """
import asyncio, collections, dataclasses, functools, heapq, itertools, operator, queue
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar
T = TypeVar("T")
class Box(Generic[T]):
    def __init__(self, item: T) -> None: self.item = item
    def put(self, item: T) -> None: ...
def both(a: list[T], b: list[T]) -> None: ...
def apply(f: Callable[[T], object], x: T) -> None: ...
"""
# What is wanted and what is given, where a promise keeps the two apart.
BROKEN = [
    ("UserId", "SessionId"),
    ("UserId", "str"),
    ("Detail", "Shown"),
    ("WorkoutDraft", "WorkoutEntry"),
    ("WritableSource", "WriteSource"),
]
# These are the same, or would not fit with no contract either.
UNRELATED = [("UserId", "UserId"), ("UserId", "UserId | None"), ("int", "UserId")]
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
    for each in gs: take(each)
    match g: ;;     case each: take(each)
""".replace("\n    ", "\n").strip()
SIGNATURE = (
    "(w: W, g: G, ws: list[W], gs: list[G], by: dict[W, int], later: Awaitable[G], flag: bool) -> W"
)


def program(pairs):
    lines = [*PREAMBLE.strip().split("\n"), *REAL.split("\n")]
    for number, ((wanted, given), place) in enumerate(product(pairs, PLACES.split("\n"))):
        body = ["def take(x: W) -> int: return 0", *place.split(" ;; "), "return w"]
        text = f"async def case_{number}{SIGNATURE}:" + "".join(f"\n    {line}" for line in body)
        lines += _with_types(text, wanted, given).split("\n")
    return "\n".join(lines) + "\n"


def _with_types(text, wanted, given):
    return re.sub(r"\b[WG]\b", lambda letter: wanted if letter[0] == "W" else given, text)
