"""The commands and their flags. A positional argument is known by its place, not its name."""

import argparse
import json
from collections.abc import Iterable, Iterator
from typing import Any

from barbelic._guard import Facts, Finding, Lock, breaking, compatible, section

_SCRIPTS = "scripts and CI jobs that run it"
# How many values an argument takes: at least, and at most.
_VALUES: dict[object, tuple[int, int | None]] = {
    None: (1, 1),
    "?": (0, 1),
    "*": (0, None),
    "+": (1, None),
}
_NUMBERS: dict[object, str] = {int: "whole number", float: "number"}


def read(parser: argparse.ArgumentParser, pytest_flags: Iterable[str]) -> Lock:
    plugin = argparse.ArgumentParser(add_help=False)
    for flag in pytest_flags:
        plugin.add_argument(flag, action="store_true")
    return _sections("barbelic", parser) | _sections("pytest", plugin)


def _sections(name: str, parser: argparse.ArgumentParser) -> Lock:
    facts: Facts = {}
    below: Lock = {}
    places = (f"argument {number}" for number in range(1, len(parser._actions) + 1))
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, subparser in action.choices.items():
                below |= _sections(f"{name}/{word}", subparser)
        elif not isinstance(action, argparse._HelpAction):
            keys = action.option_strings or [next(places)]
            facts |= dict.fromkeys(keys, json.dumps(_traits(action, parser), default=str))
    return {f"command {name}": dict(sorted(facts.items()))} | below


def _traits(action: argparse.Action, parser: argparse.ArgumentParser) -> dict[str, object]:
    values = (action.nargs,) * 2 if isinstance(action.nargs, int) else _VALUES[action.nargs]
    rivals = [
        flag
        for group in parser._mutually_exclusive_groups
        for other in group._group_actions
        for flag in other.option_strings
        if action in group._group_actions and other is not action
    ]
    traits = {
        "required": action.required if action.option_strings else bool(values[0]),
        "repeats": isinstance(action, argparse._AppendAction),
        "type": _NUMBERS.get(action.type),
        "choices": sorted(action.choices or ()),
        "default": action.default,
        "excludes": sorted(rivals),
    }
    return {"values": values} | {word: value for word, value in traits.items() if value}


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    before, after = section(old, "command"), section(new, "command")
    if not before:
        yield compatible("the commands", "are now locked")
        return
    for name in sorted(before.keys() | after.keys()):
        command = name.replace("/", " ")
        if name not in before:
            yield compatible(command, "is a new command")
        elif name not in after:
            yield breaking(command, "was removed", _SCRIPTS)
        else:
            yield from _arguments(command, before[name], after[name])


def _arguments(command: str, old: Facts, new: Facts) -> Iterator[Finding]:
    for key in sorted(old.keys() | new.keys()):
        subject = f"{command} {key}"
        if key not in new:
            yield breaking(subject, "was removed", _SCRIPTS)
        elif key in old:
            for change, is_eased in _changes(json.loads(old[key]), json.loads(new[key]), old):
                yield (
                    compatible(subject, change) if is_eased else breaking(subject, change, _SCRIPTS)
                )
        elif json.loads(new[key]).get("required"):
            yield breaking(subject, "is new and required", _SCRIPTS)
        else:
            yield compatible(subject, "is new and optional")


def _changes(old: Any, new: Any, old_flags: Facts) -> Iterator[tuple[str, bool]]:
    """Yields each change, and whether every old command line still means what it did."""
    for word in sorted(old.keys() | new.keys()):
        was, now = old.get(word), new.get(word)
        if was == now:
            continue
        if word == "values":
            is_eased = now[0] <= was[0] and (now[1] is None or (was[1] or now[1] + 1) <= now[1])
            is_eased = is_eased and was[1] != 0  # a switch would swallow the word after it
        elif word == "choices":
            is_eased = not now or bool(was and set(was) <= set(now))
        elif word == "excludes":
            is_eased = set(now or ()) & old_flags.keys() <= set(was or ())
        elif word == "type":
            is_eased = now is None or (was, now) == ("whole number", "number")
        else:
            is_eased = (word, now) in (("required", None), ("repeats", True))
        yield f"has {word} {json.dumps(now)}, and had {json.dumps(was)}", is_eased
