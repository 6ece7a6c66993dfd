"""The suite bites: each example fails it once an id is a plain string. .ci/run shows them pass."""

import json
import os
import re
import shutil

import pytest

from tests.support.cli import ROOT, barbelic

pytestmark = pytest.mark.slow

TSC = ROOT / "examples/typescript/node_modules/.bin/tsc"
TSC_OPTIONS = "--ignoreConfig --noEmit --strict --target es2023 --module nodenext"
PORTS = {
    "java": (
        ["javac", "-sourcepath", "src", "-implicit:none"],
        [(r"  public record SourceRef\(.*\n", ""), (r"\bSourceRef\b", "String")],
    ),
    "typescript": ([TSC, *TSC_OPTIONS.split()], [('Branded<"SourceRef">', "string")]),
}


@pytest.mark.parametrize("port", PORTS)
def test_an_id_that_is_a_plain_string_fails_the_suite(port, tmp_path):
    command, edits = PORTS[port]
    if not shutil.which(command[0]):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no {command[0]}")
    others = shutil.ignore_patterns("node_modules", "dist")
    shutil.copytree(ROOT / "examples" / port, tmp_path, ignore=others, dirs_exist_ok=True)
    for file in (*tmp_path.rglob("*.java"), *tmp_path.rglob("*.ts")):
        text = file.read_text("utf-8")
        for old, new in edits:
            text = re.sub(old, new, text)
        file.write_text(text, "utf-8")
    options = ["--cases=guarantees", "--only=ids_text_as_*", "--timeout=120", "--json"]
    done = barbelic("conform", "--suite=types", *options, "--", *command, "{file}", cwd=tmp_path)
    report = json.loads(done.stdout)
    (failure,) = report["failures"]
    assert (done.returncode, report["vectors"]["passed"]) == (1, 1)
    assert failure["name"] == "ids_text_as_source_ref"
    assert "this compiled" in json.dumps(failure)
