"""Times migration 5 on a large table of records, beside an empty one.

    python benchmarks/migration.py --records 1000000

The whole install is timed, so no save can have waited longer.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from barbelic._save.server.install import install
from barbelic._save.server.migration_files import migrations
from tests.support.postgres import cluster, sql

FILL = """
    insert into barbelic.records
      (id, user_id, kind, source_ref, revision, updated_at, generation, content, content_bytes)
    select md5(n::text)::uuid, md5((n / 500)::text)::uuid, 'session', n::text, 1, now(), n, '{}', 2
    from generate_series(1, %s) n
"""


def seconds_to_migrate(dsn: str, records: int) -> float:
    for migration in migrations()[:4]:
        sql(dsn, migration.sql)
    sql(dsn, FILL, records)
    sql(dsn, "checkpoint")
    start = time.perf_counter()
    install(dsn)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_000_000)
    records = parser.parse_args().records
    with cluster(fsync=True) as postgres:
        with postgres.database(installed=False) as dsn:
            empty = seconds_to_migrate(dsn, 0)
        with postgres.database(installed=False) as dsn:
            full = seconds_to_migrate(dsn, records)
    print(f"{records:,} records: {full * 1000:.0f} ms, {full / empty:.1f}x as long as with none")


if __name__ == "__main__":
    main()
