"""Detects state that a program left in a mypy plugin, such as a counter or a cache."""

import gc
import operator
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType, ModuleType

from barbelic._checker.batch.programs import top_name

_MAX_OBJECTS = 50_000  # past this, a fork for each program is cheaper than the comparison
_KEEPS_STATE_IN_C = ("_io", "_random", "array", "ctypes", "_contextvars", "mmap", "numpy")


class PluginState:
    """Every object that the plugins' modules and instances can reach, and what each refers to."""

    def __init__(
        self, plugins: Sequence[object], imported: Callable[[], set[str]], but: object
    ) -> None:
        self.is_visible = True
        self._imported = imported
        self._modules = modules = imported()
        self._owners = {*modules, *(type(plugin).__module__ for plugin in plugins)}
        self._objects = [*plugins, *(vars(sys.modules[name]) for name in modules)]
        met = {id(each) for each in (*self._objects, but, vars(sys.modules["builtins"]))}
        for holder in self._objects:
            for each in gc.get_referents(holder):
                if id(each) not in met:
                    met.add(id(each))
                    if self._may_hold_state(each):
                        self._objects.append(each)
            if len(self._objects) > _MAX_OBJECTS:
                self.is_visible = False
                break
        self._referents = gc.get_referents(*self._objects)
        self._environment = dict(os.environ)

    def is_unchanged(self) -> bool:
        now = gc.get_referents(*self._objects)
        return (
            len(now) == len(self._referents)
            and all(map(operator.is_, now, self._referents))
            and self._modules == self._imported()
            and self._environment == dict(os.environ)
        )

    def _may_hold_state(self, value: object) -> bool:
        kind = type(value)  # isinstance would wake a lazy proxy
        if issubclass(kind, (str, bytes, int, float, CodeType, ModuleType)):
            return False
        if issubclass(kind, (type, FunctionType)):
            return value.__module__ in self._owners
        if kind.__module__ not in self._owners and top_name(kind.__module__) == "mypy":
            return False  # the library's own comparison covers these
        homes = (base.__module__ for base in kind.__mro__)
        if issubclass(kind, (Iterator, bytearray)) or any(x in _KEEPS_STATE_IN_C for x in homes):
            self.is_visible = False
        return True
