"""Data flows one way, and so do imports."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tests.support.cli import ROOT

PACKAGE = ROOT / "impl" / "barbelic"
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
        "_installation",
    ],
    "barbelic._save": [
        "client",
        "dispatch",
        "outbox",
        "server",
        "transport",
        "prepare",
        "codec",
        "database",
    ],
}
PURE = ["outbox/rules.py", "outbox/choices.py", "outbox/model.py", "dispatch/replies.py"]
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


def test_importing_barbelic_loads_no_checker_cli_or_driver():
    program = "import sys; from barbelic import Client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "barbelic._save.client" in loaded
    assert (
        loaded & {"mypy", "barbelic._cli", "argparse", "rich", "yaml", "httpx", "psycopg"} == set()
    )
