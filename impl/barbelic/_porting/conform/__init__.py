"""Tests a port of `prepare`, and holds what all suites share.

`BatchRunner` starts the port as a process and sends it each case: a shipped vector, or a command
from `generate` with the reference's answer. `compare` checks each answer. The results go into a
`SuiteReport`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
