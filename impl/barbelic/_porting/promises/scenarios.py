"""The delivery scenarios: digests of their steps, and whether the real outbox passes each."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

from barbelic._checker.project import cached_result
from barbelic._guard import Facts, Finding, Lock, breaking, compatible, section, weakened
from barbelic._porting.delivery_suite import ReferenceDevice, ScriptRunner, actions, scenarios
from barbelic._porting.promises.kit_facts import digest
from barbelic._porting.promises.wording import some

_UNTESTED = "a port that gets the old scenario wrong now passes"
_FAILS = replace(
    breaking("", "now fails on Barbelic's own outbox", "users, whose saves are handled otherwise"),
    remedy="make it pass; `barbelic conform --suite delivery -- barbelic delivery-port` shows why",
)


def read() -> Lock:
    """Plays the scenarios, unless they and all the code that played them are as they were."""
    return cached_result(("scenarios", scenarios()), _play)


def _play(looked_at: set[str]) -> Lock:
    sections: Lock = {}
    with closing(ScriptRunner(ReferenceDevice())) as runner:
        for name, (rule, _, steps, _) in sorted(scenarios().items()):
            try:
                outcome = "fails" if runner.play(steps) else "passes"
            except Exception:  # the changed code may raise anything, and other findings say why
                outcome = "fails"
            fact = f"{digest(list(map(actions, steps)))} {digest(steps)} {outcome}"
            sections.setdefault(f"scenarios {quote(rule)}", {})[quote(name.split("/")[1])] = fact
    looked_at.update(filter(None, (getattr(m, "__file__", None) for m in [*sys.modules.values()])))
    return sections


def judge(old: Lock, new: Lock) -> Iterator[Finding]:
    """Compares the scenarios. Those that changed in the same way make one finding."""
    before, after = _by_name(old), _by_name(new)
    groups: dict[Finding, list[str]] = {}
    for name in sorted(before.keys() | after.keys()):
        for finding in _changes(before.get(name), after.get(name)):
            groups.setdefault(finding, []).append(name)
    for finding, names in groups.items():
        others = f" (like {some(names[1:])})" if names[1:] else ""
        yield replace(finding, subject=f"scenario {names[0]}{others}")


def _by_name(lock: Lock) -> Facts:
    files = section(lock, "scenarios").items()
    return {f"{rule}/{name}": text for rule, facts in files for name, text in facts.items()}


def _changes(old: str | None, new: str | None) -> Iterator[Finding]:
    if new is None:
        yield weakened("", "was removed", _UNTESTED)
        return
    steps, whole, outcome = new.split()
    if outcome == "fails":
        yield _FAILS
    if old is None:
        yield compatible("", "is new")
    elif old.split()[0] != steps:
        yield weakened("", "has other steps", _UNTESTED)
    elif old.split()[1] != whole:
        yield breaking("", "expects something else", "ports that pass today")
