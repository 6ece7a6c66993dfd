"""Asks mypy whether one of our types is a subtype of another."""

from ast import literal_eval

from mypy import nodes, types
from mypy.expandtype import expand_type_by_instance
from mypy.subtypes import is_subtype as mypy_is_subtype
from mypy.typevartuples import erased_vars

from barbelic._checker.api.build import Build
from barbelic._checker.api.model import Signature, Type

_ANY = types.AnyType(types.TypeOfAny.special_form)
_KINDS = {
    "position": (nodes.ARG_POS, nodes.ARG_OPT),
    "either": (nodes.ARG_POS, nodes.ARG_OPT),
    "keyword": (nodes.ARG_NAMED, nodes.ARG_NAMED_OPT),
    "*": (nodes.ARG_STAR, nodes.ARG_STAR),
    "**": (nodes.ARG_STAR2, nodes.ARG_STAR2),
}


def is_subtype(build: Build, small: Type, large: Type) -> bool:
    """Asks mypy. A type variable, or a class that mypy cannot find, fits only itself."""
    named = (each for side in (small, large) for each in side.walk())
    names = {t.name for t in named if t.kind in ("class", "literal") and not t.is_guard}
    build.load({name for name in names if not build.owns(name)})
    build.resume()
    writer = _Writer(build)
    return mypy_is_subtype(writer.type(small), writer.type(large))


class _Writer:
    def __init__(self, build: Build) -> None:
        self._find = build.find
        self._opaque: dict[Type, int] = {}
        self._made: dict[Type, types.Type] = {}

    def type(self, of: Type) -> types.Type:
        if of not in self._made:
            self._made[of] = self._type(of)
        return self._made[of]

    def _type(self, of: Type) -> types.Type:
        args = [self.type(each) for each in of.args]
        node = self._find(of.name)
        match of.kind:
            case "any":
                return _ANY
            case "none":
                return types.NoneType()
            case "never":
                return types.UninhabitedType()
            case "union":
                return types.UnionType(args)
            case "tuple":
                return types.TupleType(args, self._builtin("tuple", _ANY))
            case "type":
                return types.TypeType.make_normalized(args[0])
            case "unpack" if of.args[0].kind != "variable":
                return types.UnpackType(args[0])
            case "callable" | "parameters" if of.signature:
                return self._callable(of.signature, whole=of.kind == "callable")
            case "class" if of.is_guard:
                return self._builtin("bool")
            case "class" if isinstance(node, nodes.TypeInfo):
                return self._instance(node, args)
            case "literal" if isinstance(node, nodes.TypeInfo):
                value = of.value if node.is_enum else literal_eval(of.value)
                value = of.value[2:-1] if isinstance(value, bytes) else value
                return types.LiteralType(value, types.Instance(node, []))
            case "alias" if isinstance(node, nodes.TypeAlias) and len(args) == len(
                node.alias_tvars
            ):
                return types.TypeAliasType(node, args)
            case _:
                number = types.TypeVarId(self._opaque.setdefault(of, len(self._opaque) + 1))
                return types.TypeVarType("T", "T", number, [], self._builtin("object"), _ANY)

    def _instance(self, info: nodes.TypeInfo, args: list[types.Type]) -> types.Type:
        for at, variable in enumerate(info.defn.type_vars):
            if at >= len(args):
                args.append(_ANY)
            elif isinstance(variable, types.ParamSpecType) != isinstance(
                args[at], types.Parameters
            ):
                args[at] = _ANY
        if info.has_type_var_tuple_type:
            return types.Instance(info, erased_vars(info.defn.type_vars, _ANY.type_of_any))
        instance = types.Instance(info, args[: len(info.type_vars)])
        if info.typeddict_type:
            keyed = info.typeddict_type.copy_modified(fallback=instance)
            return expand_type_by_instance(keyed, instance)
        if info.tuple_type:
            return expand_type_by_instance(
                info.tuple_type.copy_modified(fallback=instance), instance
            )
        return instance

    def _callable(self, of: Signature, whole: bool) -> types.Type:
        args = [
            _ANY if p.type.value in ("args", "kwargs") else self.type(p.type) for p in of.parameters
        ]
        kinds = [_KINDS[each.passing][each.default is not None] for each in of.parameters]
        names = [each.name or None for each in of.parameters]
        if not whole:
            return types.Parameters(args, kinds, names)
        return types.CallableType(
            args, kinds, names, self.type(of.result), self._builtin("function")
        )

    def _builtin(self, name: str, *args: types.Type) -> types.Instance:
        info = self._find(f"builtins.{name}")
        assert isinstance(info, nodes.TypeInfo)
        return types.Instance(info, args)
