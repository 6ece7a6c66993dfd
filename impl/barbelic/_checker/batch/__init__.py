"""Checks many small programs, each as if mypy had been started for it alone.

    programs.py      what goes in, and what comes out
    runner.py        takes what it can from the cache, and has the rest checked
    pool.py          groups the programs, and hands each group to a worker
    results.py       results kept on disk for as long as their inputs are unchanged
    inputs.py        which files a check looked at, and whether they still hold the same
    diagnostics.py   the same engine for callers that want errors, not mypy's text
    stock.py         how pytest-mypy-plugins starts mypy
    worker.py        a process that has imported mypy, and forks for each group
    invocation.py    one start of mypy: its options, its cache and its output
    library.py       what a group imports, analysed once, and one program checked against it
    plugin_state.py  whether a program left a trace in a mypy plugin

Only the worker imports mypy. docs/batch.md says why programs cannot affect each other.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
