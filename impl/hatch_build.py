"""Puts the data that `barbelic._files.shipped` looks for into a wheel.

A static force-include would also go into an editable install, where the stray `barbelic` folder
that it makes could hide the real package from type checkers.
"""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = (
    "contracts/contract.lock",
    "contracts/contract.toml",
    "contracts/schemas",
    "contracts/vectors",
    "mypy.ini",
    "typecheck_fixtures",
)


class ShipData(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"] |= {path: f"barbelic/_shipped/{path}" for path in SHIPPED}
