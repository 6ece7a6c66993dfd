"""The type gate: it proves a contract's fixtures, and holds an app's code to the contract."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
