"""Finds the modules that a file relies on, and that mypy's cache would not tie it to.

mypy goes by the types of the file's expressions. Those do not show what a class of the file
overrides, the methods behind an operator or a descriptor, the fields behind a pattern or a keyword,
or the signature behind a decorator.
"""

from collections.abc import Iterable, Iterator
from functools import cache

from mypy import nodes as n, types as t
from mypy.build import BuildManager, State
from mypy.typevars import fill_typevars

from barbelic._checker.api import is_installed
from barbelic._checker.code import class_of


class IndirectDependencies:
    def __init__(self, manager: BuildManager) -> None:
        self._manager, self._modules_in = manager, manager.indirection_detector.find_modules
        self._behind: dict[n.TypeInfo, set[str]] = {}
        self._is_installed = cache(is_installed)

    def of(self, state: State, file: n.MypyFile) -> set[str]:
        state.ancestors = []  # or else mypy records none of its packages, though it may use one
        types = state.type_map()
        named = {getattr(each, "node", None) for each in (*types, *file.names.values())}
        classes = {each for each in named if isinstance(each, n.TypeInfo)}
        own = [each for each in classes if each.module_name == state.id]
        bases = (base.names.get(x) for each in own for base in each.mro[1:] for x in each.names)
        read = [*(x for x in named if isinstance(x, n.Decorator)), *(x.node for x in bases if x)]
        found = self._modules_in([*map(fill_typevars, own), *(x for y in read for x in _types(y))])
        classes |= _classes({x for x in types.values() if type(x) is not t.CallableType})
        return found.union(*map(self._modules_behind, self._lineage(classes)))

    def _modules_behind(self, info: n.TypeInfo) -> set[str]:
        if info not in self._behind:
            types = [*_unseen_in(info)]
            held = _classes(getattr(each, "ret_type", each) for each in types)
            types += [x for each in self._lineage(held) for x in _unseen_in(each)]
            self._behind[info] = self._modules_in(types)
        return self._behind[info]

    def _lineage(self, classes: Iterable[n.TypeInfo]) -> set[n.TypeInfo]:
        """The project's among these and their bases. An upgrade starts a new cache."""
        return {base for each in classes for base in each.mro if self._is_ours(base.module_name)}

    def _is_ours(self, module: str) -> bool:
        file = self._manager.modules.get(module)
        return bool(file and not self._is_installed(file.path))


def _classes(types: Iterable[t.Type]) -> set[n.TypeInfo]:
    return {*filter(None, map(class_of, t.get_proper_types(t.flatten_nested_unions([*types]))))}


def _unseen_in(info: n.TypeInfo) -> Iterator[t.Type]:
    """The types of the members that can be used with no expression of that type."""
    for name, symbol in info.names.items():
        node = symbol.node
        is_wrapped = isinstance(node, n.Decorator) and node.var.type != node.func.type
        is_a_field = isinstance(node, n.Var) and not symbol.implicit
        if is_wrapped or is_a_field or (name.endswith("__") and name != "__init__"):
            yield from _types(node)


def _types(node: n.SymbolNode | None) -> Iterator[t.Type]:
    """Its type, and that of the function as it was before any decorator."""
    parts = node.items if isinstance(node, n.OverloadedFuncDef) else [node]
    for each in (x for part in parts for x in (part, getattr(part, "func", None))):
        if isinstance(found := getattr(each, "type", None), t.Type):
            yield found
