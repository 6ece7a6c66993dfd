from .model import (
    ANY,
    NEVER,
    NONE,
    OBJECT,
    UNANNOTATED,
    Api,
    Mark,
    Parameter,
    Place,
    Signature,
    Symbol,
    Type,
    TypeVariable,
    fill,
    union,
)
from .modules import installed_roots, public_modules
from .read import read_api
from .spelling import Shower, Speller

__all__ = [
    "ANY",
    "NEVER",
    "NONE",
    "OBJECT",
    "UNANNOTATED",
    "Api",
    "Mark",
    "Parameter",
    "Place",
    "Shower",
    "Signature",
    "Speller",
    "Symbol",
    "Type",
    "TypeVariable",
    "fill",
    "installed_roots",
    "public_modules",
    "read_api",
    "union",
]
