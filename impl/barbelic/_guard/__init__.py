"""`barbelic guard`: compares the contract with its lock, and tests the fixtures with mutants.

judgement.py is the way in. baselines.py reads the old version from a git ref or from the lock,
comparison/ gives each difference a verdict, and series.py and allowed.py say which are allowed.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
