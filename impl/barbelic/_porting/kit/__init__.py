"""Writes the contract in forms that any language can read.

The JSON Schemas are generated from the Python types and limits. The vectors, the scenarios and the
list of guarantees are copied from contracts/.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
