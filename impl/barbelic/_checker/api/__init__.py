"""The one model of a contract: its public types, read through mypy. Nothing is imported.

read.py        the way in, and model.py the plain values that it gives
modules.py     finds a package's public modules, and exports.py their public names
build.py       the run of mypy, which says what each name means
source.py      a module's statements, which hold the lines, defaults and decorators
reader.py      follows the public names to all that they mention
symbols.py     describes one definition, with classes.py and values.py
positions.py   the position of each annotation, for the mutants
from_mypy.py, to_mypy.py and spelling.py turn types into ours, into mypy's, and into text
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
