"""Applies the rules: to each module as it is checked, and then to the flows between modules."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from barbelic._checker.code import UNKNOWN, Graph, Origins, Stop, Trails
from barbelic._gate.findings import Finding, Place
from barbelic._gate.rules.catalogue import RULES
from barbelic._gate.rules.practice import is_loose, weigh
from barbelic._gate.rules.rule import Hit
from barbelic._gate.rules.unreachable import is_unreachable

if TYPE_CHECKING:
    from barbelic._checker.code import Module, Node

_DEEPEST_CALLER = 4
_EXPECTS_FAILURE = ("raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage")


def examine(module: Module, *, is_maker: bool, only_mix_ups: bool) -> str:
    """Returns the module's summary, for `link`: its hits, its questions and its graph.

    `is_maker` is for a module that the app lets make factory-only values, and
    `only_mix_ups` for a test.
    """
    hits, questions = [], []
    for rule in RULES.values():
        is_off = (is_maker and rule.name == "hand-made") or (
            only_mix_ups and not rule.finds_mix_ups
        )
        for each in rule.find(module) if rule.find and not is_off else ():
            if only_mix_ups and not each.is_mix_up:
                continue
            if not (isinstance(each, Hit) or next(iter(each.values.values()))):
                continue
            if _is_meant_to_fail(each.node) or is_unreachable(each.node):
                continue
            line = each.node.line
            if isinstance(each, Hit):
                text = [each.message, each.fix, each.cause, each.is_unproven]
                hits.append([rule.name, each.line or line, text, each.steps])
            else:
                asked = [each.values, each.facts, each.blames_caller]
                questions.append([rule.name, line, *asked, each.steps, each.cause])
    loose = not only_mix_ups and is_loose(module)
    graph = vars(module.tracer.graph(only_ids=only_mix_ups))
    kept = {"hits": hits, "questions": questions, "loose": loose, "graph": graph}
    return json.dumps(kept, separators=(",", ":"))


def link(summaries: Mapping[Path, str]) -> tuple[list[Finding], list[Finding]]:
    """Returns the findings, from hits and answered questions, and the values left to mypy."""
    paths = sorted(summaries)
    kept = [json.loads(summaries[path]) for path in paths]
    origins = Origins({at: Graph(**each["graph"]) for at, each in enumerate(kept)})
    found: list[tuple[Finding, bool]] = []
    for home, (path, each) in enumerate(zip(paths, kept, strict=True)):
        for rule, line, (message, fix, cause, is_unproven), steps in each["hits"]:
            places = tuple(Place(path, *step) for step in steps)
            finding = Finding(path, line, rule, message, fix, (), places, cause)
            found.append((finding, is_unproven))
        for question in each["questions"]:
            found += _answers(question, home, origins, paths)
    unproven = [each for each, is_unproven in found if is_unproven]
    counted, left = weigh(unproven, sum(each["loose"] for each in kept))
    findings = [each for each, is_unproven in found if not is_unproven] + counted
    distinct = {(x.path, x.line, x.rule, x.message): x for x in reversed(findings)}.values()
    narrowed = (x.narrow([y for y in distinct if y.rule == x.name]) for x in RULES.values())
    return sorted(each for of_rule in narrowed for each in of_rule), left


def _answers(
    question: list[Any], home: int, origins: Origins[int], paths: list[Path]
) -> Iterator[tuple[Finding, bool]]:
    """Where a parameter decides it, the question is asked again for each call of its function."""
    name, line, steps, facts, blames_caller, own_steps, cause = question
    answer, first = RULES[name].answer, next(iter(steps))
    values = {key: origins.of(home, step) for key, step in steps.items()}
    waiting: list[tuple[int, int, dict[str, Trails[int]], int]] = [(home, line, values, 0)]
    seen: set[int] = set()
    for module, at, values, depth in waiting:
        open_ = {
            x.function for each in values.values() for x in each if origins.callers(x.function)
        }
        open_ = open_ if depth < _DEEPEST_CALLER else set()
        sources = {
            key: [UNKNOWN if x.function and x.function not in open_ else x for x in each]
            for key, each in values.items()
        }
        if answer and (found := answer(facts, sources)):
            trail = [Stop(home, *each) for each in own_steps]
            trail += values[first].get(found.origin, ())
            trail += [Stop(home, line, "it is used here")] if depth else []
            places = tuple(Place(paths[key], number, note) for key, number, note in trail)
            is_news = any((each.path, each.line) != (paths[module], at) for each in places)
            said = (found.message, found.fix, (), places * is_news, cause)
            yield Finding(paths[module], at, name, *said), found.is_unproven
            continue
        for function in sorted(open_):
            moves = blames_caller and any(x.function == function for x in values[first])
            for caller, call in origins.callers(function):
                if id(call) not in seen:
                    seen.add(id(call))
                    given = {key: origins.through(x, caller, call) for key, x in values.items()}
                    blamed, its_line = (caller, call[-1]) if moves else (module, at)
                    waiting.append((blamed, its_line, given, depth + 1))


def _is_meant_to_fail(node: Node) -> bool:
    """Whether it stands under `pytest.raises(...)`, or is data or a parameter for such a block."""
    around = node.ancestors
    holder = next((x for x in around if x.kind not in ("dict", "list", "tuple", "set")), node)
    targets = holder.all("target") if holder.kind == "assign" else []
    around += [x for each in targets if len(each.reads) == 1 for x in each.reads[0].ancestors]
    tests = (test for x in around if x.role == "decorator" for test in x.parent.all("function"))
    around += [x for test in tests for x in test.one("body").all("statement")]
    calls = around + [x for each in around if each.kind == "with" for x in each.all("value")]
    return any(x.kind == "call" and x.one("callee").name in _EXPECTS_FAILURE for x in calls)
