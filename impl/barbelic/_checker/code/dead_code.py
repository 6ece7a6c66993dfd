"""A plugin that keeps `assert_never` right in the branches that mypy takes for dead."""

from collections.abc import Callable
from typing import cast

from mypy import nodes as n, types as t
from mypy.checker import TypeChecker
from mypy.plugin import FunctionSigContext, Plugin


class DeadCodePlugin(Plugin):
    """mypy does not narrow a value to `Never` there, so a parameter of that type takes any."""

    def get_function_signature_hook(
        self, fullname: str
    ) -> Callable[[FunctionSigContext], t.FunctionLike] | None:
        module, _, name = fullname.rpartition(".")
        file = self._modules.get(module) if self._modules else None
        symbol = file.names.get(name) if file else None
        function = symbol.node.type if symbol and isinstance(symbol.node, n.FuncDef) else None
        first = function.arg_types[:1] if isinstance(function, t.CallableType) else []
        return _opened if first and type(t.get_proper_type(first[0])) is t.UninhabitedType else None


def _opened(context: FunctionSigContext) -> t.FunctionLike:
    signature = context.default_signature
    if not cast(TypeChecker, context.api).binder.is_unreachable():
        return signature
    anything = t.AnyType(t.TypeOfAny.special_form)
    return signature.copy_modified(arg_types=[anything, *signature.arg_types[1:]])
