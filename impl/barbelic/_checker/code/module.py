"""A checked module: the typed view that a rule asks for what it needs."""

from collections.abc import Collection, Mapping
from functools import cached_property

from mypy import nodes as n
from mypy.build import PRI_INDIRECT, State
from mypy.errorcodes import ARG_TYPE, RETURN_VALUE

from barbelic._checker.code.calls import Call, Calls
from barbelic._checker.code.errors import BrokenPromise, ErrorJudge
from barbelic._checker.code.flows import Flow, FlowFinder
from barbelic._checker.code.injected import injected_flows
from barbelic._checker.code.models import model_flows
from barbelic._checker.code.trace import Tracer
from barbelic._checker.code.tree import Node, Tree
from barbelic._checker.code.types import Type, Types


class Module:
    """A module that mypy has just checked. Each part is worked out when a rule first asks for it.

    `forbidden` has, for each contract, the names in each error that its fixtures expect.
    """

    def __init__(
        self,
        state: State,
        text: str,
        types: Types,
        forbidden: Mapping[int, Collection[frozenset[str]]],
    ) -> None:
        assert state.tree
        self.name, self.text, self.vocabulary = state.id, text, types.promises.vocabulary
        self._state, self._forbidden = state, forbidden
        self._reported = [*state.manager.errors.error_info_map.get(state.xpath, [])]
        self._imports = [name for name, rank in state.priorities.items() if rank < PRI_INDIRECT]
        types.of_this_module.clear()
        self._tree = Tree(state.tree, state.type_map(), state.manager.modules, types)
        self._calls = Calls(self._tree)

    def each(self, *kinds: str) -> list[Node]:
        """The nodes of these kinds, which `tree.py` lists."""
        return self._tree.of_kind(*kinds)

    def call(self, node: Node) -> Call | None:
        return self._calls.at(node.raw) if isinstance(node.raw, n.CallExpr) else None

    def name_of(self, function: Node) -> str:
        """The full name of the function or class that an expression stands for."""
        return self._calls.name_of(function.raw)

    def definition_of(self, function: Node) -> Node | None:
        """The `def` in this module that an expression stands for."""
        found = self._calls.definition(function.raw)
        return Node(found, self._tree) if found and found in self._tree.parents else None

    def written_result(self, call: Call) -> Type:
        return self._calls.written_result(call.node.one("callee").raw)

    def is_a_classmethod(self, call: Call) -> bool:
        found = self._calls.definition(call.node.one("callee").raw)
        return isinstance(found, n.Decorator) and found.func.is_class

    def is_the_apps(self, dotted_name: str) -> bool:
        return self._tree.is_the_apps(dotted_name)

    def is_the_apps_or_a_contracts(self, dotted_name: str) -> bool:
        return self.is_the_apps(dotted_name) or self.vocabulary.owns(dotted_name)

    def defines(self, dotted_name: str) -> bool:
        """Whether this module defines the type, and so may make it freely."""
        return self.name == (
            self.vocabulary.module_of(dotted_name) or dotted_name.rpartition(".")[0]
        )

    def is_home_of(self, dotted_name: str) -> bool:
        """Whether this module is part of the contract that has the type."""
        contract = self.vocabulary.contract_of
        return self.defines(dotted_name) or contract(self.name) == contract(dotted_name) is not None

    @property
    def calls(self) -> list[Call]:
        """The calls in which a contract may have a part, and those that they set up."""
        return self._calls.relevant

    @cached_property
    def flows(self) -> list[Flow]:
        """Where each value is headed, if a contract has a part and mypy's word is not enough."""
        tree, calls, options = self._tree, self._calls, self._state.options
        doubted = {each.line for each in self._reported}
        found = FlowFinder(tree, calls, doubted, may_redefine=options.allow_redefinition).flows()
        unseen = (*model_flows(tree, calls), *injected_flows(tree, self.text))
        return found + [each for each in unseen if each.wanted.concerns_contract]

    @cached_property
    def errors(self) -> list[BrokenPromise]:
        """The errors of mypy's that a promise causes."""
        if not self._reported:
            return []
        checker = self._state.type_checker()
        judge = ErrorJudge(self._tree, self._calls, self.flows, checker, self._forbidden)
        return [*judge.broken_promises(self._reported)]

    @cached_property
    def rejected_lines(self) -> set[int]:
        return {each.line for each in self.errors}

    @property
    def mismatched_lines(self) -> set[int]:
        """Where mypy rejects an argument or a result, for any reason, also behind an ignore."""
        return {x.line for x in self._reported if x.code in (ARG_TYPE, RETURN_VALUE)}

    @cached_property
    def tracer(self) -> Tracer:
        words = self.vocabulary
        homes = {words.contract_of(name) for name in words.display_fields}
        met = (words.contract_of(name) for name in self._imports if words.owns(name))
        types = self._tree.type_map.values()
        classes = (getattr(each, "type", None) for each in types) if homes else ()
        infos = {each for each in classes if isinstance(each, n.TypeInfo)}
        held = (words.contract_of(each.fullname) for each in infos if words.owns(each.fullname))
        return Tracer(self._tree, self._calls, follows_content=not homes.isdisjoint([*met, *held]))

    @cached_property
    def uses_contract(self) -> bool:
        """Whether it imports a contract, or meets one of its types."""
        return (
            any(map(self.vocabulary.owns, self._imports))
            or bool(self.flows)
            or any(map(self._tree.types.promises.concern, self._tree.type_map.values()))
        )
