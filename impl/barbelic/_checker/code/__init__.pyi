from .calls import Argument, Call
from .dead_code import DeadCodePlugin
from .errors import BrokenPromise
from .flows import Flow
from .module import Module
from .names import identifies, may_mix, short, unit_of
from .origins import NOTHING, UNKNOWN, Graph, Origin, Origins, Stop, Trails
from .promises import Promises
from .tree import Node
from .types import Type, Types, class_of

__all__ = [
    "NOTHING",
    "UNKNOWN",
    "Argument",
    "BrokenPromise",
    "Call",
    "DeadCodePlugin",
    "Flow",
    "Graph",
    "Module",
    "Node",
    "Origin",
    "Origins",
    "Promises",
    "Stop",
    "Trails",
    "Type",
    "Types",
    "class_of",
    "identifies",
    "may_mix",
    "short",
    "unit_of",
]
