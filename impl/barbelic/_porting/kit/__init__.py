"""Makes the language-neutral contract: schemas from the types, and vectors from the rules."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
