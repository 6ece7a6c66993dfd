"""Runs a batch: takes what it can from the cache, and has the rest checked."""

from collections import defaultdict
from collections.abc import Generator, Sequence

from barbelic._checker.batch.programs import Output, Program, Settings, Task
from barbelic._checker.batch.results import ResultCache
from barbelic._checker.workspace import cache_home


def run_programs(
    programs: Sequence[Program], *, remember: bool = False
) -> Generator[tuple[int, Output], None, None]:
    """Yields each program's index and output as they come. Closing it stops the work."""
    home = cache_home()
    caches: dict[Settings, ResultCache] = {}
    waiting: dict[Settings, list[Task]] = defaultdict(list)
    cached = []
    for index, program in enumerate(programs):
        if remember and program.settings not in caches:
            caches[program.settings] = ResultCache(program.settings)
        if remember and (output := caches[program.settings].get(program.files)):
            cached.append((index, output))
        else:
            waiting[program.settings].append(Task(index, program.files))
    if not waiting:
        yield from cached
        return
    from barbelic._checker.batch.pool import Pool  # a warm gate never needs it

    pool = Pool(home)
    try:
        pool.add(waiting)
        yield from cached
        for settings, reply in pool.replies():
            if remember and reply.inputs is not None:
                checked = {programs[index].files: each for index, each in reply.outputs.items()}
                caches[settings].add(checked, reply.inputs)
            yield from reply.outputs.items()
    finally:
        pool.stop()
        for cache in caches.values():
            cache.save()
