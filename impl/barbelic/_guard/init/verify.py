"""Has mypy pick, for each promise, the first twins that it tells apart."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from barbelic._checker.batch import Diagnostic, Setup, diagnose, require_checked
from barbelic._gate import points_of_difference
from barbelic._guard.init.programs import function, names_in, program
from barbelic._guard.init.spelling import Spelling
from barbelic._guard.init.twins import Proposer, TwinLines
from barbelic._guard.promises import Promise


@dataclass(frozen=True)
class Refusal:
    """Why a promise has no case."""

    reason: str
    is_unenforced: bool = False  # mypy lets programs break it already, so no case could hold it

    def __str__(self) -> str:
        """Gives the reason. A long one loses the middle of each list of members."""
        members = r"((?:[\w.'\"]+(, | \| )){3})(?:[\w.'\"]+\2){4,}"
        return re.sub(members, r"\1...\2", self.reason) if self.reason[300:] else self.reason


def verified_twins(proposer: Proposer, setup: Setup) -> dict[Promise, TwinLines | Refusal]:
    """Returns for each promise its twins with their marks, or why it has none."""
    spell = proposer.spell
    proposals = {
        promise: [each for each in dict.fromkeys(proposer.propose(promise)) if _are_twins(each)]
        for promise in proposer.promises.all
    }
    tried = list(dict.fromkeys(each for proposed in proposals.values() for each in proposed))
    source = program({f"_{number}": twins for number, twins in enumerate(tried)}, spell)
    imports = "".join(f"from {m} import {name} as {a}\n" for a, (m, name) in spell.origins.items())
    import_errors, errors = map(_by_line, diagnose([imports, source], setup))
    missing = _missing_names(spell, import_errors)
    functions = [node for node in ast.parse(source).body if getattr(node, "name", " ")[0] == "_"]
    outcomes = {}
    for twins, node in zip(tried, functions, strict=True):
        last = node.end_lineno or 0
        before = [each for line in range(node.lineno, last) for each in errors[line]]
        lacking = [
            missing[name] for name in names_in(function("_", twins, spell)) if name in missing
        ]
        outcomes[twins] = (lacking or before, errors[last])
    return {
        promise: _best([_judged(promise, each, *outcomes[each], spell) for each in proposed])
        for promise, proposed in proposals.items()
    }


def _are_twins(twins: TwinLines) -> bool:
    length = twins.accepted.count("\n") + 1
    try:
        return points_of_difference(ast.parse("\n".join(twins)), length, 2 * length) == 1
    except SyntaxError:  # a field of a functional NamedTuple may be any text
        return False


def _by_line(diagnostics: Sequence[Diagnostic]) -> dict[int, list[Diagnostic]]:
    require_checked(diagnostics)
    by_line = defaultdict(list)
    for each in diagnostics:
        if each.path == "main.py":
            by_line[each.line].append(each)
    return by_line


def _missing_names(spell: Spelling, errors: dict[int, list[Diagnostic]]) -> dict[str, Diagnostic]:
    """Returns the error for each name. mypy reports a missing module only once."""
    imports = list(spell.origins.items())
    names, modules = {}, {}
    for line, (error, *_) in errors.items():
        local, (module, _) = imports[line - 1]
        names[local] = error
        if error.code.startswith("import"):
            modules[module] = error
    return names | {local: modules[module] for local, (module, _) in imports if module in modules}


def _judged(
    promise: Promise,
    twins: TwinLines,
    before: Sequence[Diagnostic],
    errors: Sequence[Diagnostic],
    spell: Spelling,
) -> TwinLines | Refusal:
    accepted, forbidden = (each.rpartition("\n")[2].strip() for each in twins)
    if before and before[0].code.startswith("import"):
        return Refusal(f"mypy cannot read a library in its type: {before[0]}", is_unenforced=True)
    if before:
        return Refusal(f"no line could be written, as mypy rejects `{accepted}`: {before[0]}")
    if not errors:
        return Refusal(f"mypy accepts even `{forbidden}`", is_unenforced=True)
    is_bound = promise.slot and promise.slot.annotation.role == "bound"
    is_expected = forbidden.startswith("Expect[")
    if not is_bound and is_expected and any(e.code == "type-var" for e in errors):
        return Refusal(f"mypy rejects `{forbidden}` for another reason: {errors[0]}")
    good, bad = (set(re.findall(r"\w+", function("_", [line], spell))) for line in twins)
    marks = "".join(f"  # ER: {_pattern(each, good ^ bad, good & bad)}" for each in errors)
    return TwinLines(f"{twins.accepted}  # ok", twins.forbidden + marks)


def _best(outcomes: list[TwinLines | Refusal]) -> TwinLines | Refusal:
    return min(
        outcomes,
        key=lambda each: (isinstance(each, Refusal), not getattr(each, "is_unenforced", True)),
        default=Refusal("a decorator hides it from mypy", is_unenforced=True),
    )


def _pattern(error: Diagnostic, differing: set[str], shared: set[str]) -> str:
    """Writes an error's pattern from the names that it quotes, since mypy's wording changes."""
    quotes = [re.findall(r"\w+", each) for each in re.findall(r'"([^"]*)"', error.message)]
    names = [
        max(words, key=lambda word: (word in differing, word in shared))
        for words in quotes
        if words and words != ["Expect"]
    ]
    shown = names[:4] or [max(re.findall(r"\w+", error.message), key=len)]
    return rf".*{'.*'.join(shown)}.*\[{error.code}\]"
