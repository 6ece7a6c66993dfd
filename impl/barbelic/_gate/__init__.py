"""The type gate: it proves a contract's fixtures, and holds an app's code to the contract."""

from barbelic._checker.contract import CannotCheck

GateError = CannotCheck
