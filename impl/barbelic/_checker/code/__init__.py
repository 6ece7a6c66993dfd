"""A checked module, as the rules see it. `Module` is the door, and works each part out on demand.

tree, variables    the typed syntax tree, and which assignments reach a variable
types, promises    types, and whether a mismatch of two is a broken promise
calls              what a call calls, also through a wrapper
flows              where each value is headed; `models` and `injected` add what mypy cannot see
errors             which of mypy's errors a promise causes
trace, origins     where a value came from, across functions and modules
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
