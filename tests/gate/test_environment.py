"""`--python`: the app's own environment, with the runtime alone, another mypy, and plugins."""

import shutil
import sysconfig
import venv

import pytest

from tests.support.cli import ROOT

pytestmark = pytest.mark.slow

PLUGIN = """
from importlib.metadata import version
from mypy.plugin import Plugin

assert version("vendor") == "1.0"

class Vendor(Plugin):
    def get_function_hook(self, name):
        if name == "vendor.same":
            return lambda context: context.arg_types[0][0]

def plugin(mypy_version):
    return Vendor
"""
IDS = "from typing import NewType\nLeft = NewType('Left', str)\nRight = NewType('Right', str)"
APP = """
    import vendor
    from barbelic_contracts import SessionId, UserId

    def use(user: UserId, workout: SessionId) -> None:
        wrong: UserId = vendor.workout()
        right: UserId = vendor.same(user)
"""


@pytest.fixture(scope="module")
def app(new_app):
    app = new_app({"app.py": APP})
    app.alone = True
    venv.create(app.root / ".venv")
    venv.create(app.root / ".empty")
    (site,) = app.root.glob(".venv/lib/*/site-packages")
    shutil.copytree(ROOT / "contracts/barbelic_contracts", site / "barbelic_contracts")
    tools = shutil.ignore_patterns("_cli", "_gate", "_guard", "_checker", "_porting")
    shutil.copytree(ROOT / "impl/barbelic", site / "barbelic", ignore=tools)
    return app.write(
        {
            site / "mypy/__init__.py": "raise SystemExit('the pinned mypy was imported')",
            site / "vendor-1.0.dist-info/METADATA": "Name: vendor\nVersion: 1.0\n",
            site / "vendor/py.typed": "",
            site / "vendor/typing_plugin.py": PLUGIN,
            site / "vendor/__init__.py": "",
            site / "vendor/__init__.pyi": "from barbelic_contracts import SessionId\n"
            "def workout() -> SessionId: ...\ndef same(value: object) -> object: ...\n",
        }
    )


def test_the_apps_packages_and_plugins_come_from_its_environment(app, monkeypatch):
    app.write({"mypy.ini": "[mypy]\nplugins = vendor.typing_plugin\nforce_union_syntax = True\n"})
    assert app.places("app.py", "--python", ".venv") == [("app.py", 5, "violation")]
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    assert app.places("app.py") == [("app.py", 5, "violation")]  # .venv is the default
    monkeypatch.setenv("VIRTUAL_ENV", str(app.root / ".empty"))  # but an active one comes first
    done = app.check("app.py")
    assert (done.returncode, done.stdout) == (2, "")
    assert "mypy.ini:2: a mypy plugin cannot be loaded" in done.stderr
    assert "--python" in done.stderr


def test_an_environment_may_borrow_anothers_packages(new_app):
    app = new_app({"ids.py": IDS, "pyproject.toml": "[tool.barbelic.contract]\npackages = ['ids']"})
    venv.create(app.root / ".venv")
    (site,) = app.root.glob(".venv/lib/*/site-packages")
    app.write({site / "base.pth": sysconfig.get_path("purelib")})
    app.write({"app.py": "from ids import Left, Right\nleft: Left = Right('')"})
    assert app.places("app.py", "--python", ".venv") == [("app.py", 2, "violation")]


def test_without_it_the_gate_says_what_it_could_not_see(new_app):
    hints = new_app({"app.py": APP}).report()["hints"]
    assert any("no types for vendor" in hint and "--python" in hint for hint in hints)


def test_an_environment_without_the_contract_is_never_a_pass(app):
    app.write({"mypy.ini": "[mypy]\n", "pyproject.toml": '[tool.barbelic]\npython = ".empty"\n'})
    done = app.check("app.py")
    assert (done.returncode, "imports barbelic_contracts" in done.stderr) == (2, True)


@pytest.mark.parametrize("python", ["absent", ".", "app.py", "/bin/true"])
def test_what_is_no_python_is_refused(new_app, python):
    done = new_app({"app.py": ""}).check(".", "--python", python)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{python}: n" in done.stderr


@pytest.mark.parametrize("body", ["raise SystemExit", "def plugin(v): 1 / 0", "plugin = 3", ""])
def test_a_plugin_that_fails_is_reported(new_app, body, request):
    name = f"plugin_{len(body)}.py"
    done = new_app({name: body, "mypy.ini": f"[mypy]\nplugins = {name}\n"}).check()
    assert (done.returncode, done.stdout) == (2, "")
    assert "a mypy plugin cannot be loaded" in done.stderr
