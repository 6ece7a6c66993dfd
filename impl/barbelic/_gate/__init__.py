"""The type gate: it proves a contract's fixtures, and holds an app's code to the contract.

scope.py works out which projects and paths a run covers. For each contract, a `FixtureSuite` loads
its cases, prove.py runs them in a batch, and judge.py compares the errors with the cases' marks.
Meanwhile `app` applies the `rules` to the app's code. run.py joins the two into a `GateReport`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
