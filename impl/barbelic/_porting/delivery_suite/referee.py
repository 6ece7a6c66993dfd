"""Plays a script to a port, and stops at the first step that does not do what the script says."""

from collections.abc import Sequence
from dataclasses import dataclass

from barbelic._porting.conform import (
    MAX_FAULTS,
    MAX_TIMEOUTS,
    Conversation,
    Fault,
    PortFailed,
    Ruling,
)
from barbelic._porting.delivery_suite.player import Player
from barbelic._porting.delivery_suite.protocol import Device, Malformed, PortDevice
from barbelic._porting.delivery_suite.scenarios import EXPECTATIONS, rules, step_text
from barbelic._save.codec import Json


@dataclass(frozen=True)
class Difference:
    """`steps` end with the one that went wrong, and `subject` is the expectation that failed."""

    steps: Sequence[Json]
    subject: str
    wanted: object
    got: object


@dataclass(frozen=True)
class Breakdown:
    steps: Sequence[Json]
    fault: Fault


def first_difference(device: Device, steps: Sequence[Json]) -> Difference | Breakdown | None:
    played = 0
    try:
        player = Player(device)
        for played, step in enumerate(steps, 1):
            seen = player.play(step)
            if "server" in step:
                seen["server"] = player.held()
            for subject in (*EXPECTATIONS, "requests"):
                if subject in step and not _meets(subject, step[subject], seen.get(subject)):
                    return Difference(steps[:played], subject, step[subject], seen.get(subject))
    except PortFailed as failure:
        return Breakdown(steps[:played], failure.fault)
    except Malformed as fault:
        return Breakdown(steps[:played], Fault("wrong", f"broke the protocol: {fault}"))
    return None


def _meets(subject: str, wanted: object, got: object) -> bool:
    if subject == "retryIn" and isinstance(wanted, list):
        return isinstance(got, int | float) and bool(wanted[0] <= got <= wanted[1])
    return wanted == got


class Referee:
    """Keeps one process of the port for all scripts, until it breaks down too often."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._faults: list[Fault] = []
        self._unreached = 0
        self.gave_up = False

    def play(self, steps: Sequence[Json]) -> Difference | Breakdown | None:
        found = first_difference(PortDevice(self._conversation), steps)
        if isinstance(found, Breakdown):
            self._conversation.close(patience=0)  # it may be in the middle of a command
            self._faults.append(found.fault)
            timeouts = sum(fault.verdict == "timed_out" for fault in self._faults)
            cannot_reset = not found.steps
            self.gave_up = (
                cannot_reset or len(self._faults) >= MAX_FAULTS or timeouts >= MAX_TIMEOUTS
            )
        return found

    def skip(self, name: str) -> Ruling:
        self._unreached += 1
        return Ruling(name, "skipped", ["not reached, because the port kept failing"])

    def problem(self) -> list[str]:
        line = f"the port kept failing, so {self._unreached:,} cases were not reached"
        return [line] if self._unreached else []


def ruling(name: str, rule: str, found: Difference | Breakdown | None) -> Ruling:
    if found is None:
        return Ruling(name, "passed")
    steps = [f"{number}. {step_text(actions(step))}" for number, step in enumerate(found.steps, 1)]
    if isinstance(found, Breakdown):
        fault = found.fault
        return Ruling(name, fault.verdict, [*fault.lines(), *steps], cause=fault.reason)
    why = [
        f"rule {rule}: {rules()[rule].text}",
        *steps,
        f"expected {step_text({found.subject: found.wanted})}",
        f"got      {step_text({found.subject: found.got})}",
    ]
    return Ruling(name, "wrong", why, cause=f"{rule} {found.subject}")


def actions(step: Json) -> Json:
    """The step without its expectations."""
    return {name: step[name] for name in step if name not in (*EXPECTATIONS, "requests")}
