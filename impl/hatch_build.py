"""Adds what lies outside a package's own folder to each of the two distributions."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What `barbelic._files.shipped` looks for.
SHIPPED = (
    "contracts/contract.lock",
    "contracts/contract.toml",
    "contracts/guarantees.json",
    "contracts/scenarios",
    "contracts/schemas",
    "contracts/vectors",
    "mypy.ini",
    "typecheck_fixtures",
)


class AddOutsideFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        added = build_data["force_include"]
        if self.metadata.name == "barbelic-runtime":
            if not Path(self.root, "barbelic_contracts").is_dir():
                added["../contracts/barbelic_contracts"] = "barbelic_contracts"
        elif version != "editable":  # its stray `barbelic` folder would hide the real package
            added |= {path: f"barbelic/_shipped/{path}" for path in SHIPPED}
