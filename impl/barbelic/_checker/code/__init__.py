"""A checked module, as the rules see it.

A rule gets a `Module`, and asks it for nodes, calls, flows or errors. Each is worked out from
mypy's typed tree when it is first asked for. What crosses modules is written down as a graph of
steps, which is kept with the module's result and searched once all modules have been read.

tree, variables    the typed syntax tree, and which assignments reach a variable
types, promises    types, and whether a mismatch of two is a broken promise
names              which ids are meant to mix
calls              what a call calls, also through a wrapper
flows              where each value is headed; `models` and `injected` add what mypy cannot see
errors             which of mypy's errors a promise causes
dead_code          lets mypy check the branches that it takes for dead
trace, origins     where a value came from, across functions and modules
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
