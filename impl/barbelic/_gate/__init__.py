"""The type gate. To run the fixtures, also against a changed copy of the contract:

    cases = load_cases()                                     # cases.py
    found = check_cases(cases, folder, search_first=[copy])  # run_mypy.py
    failures = judge(cases, found)                           # judge.py; [] is a pass

`check_cases` calls `write_cases(cases, folder)` and runs mypy in this process, with its cache in
that folder. Any other checker will do, once its errors are `Diagnostic`s. Whatever stops the gate
from running, such as a malformed fixture or a syntax error, raises `GateError`.
"""


class GateError(Exception):
    """The gate could not run. That is never a pass."""
