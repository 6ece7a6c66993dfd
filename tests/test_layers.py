"""Data flows one way, and so do imports."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

from tests.support.cli import ROOT

CORE = {"_prepare", "_database", "_outbox", "_dispatch", "_server", "_transport", "_client"}
MAY_IMPORT = {
    "_files": set(),
    "_database": set(),
    "_prepare": set(),
    "_outbox": {"_prepare", "_database"},
    "_dispatch": {"_prepare", "_database", "_outbox"},
    "_server": {"_prepare", "_database", "_transport"},
    "_transport": {"_prepare"},
    "_client": CORE - {"_transport"},
    "__init__": CORE,
    "_gate": {"_files"},
    "_guard": {"_files", "_prepare", "_gate", "__init__"},
    "_kit": {"_files", "_prepare", "_server"},
    "_conform": {"_files", "_prepare", "_kit"},
    "_cli": CORE | {"_files", "_gate", "_guard", "_kit", "_conform"},
    "__main__": {"_cli"},
}
PURE = ["_outbox/rules.py", "_outbox/choices.py", "_outbox/model.py", "_dispatch/verdicts.py"]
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
    package = ROOT / "impl" / "barbelic"
    pure = [*(package / "_prepare").glob("*.py"), *(package / name for name in PURE)]
    assert top_levels(pure) & INPUT_OUTPUT == set()


@pytest.mark.parametrize(
    "layer",
    [p for p in sorted((ROOT / "impl" / "barbelic").glob("_*")) if p.name != "__pycache__"],
    ids=lambda path: path.stem,
)
def test_a_layer_imports_only_those_below_it(layer):
    used = set()
    for path in layer.rglob("*.py") if layer.is_dir() else [layer]:
        for top, second, *_ in ([*name.split("."), ""] for name in imports(path)):
            if top == "barbelic":
                used.add(second if second in MAY_IMPORT else "__init__")
    assert used - {layer.stem} <= MAY_IMPORT[layer.stem]


def test_importing_barbelic_loads_no_checker_cli_or_driver():
    program = "import sys, barbelic; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "barbelic._client" in loaded
    assert (
        loaded & {"mypy", "barbelic._cli", "argparse", "rich", "yaml", "httpx", "psycopg"} == set()
    )
