"""Runs the action, the pre-commit hook and each CI snippet of the docs, as the services do."""

import os
import re
import subprocess
import sys
import venv
from xml.etree import ElementTree

import pytest
import yaml

from tests.support.cli import ROOT

pytestmark = pytest.mark.slow

ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))
TABLE = (
    '[project]\nname = "shop"\nversion = "1.0.0"\n[tool.barbelic.contract]\npackages = ["shop"]\n'
)
SHOP = """\
from typing import NewType
OrderId = NewType("OrderId", str)
UserId = NewType("UserId", str)
def cancel(order: OrderId) -> None: ...
"""
SWAP = "from shop import UserId, cancel\ndef leave(user: UserId) -> None: cancel(user)\n"


def snippets(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


class Job:
    """A checkout of a pull request against `main`, in which steps run under `bash -e`."""

    def __init__(self, folder):
        self.root, self.summary = folder / "repository", folder / "summary.md"
        self.variables = {"GITHUB_BASE_REF": "main", "GITHUB_STEP_SUMMARY": str(self.summary)}
        self.write({"pyproject.toml": TABLE, "src/shop/__init__.py": SHOP, "src/app.py": ""})
        self.run("git init -q -b main; git remote add origin .").check_returncode()
        self.commit()
        self.run("git fetch -q origin").check_returncode()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text, "utf-8")

    def commit(self):
        self.run("git add -A; git -c user.name=a -c user.email=a@b commit -qm.").check_returncode()

    def run(self, script, *options, **variables):
        command = ["bash", "-e", *options, "-c", script]
        variables = os.environ | self.variables | variables
        return subprocess.run(command, cwd=self.root, env=variables, capture_output=True, text=True)

    def action(self, inputs):
        """Runs the action's last step. .ci/install-check runs the one that installs."""
        assert inputs.keys() <= ACTION["inputs"].keys()
        given = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
        known = {f"${{{{ inputs.{name} }}}}": value for name, value in given.items()}
        known["${{ steps.install.outputs.gate }}"] = sys.executable
        step = ACTION["runs"]["steps"][-1]
        variables = {name: known[value] for name, value in step["env"].items()}
        return self.run(step["run"], "-o", "pipefail", **variables)


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_the_documented_workflow_passes_honest_code_and_annotates_mistakes(job):
    steps = yaml.safe_load(snippets("ci.md", "yaml")[0])["jobs"]["contract"]["steps"]
    check, guard = (step["with"] for step in steps if step.get("uses") == "OWNER/barbelic@REF")
    assert [job.action(each).returncode for each in (check, guard)] == [0, 0]

    job.write({"src/app.py": SWAP})
    done = job.action(check)
    assert (done.returncode, "::error file=src/app.py,line=2," in done.stdout) == (1, True)

    job.write({"src/shop/__init__.py": SHOP.replace("order: OrderId", "order: str")})
    done = job.action(guard)
    assert (done.returncode, "::error file=src/shop/__init__.py," in done.stdout) == (1, True)
    assert "weakened" in job.summary.read_text("utf-8")


def test_the_action_passes_its_inputs_on_as_text(job):
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])
    job.write({f"{name}/{n}.py": SWAP for name, n in [("$(touch x)", "a"), ("b", "b"), ("c", "c")]})
    done = job.action({"paths": "$(touch x)\nb\n", "format": "sarif", "output": "report.sarif"})
    assert done.returncode == 1, done.stderr
    report = (job.root / "report.sarif").read_text("utf-8")
    assert [name in report for name in ("x%29/a.py", "b/b.py", "c/c.py")] == [True, True, False]
    assert not (job.root / "x").exists()
    assert job.action({"command": "init"}).returncode == 2


def test_the_action_reads_the_configured_environment_or_else_python_on_path(job, tmp_path):
    venv.create(tmp_path / "empty", symlinks=True)
    job.write({"src/app.py": "import barbelic_contracts\n"})
    job.variables["PATH"] = f"{tmp_path}/empty/bin{os.pathsep}{os.environ['PATH']}"
    done = job.action({})
    assert (done.returncode, "empty" in done.stderr) == (2, True)
    job.write({"pyproject.toml": f"{TABLE}[tool.barbelic]\npython = '{sys.executable}'\n"})
    assert job.action({}).returncode == 0


def test_the_report_snippet_writes_both_reports_and_fails(job):
    (snippet,) = snippets("ci.md", "sh")
    assert job.run(snippet).returncode == 0
    job.write({"src/app.py": SWAP})
    assert job.run(snippet).returncode == 1
    assert ElementTree.parse(job.root / "check.xml").getroot().get("failures") == "1"
    assert "src/app.py" in (job.root / "check.sarif").read_text("utf-8")


def test_the_guards_snippet_writes_the_summary_and_fails(job):
    (snippet,) = (each for each in snippets("guard.md", "sh") if "GITHUB_STEP_SUMMARY" in each)
    assert job.run(snippet).returncode == 0
    job.write({"src/shop/__init__.py": SHOP.replace("cancel", "größe")})
    assert job.run(snippet, PYTHONIOENCODING="cp1252").returncode == 1
    assert "größe" in job.summary.read_text("utf-8")


def test_the_snippet_for_an_own_contract_fails_on_either_kind_of_mistake(job):
    (snippet,) = (each for each in snippets("own-contract.md", "sh") if "--format github" in each)
    assert job.run(snippet).returncode == 0
    job.write({"src/app.py": SWAP})
    assert job.run(snippet).returncode == 1
    job.write({"src/app.py": "", "src/shop/__init__.py": SHOP.replace("cancel", "stop")})
    assert job.run(snippet).returncode == 1


def test_the_hook_runs_on_a_commit_that_only_deletes(job, tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))
    (documented,) = yaml.safe_load(snippets("ci.md", "yaml")[1])["repos"][0]["hooks"]
    assert documented["id"] == hook["id"]
    config = {"repos": [{"repo": "local", "hooks": [hook | documented | {"language": "system"}]}]}
    job.write({".pre-commit-config.yaml": yaml.safe_dump(config), ".gitignore": ".venv\n"})
    job.write({"src/who.pyi": "from shop import OrderId\nNOW: OrderId\n"})
    job.write({"src/who.py": "from shop import UserId\nNOW = UserId('a')\n"})
    job.write({"src/app.py": "import shop, who\nshop.cancel(who.NOW)\n"})
    (job.root / ".venv").symlink_to(sys.prefix)
    job.commit()
    job.variables["PRE_COMMIT_HOME"] = str(tmp_path / "hooks")
    assert job.run("pre-commit run").returncode == 0
    done = job.run("git rm -q src/who.pyi; pre-commit run")
    assert (done.returncode, "src/app.py:2" in done.stdout) == (1, True)
