"""Turns mypy's types into ours."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from keyword import iskeyword

from mypy import nodes, types

from barbelic._checker.api.model import (
    ANY,
    NEVER,
    NONE,
    OBJECT,
    UNANNOTATED,
    Parameter,
    Passing,
    Signature,
    Type,
    TypeVariable,
    union,
    unknown,
)
from barbelic._checker.api.source import STARS

ANY_PARAMETERS = (Parameter("", ANY, "*"), Parameter("", ANY, "**"))


class TypeReader:
    """Reads the types of one definition or signature, numbering its type variables."""

    def __init__(
        self,
        keeps: Callable[[nodes.TypeAlias], bool],
        outer: Sequence[types.TypeVarLikeType] = (),
    ) -> None:
        self._keeps = keeps
        self._names = {each.id: f"T{number}" for number, each in enumerate(outer, 1)}
        self._own: list[types.TypeVarLikeType] = []

    def type(self, of: types.Type | None) -> Type:
        use = of if isinstance(of, types.TypeAliasType) else None
        if use is not None and use.alias and (use.is_recursive or self._keeps(use.alias)):
            return Type("alias", use.alias.fullname, self._each(use.args))
        match proper := types.get_proper_type(of):
            case types.AnyType(missing_import_name=str(name)):
                return unknown(name.rpartition(".")[2])
            case types.AnyType(type_of_any=types.TypeOfAny.unannotated) | None:
                return UNANNOTATED
            case types.NoneType():
                return NONE
            case types.UninhabitedType():
                return NEVER
            case types.Instance(args=()):
                return _plain_class(proper.type.fullname)
            case types.Instance():
                # mypy's plugin for `singledispatch` adds an argument that no annotation can give.
                count = None if proper.type.has_type_var_tuple_type else len(proper.type.type_vars)
                return Type("class", proper.type.fullname, self._each(proper.args[:count]))
            case types.LiteralType():
                value = str(proper.value) if proper.is_enum_literal() else _literal(proper)
                return Type("literal", proper.fallback.type.fullname, value=value)
            case types.UnionType():
                return union(*self._each(proper.items))
            case types.TupleType() if proper.partial_fallback.type.fullname == "builtins.tuple":
                return Type("tuple", args=self._each(proper.items))
            case types.TupleType():
                return self.type(proper.partial_fallback)
            case types.TypedDictType():
                return self.type(proper.fallback)
            case types.TypeType():
                return union(*(Type("type", args=(t,)) for t in self.type(proper.item).members))
            case types.FunctionLike() if proper.is_type_obj():
                made = proper.type_object()
                instance = Type("class", made.fullname, (ANY,) * len(made.type_vars))
                return Type("type", args=(instance,))
            case types.CallableType():
                parameters = self._parameters(proper, named=False)
                return Type("callable", signature=Signature(parameters, self._result(proper)))
            case types.Overloaded():
                return Type("callable", signature=Signature(ANY_PARAMETERS, ANY))
            case types.Parameters():
                return Type(
                    "parameters", signature=Signature(self._parameters(proper, False), NONE)
                )
            case types.UnpackType():
                return Type("unpack", args=(self.type(proper.type),))
            case types.TypeVarLikeType():
                flavor = proper.flavor if isinstance(proper, types.ParamSpecType) else 0
                value = ("", "args", "kwargs")[flavor]
                return Type("variable", self._name(proper), value=value, written=proper.name)
            case _:
                return ANY

    def signature(self, of: types.CallableType, bound: bool, defaults: dict[str, str]) -> Signature:
        if bound and of.arg_kinds and not of.arg_kinds[0].is_star():
            first = types.get_proper_type(of.arg_types[0])
            if isinstance(first, types.UnionType) and len(set(first.items)) == 1:
                first = types.get_proper_type(first.items[0])
            first = first.item if isinstance(first, types.TypeType) else first
            if isinstance(first, types.TypeVarType):
                self._names[first.id] = "Self"
            of = of.copy_modified(of.arg_types[1:], of.arg_kinds[1:], of.arg_names[1:])
        parameters = self._parameters(of, named=True, defaults=defaults)
        result = self._result(of)
        return Signature(parameters, result, tuple(map(self.variable, self._own)))

    def variable(self, of: types.TypeVarLikeType) -> TypeVariable:
        default = self.type(of.default) if of.has_default() else None
        found = TypeVariable(self._name(of), of.name, default=default, origin=of.fullname)
        if not isinstance(of, types.TypeVarType):
            is_spec = isinstance(of, types.ParamSpecType)
            return replace(found, kind="ParamSpec" if is_spec else "TypeVarTuple")
        if of.variance in (nodes.COVARIANT, nodes.CONTRAVARIANT):
            is_co = of.variance == nodes.COVARIANT
            found = replace(found, variance="covariant" if is_co else "contravariant")
        bound = OBJECT if of.values else self.type(of.upper_bound)
        return replace(found, bound=bound, choices=self._each(of.values))

    def _each(self, of: Sequence[types.Type]) -> tuple[Type, ...]:
        return tuple(map(self.type, of))

    def _name(self, of: types.TypeVarLikeType) -> str:
        if of.id.is_self():
            return "Self"
        if of.id not in self._names:
            self._own.append(of)
            self._names[of.id] = f"U{len(self._own)}"
        return self._names[of.id]

    def _result(self, of: types.CallableType) -> Type:
        for name, narrowed in (("TypeGuard", of.type_guard), ("TypeIs", of.type_is)):
            if narrowed:
                return Type("class", f"typing_extensions.{name}", (self.type(narrowed),))
        return self.type(of.ret_type)

    def _parameters(
        self,
        of: types.CallableType | types.Parameters,
        named: bool,
        defaults: Mapping[str, str] = {},
    ) -> tuple[Parameter, ...]:
        if isinstance(of, types.CallableType) and of.unpack_kwargs:
            unpacked = of.with_unpacked_kwargs()
            names = filter(None, unpacked.arg_names)
            if all(name.isidentifier() and not iskeyword(name) for name in names):
                of = unpacked
            else:  # no `def` could list these keys
                of = of.copy_modified([*of.arg_types[:-1], types.UnpackType(of.arg_types[-1])])
        found = []
        # A parameter before one such as `__a` cannot be named either.
        unnamed = [
            at
            for at, kind in enumerate(of.arg_kinds)
            if kind.is_positional() and not of.arg_names[at]
        ]
        for at, (kind, name) in enumerate(zip(of.arg_kinds, of.arg_names, strict=True)):
            passing: Passing = "either" if at > max(unnamed, default=-1) else "position"
            passing = "keyword" if kind.is_named() else STARS.get(kind, passing)
            if named and not name:
                is_aligned = len(defaults) == len(of.arg_kinds)
                name = list(defaults)[at] if is_aligned else f"arg{at + 1}"
            name = "" if kind.is_star() and not named else name
            if name and (iskeyword(name) or not name.isidentifier()):  # a field's alias
                name = re.sub(r"\W|^(?=\d)", "_", name) + "_"
            default = defaults.get(name or "", "...") if kind.is_optional() else None
            found.append(Parameter(name or "", self.type(of.arg_types[at]), passing, default))
        return tuple(found)


@cache
def _plain_class(name: str) -> Type:
    """Returns one shared object for each name, so that it is hashed once."""
    return Type("class", name)


def _literal(of: types.LiteralType) -> str:
    is_bytes = of.fallback.type.fullname == "builtins.bytes"
    return of.value_repr() if is_bytes else ascii(of.value)
