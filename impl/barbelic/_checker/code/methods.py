"""What is known of an object's methods, for the calls that are made once it has become `Any`.

An app keeps its client in `app.state`, or hands it to a function without annotations. The object
is followed there as a step with two fields for each method that has to do with a contract:

    NAME()        the labels `outcome TYPE`, and `takes PLACE CLASS...` for a position or a keyword
    NAME() gives  the methods of what it returns
"""

from collections.abc import Callable, Iterator

from mypy import nodes as n, types as t

from barbelic._checker.code.origins import NOTHING, Step
from barbelic._checker.code.tree import Tree
from barbelic._checker.code.types import Type


class Methods:
    def __init__(self, tree: Tree, add: Callable[[Step], int]) -> None:
        self._tree, self._add = tree, add
        self._steps: dict[n.TypeInfo, int] = {}

    def of(self, type_: Type, *, with_results: bool = True) -> list[int]:
        """A step for each class in the type."""
        infos = (each.info for each in type_.parts if each.info and not each.ids)
        owns, is_the_apps = self._tree.vocabulary.owns, self._tree.is_the_apps
        ours = [info for info in infos if owns(info.fullname) or is_the_apps(info.fullname)]
        return [self._view(info, with_results) for info in ours]

    def _view(self, info: n.TypeInfo, with_results: bool) -> int:
        if info in self._steps:
            return self._steps[info]
        fields: dict[str, int] = {}
        for method, signature in self._methods(info):
            result = self._tree.types.of(signature.ret_type)
            labels = [self._add(["label", each]) for each in self._labels(signature)]
            given = self.of(result, with_results=False) if with_results else []
            for field, steps in ((f"{method.name}()", labels), (f"{method.name}() gives", given)):
                fields[field] = self._add(["same", fields.get(field, NOTHING), *steps])
        step = self._add(["view", fields]) if fields else NOTHING
        if with_results:
            self._steps[info] = step
        return step

    def _methods(self, info: n.TypeInfo) -> Iterator[tuple[n.FuncDef, t.CallableType]]:
        for name in sorted({name for base in info.mro[:-1] for name in base.names}):
            node = info[name].node if not name.startswith("_") else None
            for each in node.items if isinstance(node, n.OverloadedFuncDef) else [node]:
                method = each.func if isinstance(each, n.Decorator) else each
                if isinstance(method, n.FuncDef) and isinstance(method.type, t.CallableType):
                    of = self._tree.types.of
                    written = [*method.type.arg_types[1:], method.type.ret_type]
                    if not method.is_static and any(of(each).contract_names for each in written):
                        yield method, method.type

    def _labels(self, signature: t.CallableType) -> Iterator[str]:
        of = self._tree.types.of
        if (result := of(signature.ret_type)).is_an_outcome:
            yield f"outcome {result.brief}"
        parameters = zip(signature.arg_types, signature.arg_kinds, signature.arg_names, strict=True)
        for at, (wanted, kind, name) in enumerate([*parameters][1:]):
            classes = " ".join(each.name for each in of(wanted).members if not each.is_none)
            is_sure = all(k.is_none or k.ids or k.is_data for k in of(wanted).members)
            for place in () if kind.is_star() else (name, at if kind.is_positional() else None):
                yield f"takes {place} {classes if is_sure else 'builtins.object'}"
