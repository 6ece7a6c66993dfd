"""The rules for a function, a constant or a member of a class."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from barbelic._checker.api import ANY, DOCUMENT, UNANNOTATED, Signature, Symbol, Type
from barbelic._guard.comparison.calls import addition, call_findings, lost_signature
from barbelic._guard.comparison.descriptions import Rule, judge, judged_with
from barbelic._guard.comparison.programs import Access, ProgramWriter
from barbelic._guard.comparison.types import differs, type_findings, unsaid
from barbelic._guard.findings import (
    Finding,
    Witness,
    breaking,
    compatible,
    unnoticed,
    unproven,
    weakened,
)

_SHAPE = ("kind", "type", "setter", "signatures", "read_only", "ClassVar", "value")
_AS_IT_WAS = "code that uses it as what it was"


@dataclass(frozen=True)
class MemberChange:
    """Two versions of a member. It is an `interface` if users implement it too."""

    site: Access
    old: Symbol
    new: Symbol
    interface: bool = False

    def findings(self, of_its_class: Mapping[str, Rule] = {}) -> Iterator[Finding]:
        rules: dict[str, Rule] = {
            "kind": self.kind,
            "type": self._type,
            "setter": self._type,
            "signatures": self._signatures,
            "implementation": self._implementation,
            "read_only": self._assignment,
            "final": self._assignment,
            "ClassVar": self._class_variable,
            "value": self._value,
            "unsolved variable": self._unsolved_variable,
            "own result": self._own_result,
            **of_its_class,
        }
        if bool(self.old.type) != bool(self.new.type):
            rules |= dict.fromkeys(_SHAPE, self._other_shape)
        return judge(self.site, self.old, self.new, rules)

    def kind(self) -> Iterator[Finding]:
        kinds = {self.old.kind, self.new.kind}
        if "member" in kinds:
            yield breaking(self.site.subject, self._became(), _AS_IT_WAS)
        elif kinds == {"classmethod", "staticmethod"}:
            yield compatible(self.site.subject, self._became(), "it is called in the same way")
        elif "method" in kinds:
            first = ["{}"] * (self.old.kind == "method")
            signature = self.old.signatures[0]

            def write(program: ProgramWriter) -> str:
                call = program.call("", signature, {})[1:]
                words = ", ".join([*first, call] if call != ")" else [f"{''.join(first)})"])
                return f"_ = type({program.it()}).{self.old.name}({words.format(program.it())}"

            hurts = "code that calls it on the class, or overrides it"
            yield breaking(self.site.subject, self._became(), hurts, self.site.before(write))
        else:
            yield from self._assignment()

    def _other_shape(self) -> Iterator[Finding]:
        """Judges a function that became a value, or a value that became a function."""
        site, old, new = self.site, self.old, self.new
        read = replace(site, put=None)
        if old.signatures and new.signatures:
            yield from self._wrapper()
        elif old.signatures and _is_unseen(new.type):
            change = "lost its signature: a checker now sees Any"
            yield lost_signature(site, old.signatures[0], change)
        elif _is_unseen(old.type) and old.kind != "property":
            why = "a checker can now see how it had to be called"
            yield addition(site.subject, "now has a signature", self.interface, why)
        elif old.signatures:
            use = site.before(lambda p: p.call(self._get(p), old.signatures[0], {}))
            yield breaking(site.subject, self._became(), "code that calls it", use)
        else:
            uses = read.broken(site.versions.before(old.type), ANY) if old.type else []
            yield breaking(site.subject, self._became(), _AS_IT_WAS, *uses)

    def _wrapper(self) -> Iterator[Finding]:
        """Judges a function that became a callable object, such as a cache, or the reverse."""
        site, old, new, versions = self.site, self.old, self.new, self.site.versions
        wrapper = Type("class", old.type.name) if old.type and old.type.kind == "class" else None
        if wrapper and versions.old.symbols.get(wrapper.name, old).kind != "protocol":
            change = f"was a {versions.show(wrapper)}, is now a plain {new.kind}"
            uses = replace(site, put=None).broken(versions.renamed(wrapper), ANY)
            hurts = "code that uses it as more than a function"
            yield replace(breaking(site.subject, change, hurts, *uses), doubtful=True)
        if new.type and _hides(new) and _hides(old) and new.type.kind == "class":
            yield unproven(site.subject, f"is now a {versions.show(replace(new.type, args=()))}")
        elif new.type and _hides(new) and not _hides(old):
            seen = versions.show(replace(new.type, args=()))
            change = f"lost its parameters: a checker now sees {seen}"
            yield lost_signature(site, old.signatures[0], change)
        else:
            yield from self._signatures()

    def _signatures(self) -> Iterator[Finding]:
        old, new, versions = self.old, self.new, self.site.versions
        signatures = old.signatures
        is_callable = signatures and new.signatures  # a lock has a callable value only by its type
        if old.type and new.type and not (is_callable and versions.is_same(old.type, new.type)):
            yield from judged_with("its type")()
        elif is_callable:
            was_decorated = old.implementation or (old.type and not versions.old.is_complete)
            if _hides(old) and was_decorated and not _hides(new):
                why = "Python always needed them"
                yield compatible(self.site.subject, "now shows its parameters", why)
                signatures = (replace(new.signatures[0], result=unsaid(signatures[0].result)),)
            yield from call_findings(self.site, signatures, new.signatures, self.interface)

    def _implementation(self) -> Iterator[Finding]:
        """Judges the `def` that overloads or a decorator hide, since Python still calls it."""
        was, now = _as_it_runs(self.old), _as_it_runs(self.new)
        is_stub = self.new.place and self.new.place.file.suffix == ".pyi"
        if self.old.implementation and self.new.signatures[1:] and not (now or is_stub):
            yield breaking(self.site.subject, "has only overloads left", "every caller")
            return
        if not (was and now) or (was.takes_anything != now.takes_anything and not _hides(self.old)):
            yield from judged_with("its signatures")()
            return
        is_typed = UNANNOTATED not in (was.result, now.result)
        old, new = (
            replace(each, variables=()).map(
                lambda t: t if is_typed and t.kind != "variable" else UNANNOTATED
            )
            for each in (was, now)
        )
        yield from call_findings(self.site, [old], [new], self.interface)

    def _type(self) -> Iterator[Finding]:
        site, old, new = self.site, self.old, self.new
        if not (old.type and new.type):
            return
        is_given = self.interface or old.kind == "field" or is_writable(old)
        is_given |= _is_variable(old) and not old.signatures and ANY not in old.type.walk()
        if (old.setter or new.setter) and is_writable(old) and is_writable(new):
            setter = replace(site, subject=f"{site.subject} setter", get=None)
            takes = old.setter or old.type, new.setter or new.type
            yield from type_findings(setter, *takes, "both" if self.interface else "given")
            is_given = self.interface
        if _hides(old) and old.implementation and new.signatures and not _hides(new):
            yield compatible(site.subject, "now shows its parameters", "Python always needed them")
        elif is_given:
            yield from type_findings(site, old.type, new.type, "both")
        else:  # a variable's `Any` is mostly that of an untyped call
            was = old.type if old.kind == "property" else unsaid(old.type)
            yield from type_findings(replace(site, put=None), was, new.type, "got")

    def _assignment(self) -> Iterator[Finding]:
        subject, old, new = self.site.subject, self.old, self.new
        was, now = is_writable(old), is_writable(new)
        if old.kind == "constant":
            was, now = "final" not in old.marks, "final" not in new.marks
        if was and not now and old.kind == "constant" and old.short_name.isupper():
            yield compatible(subject, "is now Final", "its name always said that it is a constant")
        elif was and not now:
            yield breaking(
                subject, "is now read-only", "code that assigns to it", self._assigning()
            )
        elif "final" in new.marks - old.marks:
            yield breaking(subject, "is now final", "subclasses that override it")
        elif ("final" in old.marks - new.marks and old.kind != "property") or (
            old.kind == "key" and now > was
        ):
            use = replace(self._assigning(), accepted="after")
            yield weakened(subject, "is no longer read-only", "it can be given another value", use)
        elif now > was:
            yield addition(
                subject, "can now be assigned to", self.interface, "it is read as before"
            )
        elif "final" not in old.marks - new.marks:
            yield unnoticed("it can be read and assigned to as before")

    def _own_result(self) -> Iterator[Finding]:
        change = "declares another result behind its decorator"
        has_both = all("own result" in each.traits for each in (self.old, self.new))
        yield compatible(
            self.site.subject * has_both, change, "callers get what the decorator gives"
        )

    def _class_variable(self) -> Iterator[Finding]:
        if "final" in self.old.marks | self.new.marks:
            yield from judged_with("Final")()
        elif "ClassVar" in self.new.marks:
            hurts = "code that assigns to it on an instance"
            yield breaking(self.site.subject, "is now a ClassVar", hurts, self._assigning())

    def _value(self) -> Iterator[Finding]:
        subject = self.site.subject
        was, now = (each.value or each.traits.get("value") for each in (self.old, self.new))
        if was is None and self.site.versions.old.is_complete and now != "...":
            yield compatible(subject, f"now has the value {now}", "it promised no value")
        elif (
            was
            and now
            and not self.old.value
            and was.startswith(DOCUMENT)
            and now.startswith(DOCUMENT)
        ):
            yield compatible(subject, "has another text", "a template promises only its effect")
        elif was and now and differs(self.site.versions, was, now):
            hurts = "code and data that hold the old value"
            yield breaking(subject, f"was {was}, is now {now}", hurts)
        elif now or was == "..." or not self.site.versions.old.is_complete:
            yield unnoticed("the values are equal, or one side does not say")

    def _unsolved_variable(self) -> Iterator[Finding]:
        subject = self.site.subject
        if "unsolved variable" in self.old.traits:
            return

        def write(program: ProgramWriter) -> str:
            outer = self.old.signatures[0].map(self.site.versions.rename)
            inner = self.site.versions.before(self.old.signatures[0].result).signature or outer
            return program.call(program.call(self._get(program), outer, {}), inner, {}, True)

        site = replace(self.site, variables=self.new.signatures[0].variables)
        change = "now binds its type variable before the function that it returns is called"
        yield breaking(subject, change, "code that calls that function", site.before(write))

    def _assigning(self) -> Witness:
        def write(program: ProgramWriter) -> str:
            scope = f"global {self._get(program)}\n" * (self.old.kind == "constant")
            return f"{scope}{self._get(program)} = {program.value(ANY)}"

        return self.site.before(write)

    def _get(self, program: ProgramWriter) -> str:
        assert self.site.get
        return self.site.get(program)

    def _became(self) -> str:
        return f"was {described(self.old)}, is now {described(self.new)}"


def _is_variable(of: Symbol) -> bool:
    """Tells whether it is in a module, and neither `Final` nor its name forbids assigning to it."""
    is_constant = "final" in of.marks or of.short_name.isupper() or of.short_name.endswith("__")
    return of.kind == "constant" and not is_constant


def _is_unseen(of: Type | None) -> bool:
    return of is not None and of.kind in ("any", "unknown")


def _hides(function: Symbol) -> bool:
    """Tells whether a checker lets it take any arguments."""
    return bool(function.signatures) and function.signatures[0].takes_anything


def _as_it_runs(function: Symbol) -> Signature | None:
    is_plain = len(function.signatures) == 1 and not function.type
    return function.implementation or (function.signatures[0] if is_plain else None)


def is_writable(symbol: Symbol) -> bool:
    return symbol.kind in ("field", "attribute", "key") and "read_only" not in symbol.marks


def described(symbol: Symbol) -> str:
    kind = "enum member" if symbol.kind == "member" else symbol.kind
    return f"{'an' if kind[0] in 'ae' else 'a'} {kind}"
