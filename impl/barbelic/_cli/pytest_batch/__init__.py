"""`pytest --mypy-batch`. pytest-mypy-plugins collects the cases and compares their output.

versions.py    refuses releases whose insides may differ
collection.py  reads the YAML faster
planning.py    turns a case into a program for the batch engine, or says why it cannot
session.py     runs the cases
summary.py     tells how they ran
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
