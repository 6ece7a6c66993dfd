from .allowances import FORM, Allowance, read_allowances, read_setting_allowances
from .cases import OTHER_CHECKERS, Case, load_cases
from .findings import Finding
from .prove import Trial, fixture_setup, try_cases
from .run import Report, check
from .scope import Request
from .suites import Proven, Suite
from .twins import points_of_difference

__all__ = [
    "FORM",
    "OTHER_CHECKERS",
    "Allowance",
    "Case",
    "Finding",
    "Proven",
    "Report",
    "Request",
    "Suite",
    "Trial",
    "check",
    "fixture_setup",
    "load_cases",
    "points_of_difference",
    "read_allowances",
    "read_setting_allowances",
    "try_cases",
]
