"""`barbelic guard`: compares the contract with its lock, and tests the fixtures with mutants."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
