"""The runner's side of the protocol: one command, the port's questions, and then its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from barbelic._porting.conform import InteractivePort
from barbelic._save.codec import Json
from barbelic_contracts import describe

Ask: TypeAlias = Callable[[Json], Json]

_TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    float: "a number",
    type(None): "null",
}


class Device(Protocol):
    """A port: another process, or the reference in this one."""

    def do(self, command: Json, ask: Ask) -> Json:
        """Carries out a command. `ask` gives the runner's reply to each question on the way."""

    def kill(self) -> None:
        """Ends the port at once, even during a command. The next command starts it again."""


class ProtocolError(Exception):
    """The port printed a line that the protocol does not allow."""


@dataclass(frozen=True)
class PortDevice:
    port: InteractivePort

    def do(self, command: Json, ask: Ask) -> Json:
        said = self.port.exchange(command)
        while "ask" in said:
            said = self.port.exchange(ask(said))
        return said

    def kill(self) -> None:
        self.port.kill()


def field(holder: object, name: str, *types: type) -> Any:
    """Returns a field of the port's JSON, if it has one of the types. An absent one is null."""
    if not isinstance(holder, dict):
        raise ProtocolError(f"expected an object with {name}, got {describe(holder)}")
    value = holder.get(name)
    if type(value) not in types:
        wanted = " or ".join(_TYPE_NAMES[each] for each in types)
        got = describe(value) if name in holder else "no such field"
        raise ProtocolError(f"{name}: expected {wanted}, got {got}")
    return value
