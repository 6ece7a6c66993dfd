"""The gate for an app that uses a contract.

check.py          the way in, which recalls the last report while nothing has changed
scan.py           has each module examined by the rules, and gathers the findings
report.py         what was found
canary.py         known mistakes, which the gate must find with the installed mypy
switched_off.py   the mypy settings under which a guarantee no longer holds
accepted.py       allowances and exceptions
baseline.py       the findings that a project had when it took up the gate
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
