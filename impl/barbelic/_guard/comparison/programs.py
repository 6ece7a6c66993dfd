"""Writes the small programs that may become witnesses."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TypeAlias

from barbelic._checker.api import (
    ANY,
    OBJECT,
    Parameter,
    Signature,
    Speller,
    Symbol,
    Type,
    TypeVariable,
)
from barbelic._guard.comparison.versions import VersionPair, erases
from barbelic._guard.findings import Witness
from barbelic._guard.stubs import member_lines

_LOCALS = ("witness", "result", "it", "value", "other", "Mine", "Own", "Some", "Wrong")


class ProgramWriter(Speller):
    """A function whose parameters are the values that it needs, so that it makes none itself.

    It takes types in the new version's names, and imports them by the old version's.
    """

    def __init__(
        self, versions: VersionPair, variables: Sequence[TypeVariable], owner: Type | None
    ) -> None:
        super().__init__(versions.new, _LOCALS)
        self._versions, self._owner = versions, owner
        self._bounds = {each.name: each for each in variables}
        self._parameters: dict[str, str] = {}
        self._classes: dict[str, list[str]] = {}
        self._generic: list[str] = []  # annotations that bring a type variable into scope

    def name(self, dotted: str) -> str:
        old, new = self._versions.old, self._versions.new
        if dotted.rstrip("0123456789") in _LOCALS:
            self._classes.setdefault(dotted, [f"class {dotted}: ..."])
            return dotted
        names = old.public_names.get(self._versions.predecessors.get(dotted, dotted), ())
        kept = min(names, key=lambda name: name not in new.exports, default=None)
        return self.imported(kept) if kept else super().name(dotted)

    def type(self, of: Type) -> str:
        return super().type(of.map(self._concrete))

    def value(self, of: Type, name: str = "value") -> str:
        if of.kind == "none" or (of.kind == "literal" and of.name.startswith("builtins.")):
            return of.value or "None"
        return self.parameter(name, self.type(of))

    def parameter(self, name: str, annotation: str) -> str:
        while self._parameters.setdefault(name, annotation) != annotation:
            name += "_"
        return name

    def it(self) -> str:
        """Returns an instance of the class whose member is judged."""
        return self.value(self._owner or ANY, "it")

    def call(
        self,
        function: str,
        signature: Signature,
        given: dict[str, str],
        typed: bool = False,
        by_name: bool = True,
        in_order_to: int = -1,
    ) -> str:
        """Passes `given`, by name where that is wanted and possible, and each required argument.

        Those up to the position `in_order_to` are always passed in order.
        """
        parameters = signature.parameters
        unnamed = ("position", "*") if by_name else ("position", "*", "either")
        forced = [at for at, p in enumerate(parameters) if p.name in given and p.passing in unnamed]
        words, in_order = [], True
        for at, each in enumerate(parameters):
            is_forced = at <= max(in_order_to, *forced, -1)
            if not (each.name in given or is_forced or is_required(each)):
                in_order = False
                continue
            text = given.get(each.name) or self.value(
                each.type if typed else ANY, each.name if typed and each.name else "other"
            )
            in_order = (
                is_forced
                or each.passing == "position"
                or (in_order and each.passing == "either" and not (by_name and each.name in given))
            )
            words.append(
                text if in_order else f"{'anything' if each.passing == '**' else each.name}={text}"
            )
        return f"{function}({', '.join(words)})"

    def define(self, base: str, members: Iterable[Symbol] = ()) -> str:
        """Declares the class `Mine`, with members of the old version."""
        lines = []
        for member in members:
            plain = replace(member.map(self._versions.rename), marks=member.marks - {"abstract"})
            signatures = tuple(map(_without_values, plain.signatures))
            plain = replace(plain, signatures=signatures, value=None)
            lines += member_lines(self, plain, "raise NotImplementedError")
        head = f"class Mine({base}):"
        self._classes["Mine"] = [head, *(f"    {x}" for x in lines)] if lines else [f"{head} ..."]
        return "Mine"

    def witness(self, body: str) -> Witness:
        for each in self._generic:
            if each not in self._parameters.values():
                self.parameter("other", each)
        parameters = ", ".join(f"{name}: {text}" for name, text in self._parameters.items())
        lines = [line for each in self._classes.values() for line in each]
        lines += [f"def witness({parameters}) -> None:", textwrap.indent(body, "    ")]
        return Witness("\n".join([*self.imports(), *lines]), "before", len(self.imports()))

    def _concrete(self, of: Type) -> Type:
        """Replaces a type variable by a type that meets its bound."""
        if of.kind == "unknown":
            return ANY
        if of.kind != "variable":
            was = self._versions.old.symbols.get(self._versions.predecessors.get(of.name, ""))
            is_longer = (
                was and of.kind != "literal" and all(v.kind == "TypeVar" for v in was.variables)
            )
            return replace(of, args=of.args[: len(was.variables)]) if was and is_longer else of
        if of.name == "Self" and self._owner:
            return self._owner.map(self._concrete)
        variable = self._bounds.get(of.name)
        if variable is None or variable.kind == "TypeVarTuple":
            return ANY
        chosen = (*variable.choices, variable.bound)[0]
        is_own = of.name.startswith("U") and not variable.choices
        if is_own and (variable.kind == "ParamSpec" or chosen != OBJECT):
            return replace(of, written=self._declare(variable))
        if variable.kind == "ParamSpec":
            return ANY
        return Type("class", f"Own{of.name[1:]}".removesuffix("1")) if chosen == OBJECT else chosen

    def _declare(self, variable: TypeVariable) -> str:
        """Declares a type variable, since a function must work for each type within the bound."""
        name = f"Some{variable.name[1:]}".removesuffix("1")
        if name not in self._classes:
            is_spec = variable.kind == "ParamSpec"
            plain = variable.bound.map(lambda t: ANY if t.kind == "variable" else t)
            bound = "" if is_spec else f", bound={self.type(plain)}"
            maker = self.name(f"typing.{variable.kind}")
            self._classes[name] = [f"{name} = {maker}({name!r}{bound})"]
            self._generic += [
                f"{self.name('typing.Callable')}[{name}, object]" if is_spec else name
            ]
        return name


Write: TypeAlias = Callable[[ProgramWriter], str]


def _without_values(of: Signature) -> Signature:
    """Drops the defaults' text, which may name what the program does not import."""
    parameters = tuple(replace(p, default=p.default and "...") for p in of.parameters)
    return replace(of, parameters=parameters)


def _wrong(of: Type) -> Type:
    """Replaces `Any` by a class that nothing else takes, and `...` by two of them."""
    if of.signature and of.signature.takes_anything:
        two = (Parameter("", Type("class", "Wrong"), "position"),) * 2
        return replace(of, signature=replace(of.signature, parameters=two))
    return Type("class", "Wrong") if of.kind in ("any", "unknown") else of


def is_required(parameter: Parameter) -> bool:
    return parameter.default is None and parameter.passing not in ("*", "**")


@dataclass(frozen=True)
class Access:
    """A thing that changed, and how a program reaches it."""

    versions: VersionPair
    subject: str
    get: Write | None = None  # an expression that has its type
    put: Callable[[ProgramWriter, Type], str] | None = None  # a statement that gives it a value
    owner: Type | None = None
    variables: tuple[TypeVariable, ...] = ()

    def before(self, write: Write) -> Witness:
        """Returns a program that only the old version should accept."""
        program = ProgramWriter(self.versions, self.variables, self.owner)
        return program.witness(write(program))

    def after(self, write: Write) -> Witness:
        return replace(self.before(write), accepted="after")

    def assigning(self, wanted: Type, get: Write) -> Witness:
        """Returns a program that takes a value for this type."""
        return self.before(lambda p: f"result: {p.type(wanted)} = {get(p)}")

    def swapped(self, get: Write, old: Signature, new: Signature) -> list[Witness]:
        """Returns a call that names an argument whose place an earlier one now takes."""
        now = [each.name for each in new.parameters if each.passing in ("position", "either")]
        named = (p.name for at, p in enumerate(old.parameters) if p.name in now[:at])

        def write(name: str, program: ProgramWriter) -> str:
            given = {name: program.value(ANY)}
            return f"_ = {program.call(get(program), old, given, in_order_to=now.index(name))}"

        return [self.before(partial(write, name)) for name in islice(named, 1)]

    def broken(self, before: Type, after: Type) -> list[Witness]:
        """Returns programs that give or expect the old type."""
        lost = OBJECT if before == ANY else self.versions.beyond(before, after)
        lost = lost if lost.members or before.map(_wrong) == before else before.map(_wrong)
        wanted = before.map(_wrong) if erases(after, before) else before
        return [*self._giving(lost), *([self.assigning(wanted, self.get)] if self.get else [])]

    def loosened(self, before: Type, after: Type) -> list[Witness]:
        """Returns programs that use a value which only the new type takes."""
        wrong = after.map(_wrong)
        old = set(before.members)
        gained = [each for each in wrong.members if each not in old]
        uses = (use for each in gained[:3] for use in (*self._giving(each), *self.reassigned(each)))
        return [replace(each, accepted="after") for each in uses]

    def _giving(self, of: Type) -> Iterator[Witness]:
        if (put := self.put) and of.members:
            yield self.before(lambda p: put(p, of))

    def reassigned(self, of: Type) -> Iterator[Witness]:
        """Yields a program that gives such a value to the variable that holds the thing."""
        if get := self.get:
            yield self.before(lambda p: f"result = {get(p)}\nresult = {p.value(of)}")
