"""The two distributions agree. `.ci/install-check` builds and installs them."""

import ast
import sys
import tomllib

from tests.support.cli import ROOT

FULL, RUNTIME = (
    tomllib.loads((ROOT / name).read_text("utf-8"))
    for name in ("pyproject.toml", "impl/pyproject.toml")
)


def test_the_runtime_has_the_same_version_and_asks_for_nothing_more():
    full, runtime = FULL["project"], RUNTIME["project"]
    assert [runtime[key] for key in ("version", "requires-python")] == [
        full[key] for key in ("version", "requires-python")
    ]
    assert set(runtime["dependencies"]) < set(full["dependencies"])
    extras = runtime["optional-dependencies"]
    assert extras == {name: full["optional-dependencies"][name] for name in ("http", "postgres")}


def test_the_save_path_imports_only_what_the_runtime_installs():
    used = {
        (node.module if isinstance(node, ast.ImportFrom) else node.names[0].name).split(".")[0]
        for path in (ROOT / "impl/barbelic/_save").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
    }
    installed = {"barbelic", "barbelic_contracts", "orjson", "typing_extensions"}
    assert used - sys.stdlib_module_names - installed == {"httpx", "psycopg"}
