"""The definitions that a contract's users can reach, and each annotation that they see there."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from barbelic._checker import CannotCheck, Contract, did_you_mean
from barbelic._guard.promises.annotations import INIT_ONLY, Type, Types, keyword
from barbelic._guard.promises.modules import Definition, Module, Modules

_NO_FIELD = ("typing.ClassVar", "dataclasses.KW_ONLY", INIT_ONLY)
DATACLASS, FINAL = "dataclasses.dataclass", "typing.final"
Function: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef
# An "attribute" has no annotation of its own: `__init__` copies a parameter to it.
Role: TypeAlias = Literal[
    "alias", "attribute", "bound", "field", "key", "init-only", "parameter", "result"
]


@dataclass(frozen=True, eq=False)
class Place:
    """An annotation. `subject` is what carries it: a field, a function, an alias…"""

    title: str
    role: Role
    subject: Definition
    type: Type
    function: Function | None = None  # the overload or accessor, for a parameter or a result
    parameter: ast.arg | None = None


class Surface(Types):
    def __init__(self, contract: Contract, roots: Sequence[Path]) -> None:
        super().__init__(Modules(contract.packages, roots))
        self.homes: dict[Definition, tuple[str, str]] = {}  # module and name to import it by
        self.places: dict[Definition, list[Place]] = {}
        waiting = list(self._public())
        self.disjoint = [[self._named(name) for name in group] for group in contract.disjoint]
        waiting += [each for group in self.disjoint for each in group]
        for name in (*contract.factory_only, *contract.must_use):
            home = self.modules.get(name.rpartition(".")[0])
            if home and not home.stars and self.modules.find(name) == name:
                raise self._missing(name)
        for definition in waiting:
            if definition not in self.places:
                self.places[definition] = list(self._places(definition))
                waiting += self._mentioned(definition)
        self.definitions = sorted(
            self.places, key=lambda each: (each.module.path, getattr(each.node, "lineno", 0))
        )

    def _public(self) -> Iterator[Definition]:
        for module in self.modules.public:
            exports = self.modules.exports(module)
            for name in (*exports, *_offered(module)):
                found = self.modules.find(f"{module.name}.{name}")
                if isinstance(found, Definition):
                    if name in exports:
                        self.homes.setdefault(found, (module.name, name))
                    yield found

    def _named(self, dotted: str) -> Definition:
        found = self.modules.find(dotted)
        if isinstance(found, str):
            raise self._missing(dotted)
        return found

    def _missing(self, dotted: str) -> CannotCheck:
        homes = filter(None, [self.modules.get(dotted.rpartition(".")[0]), *self.modules.public])
        known = [f"{home.name}.{name}" for home in homes for name in self.modules.exports(home)]
        return CannotCheck(f"the contract has no {dotted}{did_you_mean(dotted, known)}")

    def _mentioned(self, definition: Definition) -> list[Definition]:
        types = [*self.bases(definition), *(place.type for place in self.places[definition])]
        types += filter(None, [self.id_base(definition)])
        heads = [each.head for type_ in types for each in type_.walk()]
        inner = [
            each
            for each in definition.members.values()
            if self.variable_kind(each) or (is_class(each) and not each.name.startswith("_"))
        ]
        named = [h for h in heads if isinstance(h, Definition) and (not h.owner or _is_type(h))]
        return [*named, *inner]

    def _places(self, definition: Definition) -> Iterator[Place]:
        if value := self.aliased(definition):
            yield Place(definition.title, "alias", definition, value)
        elif bound := self.bound(definition):
            yield Place(definition.title, "bound", definition, bound)
        elif call := self.call(definition, "TypedDict", "NamedTuple"):
            yield from self._listed_fields(definition, call)
        elif is_class(definition):
            for name, member in definition.members.items():
                if not name.startswith("_") or name.endswith("__"):
                    yield from self._annotated(member)
            yield from self._copied_parameters(definition)
        else:
            yield from self._annotated(definition)

    def _copied_parameters(self, cls: Definition) -> Iterator[Place]:
        """Each `self.owner = owner` that gives an attribute its type."""
        init = cls.members.get("__init__")
        if not (init and isinstance(function := init.nodes[-1], Function)):
            return
        types = {each.arg: each.annotation for each in self.arguments(init, function)}
        for rest in filter(None, [function.args.vararg, function.args.kwarg]):
            types.pop(rest.arg)
        known = {name for each in self._lineage(cls) for name in each.members}
        for statement in function.body:
            match statement:
                case ast.Assign([ast.Attribute(ast.Name("self"), name) as target], ast.Name(given)):
                    if name[0] != "_" and name not in known and (annotation := types.get(given)):
                        known.add(name)
                        copy = Definition(cls.module, name, [target], cls)
                        yield Place(copy.title, "attribute", copy, self.read(annotation, init))
                case _:
                    pass

    def _listed_fields(self, cls: Definition, call: ast.Call) -> Iterator[Place]:
        role: Role = "field"
        pairs: list[Sequence[ast.expr | None]] = []
        match call.args:
            case [_, ast.Dict(keys, values)]:
                role, pairs = "key", list(zip(keys, values, strict=True))
            case [_, ast.List(items) | ast.Tuple(items)]:
                pairs = [each.elts for each in items if isinstance(each, ast.Tuple)]
            case _:
                pass
        for name, annotation, *_ in pairs:
            if isinstance(name, ast.Constant) and annotation:
                field = Definition(cls.module, str(name.value), [annotation], cls)
                yield Place(field.title, role, field, self.read(annotation, cls))

    def _annotated(self, subject: Definition) -> Iterator[Place]:
        declared = [node for node in subject.nodes if isinstance(node, ast.AnnAssign)]
        if declared:
            annotation, owner = declared[0].annotation, subject.owner
            role: Role = "key" if owner and "typing.TypedDict" in self.ancestry(owner) else "field"
            role = "init-only" if self.name_of(annotation, subject) == INIT_ONLY else role
            yield Place(subject.title, role, subject, self.read(annotation, subject))
        for function in self.signatures(subject):
            for each in self.arguments(subject, function):
                if each.annotation:
                    title, type_ = f"{subject.title}({each.arg})", each.annotation
                    yield Place(
                        title, "parameter", subject, self.read(type_, subject), function, each
                    )
            if function.returns:
                result = self.read(function.returns, subject)
                yield Place(f"{subject.title}() result", "result", subject, result, function)

    def signatures(self, subject: Definition) -> list[Function]:
        """Callers see a function's overloads, and not the implementation behind them."""
        functions = [node for node in subject.nodes if isinstance(node, Function)]
        return [f for f in functions if "overload" in self.decorators(subject, f)] or functions

    def arguments(self, subject: Definition, function: Function) -> list[ast.arg]:
        """Those that a caller passes, in order."""
        given = function.args
        is_bound = bool(subject.owner) and "staticmethod" not in self.decorators(subject, function)
        positional = [*given.posonlyargs, *given.args][is_bound:]
        return list(filter(None, [*positional, given.vararg, *given.kwonlyargs, given.kwarg]))

    def decorators(self, subject: Definition, function: Function) -> set[str]:
        """Their last names: "property", "setter", "overload"…"""
        names = (
            self.name_of(each, subject) or ast.unparse(each) for each in function.decorator_list
        )
        return {name.rpartition(".")[2] for name in names}

    def freezers(self, cls: Definition) -> list[ast.expr]:
        """What makes a class frozen: the `True` of a `frozen=True`, or attrs' `frozen` itself."""
        if not isinstance(cls.node, ast.ClassDef):
            return []
        decorators = cls.node.decorator_list
        config = cls.members.get("model_config")  # pydantic's
        settings = [config.node.value] if config and isinstance(config.node, ast.Assign) else []
        flags = [keyword(each, "frozen") for each in (cls.node, *decorators, *settings)]
        names = [each.func if isinstance(each, ast.Call) else each for each in decorators]
        return [
            *(flag for flag in flags if isinstance(flag, ast.Constant) and flag.value is True),
            *(name for name in names if self.name_of(name, cls) in ("attr.frozen", "attrs.frozen")),
        ]

    def users(self, variable: Definition) -> tuple[list[Definition], list[Place]]:
        """The generic types and the parameters through which a program can choose its value."""
        parameters = [each for places in self.places.values() for each in places if each.parameter]
        return (
            [each for each in self.definitions if variable in self.parameters(each)],
            [each for each in parameters if variable in (part.head for part in each.type.walk())],
        )

    def class_decorator(self, cls: Definition, name: str) -> ast.expr | None:
        decorators = cls.node.decorator_list if isinstance(cls.node, ast.ClassDef) else []
        return next((each for each in decorators if self.name_of(each, cls) == name), None)

    def is_frozen(self, cls: Definition) -> bool:
        """In a way that a program can notice: by a field, or by a dataclass that inherits."""
        # A decorator freezes its own class alone, but a model's setting is inherited.
        lineage = self._lineage(cls)
        givers = [c for c in lineage if c is cls or not getattr(c.node, "decorator_list", ())]
        if "typing.NamedTuple" not in self.ancestry(cls) and not any(map(self.freezers, givers)):
            return False
        is_base = self.class_decorator(cls, DATACLASS) and not self.class_decorator(cls, FINAL)
        return bool(is_base or self.fields(cls))

    def fields(self, cls: Definition) -> list[str]:
        """The public ones, its own first. A dataclass that has none gives its private ones."""
        members = (member for each in self._lineage(cls) for member in each.members.values())
        names = [each.name for each in members if self._is_field(each)]
        private = names if self.class_decorator(cls, DATACLASS) else []
        return [name for name in names if name[0] != "_"] or private

    def _lineage(self, cls: Definition) -> list[Definition]:
        return [each for each in self.ancestry(cls) if isinstance(each, Definition)]

    def _is_field(self, member: Definition) -> bool:
        if isinstance(member.node, ast.AnnAssign):
            return self.name_of(member.node.annotation, member) not in _NO_FIELD
        value = member.node.value if isinstance(member.node, ast.Assign) else None
        return bool(
            value and self.name_of(value, member) in ("attr.ib", "attr.field", "attrs.field")
        )


def is_class(definition: Definition) -> bool:
    return isinstance(definition.node, ast.ClassDef)


def _is_type(member: Definition) -> bool:
    return not isinstance(member.node, ast.Assign | ast.AnnAssign | Function)


def _offered(module: Module) -> list[str]:
    """An `__init__` with no `__all__` imports names for its users, although mypy disagrees."""
    is_offering = module.is_package and module.all is None
    return [name for name in module.imports if is_offering and not name.startswith("_")]
