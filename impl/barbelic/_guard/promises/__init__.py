"""What a contract's types promise, and where its source says so.

A mutant breaks one promise, and `barbelic init` writes a pair of lines to hold each. Both work
on source text, which is parsed and never imported.
"""

from .annotations import CONSTANT, LIST, LITERAL, UNION, Type
from .modules import Definition, Module, Modules
from .promises import PROMISE_MARK, Promise, Promises, numbered, titles_held, titles_in
from .surface import DATACLASS, FINAL, Function, Place, Surface, is_class

__all__ = [
    "CONSTANT",
    "DATACLASS",
    "FINAL",
    "LIST",
    "LITERAL",
    "PROMISE_MARK",
    "UNION",
    "Definition",
    "Function",
    "Module",
    "Modules",
    "Place",
    "Promise",
    "Promises",
    "Surface",
    "Type",
    "is_class",
    "numbered",
    "titles_held",
    "titles_in",
]
