from .allowances import FORM, Allowance, read_allowances, read_setting_allowances
from .cases import OTHER_CHECKERS, FixtureCase, load_cases
from .findings import Finding, Place, one_for_each_cause
from .generated import is_generated, signed
from .prove import Trial, fixture_setup, try_cases
from .run import GateReport, check
from .scope import Request
from .suites import FixtureSuite, Proof
from .twins import points_of_difference

__all__ = [
    "FORM",
    "OTHER_CHECKERS",
    "Allowance",
    "Finding",
    "FixtureCase",
    "FixtureSuite",
    "GateReport",
    "Place",
    "Proof",
    "Request",
    "Trial",
    "check",
    "fixture_setup",
    "is_generated",
    "load_cases",
    "one_for_each_cause",
    "points_of_difference",
    "read_allowances",
    "read_setting_allowances",
    "signed",
    "try_cases",
]
