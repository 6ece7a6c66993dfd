"""The table, fixtures, lock and baseline that each release wrote for a project."""

import json
from pathlib import Path

import pytest

from tests.releases.project import write
from tests.support.cli import barbelic

pytestmark = pytest.mark.slow
DUMPS = sorted(Path(__file__).parent.glob("*/project.json"))


@pytest.fixture(params=DUMPS, ids=lambda dump: dump.parent.name)
def project(request, tmp_path):
    write(json.loads(request.param.read_text("utf-8")), tmp_path)
    return tmp_path


def test_the_lock_matches_and_still_refuses_a_weakening(project):
    assert barbelic("guard", cwd=project).returncode == 0
    contract = project / "src/shop/__init__.py"
    contract.write_text(contract.read_text().replace("customer: CustomerId", "customer: str"))
    done = barbelic("guard", cwd=project)
    assert (done.returncode, done.stdout.count("weakened: notify(customer)")) == (1, 1)


def test_the_baseline_accepts_its_findings_and_no_other(project):
    with (project / "app.py").open("a") as app:
        app.write("    notify(order.id, 3)\n")
    report = json.loads(barbelic("check", "app.py", "--json", cwd=project).stdout)
    assert [finding["line"] for finding in report["findings"]] == [13]
    assert report["baseline"] == {"accepted": 5, "needless": []}
