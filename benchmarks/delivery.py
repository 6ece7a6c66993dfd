"""The outbox and the dispatcher against bare SQLite, persist-queue and a bare PostgreSQL loop.

python benchmarks/delivery.py [enqueue] [drain] [flat] [--folder DIR] [--quick]

Rivals take turns in short rounds. A figure comes from all of them, since a median would leave out
the checkpoints. The faster the disk syncs, the more the outbox's own work weighs.
"""

import argparse
import itertools
import shutil
import sqlite3
import statistics
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import orjson
import persistqueue
import psycopg
from workouts import USER, real_sized_commands

from barbelic import Dispatcher, FixedAuth, Outbox, connect, prepare_command, request_json
from barbelic_contracts import Answered, Failed, NoReply

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.support.postgres import cluster, sql

ROUND = 25  # rows
BACKLOG = 500  # rows of one drain
SIZES = (10_000, 100_000)
FLAT = 1.25  # ten times the rows may cost this much more a row

Timed = Callable[[list[Any]], float]  # takes a round's saves, and gives its seconds
_seeds = itertools.count()


def saves(count: int) -> Iterator[Any]:
    return (prepare_command(each).unwrap() for each in real_sized_commands(count, next(_seeds)))


def race(rivals: dict[str, Timed], rounds: int, rows: int = ROUND) -> dict[str, list[float]]:
    """Each rival's seconds a row, round by round. All get the same saves."""
    seconds: dict[str, list[float]] = {name: [] for name in rivals}
    turns = list(rivals)
    for _ in range(rounds):
        batch = list(saves(rows))
        for name in turns:
            seconds[name].append(rivals[name](batch) / rows)
        turns.append(turns.pop(0))
    return seconds


def ratio(over: list[float], under: list[float]) -> float:
    return sum(over) / sum(under)


def cost(seconds: list[float]) -> str:
    return f"{statistics.mean(seconds) * 1e6:,.0f} µs"


def timed(work: Callable[[Any], object], items: list[Any]) -> float:
    start = time.perf_counter()
    for item in items:
        work(item)
    return time.perf_counter() - start


def bodies(batch: list[Any]) -> list[bytes]:
    """The target's peer gets its JSON ready-made, while the outbox makes its own on the clock."""
    return [orjson.dumps(request_json(save.request)) for save in batch]


def enqueueing(outbox: Outbox) -> Timed:
    return lambda batch: timed(lambda save: outbox.enqueue(save).unwrap(), batch)


def draining(outbox: Outbox, transport: Any) -> Timed:
    def run(batch: list[Any]) -> float:
        outbox.enqueue_all(batch)
        calls = 1 + len(batch)  # a new dispatcher first checks the server
        dispatcher = Dispatcher(outbox, GoesOffline(transport, calls), FixedAuth(USER))
        start = time.perf_counter()
        report = dispatcher.flush(USER)
        seconds = time.perf_counter() - start
        assert report.delivered == len(batch), report
        return seconds

    return run


class GoesOffline:
    """Ends a flush after one round, however long the queue is."""

    def __init__(self, transport: Any, calls: int) -> None:
        self.transport, self.calls = transport, calls

    def call(self, *arguments: Any, timeout: float) -> Any:
        self.calls -= 1
        if self.calls < 0:
            return NoReply(message="offline")
        return self.transport.call(*arguments, timeout=timeout)


def enqueue(folder: Path) -> bool:
    bare = sqlite3.connect(folder / "bare.sqlite3", isolation_level=None)
    bare.execute("PRAGMA journal_mode = WAL")
    bare.execute("PRAGMA synchronous = FULL")
    bare.execute("CREATE TABLE queue (sequence INTEGER PRIMARY KEY, body BLOB)")
    peer = persistqueue.SQLiteQueue(str(folder / "peer"), auto_commit=True)

    def insert(body: bytes) -> None:
        bare.execute("INSERT INTO queue (body) VALUES (?)", (body,))

    with closing(bare), closing(peer), Outbox(folder / "outbox") as outbox:
        rivals: dict[str, Timed] = {
            "bare SQLite": lambda batch: timed(insert, bodies(batch)),
            "  with its JSON": lambda batch: timed(lambda save: insert(*bodies([save])), batch),
            "persist-queue": lambda batch: timed(peer.put, bodies(batch)),
            "Barbelic": enqueueing(outbox),
        }
        return compare("A durable enqueue", race(rivals, 300), target=0.6)


def drain(folder: Path) -> bool:
    with (
        cluster(fsync=True) as postgres,
        postgres.database() as bare_dsn,
        postgres.database() as dsn,
        psycopg.connect(bare_dsn, autocommit=True) as bare,
        closing(connect(dsn)) as transport,
        Outbox(folder / "drain") as outbox,
    ):
        claims = orjson.dumps({"sub": USER}).decode()
        bare.execute("select set_config('request.jwt.claims', %s, false)", (claims,))
        bare.execute("set role authenticated")

        def call(body: str) -> None:
            bare.execute("select save_session_v5(%s::jsonb)::text", (body,)).fetchone()

        rivals: dict[str, Timed] = {
            "bare loop": lambda batch: timed(call, [body.decode() for body in bodies(batch)]),
            "Barbelic": draining(outbox, transport),
        }
        race(rivals, 1)  # both connections plan their queries
        return compare(f"A drain of {BACKLOG} rows", race(rivals, 8, BACKLOG), target=0.75)


def compare(title: str, seconds: dict[str, list[float]], target: float) -> bool:
    bare = next(iter(seconds.values()))
    print(f"{title} (target: {target}x of the bare rate, or more)")
    for name, each in seconds.items():
        print(f"  {name:<16} {cost(each):>9} a row  {ratio(bare, each):.2f}x")
    return ratio(bare, seconds["Barbelic"]) >= target


def flat(folder: Path, sizes: tuple[int, int]) -> bool:
    small, large = sizes
    print(f"Cost a row at {small:,} and at {large:,} rows (target: {FLAT}x or less)")
    for size in sizes:
        with Outbox(folder / f"filled-{size}") as outbox:
            for _ in range(size // 1000):
                outbox.enqueue_all(saves(1000))
    met = True
    with cluster(fsync=True) as postgres:
        for state in ("queued", "parked", "on the server"):
            with ExitStack() as stack:
                enqueues, drains = {}, {}
                for size in sizes:
                    dsn = stack.enter_context(postgres.database())
                    store = shutil.copytree(folder / f"filled-{size}", folder / str(size))
                    stack.callback(shutil.rmtree, store)
                    bring_to(state, size, store, dsn)
                    outbox = stack.enter_context(Outbox(store))
                    transport = stack.enter_context(closing(connect(dsn)))
                    enqueues[str(size)] = enqueueing(outbox)
                    drains[str(size)] = draining(outbox, transport)
                for name, rivals in (("drain", drains), ("enqueue", enqueues)):
                    few, many = race(rivals, 60 if sizes == SIZES else 20).values()
                    growth = ratio(many, few)
                    print(f"  {name:<8}{state:<14} {cost(few):>9} {cost(many):>9}  {growth:.2f}x")
                    met &= growth <= FLAT
    return met


def bring_to(state: str, size: int, store: Path, dsn: str) -> None:
    """Off the clock, so a stand-in answers, nothing is synced and the server's rows are copies."""
    if state == "queued":
        return
    with Outbox(store) as outbox:
        outbox._database.never_sync()
        [(server_id,)] = sql(dsn, "select id::text from barbelic.server")
        stand_in = StandIn(server_id, refuses=state == "parked")
        report = Dispatcher(outbox, stand_in, FixedAuth(USER)).flush(USER)
        assert (report.parked if state == "parked" else report.delivered) == size, report
    if state == "on the server":
        with closing(connect(dsn)) as transport:
            (body,) = bodies(list(saves(1)))
            arguments = b'{"p_request":%b}' % body
            transport.call("save_session_v5", arguments, FixedAuth(USER).current(), timeout=60)
        sql(dsn, _COPY_ROWS.format(size=size))
        last = stand_in.receipt  # without it, the store would take the server for a restored one
        values = USER, last["clientMutationId"], last["requestHash"], orjson.dumps(last).decode()
        sql(dsn, "insert into barbelic.workout_mutation_receipts values (%s, %s, %s, %s)", *values)
        sql(dsn, "checkpoint")
        assert sql(dsn, "select count(*) from barbelic.records") == [(size,)]


_COPY_ROWS = """
insert into barbelic.records
  select gen_random_uuid(), user_id, kind, 'local:local-workout:' || gen_random_uuid(), revision,
    updated_at, n, null, content, content_bytes
  from barbelic.records, generate_series(2, {size}) n;
insert into barbelic.workout_mutation_receipts
  select user_id, gen_random_uuid(), request_hash,
    receipt || jsonb_build_object('statsGeneration', n)
  from barbelic.workout_mutation_receipts, generate_series(2, {size} - 1) n;
update barbelic.owners set generation = {size}
"""


class StandIn:
    def __init__(self, server_id: str, refuses: bool) -> None:
        self.server_id, self.refuses = server_id, refuses
        self.receipt: dict[str, Any] = {"statsGeneration": 0}

    def call(self, function: str, arguments: bytes, *_: Any, timeout: float) -> Any:
        receipt = orjson.loads(arguments)["p_request"]
        if receipt["kind"] == "check_server":
            return Answered(body=orjson.dumps({"serverId": self.server_id}))
        if self.refuses:
            return Failed(code="42501")
        del receipt["payload"]
        receipt |= {"sessionId": str(uuid.uuid4()), "revision": 1, "guarded": True}
        receipt |= {"updatedAt": "2026-03-01T09:30:00.000Z", "exercises": []}
        receipt["statsGeneration"] = self.receipt["statsGeneration"] + 1
        self.receipt = receipt
        return Answered(body=orjson.dumps(receipt))


def main() -> int:
    parts: dict[str, Callable[[Path], bool]] = {
        "enqueue": enqueue,
        "drain": drain,
        "flat": lambda folder: flat(folder, (1_000, 10_000) if arguments.quick else SIZES),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--folder", help="a folder on the disk to measure; the default is TMPDIR")
    parser.add_argument("--quick", action="store_true", help="flat with a tenth of the rows")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        missed = [name for name in arguments.parts or parts if not parts[name](Path(folder))]
    print(f"Missed: {', '.join(missed)}" if missed else "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
