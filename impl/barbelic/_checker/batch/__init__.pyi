from .diagnostics import Diagnostic, Setup, diagnose, outputs_in_order, require_checked
from .programs import CAN_FORK, FOLDER, MAIN, Files, Output, Program, Settings, top_name
from .runner import run_programs
from .stock import STOCK_ARGUMENTS, config_of, stays_in_folder

__all__ = [
    "CAN_FORK",
    "FOLDER",
    "MAIN",
    "STOCK_ARGUMENTS",
    "Diagnostic",
    "Files",
    "Output",
    "Program",
    "Settings",
    "Setup",
    "config_of",
    "diagnose",
    "outputs_in_order",
    "require_checked",
    "run_programs",
    "stays_in_folder",
    "top_name",
]
