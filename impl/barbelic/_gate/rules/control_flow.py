"""Tells where a function goes on to, once the tests of a result are decided."""

from itertools import takewhile

from barbelic._checker.code import Node
from barbelic._gate.rules.asked import leaves

# For each test of a result, the branches that one kind of it may take.
_Taken = dict[Node, set[object]]
_EXITS = ("return", "break", "raise")
_LOOPS = ("while", "for")


def leads_to(call: Node, start: Node, taken: _Taken) -> bool:
    """Whether running on from a statement may come to the call, with these tests decided."""
    loop = next((x for x in (start, *start.ancestors) if x.kind in _LOOPS), None)
    tests = loop.all("test") if loop else []
    flags = {x.name for each in tests for x in each.descendants if x.type.name == "builtins.bool"}

    def ends_of(statements: list[Node]) -> set[str]:
        """`call`, `continue`, or `on` if it may go on to what follows."""
        ends = set()
        for each in statements:
            if blocks := _blocks(each, taken):
                inner = {end for block in blocks for end in ends_of(block)}
                if each.kind in _LOOPS:
                    inner = inner - {"on", "continue"} | ({"on"} if _may_end(each) else set())
            elif call in (inside := each.descendants):
                is_run = all(_may_run(x, taken) for x in (call, *call.ancestors) if x in inside)
                inner = {"call"} if is_run else set()
            else:
                inner = {"continue"} if each.kind == "continue" else _going_on(each, flags)
            ends |= inner - {"on"}
            if "on" not in inner:
                return ends
        return ends | {"on"}

    if start.kind == "return":
        return False
    if start == loop:  # the call is in its test
        return all(_truth(each, taken) for each in tests) and call in start.descendants
    rest = [start] if start.kind in ("if", "match") else []
    for each in takewhile(lambda x: x not in (loop, start.function), (start, *start.ancestors)):
        beside = each.parent.all("statement")
        rest += beside[beside.index(each) + 1 :] if beside else []
        if (each.parent.kind, each.role) == ("try", "body"):
            rest += _statements(each.parent.all("else"))
    ends = ends_of(rest)
    if "call" in ends or not (ends and loop):
        return "call" in ends
    goes_round = all(_truth(each, taken) is not False for each in tests)
    return goes_round and "call" in ends_of([loop])


def _blocks(statement: Node, taken: _Taken) -> list[list[Node]]:
    """The runs of statements that it may lead to. It has none if it is a simple one."""
    bodies = statement.all("body")
    if statement.kind == "match":
        arms = {x[0] if type(x) is tuple else x for x in taken.get(statement, bodies)}
        chosen = [each for each in bodies if each in arms]
        return [_statements([each]) for each in chosen] or [[]]
    if statement.kind in ("if", "while"):
        said = _truth(statement.one("test"), taken)
        ways = [(True, bodies), (False, statement.all("else"))]
        return [_statements(blocks) for answer, blocks in ways if said in (None, answer)]
    is_compound = statement.kind in ("for", "with", "try")
    return [_statements(bodies + statement.all("else"))] if is_compound else []


def _may_end(loop: Node) -> bool:
    is_endless = any(each.name == "True" for each in loop.all("test"))
    goes_on = not (is_endless or any(map(leaves, loop.all("else"))))
    return goes_on or any(each.kind == "break" for each in loop.descendants)


def _statements(blocks: list[Node]) -> list[Node]:
    return [each for block in blocks for each in block.all("statement")]


def _going_on(statement: Node, flags: set[str]) -> set[str]:
    """Nothing, if it leaves or sets a flag that the loop tests."""
    is_fatal = any(each.type.is_never for each in statement.all("value"))
    sets_a_flag = any(each.name in flags for each in statement.all("target"))
    return set() if statement.kind in _EXITS or is_fatal or sets_a_flag else {"on"}


def _may_run(node: Node, taken: _Taken) -> bool:
    """Whether it is not the side of an `a if test else b` that is ruled out."""
    holder = node.parent
    said = _truth(holder.one("test"), taken) if holder.kind == "conditional" else None
    return said is None or node.role == "test" or said == (node == holder.one("value"))


def _truth(test: Node, taken: _Taken) -> bool | None:
    test = test.held
    sides = test.all("value") + test.all("left") + test.all("right")
    parts = [_truth(each, taken) for each in sides if test.name in ("not", "and", "or")]
    if not parts:
        ways = taken.get(test, set())
        return True in ways if len(ways) == 1 else None
    if test.name == "not":
        return None if parts[0] is None else not parts[0]
    decides = test.name == "or"
    return decides if decides in parts else None if None in parts else not decides
