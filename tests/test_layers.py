"""Data flows one way, and so do imports."""

import ast
import subprocess
import sys
from importlib import import_module
from importlib.util import resolve_name

import pytest

from tests.support.cli import ROOT

PACKAGE = ROOT / "impl" / "barbelic"
CONTRACTS = ROOT / "contracts" / "barbelic_contracts"
# Each part may import those after it.
ORDERS = {
    "barbelic": [
        "__main__",
        "_cli",
        "_porting",
        "_guard",
        "_gate",
        "_checker",
        "_files",
        "_save",
        "_secrets",
        "_installation",
    ],
    "barbelic._save": [
        "client",
        "dispatch",
        "outbox",
        "server",
        "transport",
        "prepare",
        "kinds",
        "codec",
        "versions",
        "database",
        "sqlite_file",
    ],
}
PURE = [
    *("outbox/rules.py", "outbox/choices.py", "outbox/model.py", "outbox/outcomes.py"),
    *("dispatch/replies.py", "dispatch/reply_table.py", "kinds.py", "versions.py"),
]
INPUT_OUTPUT = {
    "io",
    "os",
    "pathlib",
    "socket",
    "sqlite3",
    "subprocess",
    "sys",
    "threading",
    "time",
}


def imports(path):
    root = ROOT / path.relative_to(ROOT).parts[0]
    package = ".".join(path.parent.relative_to(root).parts)
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def top_levels(paths):
    return {name.split(".")[0] for path in paths for name in imports(path)}


def test_the_contract_imports_only_the_standard_library_and_does_no_io():
    used = top_levels((ROOT / "contracts").rglob("*.py"))
    assert used - sys.stdlib_module_names == {"barbelic_contracts", "typing_extensions"}
    assert used & INPUT_OUTPUT == set()


def test_preparing_and_deciding_import_nothing_that_does_io():
    patterns = ["prepare/*.py", "codec/*.py", *PURE]
    pure = [path for pattern in patterns for path in (PACKAGE / "_save").glob(pattern)]
    assert top_levels(pure) & INPUT_OUTPUT == set()


@pytest.mark.parametrize("package", ORDERS)
def test_imports_point_down(package):
    order, folder = ORDERS[package], PACKAGE.parent.joinpath(*package.split("."))
    upward = []
    for path in folder.rglob("*.py"):
        part = path.relative_to(folder).parts[0].removesuffix(".py")
        above = [] if part == "__init__" else order[: order.index(part)]
        prefixes = tuple(f"{package}.{each}." for each in above)
        upward += [(path, name) for name in imports(path) if f"{name}.".startswith(prefixes)]
    assert upward == []


def test_a_package_is_used_through_its_init():
    past = []
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py", PACKAGE / "__main__.py"}:
        for name in imports(path):
            top, *rest = name.split(".")
            reached = {"barbelic": PACKAGE, "barbelic_contracts": CONTRACTS}.get(top)
            while reached and rest and (reached / rest[0]).is_dir():
                reached /= rest.pop(0)
            if not reached or not rest or path.is_relative_to(reached):
                continue
            door = import_module(name.rsplit(".", len(rest))[0])
            is_module = (reached / f"{rest[0]}.py").exists()
            if is_module and (len(rest) > 1 or rest[0] not in getattr(door, "__all__", ())):
                past.append((path.relative_to(PACKAGE), name))
    assert past == []


def test_only_the_checker_imports_mypy():
    users = {path for path in PACKAGE.rglob("*.py") if "mypy" in top_levels([path])}
    assert {path.relative_to(PACKAGE).parts[0] for path in users} == {"_checker"}


@pytest.mark.parametrize("tool", ["_checker", "_gate", "_guard"])
def test_the_tools_for_any_contract_import_nothing_of_the_save_path(tool):
    used = {name for path in (PACKAGE / tool).rglob("*.py") for name in imports(path)}
    assert [n for n in used if n.startswith(("barbelic_contracts", "barbelic._save"))] == []


def test_importing_barbelic_loads_no_checker_cli_or_driver():
    program = "import sys; from barbelic import Client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "barbelic._save.client" in loaded
    assert (
        loaded & {"mypy", "barbelic._cli", "argparse", "rich", "yaml", "httpx", "psycopg"} == set()
    )
