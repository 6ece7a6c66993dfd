"""A checked module: all that a rule sees."""

from collections.abc import Callable
from dataclasses import dataclass

from barbelic._checker.code.origins import Graph
from barbelic._checker.code.values import (
    Call,
    Cast,
    Condition,
    Diagnostic,
    Flow,
    Guard,
    Outcome,
    Replacement,
    Value,
)
from barbelic._checker.vocabulary import Vocabulary


@dataclass(frozen=True, kw_only=True)
class Module:
    name: str
    vocabulary: Vocabulary
    uses_contract: bool
    is_test: bool
    is_maker: bool = False  # the app lets it make factory-only values
    diagnostics: list[Diagnostic]
    flows: list[Flow]
    calls: list[Call]
    casts: list[Cast]
    replacements: list[Replacement]
    conditions: list[Condition]
    discarded: list[Call]
    outcomes: list[Outcome]
    changed_in_place: list[Value]
    guards: list[Guard]
    step: Callable[[Value], int]  # a value's place in the graph
    item_step: Callable[[Value], int]  # and that of its items
    outcome_step: Callable[[Value], int]  # and that of the outcome which it may be
    method_step: Callable[[Call], int]  # and that of a method which is called on `Any`
    graph: Callable[[], Graph]

    def defines(self, dotted_name: str) -> bool:
        """Whether this module is part of the contract that has that name."""
        home = self.vocabulary.contract_of(dotted_name)
        is_beside = dotted_name.startswith(f"{self.name}.")
        return is_beside or (home is not None and home == self.vocabulary.contract_of(self.name))
