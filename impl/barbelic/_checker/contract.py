"""A contract's description: the `[tool.barbelic.contract]` table of a TOML file."""

import difflib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from pathlib import Path

from barbelic._files import shipped

_parsed = lru_cache(16)(tomllib.loads)  # a run asks a dozen things of one pyproject.toml


class CannotCheck(Exception):
    """A tool could not look. That is never a pass."""


@dataclass(frozen=True, kw_only=True)
class Contract:
    """Each field but `file` is a key of the table, and holds dotted names. See docs/rules.md."""

    file: Path
    packages: tuple[str, ...]
    disjoint: tuple[tuple[str, ...], ...] = ()
    factory_only: tuple[str, ...] = ()
    must_use: tuple[str, ...] = ()
    successes: tuple[str, ...] = ()
    no_truth_value: tuple[str, ...] = ()
    replaceable: tuple[str, ...] = ()
    validated: tuple[str, ...] = ()
    conversions: tuple[str, ...] = ()
    display_fields: tuple[str, ...] = ()
    display_literals: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    version_fields: tuple[str, ...] = ()
    discards: tuple[str, ...] = ()
    unsent_checks: tuple[str, ...] = ()
    fresh_starts: tuple[str, ...] = ()
    overwrite_literals: tuple[str, ...] = ()

    @property
    def root_names(self) -> list[str]:
        """The folders from which imports count. `src` is none where it is itself a package."""
        return ["."] if any(p.partition(".")[0] == "src" for p in self.packages) else ["src", "."]

    @property
    def source_roots(self) -> list[Path]:
        """Where the packages are looked up, before the installed ones."""
        return [path for name in self.root_names if (path := self.file.parent / name).is_dir()]

    def owns(self, dotted_name: str) -> bool:
        return any(f"{dotted_name}.".startswith(f"{package}.") for package in self.packages)


def builtin_contract() -> Contract:
    """The one that ships with Barbelic."""
    contract = read_contract(shipped("contracts/contract.toml"))
    assert contract is not None
    return contract


def read_contract(file: Path) -> Contract | None:
    table = read_tool_table(file).get("contract")
    if table is None:
        return None
    where = f"{file}: [tool.barbelic.contract]"
    if not isinstance(table, dict) or not table.get("packages"):
        raise CannotCheck(f'{where} needs packages, such as packages = ["shop.contract"]')
    keys = {each.name.replace("_", "-"): each for each in fields(Contract) if each.name != "file"}
    values = {}
    for key, value in table.items():
        if key not in keys:
            raise CannotCheck(f"{where} has no key {key}{did_you_mean(key, keys)}")
        values[keys[key].name] = _names(value, str(keys[key].type).count("tuple"), f"{where} {key}")
    return Contract(file=file, **values)  # type: ignore[arg-type]


def read_tool_table(file: Path) -> dict[str, object]:
    """`[tool.barbelic]`, or an empty table."""
    return read_toml(file, "tool", "barbelic")


def read_toml(file: Path, *keys: str) -> dict[str, object]:
    """The table under these keys, or an empty one."""
    try:
        table = _parsed(file.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as fault:
        raise CannotCheck(f"{file} cannot be read: {fault}") from fault
    for depth, key in enumerate(keys, 1):
        if not isinstance(table := table.get(key, {}), dict):
            raise CannotCheck(f"{file} cannot be read: {'.'.join(keys[:depth])} must be a table")
    return table


def did_you_mean(name: str, known: Iterable[str]) -> str:
    return "".join(f"; did you mean {each}?" for each in difflib.get_close_matches(name, known, 1))


def _names(value: object, depth: int, where: str) -> object:
    if depth and isinstance(value, list):
        return tuple(_names(each, depth - 1, where) for each in value)
    if not depth and isinstance(value, str) and all(map(str.isidentifier, value.split("."))):
        return value
    wanted = "a list" if depth else "a dotted name"
    raise CannotCheck(f"{where}: expected {wanted}, got {value!r}")
