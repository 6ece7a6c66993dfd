"""`barbelic guard --mutate`: weakens a contract in many small ways, to test its fixtures.

mutants.py derives an edit for each way to break a promise. runner.py applies one to a copy of the
contract and runs the fixtures, and run.py shares the mutants among runners and applies excuses.
"""

from .excuses import excuses_file, signatures_folder, with_excuses
from .mutants import derive_mutants
from .run import MutationReport, promises_of, try_mutants

__all__ = [
    "MutationReport",
    "derive_mutants",
    "excuses_file",
    "promises_of",
    "signatures_folder",
    "try_mutants",
    "with_excuses",
]
