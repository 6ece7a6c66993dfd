"""A checked module, in our own small types. `read` makes a `Module`, which is all that a rule sees.

types, values, module   what is handed out
tree, variables         mypy's nodes, and which assignments reach a variable
calls, models           what a call calls, also through a wrapper or a model's annotations
flows, payloads         where each value is headed
uses                    casts, conditions, replacements and results that are thrown away
outcomes                which kinds of a result a function looks at
blame                   which of mypy's errors a contract causes
trace, origins          where a value came from, across functions and modules
methods                 what an object's methods take and give, for when it has become Any
fixtures, injected      what pytest or FastAPI fills a parameter with
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
