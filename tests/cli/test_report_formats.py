"""Paths, fingerprints and further locations in the reports for CI services."""

import json
from pathlib import Path

import jsonschema
import pytest

from barbelic._cli.formats import Location, ReportEntry, say_annotations, say_junit, say_sarif
from tests.support.cli import ROOT

SCHEMA = json.loads((ROOT / "tests/gate/sarif/sarif-2.1.0-rtm.5.json").read_bytes())


@pytest.fixture
def sarif(capsys):
    def run(*records):
        say_sarif("tool", records, {"cast": "Why."})
        log = json.loads(capsys.readouterr().out)
        jsonschema.validate(log, SCHEMA)
        return log["runs"][0]

    return run


def enter_checkout(folder, source, monkeypatch):
    (folder / ".git").mkdir(parents=True)
    (folder / "server").mkdir()
    (folder / "server/a.py").write_text(source)
    monkeypatch.chdir(folder / "server")


def test_paths_count_from_the_repository_and_not_the_workspace(
    tmp_path, monkeypatch, sarif, capsys
):
    enter_checkout(tmp_path / "app", "x = 1\n", monkeypatch)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    record = ReportEntry("cast", Path("a.py"), 1, "wrong")
    run = sarif(record)
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "server/a.py"},
        "region": {"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 6},
    }
    (rule,) = run["tool"]["driver"]["rules"]
    assert rule["fullDescription"] == rule["help"] == {"text": "Why."}
    say_annotations([record])
    assert capsys.readouterr().out.startswith("::error file=server/a.py,line=1,")


def test_a_fingerprint_survives_a_move_and_tells_copies_apart(tmp_path, monkeypatch, sarif):
    def fingerprints(name, source, lines):
        enter_checkout(tmp_path / name, source, monkeypatch)
        run = sarif(*(ReportEntry("cast", Path("a.py"), n, f"see line {n}") for n in lines))
        return [each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]]

    before = fingerprints("before", "f(a)\nf(a)\ng(b)\n", [1, 2, 3])
    after = fingerprints("after", "h(c)\nif x:\n    f( a )\n    f(a)\ng(b)\n", [1, 3, 4, 5])
    assert after[1:] == before
    assert len(set(after)) == 4


def test_every_format_shows_the_steps_and_the_other_places(tmp_path, monkeypatch, sarif, capsys):
    enter_checkout(tmp_path, "", monkeypatch)
    step, other = Location(Path("b.py"), 7, "read here"), Location(Path("c.py"), 9)
    record = ReportEntry("cast", Path("a.py"), 1, "wrong", steps=(step,), related=(other,))
    (result,) = sarif(record)["results"]
    (flow,) = result["codeFlows"][0]["threadFlows"][0]["locations"]
    assert flow["location"]["physicalLocation"]["artifactLocation"]["uri"] == "server/b.py"
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 9
    say_annotations([record])
    assert "%0Astep: b.py:7: read here%0Aalso: c.py:9\n" in capsys.readouterr().out
    say_junit("tool", [record])
    assert "\nstep: b.py:7: read here\nalso: c.py:9<" in capsys.readouterr().out
