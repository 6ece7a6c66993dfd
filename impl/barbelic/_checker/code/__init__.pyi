from .module import Module
from .origins import NOTHING, UNKNOWN, Frame, Graph, Origins, Reach
from .read import read_module
from .types import Type
from .values import Argument, Call, Cast, Condition, Diagnostic, Flow, Value

__all__ = [
    "NOTHING",
    "UNKNOWN",
    "Argument",
    "Call",
    "Cast",
    "Condition",
    "Diagnostic",
    "Flow",
    "Frame",
    "Graph",
    "Module",
    "Origins",
    "Reach",
    "Type",
    "Value",
    "read_module",
]
