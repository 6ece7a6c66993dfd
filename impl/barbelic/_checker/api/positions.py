"""Finds where the source says each thing about a definition, so that a mutant can change it."""

import re
from collections.abc import Iterator, Sequence

from mypy import nodes, types

from barbelic._checker.api.build import Build
from barbelic._checker.api.classes import FREEZING, own_settings
from barbelic._checker.api.model import OBJECT, Annotation, Positions, Span
from barbelic._checker.api.source import QUALIFIERS, ParsedModule, keywords, last_name
from barbelic._checker.api.symbols import SymbolReader
from barbelic._checker.api.values import Values


class PositionReader:
    def __init__(self, build: Build, symbols: SymbolReader) -> None:
        self._build, self._symbols = build, symbols
        self._sources: dict[str, ParsedModule] = {}

    def read(self, name: str, member: str) -> Positions:
        holder = self._build.find(name)
        if not (holder and self._build.is_local(holder.fullname)):
            return Positions()
        source, inner = self._locate(f"{name}.{member}" if member else name)
        statement = next(iter(source.definitions.get(inner, ())), None)
        if statement is None:
            return Positions()
        owner = holder if member and isinstance(holder, nodes.TypeInfo) else None
        node = self._build.member(holder, member) if member else holder
        annotations = tuple(self._annotations(source, inner, node, owner))
        if isinstance(statement, nodes.ClassDef) and isinstance(node, nodes.TypeInfo):
            return self._class(source, statement, node, annotations)
        value = (
            _span(source, statement.rvalue) if isinstance(statement, nodes.AssignmentStmt) else None
        )
        return Positions(annotations, _span(source, statement), value)

    def _locate(self, fullname: str) -> tuple[ParsedModule, str]:
        """Finds a definition in an ASCII copy of its source, where columns are counted right."""
        module = self._build.module_of(fullname)
        if module not in self._sources:
            source = self._build.source(module)
            if not source.text.isascii():
                source = ParsedModule(
                    module, source.file, self._build.options, _in_ascii(source.text)
                )
            self._sources[module] = source
        return self._sources[module], _in_ascii(fullname.removeprefix(f"{module}."))

    def _class(
        self,
        source: ParsedModule,
        cls: nodes.ClassDef,
        info: nodes.TypeInfo,
        annotations: tuple[Annotation, ...],
    ) -> Positions:
        values = Values(self._build, source)
        final, unfreezings = None, []
        for each in cls.decorators:
            callee = each.callee if isinstance(each, nodes.CallExpr) else each
            meaning = getattr(values.resolve(callee), "fullname", "").split(".")
            if meaning[-1] == "final":
                final = Span(source.module, (each.line, cls.column), _span(source, each).end)
            elif meaning[0] in ("attr", "attrs") and meaning[-1] == "frozen":
                unfreezings.append((_span(source, callee), "attrs.define"))
            elif (flag := keywords(each).get("frozen")) and last_name(flag) == "True":
                unfreezings.append((_span(source, flag), "False"))
        for key, setting in own_settings(self._build, info, self._locate).items():
            if key in FREEZING and setting.values.text(setting.value) == FREEZING[key][0]:
                unfreezings.append((_span(setting.source, setting.value), FREEZING[key][1]))
        first = min(each.line for each in (cls, *cls.decorators))
        return Positions(
            annotations,
            Span(source.module, (first, cls.column), _span(source, cls).end),
            bases=tuple(_span(source, each) for each in cls.base_type_exprs),
            final=final,
            unfreezings=tuple(unfreezings),
        )

    def _annotations(
        self,
        source: ParsedModule,
        name: str,
        node: nodes.SymbolNode | None,
        owner: nodes.TypeInfo | None,
    ) -> Iterator[Annotation]:
        statement, outer = source.definitions[name][0], owner.defn.type_vars if owner else []
        keyed = owner and owner.typeddict_type
        if keyed or isinstance(node, nodes.Var):
            declared = (
                keyed.items.get(name.partition(".")[2]) if keyed else getattr(node, "type", None)
            )
            yield from self._variable(source, source.assignments(name), declared, outer)
        elif owner and node is None:  # an `InitVar`, which only the constructor has
            made = getattr(self._build.member(owner, "__init__"), "type", None)
            taken = made.argument_by_name(name.rpartition(".")[2]) if made else None
            yield from self._variable(source, source.assignments(name), taken and taken.typ, outer)
        elif isinstance(node, nodes.TypeAlias):
            target: nodes.Context = getattr(statement, "rvalue", statement)
            target = statement.value if isinstance(statement, nodes.TypeAliasStmt) else target
            if isinstance(target, nodes.CallExpr):  # of `TypeAliasType`
                target = target.args[1]
            of = self._symbols.reader(node.alias_tvars).type(node.target)
            yield Annotation("value", of, _span(source, target))
            yield from self._bounds(source, statement, node.alias_tvars)
        elif isinstance(node, nodes.TypeInfo):
            yield from self._bounds(source, statement, node.defn.type_vars)
        elif node:
            parts = node.items if isinstance(node, nodes.OverloadedFuncDef) else [node]
            pairs = zip(parts, source.functions(name), strict=False)
            for overload, (part, function) in enumerate(pairs):
                is_setter = "setter" in function.decorators
                is_bound = bool(owner) and "staticmethod" not in function.decorators
                declared = getattr(getattr(part, "func", part), "type", None)
                if isinstance(declared, types.CallableType):
                    found = self._function(source, function.node, declared, outer, is_bound)
                    yield from (_placed(each, overload, is_setter) for each in found)

    def _variable(
        self,
        source: ParsedModule,
        assignments: Sequence[nodes.AssignmentStmt],
        declared: types.Type | None,
        outer: Sequence[types.TypeVarLikeType],
    ) -> Iterator[Annotation]:
        of = self._symbols.reader(outer).type(declared)
        for each in [a for a in assignments if a.unanalyzed_type][:1] or assignments[:1]:
            target, written = each.lvalues[0], each.unanalyzed_type
            if written and (template := _template(written)):
                yield Annotation("value", of, _span(source, written), template)
            elif isinstance(target, nodes.MemberExpr) and isinstance(each.rvalue, nodes.NameExpr):
                template = f"self.{target.name}: {{}}"  # it takes the type of what is copied to it
                yield Annotation("attribute", of, _span(source, target), template)

    def _function(
        self,
        source: ParsedModule,
        function: nodes.FuncDef,
        declared: types.CallableType,
        outer: Sequence[types.TypeVarLikeType],
        is_bound: bool,
    ) -> Iterator[Annotation]:
        reader = self._symbols.reader(outer)
        signature = reader.signature(declared, is_bound, {})
        arguments = function.arguments[is_bound:]
        for argument, taken in zip(arguments, signature.parameters, strict=False):
            is_keys = declared.unpack_kwargs and argument.kind == nodes.ARG_STAR2
            if argument.type_annotation and not is_keys:
                span = _span(source, argument.type_annotation)
                name = argument.variable.name if taken.passing == "position" else taken.name
                yield Annotation("parameter", taken.type, span, name=name)
        written = getattr(function.type, "ret_type", None)
        if written and not isinstance(written, types.AnyType):
            result = signature.result
            is_awaited = function.is_coroutine and result.name == "typing.Coroutine"
            yield Annotation(
                "result", result.args[2] if is_awaited else result, _span(source, written)
            )
        yield from self._bounds(source, function, declared.variables)

    def _bounds(
        self,
        source: ParsedModule,
        statement: nodes.Statement,
        variables: Sequence[types.TypeVarLikeType],
    ) -> Iterator[Annotation]:
        """Yields each bound, from the definition's own brackets or from a `TypeVar(...)`."""
        own = {each.name: each for each in getattr(statement, "type_args", None) or ()}
        for each in variables:
            bound = self._symbols.reader().variable(each).bound
            if bound == OBJECT or each.id.is_self():
                continue
            short = each.name.rpartition(".")[2]
            if short in own:
                yield Annotation("bound", bound, _span(source, own[short].upper_bound), name=short)
            elif self._build.is_local(each.fullname):
                home, name = self._locate(each.fullname)
                for call in home.values(name)[:1]:
                    if written := keywords(call).get("bound"):
                        yield Annotation("bound", bound, _span(home, written), name=each.fullname)


def _placed(found: Annotation, overload: int, is_setter: bool) -> Annotation:
    role = "setter" if is_setter and found.role == "parameter" else found.role
    return Annotation(role, found.type, found.span, found.template, found.name, overload)


def _template(written: types.Type) -> str:
    """Returns the qualifiers around a type, as `ClassVar[{}]`, or nothing for a bare `Final`."""
    if not isinstance(written, types.UnboundType):
        return "{}"
    name = written.name.rpartition(".")[2]
    if name == "Annotated" and written.args:
        return _template(written.args[0])
    if name not in QUALIFIERS:
        return "{}"
    inner = _template(written.args[0]) if written.args else ""
    return inner and f"{written.name}[{inner}]"


def _span(source: ParsedModule, node: nodes.Context) -> Span:
    return Span(source.module, (node.line, node.column), (node.end_line or 0, node.end_column or 0))


def _in_ascii(text: str) -> str:
    return re.sub(r"[^\0-\x7f]", lambda found: chr(ord("a") + ord(found[0]) % 26), text)
