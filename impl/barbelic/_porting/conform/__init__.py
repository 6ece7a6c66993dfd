"""Tests a port of `prepare`, as a separate process, against the vectors and the reference."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
