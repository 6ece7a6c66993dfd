"""Runs a batch: takes what it can from the cache, and has the rest checked."""

from collections import defaultdict
from collections.abc import Generator, Sequence

from barbelic._checker.batch.memory import Memory
from barbelic._checker.batch.programs import Output, Program, Settings, Task
from barbelic._checker.workspace import cache_home


def run_programs(
    programs: Sequence[Program], *, remember: bool = False
) -> Generator[tuple[int, Output], None, None]:
    """Yields each program's index and output as they come. Closing it stops the work."""
    home = cache_home()
    memories: dict[Settings, Memory] = {}
    waiting: dict[Settings, list[Task]] = defaultdict(list)
    recalled = []
    for index, program in enumerate(programs):
        if remember and program.settings not in memories:
            memories[program.settings] = Memory(program.settings)
        if remember and (output := memories[program.settings].recall(program.files)):
            recalled.append((index, output))
        else:
            waiting[program.settings].append(Task(index, program.files))
    if not waiting:
        yield from recalled
        return
    from barbelic._checker.batch.pool import Pool  # a warm gate never needs it

    pool = Pool(home)
    try:
        pool.add(waiting)
        yield from recalled
        for settings, reply in pool.replies():
            if remember and reply.inputs is not None:
                learnt = {programs[index].files: each for index, each in reply.outputs.items()}
                memories[settings].learn(learnt, reply.inputs)
            yield from reply.outputs.items()
    finally:
        pool.stop()
        for memory in memories.values():
            memory.save()
